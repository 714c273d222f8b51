// Proofs against the evaluator. Set PROOF_CASES to a large number to hunt for faults.

import fc from "fast-check";
import { expect, test } from "vitest";
import { encloseFormula, encloseNetwork } from "../../src/bound/enclose.ts";
import { proveGap } from "../../src/bound/prove.ts";
import { variable } from "../../src/bound/series.ts";
import { finish } from "../../src/engine/training.ts";
import { ACTIVATIONS, bound, predict } from "../../src/index.ts";
import { evaluateFormula } from "../../src/target/expression.ts";
import { parseFormula } from "../../src/target/parse-formula.ts";
import { anyTree, bracketed, type Tree } from "../support/formulas.ts";

const CASES = Number(process.env.PROOF_CASES ?? 400);

const networkOf = (...layers) => ({ format: "sloppynet/network", version: 1, layers });
const constant = (value) => networkOf({ weights: [[0]], biases: [value], activation: "identity" });
const valuesOf = (formula, x) =>
  evaluateFormula(formula, { rows: x.length, columns: 1, data: Float64Array.from(x) }).data;

/** An even grid, and the quarters, where jumps lie and negative bases have powers. */
function pointsIn([low, high], count) {
  const even = Array.from({ length: count }, (_, i) => low + ((high - low) * i) / count);
  const quarters = Array.from({ length: 65 }, (_, i) => (i - 32) / 4);
  return [...even, high, -0, ...quarters].filter((x) => x >= low && x <= high);
}

const leaves = fc.oneof(
  { arbitrary: fc.constant("x"), weight: 10 },
  { arbitrary: fc.constantFrom("0", "1", "2", "3", "0.5", "2.5", "0.1", "(-1)", "(-2)"), weight: 6 },
  fc.constantFrom("1000", "1e17", "1e-17", "1e300", "(1/0)"),
);
const stepped = fc.tuple(fc.constantFrom("floor", "ceil", "sign"), anyTree(leaves, 1));
const anyFormula = fc
  .oneof(
    { arbitrary: anyTree(leaves, 2), weight: 2 },
    { arbitrary: anyTree(leaves, 4), weight: 3 },
    fc.tuple(fc.constant("^"), anyTree(leaves, 2), fc.oneof(stepped, fc.tuple(fc.constant("+"), stepped, leaves))),
  )
  .map((tree) => bracketed(tree as Tree))
  .filter((text) => /\bx\b/.test(text));
const anyRange = fc
  .tuple(fc.integer({ min: -20, max: 16 }), fc.constantFrom(0, 0, 0.013), fc.constantFrom(0.01, 0.25, 1, 2, 3.7, 11))
  .map(([quarters, offset, width]) => [quarters / 4 + offset, quarters / 4 + offset + width] as const);

test("the enclosure of any formula holds every number that the evaluator gives", { timeout: 0 }, () => {
  let finite = 0;
  const property = fc.property(anyFormula, anyRange, (text, range) => {
    const formula = parseFormula(text);
    const enclose = (piece) => encloseFormula(formula)(variable(piece))[0][0];
    const outside = ([low, high], y) => !Number.isNaN(y) && !(low <= y && y <= high);
    const x = pointsIn(range, 8);
    const whole = enclose(range);
    const y = valuesOf(formula, x);
    expect(x.filter((at, i) => outside(whole, y[i]) || outside(enclose([at, at]), y[i]))).toEqual([]);
    if (whole.every(Number.isFinite)) finite++;
  });
  fc.assert(property, { seed: 1, numRuns: 5 * CASES });
  expect(finite).toBeGreaterThan(0.5 * 5 * CASES);
});

test("a bound on any formula agrees with dense evaluation", { timeout: 0 }, () => {
  let proven = 0;
  const property = fc.property(anyFormula, anyRange, fc.constantFrom(0, 1, -3, 108), (text, range, level) => {
    const formula = parseFormula(text);
    // A long text gets the least budget, which keeps hopeless cases short.
    const proof = proveGap(constant(level), { ...formula, text: text.padEnd(1000) }, range);
    const { lower, upper, witness } = finish(proof);
    const gaps = (x) => valuesOf(formula, x).map((y) => Math.abs(y - level));
    expect(gaps(witness)[0] || 0).toBeGreaterThanOrEqual(lower);
    const sampled = gaps(pointsIn(range, 1000)).filter((gap) => !Number.isNaN(gap));
    if (upper === null || sampled.length === 0) return;
    expect(Math.max(...sampled)).toBeLessThanOrEqual(upper);
    proven++;
  });
  fc.assert(property, { seed: 2, numRuns: CASES });
  expect(proven).toBeGreaterThan(0.5 * CASES);
});

test.each(ACTIVATIONS)("the enclosure of %s holds what the core computes, far into its tails", (activation) => {
  const network = networkOf({ weights: [[1]], biases: null, activation });
  const anySize = fc.oneof(
    fc.double({ noNaN: true, min: -1e300, max: 1e300 }),
    fc.integer().map((k) => k / 2 ** 25),
    fc.integer().map((k) => k / 2 ** 21),
  );
  const property = fc.property(anySize, fc.constantFrom(0, 1e-9, 0.5, 5), (x, width) => {
    const [[[low, high]]] = encloseNetwork(network)(variable([x, x + width]));
    const outputs = predict(network, [x, x + width / 3, x + width]).flat();
    expect(outputs.filter((y) => !(low <= y && y <= high))).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: CASES / 2 });
});

test.each([
  ["x^ceil(2.5+x/100)", [-5, 6], 108, 108 + 125],
  ["x^(floor(x/100+0.5)+3)", [-5, 6], 108, 108 + 125],
  ["x^max(3, x-10)", [-5, 6], 108, 108 + 125],
  ["(-2)^floor(x)", [0.2, 3.5], 1, 1 + 8],
  ["x^1e20", [-1, 0.5], 0, 1],
])("%s on %j is bounded with its negative bases", async (formula, domain, level, exact) => {
  const { upper } = await bound(constant(level), formula, { domain });
  expect(upper).toBeGreaterThanOrEqual(exact);
  expect(upper).toBeLessThan(Infinity);
});

test("a stepped exponent is bounded to 1%", async () => {
  const { lower, upper, witness } = await bound(constant(108), "x^ceil(2.5+x/100)", { domain: "-5:6" });
  expect(witness).toEqual([-5]);
  expect([lower]).toBeAllclose([233], { relative: 1e-12 });
  expect(upper).toBeLessThan(1.01 * 233);
});

test("a power that is defined at one point of a piece counts there", () => {
  const { upper } = finish(proveGap(constant(0), parseFormula("39^(1-x^x)"), [-1.25, 0.75]));
  expect(upper ?? Infinity).toBeGreaterThanOrEqual(39 * 39);
});

test("the witness is never a point where the formula is undefined", async () => {
  const { witness } = await bound(constant(0), "0*sqrt(x^2-1e-20) + 1 - x^2", { domain: [-1, 1] });
  expect(Math.abs(witness[0])).toBeGreaterThan(1e-10);
});
