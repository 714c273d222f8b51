// Proofs against the evaluator. Set PROOF_CASES to a large number to hunt for faults.

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { inputsOver, pointAlong } from "../../src/bound/box.ts";
import { enclose } from "../../src/bound/enclose.ts";
import { basisOf } from "../../src/bound/polynomial.ts";
import { proveGap } from "../../src/bound/prove.ts";
import { predictions } from "../../src/engine/encode.ts";
import { finish } from "../../src/engine/training.ts";
import { ACTIVATIONS, bound, InputError, predict } from "../../src/index.ts";
import { toMatrix } from "../../src/model/matrix.ts";
import { evaluateFormula } from "../../src/target/expression.ts";
import { parseFormula } from "../../src/target/parse-formula.ts";
import { anyTree, bracketed, type Tree } from "../support/formulas.ts";

const CASES = Number(process.env.PROOF_CASES ?? 400);

const networkOf = (...layers) => ({ format: "sloppynet/network", version: 1, layers });
const constant = (value, inputs = 1) =>
  networkOf({ weights: [Array(inputs).fill(0)], biases: [value], activation: "identity" });
const valuesOf = (formula, points) => evaluateFormula(formula, toMatrix(points, "x")).data;
const NAMES = ["x", "y", "z"];

/** The first output's model in each case. */
function modelsOver(source, ranges, order = 5, isLog = false) {
  const box = ranges.map((range) => ({ range, isLog }));
  return enclose(source)(inputsOver({ basis: basisOf(box.length, order), work: 0 }, box)).map(([model]) => model);
}

const gridOf = (axes) => axes.reduce((points, axis) => points.flatMap((at) => axis.map((x) => [...at, x])), [[]]);

/** An even grid, and the quarters, where jumps lie and negative bases have powers. */
function pointsIn([low, high], count) {
  const even = Array.from({ length: count }, (_, i) => low + ((high - low) * i) / count);
  const quarters = Array.from({ length: 65 }, (_, i) => (i - 32) / 4);
  return [...even, high, -0, ...quarters].filter((x) => x >= low && x <= high);
}

