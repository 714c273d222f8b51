import { expect, test } from "vitest";
import { flatten, flops, gradient, parameterCount, parseNetwork, predict, withParameters } from "../../src/index.ts";
import { layer, networkOf } from "../support/networks.ts";

const small = () =>
  networkOf(
    layer(
      [
        [1, 2],
        [3, 4],
      ],
      "tanh",
      [5, 6],
    ),
    layer([[7, 8]]),
  );

test("parameters are counted and ordered as in PyTorch", () => {
  expect([...flatten(small())]).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect([parameterCount(small()), flops(small())]).toEqual([8, 14]);
  expect(parseNetwork(JSON.stringify(small()))).toEqual(small());
});

test.each([7, 9])("%i values do not replace 8 parameters", (count) => {
  expect(() => withParameters(small(), new Float64Array(count))).toThrow(`8 parameters, not ${count}`);
});

test.each([
  ["{", /not valid JSON/],
  [{ ...small(), version: 3 }, /newer sloppynet/],
  [networkOf(), /layers must not be empty/],
  [networkOf(layer([[1], [1, 2]])), /layers\[0\].weights\[1\]/],
  [networkOf(layer([[1]], "tanh", [1, 2])), /layers\[0\].biases/],
  [networkOf(layer([[NaN]])), /weights\[0\]\[0\]/],
  [networkOf(layer([[1]], "cube")), /activation/],
])("malformed network %# is refused", (json, message) => {
  expect(() => parseNetwork(json)).toThrow(message);
});

test("a network that is changed between calls is checked again", () => {
  for (const change of [{ weights: [[2], [1, 2]] }, { weights: [[NaN]] }, { activation: "cube" }]) {
    const network = networkOf(layer([[2]]));
    expect(predict(network, [3])).toEqual([[6]]);
    Object.assign(network.layers[0], change);
    expect(() => predict(network, [3])).toThrow(`layers[0].${Object.keys(change)[0]}`);
  }
});

test("data must match the network", () => {
  expect(() => predict(small(), [1])).toThrow(/2 inputs but the data has 1/);
  expect(() => gradient(small(), { x: [[1, 2]], y: [[1, 2]] })).toThrow(/1 output but the data has 2/);
  expect(() => gradient(small(), { x: [[1, 2]], y: [1, 2] })).toThrow(/1 row but y has 2/);
});
