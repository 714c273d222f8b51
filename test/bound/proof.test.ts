// Several inputs, relative gaps, limits and jumps.

import { expect, test } from "vitest";
import { proveGap } from "../../src/bound/prove.ts";
import { finish } from "../../src/engine/training.ts";
import { bound, fit, predict } from "../../src/index.ts";
import { parseFormula } from "../../src/target/parse-formula.ts";
import { scratch } from "../support/cli.ts";
import { spaced } from "../support/networks.ts";

const { exp, sin, sqrt, PI } = Math;
const affine = (weights, bias = 0) => ({
  format: "sloppynet/network",
  version: 2,
  layers: [{ weights: [weights], biases: [bias], activation: "identity" }],
});
const LOG = { kind: "log" };
/** √x/y */
const POWER_LAW = { ...affine([0.5, -1]), encoding: { inputs: [LOG, LOG], outputs: [LOG] } };
const prove = (network, text, domain, options) => finish(proveGap(network, parseFormula(text), domain, options));

function expectClose({ lower, upper, problem }, exact) {
  expect(problem).toBeNull();
  expect(lower).toBeLessThanOrEqual(exact);
  expect(upper).toBeGreaterThanOrEqual(exact);
  expect(upper).toBeLessThanOrEqual(1.01 * lower);
}

test.each([
  ["x*y*exp(-x^2-y^2)", "-2:3,-1:4", [0, 0], exp(-1) / 2],
  ["x*y*z*(1-x-y-z)", "0:0.4,0:0.4,0:0.4", [0, 0, 0], 0.2 * 0.4 ** 3],
  ["x + y + 0.001sin(5x)cos(7y)", "0:1,0:1", [1, 1], 0.001],
  ["atan2(y, x)", "-1:-0.1,-1:1", [0, 0], PI],
  ["sqrt(x)*sin(3y) - sqrt(x + 1e-6)*sin(3y)", "0:1,0:1", [0, 0], 0.001],
  ["if(x^2 + y^2 < 0.5, x, 0)", "-1:1,-1:1", [0, 0], sqrt(0.5)],
  ["floor(x + 0.5)", "0:1", [1], 0.5],
  ["floor(x + 0.5) + floor(2x) + floor(4x) + floor(6x)", "0:0.6", [0], 7],
  ["floor(4x)/4", "0:0.9", [1], 0.25],
  ["floor(x + 0.5) + floor(0.5 - x) + x", "0:0.4", [0], 0.4],
  ["(x < 0.3)*(5 + x) + (x >= 0.3)*(5.1 + x) - 5", "0:1", [1], 0.1],
  ["if(0.2 < x <= 0.3, 2x, x)", "0:1", [1], 0.3],
  ["if(x > 0, sqrt(x), 0)", "-1:1", [1], 1],
  ["if(x == 0.3, 2, x)", "0:1", [1], 1.7],
  ["erf(x) + erfc(x) + x*erf(x)/1000", "-9:1", [0], 1.009],
])("the gap to %s on %s is proven to 1%%", async (formula, domain, weights, exact) => {
  expectClose(await bound(affine(weights), formula, { domain }), exact);
});

test("a jump at the middle of a piece does not pass for rounding", async () => {
  const { lower, upper } = await bound(affine([0]), "floor(x + 0.5)*(1 + 3exp(-(50(x - 0.8))^2))", { domain: "0:1" });
  expect([lower, upper]).toBeAllclose([4, 4], { relative: 0.01 });
});

test("a fit of two inputs is proven to 1%, and a limit just above its gap is met", async () => {
  const { network } = await fit("exp(-x^2)*sin(3y)", {
    domain: "-1:1,0:1",
    hidden: [6, 4],
    steps: 200,
    geometry: false,
  });
  const points = spaced(-1, 1, 301).flatMap((x) => spaced(0, 1, 301).map((y) => [x, y]));
  const outputs = predict(network, points);
  const sampled = points.reduce(
    (most, [x, y], i) => Math.max(most, Math.abs(outputs[i][0] - exp(-x * x) * sin(3 * y))),
    0,
  );
  const { lower, upper, problem } = await bound(network, "exp(-x^2)*sin(3y)");
  expect(problem).toBeNull();
  expect(upper).toBeGreaterThanOrEqual(sampled);
  expect([lower]).toBeAllclose([sampled], { relative: 0.01 });
  const limit = 1.001 * sampled;
  expect(prove(network, "exp(-x^2)*sin(3y)", network.fittedTo.domain, { limit }).upper).toBeLessThanOrEqual(limit);
});

test("a fit of the sRGB curve is proven to 1%", async () => {
  const formula = "if(x < 0.0031308, 12.92x, 1.055x^(1/2.4) - 0.055)";
  const { network } = await fit(formula, { domain: "0:1", samples: 4000, steps: 300, geometry: false });
  const { lower, upper } = await bound(network, formula);
  expect(upper).toBeLessThan(Math.min(2e-4, 1.01 * lower));
});