const leaves = fc.oneof(
  { arbitrary: fc.constantFrom("x", "x", "y", "z"), weight: 10 },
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

/** Inputs that the domain lacks become x. */
const anyProblem = fc.tuple(anyFormula, fc.array(anyRange, { minLength: 1, maxLength: 3 })).map(([text, domain]) => {
  const names = NAMES.slice(0, domain.length);
  return { text: text.replace(/\b[yz]\b/g, (name) => (names.includes(name) ? name : "x")), names, domain };
});

test("the enclosure of any formula holds every number that the evaluator gives", { timeout: 0 }, async () => {
  let finite = 0;
  const property = fc.property(anyProblem, ({ text, names, domain }) => {
    const formula = parseFormula(text, names);
    const outside = (models, y) => !Number.isNaN(y) && !models.some(({ range }) => range[0] <= y && y <= range[1]);
    const points = gridOf(domain.map((range) => pointsIn(range, 8 >> (domain.length - 1))));
    const whole = modelsOver(formula, domain);
    const y = valuesOf(formula, points);
    const atPoint = (at) =>
      modelsOver(
        formula,
        at.map((x) => [x, x]),
        0,
      );
    const stride = Math.ceil(points.length / 50);
    expect(points.filter((at, i) => outside(whole, y[i]) || (i % stride === 0 && outside(atPoint(at), y[i])))).toEqual(
      [],
    );
    if (whole.every(({ range }) => range.every(Number.isFinite))) finite++;
  });
  await fc.assert(property, { seed: 1, numRuns: 5 * CASES });
  expect(finite).toBeGreaterThan(0.5 * 5 * CASES);
});

test("the polynomial of any formula follows the evaluator to within its error", { timeout: 0 }, async () => {
  let close = 0;
  const anyShare = fc.constantFrom(1, 1 / 16, 1 / 1024);
  const property = fc.property(anyProblem, anyShare, fc.boolean(), ({ text, names, domain }, share, wantsLog) => {
    const formula = parseFormula(text, names);
    const ranges = domain.map(([low, high]) => [low, low + share * (high - low)] as const);
    const isLog = wantsLog && ranges.every(([low, high]) => low * high > 0);
    const models = modelsOver(formula, ranges, 5, isLog);
    const places = gridOf(ranges.map(() => [-1, -0.3, 0, 0.75, 1]));
    const y = valuesOf(
      formula,
      places.map((t) => ranges.map((range, k) => pointAlong({ range, isLog }, t[k]))),
    );
    const holds = ({ space, terms, error }, t, value) => {
      const parts = terms.map((term, i) =>
        t.reduce((product, tk, k) => product * tk ** space.basis.exponents[i][k], term),
      );
      // A point's coordinates are rounded, by up to 1e-14 in a box that may be only 1e-5 wide.
      const misplaced = 1e-8 * terms.slice(1).reduce((sum, term) => sum + Math.abs(term), 0);
      return Math.abs(parts.reduceRight((sum, part) => sum + part) - value) <= error + misplaced || error === Infinity;
    };
    expect(places.filter((t, i) => !Number.isNaN(y[i]) && !models.some((model) => holds(model, t, y[i])))).toEqual([]);
    if (models.every(({ range, error }) => error < 0.01 * (range[1] - range[0]))) close++;
  });
  await fc.assert(property, { seed: 4, numRuns: 5 * CASES });
  expect(close).toBeGreaterThan(0.2 * 5 * CASES);
});

/** Null if a relative gap is refused. A small effort keeps hopeless cases short. */
function quickProof(network, other, domain, options) {
  try {
    return finish(proveGap(network, other, domain, { effort: 0.005, ...options }));
  } catch (error) {
    if (options.relative && error instanceof InputError) return null;
    throw error;
  }
}

test("a bound on any formula agrees with dense evaluation", { timeout: 0 }, async () => {
  let proven = 0;
  const anyOptions = fc.record({
    relative: fc.constantFrom(false, false, true),
    limit: fc.constantFrom(undefined, undefined, 2),
  });
  const property = fc.property(
    anyProblem,
    fc.constantFrom(0, 1, -3, 108),
    anyOptions,
    ({ text, names, domain }, level, options) => {
      const formula = parseFormula(text, names);
      const result = quickProof(constant(level, domain.length), formula, domain, options);
      if (!result) return;
      const { lower, upper, witness } = result;
      const gapTo = (y) =>
        options.relative ? (Number.isFinite(y) ? Math.abs((y - level) / y) : NaN) : Math.abs(y - level);
      const gaps = (points) => valuesOf(formula, points).map(gapTo);
      expect(gaps([witness])[0] || 0).toBeGreaterThanOrEqual(lower);
      const points = gridOf(domain.map((range) => pointsIn(range, [1000, 30, 6][domain.length - 1])));
      const sampled = gaps(points).filter((gap) => !Number.isNaN(gap));
      if (upper === null || sampled.length === 0) return;
      expect(sampled.reduce((a, b) => Math.max(a, b))).toBeLessThanOrEqual(upper);
      proven++;
    },
  );
  await fc.assert(property, { seed: 2, numRuns: CASES });
  expect(proven).toBeGreaterThan(0.5 * CASES);
});

test("a bound between networks with any encodings agrees with the core", { timeout: 0 }, async () => {
  const list = (item, length) => fc.array(item, { minLength: length, maxLength: length });
  const weight = fc.integer({ min: -20, max: 20 }).map((k) => k / 11);
  const column = fc.constantFrom({ kind: "linear" }, { kind: "log" }, { kind: "log", negative: true });
  const layer = (inputs, units) =>
    fc.record({
      weights: list(list(weight, inputs), units),
      biases: list(weight, units),
      activation: fc.constantFrom(...ACTIVATIONS),
    });
  const anyCase = fc.constantFrom(1, 2, 3).chain((count) =>
    fc.record({
      layers: fc.tuple(layer(count, 3), layer(3, 2)),
      encoding: fc.record({ inputs: list(column, count), outputs: list(column, 2) }),
      relative: fc.boolean(),
    }),
  );
  let close = 0;
  const property = fc.property(anyCase, ({ layers, encoding, relative }) => {
    const domain = encoding.inputs.map((input) =>
      input.kind === "linear" ? [-1, 2] : input.negative ? [-500, -0.1] : [1e-3, 1e3],
    );
    const withScale = (scale) => ({
      ...networkOf(...layers),
      encoding,
      scaling: {
        inputMean: domain.map(() => 0.3),
        inputScale: domain.map(() => scale),
        outputMean: [0.1, 2],
        outputScale: [0.3, -0.2],
      },
    });
    const [a, b] = [withScale(4), withScale(4.01)];
    const result = quickProof(a, b, domain, { relative });
    if (!result) return;
    const gaps = (points) => {
      const [first, second] = [a, b].map((network) => predictions(network, toMatrix(points, "x")).data);
      return first.map((y, i) => Math.abs(y - second[i]) / (relative ? Math.abs(second[i]) : 1));
    };
    const count = [2000, 50, 12][domain.length - 1];
    const along = ([low, high], t) => (low * high > 0 ? low * (high / low) ** t : low + t * (high - low));
    const axes = domain.map((range) => [...Array.from({ length: count }, (_, i) => along(range, i / count)), range[1]]);
    expect(gaps(gridOf(axes)).reduce((p, q) => Math.max(p, q))).toBeLessThanOrEqual(result.upper ?? Infinity);
    expect(Math.max(...gaps([result.witness]))).toBeGreaterThanOrEqual(result.lower);
    if (result.problem === null) close++;
  });
  await fc.assert(property, { seed: 5, numRuns: CASES / 8 });
  expect(close).toBeGreaterThan((0.5 * CASES) / 8);
});

test.each(ACTIVATIONS)("the enclosure of %s holds what the core computes, far into its tails", async (activation) => {
  const network = networkOf({ weights: [[1]], biases: null, activation });
  const anySize = fc.oneof(
    fc.double({ noNaN: true, min: -1e300, max: 1e300 }),
    fc.integer().map((k) => k / 2 ** 25),
    fc.integer().map((k) => k / 2 ** 21),
  );
  const property = fc.property(anySize, fc.constantFrom(0, 1e-9, 0.5, 5), (x, width) => {
    const [low, high] = modelsOver(network, [[x, x + width]])[0].range;
    const outputs = predict(network, [x, x + width / 3, x + width]).flat();
    expect(outputs.filter((y) => !(low <= y && y <= high))).toEqual([]);
  });
  await fc.assert(property, { seed: 3, numRuns: CASES / 2 });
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
  const { upper } = finish(proveGap(constant(0), parseFormula("39^(1-x^x)"), [[-1.25, 0.75]]));
  expect(upper ?? Infinity).toBeGreaterThanOrEqual(39 * 39);
});

test("the witness is never a point where the formula is undefined", async () => {
  const { witness } = await bound(constant(0), "0*sqrt(x^2-1e-20) + 1 - x^2", { domain: [-1, 1] });
  expect(Math.abs(witness[0])).toBeGreaterThan(1e-10);
});
