import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  analyze,
  convertActivation,
  flatten,
  flipUnit,
  passWeight,
  path,
  randomEquivalent,
  reduce,
  rescaleUnit,
  shiftSilentUnit,
  swapUnits,
  withParameters,
} from "../../src/index.ts";
import { forward, spaced, times, uniform } from "../support/networks.ts";

const INPUTS = spaced(-3, 3, 13).map((x) => [x, Math.cos(3 * x)]);
const outputsOf = (network) => INPUTS.map((x) => forward(network, x.slice(0, network.layers[0].weights[0].length)));
const expectSameFunction = (a, b) => expect(outputsOf(a)).toBeAllclose(outputsOf(b), { absolute: 1e-12 });
const networkOf = (...layers) => ({ format: "sloppynet/network", version: 1, layers });

/** `active` distinct units, then in turn a match for the first, its opposite, a silent unit and a constant one. */
function redundant(seed, active, spare, activation = "tanh") {
  const next = uniform(seed);
  const units = times(active, () => times(5, next));
  for (let k = 0; k < spare; k++) {
    const [b1, b2, c] = units[0];
    units.push(
      [
        [b1, b2, c, next(), next()],
        [-b1, -b2, -c, next(), next()],
        [next(), next(), next(), 0, 0],
        [0, 0, next(), next(), next()],
      ][k % 4],
    );
  }
  return networkOf(
    { weights: units.map((unit) => unit.slice(0, 2)), biases: units.map((unit) => unit[2]), activation },
    { weights: [3, 4].map((k) => units.map((unit) => unit[k])), biases: [next(), next()], activation: "identity" },
  );
}

test("any series of moves keeps the function and the canonical form", async () => {
  const moves = [
    (network, unit) => flipUnit(network, unit % 3),
    (network, unit) => swapUnits(network, 1, 1 + (unit % 2)),
    (network, unit) => shiftSilentUnit(network, 5, [unit, -1, 0.5]),
    (network, unit) => passWeight(network, 0, 3 + (unit % 2), [0.25 * unit, -0.5]),
    (network, unit) => convertActivation(network, unit % 2 ? "tanh" : "sigmoid"),
  ];
  const property = fc.property(
    fc.nat(1000),
    fc.array(fc.tuple(fc.constantFrom(...moves), fc.nat(6))),
    (seed, series) => {
      const start = redundant(seed, 3, 4);
      const end = randomEquivalent(
        series.reduce((network, [move, unit]) => move(network, unit), start),
        seed,
      );
      expectSameFunction(end, start);
      expect(flatten(reduce(convertActivation(end, "tanh")).network)).toBeAllclose(flatten(reduce(start).network), {
        absolute: 1e-12,
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a ReLU unit can be rescaled but not flipped", () => {
  const network = redundant(1, 3, 0, "relu");
  expectSameFunction(rescaleUnit(network, 1, 7), network);
  expectSameFunction(randomEquivalent(network, 4), network);
  expect(() => flipUnit(network, 0)).toThrow("cannot be flipped");
  expect(() => passWeight(network, 0, 1, [1, 1])).toThrow("do not compute the same thing");
});

async function expectPath(a, b, mostSegments) {
  const { waypoints } = await path(a, b);
  expect([waypoints[0], waypoints.at(-1)]).toEqual([a, b]);
  expect(waypoints.length - 1).toBeLessThanOrEqual(mostSegments);
  waypoints.slice(1).forEach((to, k) => {
    const [start, end] = [flatten(waypoints[k]), flatten(to)];
    for (const share of [0.3, 0.5, 1])
      expectSameFunction(
        withParameters(
          a,
          start.map((value, p) => value + share * (end[p] - value)),
        ),
        a,
      );
  });
}

test("every point of a path keeps the function, in seven segments if half the units are spare", async () => {
  const property = fc.property(
    fc.nat(1000),
    fc.integer({ min: 1, max: 6 }),
    fc.integer({ min: 1, max: 7 }),
    async (seed, active, spare) => {
      const network = redundant(seed, active, spare);
      await expectPath(
        randomEquivalent(network, seed),
        randomEquivalent(network, seed + 1),
        spare >= active ? 7 : 4 * active + 3,
      );
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 80 });
});

const biasless = (...units) =>
  networkOf(
    { weights: units.map(([, b]) => [b]), biases: null, activation: "tanh" },
    { weights: [units.map(([a]) => a)], biases: null, activation: "identity" },
  );

test("a spare unit makes a flip and a swap continuous", async () => {
  await expectPath(biasless([1, 1], [0, 0]), biasless([-1, -1], [0, 0]), 5);
  await expectPath(biasless([1, 2], [-0.5, 0.7], [0, 0]), biasless([-0.5, 0.7], [1, 2], [0, 0]), 7);
});

test.each([
  ["isolated", biasless([1, 1]), biasless([-1, -1])],
  ["different functions", biasless([1, 1], [0, 0]), biasless([1, 2], [0, 0])],
  ["numbers of units", biasless([1, 1], [0, 0]), biasless([1, 1])],
])("there is no path where the reason is: %s", async (reason, a, b) => {
  expect(await path(a, b)).toEqual({ waypoints: [], reason: expect.stringContaining(reason) });
});

test("the flat directions that analyze counts are zeros of the Gauss–Newton spectrum", async () => {
  const tanh = await analyze(redundant(3, 2, 4), "x*y; x", { domain: "-3:3,-3:3" });
  // Two outgoing weights for each twin, three incoming for the silent unit, and two and a bias for the constant one.
  expect(tanh.flatDirections).toEqual({ symmetries: 0, reducible: 10, logits: 0, constantInputs: 0 });
  expect(tanh.gaussNewton.unresolved).toBeGreaterThanOrEqual(10);
  const relu = await analyze(redundant(3, 3, 0, "relu"), "x*y; x", { domain: "-9:9,-9:9" });
  expect(relu.flatDirections).toEqual({ symmetries: 3, reducible: 0, logits: 0, constantInputs: 0 });
  expect(relu.gaussNewton.unresolved).toBeGreaterThanOrEqual(3);
});
