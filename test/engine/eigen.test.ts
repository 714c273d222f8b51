import { expect, test } from "vitest";
import { eigen, eigenvalues, InputError } from "../../src/index.ts";
import { dot, rowsOf, times, transposed, uniform } from "../support/networks.ts";

test.each(times(40, (i) => i + 1))("eigenpairs of order %i are orthonormal, with small residuals", (order) => {
  const next = uniform(order);
  for (const [rank, signed] of [
    [order, false],
    [order, true],
    [Math.ceil(order / 3), false],
    [order >> 1, true],
  ]) {
    const factor = times(order, () => times(rank, next));
    const signs = times(rank, () => (signed ? Math.sign(next()) : 1));
    const matrix = factor.map((a) =>
      factor.map((b) =>
        dot(
          a,
          b.map((value, k) => value * signs[k]),
        ),
      ),
    );
    const { values, vectors } = eigen(matrix);
    const columns = transposed(rowsOf(vectors));
    const scale = Math.max(...values.map(Math.abs));
    const stretched = columns.map((vector, k) => vector.map((entry) => entry * values[k]));
    expect(columns.map((vector) => matrix.map((row) => dot(row, vector)))).toBeAllclose(stretched, {
      absolute: 1e-13 * scale,
    });
    const identity = times(order, (i) => times(order, (j) => Number(i === j)));
    expect(columns.map((a) => columns.map((b) => dot(a, b)))).toBeAllclose(identity, { absolute: 1e-13 });
    expect(values).toEqual(values.toSorted().reverse());
    expect(values.filter((value) => Math.abs(value) > 1e-13 * scale)).toHaveLength(rank);
    expect(eigenvalues(matrix)).toBeAllclose(values, { ofLargest: 1e-13 });
  }
});

test("eigenvectors are columns, in the order of their values", () => {
  const { values, vectors } = eigen([
    [1, 2, 0],
    [2, 4, 0],
    [0, 0, -7],
  ]);
  const unit = 1 / Math.sqrt(5);
  expect(values).toBeAllclose([5, 0, -7], { absolute: 1e-14 });
  expect(vectors).toBeAllclose([unit, 2 * unit, 0, 2 * unit, -unit, 0, 0, 0, 1], { absolute: 1e-15 });
});

const SOLVERS = [(matrix) => eigen(matrix).values, eigenvalues];

test.each([1, 1e-20, -1])("close eigenvalues are told apart at scale %d", (scale) => {
  const matrix = [
    [1, 0.001, 0],
    [0.001, 1, 0],
    [0, 0, 2],
  ].map((row) => row.map((entry) => entry * scale));
  const expected = [2, 1.001, 0.999].map((value) => value * scale).sort((a, b) => b - a);
  for (const solve of SOLVERS) expect(solve(matrix)).toBeAllclose(expected, { relative: 1e-14 });
});

test("an asymmetry in the last digit is accepted", () => {
  for (const solve of SOLVERS)
    expect(
      solve([
        [2, 1],
        [1.0000000000000002, 2],
      ]),
    ).toBeAllclose([3, 1], { relative: 1e-14 });
});

test.each([
  ["[[1,null],[null,1]]", /row 1, column 2: NaN/],
  ["[[2,1],[5,2]]", /not symmetric/],
  ["[[1,2]]", /square/],
  ["[]", /empty/],
])("%s is refused", (text, message) => {
  const matrix = JSON.parse(text, (_, value) => value ?? NaN);
  for (const solve of SOLVERS) {
    expect(() => solve(matrix)).toThrow(InputError);
    expect(() => solve(matrix)).toThrow(message);
  }
});

test("both solvers give the known spectrum of a second-difference matrix large enough to be blocked", () => {
  const order = 230;
  const entry = (i, j) => (i === j ? 1 : Math.abs(i - j) === 1 ? -1 : 0);
  const matrix = Array.from({ length: order }, (_, i) => Array.from({ length: order }, (_, j) => entry(i, j)));
  const exact = matrix.map((_, k) => 1 + 2 * Math.cos(((k + 1) * Math.PI) / (order + 1)));
  expect(eigen(matrix).values).toBeAllclose(exact, { ofLargest: 1e-13 });
  expect(eigenvalues(matrix)).toBeAllclose(exact, { ofLargest: 1e-13 });
});
