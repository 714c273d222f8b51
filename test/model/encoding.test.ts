import { describe, expect, test } from "vitest";
import * as sloppynet from "../../src/index.ts";
import { ENCODED_CASES, encodedAs, LINEAR, NEGATIVE, powerLaw } from "../support/encoded.ts";
import { expected } from "../support/exports.ts";
import { layer, networkOf } from "../support/networks.ts";

const { foldScaling, gaussNewton, gradient, hessian, jacobian, predict, predictTable, readTable } = sloppynet;

describe.each(ENCODED_CASES)("$name", ({ network, points }) => {
  const wanted = expected(network, points);

  test("predicts in the user's units, with its scaling folded in or not", () => {
    expect(predict(network, points)).toBeAllclose(wanted, { relative: 1e-12 });
    expect(expected(foldScaling(network), points)).toBeAllclose(wanted, { relative: 1e-12 });
  });

  test("has the derivatives of its layers on the logarithms", () => {
    const { encoding, ...inner } = network;
    const logs = (rows, columns) =>
      rows.map((row) => row.map((value, k) => (columns[k].kind === "log" ? Math.log(Math.abs(value)) : value)));
    const data = { x: points, y: wanted.toReversed() };
    const byHand = { x: logs(data.x, encoding.inputs), y: logs(data.y, encoding.outputs) };
    for (const derivative of [(...all) => gradient(...all).gradient, hessian, gaussNewton])
      expect(derivative(network, data)).toBeAllclose(derivative(inner, byHand), { ofLargest: 1e-12 });
    expect(jacobian(network, data.x)).toBeAllclose(jacobian(inner, byHand.x), { ofLargest: 1e-12 });
  });
});

test("a value that a log scale cannot take is named", async () => {
  const square = powerLaw(2, 1, [1, 9]);
  expect(() => predict(square, [1, 0])).toThrow(/^x, row 2, column 1: .*above 0, not 0/);
  expect(() => gradient(square, { x: [1, 2], y: [-1, 4] })).toThrow(/^y, row 1, column 1: .*above 0, not -1/);
  const negative = encodedAs(networkOf(layer([[1, 1]])), [LINEAR, NEGATIVE], [LINEAR]);
  expect(() => jacobian(negative, [[1, 2]])).toThrow(/^x, row 1, column 2: .*below 0, not 2/);
  const table = (last) => readTable(`site,x\na,2\nb,\nc,${last}\n`, { source: "new.csv" });
  const [bad, good] = [await table(-3), await table(3)];
  expect(() => predictTable(square, bad)).toThrow(/^new.csv, data row 3, column "x": .*not -3/);
  expect(predictTable(square, good).outputs).toEqual([[expect.closeTo(4, 12)], [null], [expect.closeTo(9, 12)]]);
});

test("an exponential that overflows is an error", () => {
  expect(() => predict(powerLaw(2, 1, [1, 9]), [1e200])).toThrow(/overflows float64 on row 1/);
});
