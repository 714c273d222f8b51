import * as fc from "fast-check";
import { expect, test } from "vitest";
import { knots, predict, spline, splineThrough } from "../../src/index.ts";
import { networkOf } from "../../src/model/network.ts";
import { heightsAt } from "../../src/spline/polyline.ts";
import { simplified } from "../../src/spline/simplify.ts";

const grid = (low, high, count) => Array.from({ length: count + 1 }, (_, k) => low + ((high - low) * k) / count);
const worst = (network, f, xs) =>
  Math.max(
    ...predict(network, xs)
      .flat()
      .map((y, k) => Math.abs(y - f(xs[k]))),
  );

test("three segments give the weights worked out on paper, and come back", () => {
  const network = splineThrough([
    [1, 2],
    [-3, -1],
    [-1, 0],
    [3, -2],
  ]);
  expect(network.layers).toEqual([
    { weights: [[1], [1], [1]], biases: [3, 1, -1], activation: "relu" },
    { weights: [[0.5, 0.5, -3]], biases: [-1], activation: "identity" },
  ]);
  expect(knots(network)).toEqual({
    knots: [-3, -1, 1],
    values: [[-1], [0], [2]],
    slopes: [[0], [0.5], [1], [-2]],
    at0: [1],
  });
});

// A best line on a stretch h of x² is off by h²/8; for sqrt, n segments reach 1/(4n(n + 1)).
test.each([
  ["sqrt(x)", Math.sqrt, 1e-3, 16],
  ["x^2", (x) => x * x, 1e-4, 36],
  ["abs(x-0.3)", (x) => Math.abs(x - 0.3), 1e-3, 2],
  ["exp(-((x-0.31234)*1e6)^2)", (x) => Math.exp(-(((x - 0.31234) * 1e6) ** 2)), 1e-2, 20],
])("%s is met and proven with few segments", async (formula, f, tolerance, most) => {
  const { network, segments, bound } = await spline(formula, { domain: [0, 1], tolerance });
  expect(segments).toBeLessThanOrEqual(most);
  expect(bound.upper).toBeLessThanOrEqual(tolerance);
  expect(worst(network, f, [...grid(0, 1, 5000), ...grid(0.31233, 0.31235, 500)])).toBeLessThanOrEqual(bound.upper!);
});

test("even segments of x² are off by h²/4", async () => {
  const result = await spline("x^2", { domain: [0, 1], segments: 4 });
  expect(result.knots).toEqual([0, 0.25, 0.5, 0.75, 1]);
  expect(result.bound.upper! * 64).toBeGreaterThanOrEqual(1);
  expect(result.bound.upper! * 64).toBeLessThan(1.01);
});

test("a simplified line stays in its corridor", async () => {
  const heights = fc.array(fc.integer({ min: -6, max: 6 }), { minLength: 2, maxLength: 40 });
  const property = fc.property(heights, fc.constantFrom(0.5, 1, 1.37, 2, 3.1), (ys, tolerance) => {
    const line = ys.map((y, x) => [x, y] as const);
    const xs = grid(0, ys.length - 1, 8 * (ys.length - 1));
    const [given, found] = [heightsAt(line, xs), heightsAt(simplified(line, tolerance * (1 - 1e-12)), xs)];
    expect(Math.max(...given.map((y, k) => Math.abs(y - found[k])))).toBeLessThanOrEqual(tolerance + 1e-9);
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("bad input is refused", async () => {
  expect(() =>
    splineThrough([
      [0, 1],
      [0, 2],
    ]),
  ).toThrow(/repeated with different y/);
  await expect(spline("x*y", { domain: "0:1,0:1", segments: 2 })).rejects.toThrow(/2 inputs/);
  await expect(spline("sin(x)", { domain: [0, 6], tolerance: 1e-12 })).rejects.toThrow(/limit of 20,000/);
  await expect(spline("floor(x)", { domain: [0.5, 1.6], tolerance: 0.1 })).rejects.toThrow(/jumps/);
}, 20_000);

test("each fold of the tent map doubles its knots, up to the limit", () => {
  const tent = [
    { weights: [[1], [1]], biases: [0, -0.5], activation: "relu" },
    { weights: [[2, -4]], biases: null, activation: "identity" },
  ] as const;
  const folded = (depth) => networkOf(Array.from({ length: depth }, () => tent).flat());
  expect(knots(folded(6)).knots).toEqual(grid(0, 1, 64));
  expect(() => knots(folded(40))).toThrow(/over the limit/);
}, 20_000);

test("the pieces of deep scaled networks agree with their predictions", async () => {
  const weight = fc.integer({ min: -20, max: 20 }).map((k) => k / 7);
  const list = <Item>(item: fc.Arbitrary<Item>, length) => fc.array(item, { minLength: length, maxLength: length });
  const layer = (inputs, units) =>
    fc.record({
      weights: list(list(weight, inputs), units),
      biases: list(weight, units),
      activation: fc.constantFrom("relu", "leaky-relu", "identity"),
    });
  const scaling = { inputMean: [3], inputScale: [0.7], outputMean: [1, -2], outputScale: [3, 0.1] };
  const property = fc.property(fc.tuple(layer(1, 4), layer(4, 3), layer(3, 2)), (layers) => {
    const network = networkOf(layers, scaling);
    const pieces = knots(network);
    for (const x of grid(-10, 10, 40)) {
      const k = pieces.knots.findLastIndex((knot) => knot <= x);
      const [from, values] = [pieces.knots[Math.max(k, 0)] ?? 0, pieces.values[Math.max(k, 0)] ?? pieces.at0];
      predict(network, [x])
        .flat()
        .forEach((y, i) => expect(values[i] + pieces.slopes[k + 1][i] * (x - from)).toBeCloseTo(y, 7));
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
