// What a float32 header promises, against evaluations that share no code with it.

import { expect, test } from "vitest";
import { ACTIVATIONS, convert, fit, nonzeroCount, shrink, spline, study } from "../../src/index.ts";
import { scratch } from "../support/cli.ts";
import { drawnNetwork, forward, PLAIN_ACTIVATIONS, spaced, times, uniform } from "../support/networks.ts";

const f = Math.fround;
const { run, write } = scratch();

/** Adds in a random tree, fuses some products, and has activations that are up to 2 ulp off. */
function carelessly({ layers }, point, random) {
  const any = (list) => list.splice(Math.floor(((random() + 1) / 2) * list.length), 1)[0];
  return layers.reduce(
    (values, { weights, biases, activation }) =>
      weights.map((row, i) => {
        const terms = [f(biases[i]), ...row.map((weight, k) => (random() < 0 ? f : Number)(f(weight) * values[k]))];
        while (terms.length > 1) terms.push(f(any(terms) + any(terms)));
        const slip = ["identity", "relu", "leaky-relu", "rational"].includes(activation) ? 0 : 2 ** -23 * random();
        return f(PLAIN_ACTIVATIONS[activation](terms[0]) * (1 + slip));
      }),
    point.map(f),
  );
}

test.each(ACTIVATIONS)("the bound on %s holds in any order, fused or not, and is not idle", async (activation) => {
  for (let seed = 0; seed < 4; seed++) {
    const random = uniform(seed);
    const inputs = 1 + (seed % 2);
    const network = drawnNetwork(() => 3 * random(), [inputs, 5, ...(seed > 1 ? [3] : []), 1], activation);
    const { error } = await convert(network, "onnx", { float32: true, domain: "-2:2" });
    const errors = times(3000, () => times(inputs, () => 2 * random())).map((point) =>
      Math.abs(carelessly(network, point, random)[0] - forward(network, point)[0]),
    );
    expect(error.proven || inputs > 1).toBe(true);
    expect(Math.max(...errors)).toBeLessThanOrEqual(error.maxError);
    expect(Math.max(...errors)).toBeGreaterThan(error.maxError / 50);
  }
});

test("beyond three inputs the header says that it searched", async () => {
  const { network } = await fit("x1+x2*x3+x4", { domain: "0:1,0:1,0:1,0:1", hidden: [4], steps: 30 });
  const { error, header } = await convert(network, "c", { float32: true });
  expect([error.proven, header[1]]).toEqual([false, expect.stringContaining("without a proof")]);
  expect(header.join()).toContain("tanh is within 4 ulp");
});

test("a refusal names a command, whose result exports", () => {
  expect(run("spline exp(x) --domain=0:10 --tolerance 0.01 --out exp.json").status).toBe(0);
  run("study log2(x) --domain=1:2 --max-error 1e-6 --seeds 1 --activations tanh --no-shrink --no-report --out log");
  for (const file of ["exp.json", "log/best.json"]) {
    const { status, stderr } = run(`convert ${file} --out code.glsl`);
    expect([status, stderr]).toEqual([2, expect.stringContaining("over its tolerance")]);
    const commands = [...stderr.matchAll(/`sloppynet (.*?)`/g)].map(([, words]) => words.replaceAll("'", ""));
    const lines = [...commands, "convert float32.json --out new.glsl"];
    expect(lines.map((line) => run(`${line} --force`).status)).toEqual([0, 0, 0]);
  }
});

test("a tolerance is enforced in float64 too, and on whatever domain is asked for", async () => {
  const { network } = await spline("exp(x)", { domain: "0:10", tolerance: 0.01 });
  await expect(convert(network, "glsl", { domain: "-1:11" })).rejects.toThrow("over its tolerance");
  expect((await convert(network, "glsl", { domain: "0:2" })).error.maxError).toBeLessThanOrEqual(0.01);
  const { fingerprint: _, ...accuracy } = network.accuracy;
  const edited = { ...network, accuracy, layers: network.layers.with(1, { ...network.layers[1], biases: [1.5] }) };
  write("edited.json", JSON.stringify(edited));
  expect(run("convert edited.json --out edited.py")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("0.01"),
  });
});

test("shrinking a table's tanh network for float32 gives code without a maths library", async () => {
  const x = spaced(0, 3, 60);
  const table = { x, y: x.map(Math.sin) };
  const { network } = await fit(table, { hidden: [4] });
  const small = await shrink(network, table, { maxError: 1e-3, float32: true, effort: 0.1 });
  const { content, error } = await convert(small.network, "c", { float32: true });
  expect(content).not.toContain("math.h");
  expect(error.maxError).toBeLessThanOrEqual(1e-3);
});

test.each([
  ["log2(x)", { domain: "1:2", maxError: 1e-8 }, /too few digits.*Try/],
  ["x - 1.7e9", { domain: [1.7e9, 1.7e9 + 60] }, /128 apart/],
])("what float32 cannot do for %s is refused at once", async (formula, options, message) => {
  await expect(study(formula, { ...options, float32: true })).rejects.toThrow(message);
});

test.each([
  // The series of exp on ±1 has the coefficients 2Iₖ(1): those after the fifth add up to 5.9e-4, and after the sixth 4.8e-5.
  ["exp(x)", 1e-4, { degree: 5, coefficients: 6 }],
  // 4x³ − 3x is T₃.
  ["4x^3-3x", 0.01, { degree: 3, coefficients: 1 }],
])("%s is set beside its Chebyshev series", async (formula, maxError, chebyshev) => {
  const { network } = await fit(formula, { domain: "-1:1", hidden: [4] });
  const small = await shrink(network, formula, { maxError, effort: 0.05 });
  expect([small.chebyshev, (await convert(small.network, "c")).chebyshev]).toEqual([chebyshev, chebyshev]);
  write("small.json", JSON.stringify(small.network));
  const { stdout } = run("convert small.json --out small.c --force");
  expect(stdout.includes("which is fewer")).toBe(chebyshev.coefficients < nonzeroCount(small.network));
});
