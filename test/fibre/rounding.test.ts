// Claims of sameness where rounding is, or is not, as large as the function.

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { compare, convertActivation, foldScaling, path, randomEquivalent, reduce } from "../../src/index.ts";
import {
  drawnNetwork,
  forward,
  layer,
  networkOf,
  PLAIN_ACTIVATIONS,
  spaced,
  times,
  uniform,
} from "../support/networks.ts";

const BENDING = Object.keys(PLAIN_ACTIVATIONS).filter((name) => name !== "identity");
const RUNS = 150;

/** One input and one output, from units of [outgoing, incoming, bias]. */
const shallow = (activation, units, bias = 0) =>
  networkOf(
    layer(
      units.map((unit) => [unit[1]]),
      activation,
      units.map((unit) => unit[2]),
    ),
    layer([units.map((unit) => unit[0])], "identity", [bias]),
  );

async function verdictOf(a, b, domain?) {
  const [there, back] = [await compare(a, b, { domain }), await compare(b, a, { domain })];
  expect(back).toEqual(there.verdict === "different" ? { ...there, a: there.b, b: there.a } : there);
  const witnesses = there.verdict === "different" ? [there.witness] : [];
  for (const witness of witnesses) expect(forward(a, witness)).not.toEqual(forward(b, witness));
  return there.verdict;
}

const STEEP = 1 / (0.30000000000000004 - 0.3);
const STEP = shallow("relu", [
  [STEEP, 1, -0.3],
  [-STEEP, 1, -0.30000000000000004],
]);

test("a step between neighbouring floats is not nothing", async () => {
  const zero = shallow("relu", [[0, 1, 0]]);
  expect(await verdictOf(STEP, zero)).not.toBe("equivalent");
  expect(await verdictOf(STEP, zero, [0, 1])).not.toBe("equivalent");
  expect(await verdictOf(STEP, STEP)).toBe("equivalent");
  expect(reduce(STEP)).toMatchObject({
    network: STEP,
    exact: false,
    problem: expect.stringContaining("left as it is"),
  });
});

test.each(BENDING)("a shift of %s shows beside any offset", async (activation) => {
  for (const [offset, shift] of [
    [1.7e15, 1],
    [-1.7e15, 0.5],
    [1.7e12, 0.004],
    [4e13, 0.1],
  ]) {
    const direct = (by) => shallow(activation, [[1, 1, -offset - by]]);
    const deep = (by) => networkOf(layer([[1]]), ...direct(by).layers);
    const lifted = (by) => shallow(activation, [[1, 1, 0]], offset + by);
    for (const make of [direct, deep, lifted]) {
      expect(await verdictOf(make(0), make(shift))).not.toBe("equivalent");
      expect(await verdictOf(make(0), make(0))).toBe("equivalent");
    }
    expect(await verdictOf(direct(0), direct(shift), [offset - 9, offset + 9])).not.toBe("equivalent");
    const bump = shallow(activation, [
      [1, 1, -offset],
      [-1, 1, -offset - shift],
    ]);
    expect(forward(reduce(bump).network, [offset + 1])).toBeAllclose(forward(bump, [offset + 1]), { absolute: 1e-6 });
  }
});

test("networks that are equivalent everywhere are so where they are all but flat", async () => {
  const network = shallow(
    "tanh",
    [
      [0.3, 0.3, 0],
      [0.7, 0.27, 0.1],
      [-0.9, 0.31, 0.2],
    ],
    0.2,
  );
  expect(await verdictOf(network, convertActivation(network, "sigmoid"), [50, 60])).toBe("equivalent");
});

test("a gap well above the rounding of a timestamp is a difference", async () => {
  expect(await verdictOf(shallow("tanh", [[1, 1, -1.7e12]]), shallow("tanh", [[1, 1, -1.7e12 - 1]]))).toBe("different");
  const lifted = (by) => shallow("tanh", [[1, 1, 0]], 1.7e9 + by);
  expect(await verdictOf(lifted(0), lifted(1e-3))).toBe("different");
});

test("a weight that is split and merged again comes back without noise", async () => {
  const [a, b] = [
    shallow("tanh", [[0.001, 1, 0]]),
    shallow("tanh", [
      [1.001, 1, 0],
      [-1, 1, 0],
    ]),
  ];
  expect(reduce(b).network).toEqual(a);
  expect(await verdictOf(a, b)).toBe("equivalent");
  expect(await verdictOf(a, shallow("tanh", [[1.001 - 1, 1, 0]]))).toBe("equivalent");
  expect(await verdictOf(a, shallow("tanh", [[0.00100000000001, 1, 0]]))).toBe("unknown");
  expect(await verdictOf(a, shallow("tanh", [[0.001000001, 1, 0]]))).toBe("different");
});

