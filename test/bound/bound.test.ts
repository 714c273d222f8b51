import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ACTIVATIONS, bound, fit, predict } from "../../src/index.ts";

const layer = (weights, biases, activation = "identity") => ({ weights, biases, activation });
const networkOf = (...layers) => ({ format: "sloppynet/network", version: 1, layers });
const ZERO = networkOf(layer([[0]], null));
const grid = (low, high, count) => Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));

const FORMULAS = {
  "sin(3x) + cos(x)^2": (x) => Math.sin(3 * x) + Math.cos(x) ** 2,
  "|x - 0.3| - max(x, x^3)": (x) => Math.abs(x - 0.3) - Math.max(x, x ** 3),
  "sqrt(1 - x^2) + cbrt(x)": (x) => Math.sqrt(1 - x * x) + Math.cbrt(x),
  "ln(x + 1.1) / (1 + x^2)": (x) => Math.log(x + 1.1) / (1 + x * x),
  "tan(x) - asin(x) * acos(x) + atan(9x)": (x) => Math.tan(x) - Math.asin(x) * Math.acos(x) + Math.atan(9 * x),
  "(x + 2)^x - sinh(2x) + log2(x + 2)": (x) => (x + 2) ** x - Math.sinh(2 * x) + Math.log2(x + 2),
  "floor(2.5x) + atan2(x, 0.2 - x)": (x) => Math.floor(2.5 * x) + Math.atan2(x, 0.2 - x),
  "asinh(4x) + atanh(x/2) + acosh(x + 2)": (x) => Math.asinh(4 * x) + Math.atanh(x / 2) + Math.acosh(x + 2),
};

const numbers = (length) =>
  fc.array(fc.double({ min: -4, max: 4, noNaN: true }), { minLength: length, maxLength: length });
const hiddenLayer = (inputs) =>
  fc.record({
    weights: fc.array(numbers(inputs), { minLength: 2, maxLength: 2 }),
    biases: numbers(2),
    activation: fc.constantFrom(...ACTIVATIONS),
  });
const anyNetwork = fc
  .tuple(hiddenLayer(1), hiddenLayer(2), numbers(2))
  .map(([a, b, out]) => networkOf(a, b, layer([out], null)));

test("no point lies outside a proven bound, and the witness reaches the lower one", async () => {
  const x = grid(-1, 1, 2001);
  const property = fc.property(
    anyNetwork,
    fc.constantFrom(...Object.entries(FORMULAS)),
    async (network, [formula, f]) => {
      const { lower, upper, witness, problem } = await bound(network, formula, { domain: [-1, 1] });
      const gaps = (at) => predict(network, at).map(([y], i) => Math.abs(y - f(at[i])));
      expect(Math.max(...gaps(x))).toBeLessThanOrEqual(upper);
      expect(gaps(witness)).toBeAllclose([lower], { relative: 1e-9 });
      expect(upper <= 1.01 * lower || problem.includes("jump")).toBe(true);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 150 });
});

test.each(ACTIVATIONS)("a tiny change to a %s network is bounded to 1%%", async (activation) => {
  const build = (shift) => networkOf(layer([[3], [-2]], [0.5 + shift, 1], activation), layer([[1, 2]], null));
  const x = grid(-2, 2, 20001);
  const [a, b] = [predict(build(0), x), predict(build(1e-3), x)];
  const sampled = Math.max(...a.map(([y], i) => Math.abs(y - b[i][0])));
  const { upper } = await bound(build(0), build(1e-3), { domain: [-2, 2] });
  expect(upper).toBeGreaterThanOrEqual(sampled);
  expect(upper).toBeLessThan(1.011 * sampled);
});

test("it finds a spike a millionth of the domain wide", async () => {
  const { lower, witness } = await bound(ZERO, "exp(-(1e6(x - 0.3217))^2)", { domain: [0, 1] });
  expect(lower).toBeGreaterThan(0.99);
  expect(witness).toBeAllclose([0.3217], { absolute: 1e-6 });
});

test("it copes with large weights that nearly cancel", async () => {
  const wide = (scale) => networkOf(layer([[1 / scale]], null, "tanh"), layer([[scale]], null));
  const { lower, upper } = await bound(wide(1000), wide(10_000), { domain: [-4, 4] });
  const exact = 10_000 * Math.tanh(4e-4) - 1000 * Math.tanh(4e-3);
  expect([lower, upper]).toBeAllclose([exact, exact], { relative: 0.01 });
});

test("a close fit is bounded to 1%, and a network is within rounding of itself", async () => {
  const { network } = await fit("sin(x)", { domain: "-pi:pi", hidden: [10], geometry: false });
  const { lower, upper } = await bound(network, "sin(x)");
  expect(upper).toBeLessThan(Math.min(1e-5, 1.01 * lower));
  expect(await bound(network, network)).toMatchObject({ lower: 0, upper: expect.closeTo(0, 10), problem: null });
});

test.each(["tan(x)", "1/x", "sin(x)/x"])("nothing is claimed for %s", async (formula) => {
  expect(await bound(ZERO, formula, { domain: [-2, 2] })).toMatchObject({
    upper: null,
    problem: expect.stringContaining("pole"),
  });
});

test("a formula that is undefined on part of the domain is bad input", async () => {
  await expect(bound(ZERO, "log(x)", { domain: [-1, 1] })).rejects.toThrow("not finite at x = -1");
});
