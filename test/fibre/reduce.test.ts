import { expect, test } from "vitest";
import { compare, reduce } from "../../src/index.ts";
import { flatten } from "../../src/model/network.ts";
import {
  drawnNetwork,
  forward,
  layer,
  networkOf,
  referenceJson,
  referenceNames,
  sum,
  times,
  uniform,
} from "../support/networks.ts";

function expectSameFunction(a, b) {
  const random = uniform(5);
  for (let i = 0; i < 10; i++) {
    const x = a.layers[0].weights[0].map(() => 4 * random());
    const expected = forward(a, x);
    forward(b, x).forEach((y, j) => expect(y).toBeCloseTo(expected[j], 9));
  }
}

/** Splits, swaps, and flips or rescales one unit in place. */
function move({ layers }, random) {
  const pick = (count) => Math.floor(((random() + 1) / 2) * count);
  const depth = pick(layers.length - 1);
  const [{ weights, biases, activation }, next] = layers.slice(depth);
  const [i, j, kind] = [pick(weights.length), pick(weights.length), pick(3)];
  if (kind === 0) {
    weights.push([...weights[i]]);
    biases.push(biases[i]);
    for (const row of next.weights) {
      row.push(random());
      row[i] -= row.at(-1);
    }
  } else if (kind === 1) {
    for (const list of [weights, biases, ...next.weights]) [list[i], list[j]] = [list[j], list[i]];
  } else if (activation !== "gelu") {
    const factor = activation.endsWith("relu") ? 10 ** (2 * random()) : -1;
    weights[i] = weights[i].map((weight) => weight * factor);
    biases[i] *= factor;
    next.weights.forEach((row, k) => {
      if (activation === "sigmoid") next.biases[k] += row[i];
      row[i] /= factor;
    });
  }
}

test.each(referenceNames("equivalence"))("%s reduces to the reference widths", (name) => {
  const { minimalWidth, minimalWidthOfB } = referenceJson("equivalence", name, "expected.json");
  for (const [file, width] of [
    ["a.json", minimalWidth],
    ["b.json", minimalWidthOfB],
  ]) {
    const given = referenceJson("equivalence", name, file);
    const { network, hidden } = reduce(given);
    expect(hidden).toEqual(width === null ? given.layers.slice(0, -1).map((l) => l.weights.length) : [width]);
    expectSameFunction(given, network);
  }
});

test.each(["tanh", "sigmoid", "sin", "rational", "relu", "leaky-relu", "gelu"])(
  "moves keep the canonical form of %s",
  async (activation) => {
    for (let seed = 0; seed < 40; seed++) {
      const random = uniform(seed);
      const given = drawnNetwork(
        random,
        [1 + (seed % 3), ...(seed % 4 ? [4] : [4, 3]), 1 + (seed % 5 > 2)],
        activation,
      );
      const moved = structuredClone(given);
      for (let i = 0; i < 25; i++) move(moved, random);
      const [first, second] = [reduce(given), reduce(moved)];
      expect(second.hidden).toEqual(first.hidden);
      flatten(first.network).forEach((value, i) => expect(flatten(second.network)[i]).toBeCloseTo(value, 9));
      expectSameFunction(given, second.network);
      expect((await compare(given, moved)).verdict).toBe("equivalent");
      // Not `given` with `second`: splitting a tiny weight into two large ones really loses digits.
      expect((await compare(given, first.network)).verdict).toBe("equivalent");
      expect((await compare(moved, second.network)).verdict).toBe("equivalent");
      moved.layers.at(-1).biases[0] += 1e-7;
      expect((await compare(given, moved)).verdict).toBe("different");
    }
  },
);

test.each(["relu", "leaky-relu", "softplus"])("a linear part of %s costs the fewest further units", (activation) => {
  for (const [inputs, outputs, width, needed] of [
    [1, 2, 3, 4],
    [3, 1, 4, 6],
    [2, 2, 3, 5],
    [1, 1, 30, 31],
    [3, 1, 0, 2],
  ]) {
    const given = drawnNetwork(uniform(3), [inputs, width + 3, outputs], activation);
    const [hidden, last] = given.layers;
    for (let i = width; i < width + 3; i++) {
      hidden.weights.push(hidden.weights[i].map((weight) => -weight));
      hidden.biases.push(-hidden.biases[i]);
      for (const row of last.weights) row.push(-row[i]);
    }
    const result = reduce(given);
    expect(result).toMatchObject({ hidden: [needed], exact: width <= 20 });
    expectSameFunction(given, result.network);
  }
});

test("names each redundant unit, and counts the fibre of what is left", () => {
  const result = reduce(
    networkOf(layer([[1], [1], [-1], [0], [2], [3]], "tanh", [1, 1, -1, 1, 0, 0]), layer([[1, 2, 4, 1, 0, 1]])),
  );
  expect(result.units.map(({ unit, kind, of }) => [unit, kind, of])).toEqual([
    [1, "matching", 0],
    [2, "opposite", 0],
    [3, "constant", undefined],
    [4, "silent", undefined],
  ]);
  expect(result.fibreSize).toBeNull();
  expect(reduce(result.network).fibreSize).toBe("8");
});

test("a tolerance merges near units, and biasless layers stay so", () => {
  const given = networkOf(layer([[1], [-1.0001], [2]], "tanh"), layer([[1, -1, 1e-4]]));
  expect(reduce(given).hidden).toEqual([3]);
  const network = networkOf(layer([[1]], "tanh"), layer([[2]]));
  expect(reduce(given, { tolerance: 1e-3 })).toMatchObject({ hidden: [1], exact: false, network });
  expect(() => reduce(given, { tolerance: -1 })).toThrow(/at least 0/);
});

test("a unit read only by a silent one goes too", () => {
  const given = networkOf(
    layer([[1], [2]], "tanh"),
    layer(
      [
        [1, 0],
        [0, 1],
      ],
      "tanh",
    ),
    layer([[1, 0]]),
  );
  expect(reduce(given).hidden).toEqual([1, 1]);
});

test("10,000 units", () => {
  const { hidden, fibreSize } = reduce(drawnNetwork(uniform(1), [2, 10_000, 1], "tanh"));
  expect(hidden).toEqual([10_000]);
  expect(fibreSize).toHaveLength(Math.ceil(sum(times(10_000, (i) => Math.log10(2 * i + 2)))));
});