test.each(BENDING)("the digits lost by splitting a %s unit are no difference", async (activation) => {
  for (const [tiny, huge] of [
    [1e-3, 1],
    [1e-9, 1],
    [1e-10, 1],
    [1e-12, 1],
    [1e-6, 100],
    [1, 1e5],
    [1e-3, 1e5],
    [1e-2, 1e6],
    [1, 1e8],
    [1e8, 1e13],
    [1e-20, 1e-15],
    [1e-3, 1e12],
  ]) {
    const weight = tiny * Math.SQRT2;
    const a = shallow(activation, [[weight, 0.7, 0.2]]);
    const b = shallow(activation, [
      [weight + huge, 0.7, 0.2],
      [-huge, 0.7, 0.2],
    ]);
    const { network } = reduce(b);
    for (const [first, second] of [
      [a, b],
      [b, network],
      [a, network],
    ])
      expect(await verdictOf(first, second), `${tiny} ${huge}`).not.toBe("different");
  }
});

test.each(BENDING)("1e-17 beside weights near 1 is 0, anywhere in a %s network", async (activation) => {
  for (const at of [0, 1, 2]) {
    for (const entries of [({ weights }) => weights[0], ({ biases }) => biases]) {
      const [a, b] = [0, 1e-17].map((speck) => {
        const network = drawnNetwork(uniform(at), [2, 3, 2, 1], activation);
        entries(network.layers[at])[0] = speck;
        return network;
      });
      expect(await verdictOf(a, b)).toBe("equivalent");
      expect(await verdictOf(a, b, "-3:3")).toBe("equivalent");
    }
  }
});

test("a tiny weight counts where its input or the next weight is huge", async () => {
  const reading = (weight, out = 1) => networkOf(layer([[1, weight]], "tanh"), layer([[out]]));
  expect(await verdictOf(reading(0), reading(1e-17))).toBe("equivalent");
  expect(await verdictOf(reading(0), reading(1e-17), "-1:1,0:1e17")).toBe("different");
  expect(await verdictOf(reading(1e-20), reading(2e-20))).toBe("different");
  const beside = (weight, out) =>
    shallow("tanh", [
      [1, 1, 0],
      [out, weight, 0],
    ]);
  expect(await verdictOf(beside(0, 1), beside(1e-17, 1), [-5, 5])).toBe("equivalent");
  expect(await verdictOf(beside(0, 1e17), beside(1e-17, 1e17), [-5, 5])).toBe("different");
});

const power = (most) => fc.integer({ min: -most, max: most }).map((k) => Number(`1e${k}`));
const CASES = fc.record<ReturnType<typeof farOut>>({
  seed: fc.nat(1e6),
  activation: fc.constantFrom(...BENDING),
  sizes: fc.constantFrom([1, 3, 1], [2, 4, 2], [1, 3, 2, 1], [3, 3, 3, 2, 1]),
  into: power(12),
  out: power(12),
  offset: fc.constantFrom(0, 0, 1e3, 1.7e9, 1.7e12, 1.7e15),
  folded: fc.boolean(),
  bounded: fc.boolean(),
});

/** A random network whose inputs lie within a few `into` of `offset`·`into`, and points there. */
function build({ seed, activation, sizes, into, out, offset, bounded }) {
  const random = uniform(seed);
  const all = (count, value) => times(count, () => value);
  const scaling = {
    inputMean: all(sizes[0], offset * into),
    inputScale: all(sizes[0], into),
    outputMean: all(sizes.at(-1), 0),
    outputScale: all(sizes.at(-1), out),
  };
  return {
    random,
    network: { ...drawnNetwork(random, sizes, activation), scaling },
    points: times(60, () => times(sizes[0], () => (offset + 3 * random()) * into)),
    domain: bounded ? [(offset - 3) * into, (offset + 3) * into] : undefined,
  };
}

/** The largest gap at the points, as a share of the largest change there. */
function shareOfGap(a, b, points) {
  const [first, second] = [a, b].map((network) => points.map((x) => forward(network, x)));
  const largest = (distance) => Math.max(...first.flatMap((ys, p) => ys.map((y, j) => Math.abs(distance(y, p, j)))));
  return (
    largest((y, p, j) => y - second[p][j]) / (largest((y, _, j) => y - first[0][j]) + 1e-9 * largest((y) => y)) || 0
  );
}

