import { expect, test } from "vitest";
import { searchPeaks } from "../../src/bound/search.ts";
import { predictions } from "../../src/engine/encode.ts";
import { Random } from "../../src/engine/random.ts";
import { fit } from "../../src/index.ts";
import { toMatrix, toRows } from "../../src/model/matrix.ts";
import { evaluateFormula } from "../../src/target/expression.ts";
import { parseFormula } from "../../src/target/parse-formula.ts";

const RANDOM_POINTS = Number(process.env.SEARCH_POINTS ?? 100_000);
const pointwise = (f) => (x) => Float64Array.from(toRows(x), (row) => f(...row));

test("it finds each peak of a Chebyshev polynomial once", async () => {
  const peaks = await searchPeaks(
    pointwise((x) => Math.abs(Math.cos(20 * Math.acos(x)))),
    [[-1, 1]],
  );
  expect(peaks.map(({ at }) => at[0]).sort((a, b) => b - a)).toBeAllclose(
    Array.from({ length: 21 }, (_, k) => Math.cos((k * Math.PI) / 20)),
    { absolute: 1e-6 },
  );
});

test("it ignores undefined points, counts infinite ones, and starts from candidates", async () => {
  const errors = pointwise((x, y) => (x === 0.123 && y === 0.5 ? Infinity : Math.sqrt(x) * y));
  const domain = [
    [-1, 4],
    [0, 3],
  ] as const;
  expect(await searchPeaks(errors, domain, toMatrix([[0.123, 0.5]], "x"))).toEqual([
    { at: [0.123, 0.5], error: Infinity },
    { at: [4, 3], error: 6 },
  ]);
  expect(await searchPeaks(pointwise(Math.sqrt), [[-2, -1]])).toEqual([]);
});

test("it finds a peak in the lowest of twelve decades, and the best corner of 40 inputs", async () => {
  const bump = pointwise((x) => Math.exp(-((10 * Math.log(x / 3e-12)) ** 2)));
  expect((await searchPeaks(bump, [[1e-12, 1]]))[0].at).toBeAllclose([3e-12], { relative: 1e-5 });
  const alternating = pointwise((...x) => x.reduce((sum, value, k) => sum + (k % 2 ? value : 1 - value), 0));
  expect([(await searchPeaks(alternating, Array(40).fill([0, 1])))[0].error]).toBeAllclose([40], { relative: 0.01 });
});

test.each([
  ["Friedman's", "10sin(pi*x1*x2) + 20(x3-0.5)^2 + 10x4 + 5x5", "0:1,0:1,0:1,0:1,0:1", [10]],
  [
    "the borehole",
    "2pi*x3*(x4-x6)/(log(x2/x1)*(1 + 2x7*x3/(log(x2/x1)*x1^2*x8) + x3/x5))",
    "0.05:0.15,100:50000,63070:115600,990:1110,63.1:116,700:820,1120:1680,9855:12045",
    [8],
  ],
])(
  "random points do not beat it on %s function, even with a levelled error",
  { timeout: 0 },
  async (_, text, ranges, hidden) => {
    const formula = parseFormula(text);
    const domain = ranges.split(",").map((range) => range.split(":").map(Number) as [number, number]);
    const random = new Random("test");
    const draw = (rows) => ({
      rows,
      columns: domain.length,
      data: new Float64Array(rows * domain.length).map((_zero, i) => random.uniform(...domain[i % domain.length])),
    });
    const corners = Array.from({ length: 2 ** domain.length }, (_zero, i) =>
      domain.map((ends, k) => ends[(i >> k) & 1]),
    );
    const others = [draw(RANDOM_POINTS), toMatrix(corners, "x")];
    const rows = toRows(draw(400));
    let start;
    for (let round = 0; round < 12; round++) {
      const x = toMatrix(rows, "x");
      const options = { ...(start ? { start } : { hidden }), steps: 40, geometry: false };
      const { network } = await fit({ x, y: evaluateFormula(formula, x) }, options);
      const errorsAt = (at) => {
        const { data } = evaluateFormula(formula, at);
        return predictions(network, at).data.map((y, i) => Math.abs(y - data[i]));
      };
      const peaks = await searchPeaks(errorsAt, domain);
      const sampled = Math.max(...others.map((at) => errorsAt(at).reduce((a, b) => Math.max(a, b))));
      expect(sampled).toBeLessThanOrEqual(1.05 * peaks[0].error);
      expect(errorsAt(toMatrix([peaks[0].at], "x"))).toBeAllclose([peaks[0].error], { relative: 1e-9 });
      // Training on the peaks brings them down to the others.
      rows.push(...peaks.map(({ at }) => at));
      start = network;
    }
  },
);
