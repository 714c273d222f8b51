import { describe, expect, test } from "vitest";
import { flatDirections } from "../../src/fibre/flat.ts";
import * as sloppynet from "../../src/index.ts";
import { ENCODED_CASES, encodedAs, LINEAR, LOG, NEGATIVE, powerLaw } from "../support/encoded.ts";
import { expected } from "../support/exports.ts";
import { forward, layer, networkOf, spaced } from "../support/networks.ts";

const { compare, flatten, flipUnit, foldScaling, knots, path, randomEquivalent, reduce, withParameters } = sloppynet;

async function expectWitness(a, b, options) {
  const result = await compare(a, b, options);
  expect(result.verdict).toBe("different");
  const [first, second] = [forward(a, result.witness), forward(b, result.witness)];
  expect([...result.witness, ...first, ...second].every(Number.isFinite)).toBe(true);
  expect([result.a, result.b]).toBeAllclose([first, second], { relative: 1e-9 });
  expect(first).not.toBeAllclose(second, { relative: 1e-10 });
  return result.witness;
}

const oneUnit = (activation, weight, bias, out) => networkOf(layer([[weight]], activation, [bias]), layer([[out]]));

describe.each(ENCODED_CASES)("$name", ({ network, points }) => {
  test("keeps its function through moves and reduction", async () => {
    for (const moved of [randomEquivalent(network, 3), reduce(network).network, foldScaling(network)]) {
      expect(expected(moved, points)).toBeAllclose(expected(network, points), { relative: 1e-11 });
      expect((await compare(network, moved)).verdict).toBe("equivalent");
    }
  });

  test("differs from a nudged copy, and from its layers alone", async () => {
    const parameters = flatten(network);
    await expectWitness(network, withParameters(network, parameters.with(0, parameters[0] + 1e-4)));
    const { encoding: _, ...inner } = network;
    await expectWitness(network, inner);
    await expectWitness(inner, network, { domain: network.fittedTo.domain });
  });
});

test.each([
  [LOG, [0.001, 2], [0.001, 3]],
  [NEGATIVE, [-2, -0.001], [-3, -0.001]],
])("a domain is in the user's units (%j)", async (column, before, beyond) => {
  // The unit turns on where the input's magnitude is e.
  const [kinked, flat] = [1, 0].map((out) => encodedAs(oneUnit("relu", 1, -1, out), [column], [LOG]));
  expect((await compare(kinked, flat, { domain: before })).verdict).toBe("equivalent");
  const [x] = await expectWitness(kinked, flat, { domain: beyond });
  expect(Math.abs(x) > Math.E && Math.abs(x) <= 3).toBe(true);
  await expect(compare(kinked, flat, { domain: "-1:1" })).rejects.toThrow(/input 1 is on a log scale/);
});

test.each([
  ["the same function in another encoding", powerLaw(1, 1, [1, 2]), networkOf(layer([[1]]))],
  ["no input in common", ...[LOG, NEGATIVE].map((one) => encodedAs(networkOf(layer([[1]])), [one], [LINEAR]))],
  ["a kink beyond float64", ...[1, 0].map((out) => encodedAs(oneUnit("relu", 1, -800, out), [LOG], [LINEAR]))],
])("%s is unknown", async (_, a, b) => {
  expect((await compare(a, b)).verdict).toBe("unknown");
});

test("an encoding that is all linear is none", async () => {
  const plain = oneUnit("relu", 1, -1, 2);
  const linear = encodedAs(plain, [LINEAR], [LINEAR]);
  expect((await compare(plain, linear)).verdict).toBe("equivalent");
  expect(knots(linear).knots).toEqual([1]);
  expect(() => knots(encodedAs(plain, [LINEAR], [LOG]))).toThrow(/log scale for output 1.*--log none/);
});

describe("a rational unit", () => {
  const unit = oneUnit("rational", 2, 0.5, 3);

  test("is odd, and is not tanh", async () => {
    expect(await compare(unit, oneUnit("rational", -2, -0.5, -3))).toEqual({
      verdict: "equivalent",
      moves: ["flip units"],
    });
    expect(flatten(flipUnit(unit, 0))).toEqual(Float64Array.of(-2, -0.5, -3));
    await expectWitness(unit, oneUnit("rational", -2, -0.5, 3));
    await expectWitness(unit, oneUnit("tanh", 2, 0.5, 3));
    expect(reduce(unit).fibreSize).toBe("2");
  });

  const spare = (weights, biases, out, bias) =>
    encodedAs(networkOf(layer(weights, "rational", biases), layer([out], "identity", [bias])), [LOG], [LOG]);
  // An opposite pair, and a constant unit whose value is 2/(1 + 4).
  const a = spare([[2], [-2], [0]], [0.5, -0.5, 2], [4, 1, 5], 0);
  const b = spare([[7], [1], [-2]], [1, 0, -0.5], [0, 0, -3], 2);

  test("merges with its opposite", () => {
    expect(flatten(reduce(a).network)).toBeAllclose([2, 0.5, 3, 2], { relative: 1e-15 });
    expect(flatDirections(a, sloppynet.dataset([0, 1], [0, 1])).reducible).toBe(3);
  });

  test("has paths, inside one encoding", async () => {
    const points = spaced(0.1, 9, 20).map((x) => [x]);
    const { waypoints } = await path(a, b);
    expect(waypoints.length).toBeGreaterThan(2);
    for (const [k, to] of waypoints.slice(1).entries()) {
      const from = flatten(waypoints[k]);
      const between = withParameters(
        to,
        flatten(to).map((value, p) => 0.3 * value + 0.7 * from[p]),
      );
      expect(expected(between, points)).toBeAllclose(expected(a, points), { relative: 1e-13 });
    }
    expect((await path(a, encodedAs(b, [LOG], [LINEAR]))).reason).toMatch(/different functions/);
  });
});