/** Adds a twin of a unit, with which it shares its outgoing weights. */
function split({ layers }, at, amount) {
  const [{ weights, biases }, next] = layers.slice(at);
  weights.push([...weights[0]]);
  biases.push(biases[0]);
  for (const row of next.weights) {
    row.push(amount);
    row[0] -= amount;
  }
}

/** Inputs so far out that neighbouring floats are a quarter of a unit's width apart. */
const farOut = (seed, activation, sizes, into) => ({
  seed,
  activation,
  sizes,
  into,
  out: 1,
  offset: 1.7e15,
  folded: true,
  bounded: false,
});
const HARD_CASES: [ReturnType<typeof farOut>, number][] = [
  [farOut(46117, "softplus", [1, 3, 1], 1e-7), 1],
  [farOut(0, "relu", [1, 3, 1], 1e-6), 1],
  [farOut(0, "leaky-relu", [2, 4, 2], 1e-6), 1],
  [farOut(200942, "gelu", [1, 3, 1], 1), 1000],
];

test("moves and reduce never make a difference, at any scale", async () => {
  const property = fc.property(CASES, power(3), async (given, amount) => {
    const { network, points, domain } = build(given);
    const twinned = structuredClone(network);
    split(twinned, given.seed % (given.sizes.length - 2), amount);
    const moved = randomEquivalent(convertActivation(twinned, given.seed % 3 ? "tanh" : "sigmoid"), given.seed);
    const other = given.folded ? foldScaling(moved) : moved;
    const reduced = reduce(other).network;
    const verdict = await verdictOf(network, other, domain);
    expect(given.offset === 0 && amount <= 1 ? ["equivalent"] : ["equivalent", "unknown"]).toContain(verdict);
    expect(await verdictOf(network, reduced, domain)).not.toBe("different");
    expect(shareOfGap(other, reduced, points)).toBeLessThan(1e-3);
  });
  await fc.assert(property, { seed: 1, numRuns: RUNS, examples: HARD_CASES });
});

test("a gap that plain evaluation shows is never equivalent", async () => {
  const property = fc.property(CASES, fc.constantFrom(1, 0.03, 1e-3), async (given, nudge) => {
    const { network, points, domain } = build(given);
    const nudged = structuredClone(network);
    const { weights, biases } = nudged.layers[given.seed % nudged.layers.length];
    (given.seed % 7 < 3 ? weights[0] : biases)[0] += nudge;
    const [a, b] = [network, randomEquivalent(nudged, given.seed)].map((one) =>
      given.folded ? foldScaling(one) : one,
    );
    fc.pre(shareOfGap(a, b, points) > 1e-4);
    expect(given.offset <= 1e3 ? ["different"] : ["different", "unknown"]).toContain(await verdictOf(a, b, domain));
  });
  await fc.assert(property, { seed: 2, numRuns: RUNS });
});

test("a path never passes through another function", async () => {
  const shifted = (by) =>
    shallow("tanh", [
      [1, 1, -1.7e15 - by],
      [0, 1, 0],
    ]);
  expect((await path(shifted(0), shifted(1))).waypoints).toEqual([]);
  // The ends are one function, but 2e-13 of the first two weights is all of it.
  const a = shallow("tanh", [
    [1e13 + 2, 1, 0],
    [-1e13, 1, 0],
    [0, 2, 0],
  ]);
  const b = shallow("tanh", [
    [0, 2, 0],
    [1e13 + 2, 1, 0],
    [-1e13, 1, 0],
  ]);
  const small = (network) => ({
    ...network,
    layers: network.layers.with(1, layer([network.layers[1].weights[0].map((w) => w / 2 ** 43)], "identity", [0])),
  });
  for (const [from, to] of [
    [a, b],
    [small(a), small(b)],
  ]) {
    const { waypoints, reason } = await path(from, to);
    expect(reason ?? "").not.toContain("irreducible");
    const points = spaced(-2, 2, 9).map((x) => [x]);
    for (const waypoint of waypoints) expect(shareOfGap(from, waypoint, points)).toBeLessThan(1e-2);
  }
});

test("irreducible networks that differ by a rounding are joined", async () => {
  const [a, b] = [0.3, 0.1 + 0.2].map((bias) => shallow("tanh", [[1, 1, bias]]));
  expect(await path(a, b)).toEqual({ waypoints: [a, b], reason: null });
});
