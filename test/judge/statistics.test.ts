// Folds, estimates, the class rule and bands, against values worked out by hand.

import { expect, test } from "vitest";
import { analyze } from "../../src/api/analyze.ts";
import { calibrationOf, halfWidths, residualsOf } from "../../src/judge/band.ts";
import { drifts } from "../../src/judge/drift.ts";
import { effectiveParameters } from "../../src/judge/estimate.ts";
import { foldsOf } from "../../src/judge/folds.ts";
import { beats, oneStandardErrorLimit, pairedError } from "../../src/judge/standard-error.ts";
import { Random } from "../../src/engine/random.ts";
import { dataset } from "../../src/model/dataset.ts";
import { toMatrix } from "../../src/model/matrix.ts";
import { times } from "../support/networks.ts";

const losses = (...values) => Float64Array.from(values);

test("the limit is one paired standard error over the best", () => {
  // The differences are 0, 0, 0.1 and 0.1: their deviation is 0.1/√3, and their sum's error twice that.
  const [best, rival] = [losses(0.1, 0.2, 0.3, 0.4), losses(0.1, 0.2, 0.4, 0.5)];
  expect(pairedError(rival, best)).toBeCloseTo(0.2 / Math.sqrt(3), 12);
  expect(oneStandardErrorLimit([rival, best])).toBeCloseTo(1 + 0.2 / Math.sqrt(3), 12);
  // Three such differences of the four are three standard errors, and two are 1.7.
  const worse = losses(0.1, 0.3, 0.4, 0.5);
  expect([worse, rival, losses(0.4, 0.1, 0.5, 0.1)].map((other) => beats(best, other))).toEqual([true, false, false]);
  expect(beats(worse, best)).toBe(false);
});

test("a wild rival cannot widen the class beyond the best model's own error", () => {
  const best = losses(0.1, 0.2, 0.3, 0.4);
  const limit = 1 + 2 * Math.sqrt(0.05 / 3);
  expect([oneStandardErrorLimit([best]), oneStandardErrorLimit([best, losses(0, 0, 0, 900)])]).toBeAllclose(
    [limit, limit],
    { absolute: 1e-12 },
  );
});

test("a direction counts by its share of curvature and prior", () => {
  expect(effectiveParameters([6, 2, 0, -1e-20], 1)).toBeCloseTo(6 / 8 + 2 / 4, 12);
});

test("equal inputs share a fold, unless the table only lists a few conditions", () => {
  const foldsPerInput = (inputs) => {
    const data = dataset(
      times(120, (i) => i % inputs),
      times(120, Math.sin),
    );
    const { rows, foldOf } = foldsOf({ data }, 0);
    return new Set(Array.from(rows, (row, place) => `${row % inputs} ${foldOf[place]}`)).size / inputs;
  };
  expect([foldsPerInput(30), foldsPerInput(3)]).toEqual([1, 5]);
});

test("walks drift and are held out in stretches; sweeps and grids do not", () => {
  const random = new Random("walks");
  const walk = (level = 0) => times(200, () => (level += random.normal()));
  const walks = dataset(walk(), walk());
  const grid = times(900, (i) => [i % 30, Math.floor(i / 30)]);
  const jittered = times(200, (i) => i + random.normal());
  const designed = [
    dataset(
      grid,
      grid.map(([a, b]) => a + 5 * b),
    ),
    dataset(
      jittered,
      jittered.map((x) => Math.sin(x / 30)),
    ),
  ];
  expect([walks, ...designed].map(drifts)).toEqual([true, false, false]);
  const { rows, foldOf } = foldsOf({ data: walks }, 0);
  expect(new Set(Array.from(rows, (row, place) => `${Math.floor(row / 40)} ${foldOf[place]}`)).size).toBe(5);
});

test("a smooth record drifts too, but not a sweep that goes up and down", () => {
  const random = new Random("smooth");
  const lagging = (values, level = 0) => values.map((value) => (level = 0.93 * level + value));
  const record = () => lagging(lagging(lagging(times(500, () => random.normal()))));
  const serpentine = times(600, (i) => Math.abs((i % 60) - 30));
  const cycle = times(600, (i) => Math.sin(i / 7));
  const unevenRamps = [20, 35, 50, 15, 40, 25].flatMap((length) => times(length, (i) => i));
  const tables = [serpentine, cycle, unevenRamps].map((x) => dataset(x, x));
  expect([dataset(record(), record()), ...tables].map(drifts)).toEqual([true, false, false, false]);
});

test("on a long table, the loss that more steps remove is that of all its rows", async () => {
  const random = new Random("long");
  const x = times(60_000, () => random.normal());
  const y = x.map((value) => 2 * value + random.normal());
  const slope = x.reduce((total, value, i) => total + value * y[i], 0) / x.reduce((total, v) => total + v * v, 0);
  const lossAt = (weight) => x.reduce((total, value, i) => total + (weight * value - y[i]) ** 2, 0);
  for (const weight of [slope, slope + 0.15]) {
    const layers = [{ weights: [[weight]], biases: null, activation: "identity" }];
    const { atMinimum, removableLoss } = await analyze({ format: "sloppynet/network", version: 1, layers }, { x, y });
    expect(removableLoss).toBeCloseTo(1 - lossAt(slope) / lossAt(weight), 8);
    expect(atMinimum).toBe(weight === slope);
  }
});

test("a band is the conformal quantile at the data, and wider in a gap, outside, and off a correlation", () => {
  const x = times(38, (i) => [0, 0].fill(i < 19 ? i : i + 40));
  const errors = times(19, (i) => (i + 1) * (i % 2 ? -1 : 1));
  const residuals = residualsOf(
    toMatrix(errors, "y"),
    toMatrix(
      times(19, () => 0),
      "y",
    ),
  );
  const calibration = calibrationOf(
    dataset(
      x,
      x.map(([a]) => a),
    ),
    residuals,
  );
  const half = (level, point) => halfWidths(calibration, level, toMatrix([point], "x"), toMatrix([0], "y"))[0];
  expect([half(0.95, [5, 5]), half(0.5, [5, 5])]).toBeAllclose([19, 10], { absolute: 1e-12 });
  for (const point of [
    [38, 38],
    [120, 120],
    [5, 70],
  ])
    expect(half(0.95, point)).toBeGreaterThan(25);
  expect(() => half(0.99, [5, 5])).toThrow("at most --band 0.95");
});