test.each([
  ["5exp(-(2000(x-1))^2)", [1]],
  ["5exp(-1e8((x-1)^2 + (y+0.7)^2))", [1, -0.7]],
])("a loose limit finds the top of the spike %s, or is proven at once", (spike, top) => {
  const [network, domain] = [affine(top.map(() => 0)), top.map(() => [-PI, PI])];
  const found = prove(network, `0.001 + ${spike}`, domain, { limit: 0.05, decideOnly: true });
  expect([found.lower]).toBeAllclose([5.001], { relative: 1e-6 });
  expect(found.witness).toBeAllclose(top, { absolute: 1e-6 });
  const steps = [...proveGap(network, parseFormula(spike), domain, { limit: 6, decideOnly: true })];
  expect(steps).toEqual([]);
});

test("a bound stays true when the budget runs out", () => {
  const domain = [
    [0, 50],
    [0, 50],
  ];
  const { upper, problem } = prove(affine([0, 0]), "sin(x*y) - sin(x*y + 0.002)", domain, { effort: 1e-3 });
  expect(problem).toBe("the work budget ran out");
  expect(upper).toBeGreaterThanOrEqual(2 * sin(0.001));
});

test("a relative gap is proven across decades, and is the default under a relative tolerance", async () => {
  const [formula, domain] = ["sqrt(x)/y*(1 + 0.001sin(log(x*y)))", "4e3:1e8,1e-6:0.05"];
  expectClose(await bound(POWER_LAW, formula, { domain, relative: true }), 0.001 / 0.999);
  const accuracy = { nrmse: 0, maxError: 0, deviations: [1], tolerance: { relativeError: 0.01 } };
  expect((await bound({ ...POWER_LAW, accuracy }, formula, { domain })).relative).toBe(true);
  expect((await bound({ ...POWER_LAW, accuracy }, formula, { domain, relative: false })).lower).toBeGreaterThan(1e5);
});

test("a relative gap follows erfc far into its tail", async () => {
  // erfc(x)·x√π·exp(x²) = 1 − 1/(2x²) + 3/(4x⁴) − 15/(8x⁶) + …
  const { lower } = await bound(affine([0], 1), "erfc(x)*x*sqrt(pi)*exp(x^2)", { domain: "10:20", relative: true });
  expect([lower]).toBeAllclose([1 / (1 - 0.005 + 0.000075) - 1], { relative: 0.01 });
});

test.each([
  ["x - 0.3", "0:1", [1], "near 0.3,"],
  ["x^2", "-1:1.3", [1], "near 0,"],
  ["(x - 0.3)^2 + (y - 0.7)^2", "0:1,0:1", [1, 1], "near (0.3, 0.7),"],
  ["x1 - 0.3 + 0*x4", "0:1,0:1,0:1,0:1", [1, 1, 1, 1], "near (0.3, "],
])("a relative gap to %s is refused with the place", async (formula, domain, weights, place) => {
  await expect(bound(affine(weights, 1), formula, { domain, relative: true })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(`reaches 0 ${place}`),
  });
});

test("a log-encoded input needs a positive range", async () => {
  await expect(bound(POWER_LAW, "x*y", { domain: "1:2,0:1" })).rejects.toThrow("input 2 on a log scale");
  await expect(bound(affine([1, 1]), POWER_LAW, { domain: "-1:2" })).rejects.toThrow("input 1 on a log scale");
});

test("beyond three inputs the gap is searched for, and rounding is not one", async () => {
  const [network, domain] = [affine([0.1, 0.2, 0.3, 0.7]), "0:1,0:1,0:1,0:1"];
  const found = await bound(network, "0.1x1 + 0.2x2 + 0.3x3 + 0.7x4 + x1*x2*(1 - x2)*x3*(1 - x4)", { domain });
  expect(found).toMatchObject({ upper: null, searched: true });
  expect([found.lower, ...found.witness]).toBeAllclose([0.25, 1, 0.5, 1, 0], { absolute: 1e-4 });
  expect((await bound(network, "(x1 + 2x2 + 3x3 + 7x4)/10", { domain })).lower).toBe(0);
});

const { run, write } = scratch();

test("the command says what kind of gap it found, and how", () => {
  write("law.json", JSON.stringify(POWER_LAW));
  write("four.json", JSON.stringify(affine([1, 1, 1, 1])));
  expect(run("bound law.json 1.25*sqrt(x)/y --domain=1:100,1:2 --relative").stdout).toMatch(
    /Proven: the gap is at most 0\.20\d* everywhere, as a relative error\.\nIt reaches 0\.2 at \(/,
  );
  expect(run("bound four.json x1*x4 --domain=0:1,0:1,0:1,0:2").stdout).toMatch(
    /Searched, not proven.*\nThe gap reaches 4 at \(0, 1, 1, 2\)/,
  );
});
