// Whole studies whose figures once belonged to another network, or whose search depended on a threshold.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import { convert, predict, predictTable, readNetwork, readTable, report, shrink, study } from "../../src/index.ts";
import { plainNrmse, spaced, sum, times } from "../support/networks.ts";

const file = (name) => readFileSync(new URL(`../faults/${name}`, import.meta.url));
const rms = (values) => Math.sqrt(sum(values.map((value) => value * value)) / values.length);

test.each(["relu", "tanh"])("each file of a study of an exact %s teacher states its own error", async (kind) => {
  const random = new Random("teacher", kind);
  const units = times(4, () => times(5, () => random.normal()));
  const unit = kind === "relu" ? (z) => Math.max(0, z) : Math.tanh;
  const teacher = ([a, b, c]) => sum(units.map((w) => w[4] * unit(w[0] * a + w[1] * b + w[2] * c + w[3] / 2)));
  const [x, fresh] = [600, 5000].map((rows) => times(rows, () => times(3, () => random.uniform(-1, 1))));
  const { ensemble, best, smallest } = await study({ x, y: x.map(teacher) });
  const table = await readTable(["x1,x2,x3", ...fresh].join("\n"));
  for (const model of [ensemble, best.network, smallest.network]) {
    const real = rms(predictTable(model, table).outputs.map(([value], i) => value - teacher(fresh[i])));
    const ratio = (model.accuracy.crossValidated + 1e-7) / (real / model.accuracy.deviations[0] + 1e-7);
    expect([ratio > 0.7, ratio < 4]).toEqual([true, true]);
  }
  expect(smallest.nonzero < best.parameters && smallest.crossValidated !== best.crossValidated).toBe(true);
});

test("the header and the band of a spreadsheet's curve hold between its rows", async () => {
  const resistance = (degrees) => 10 * Math.exp(3950 * (1 / (degrees + 273.15) - 1 / 298.15));
  const tableOf = (count) => readTable(["R,T", ...spaced(0, 100, count).map((t) => [resistance(t), t])].join("\n"));
  const { smallest } = await study(await tableOf(101), { maxError: 0.1, float32: true });
  const [truth, { outputs, lower, upper }] = [
    spaced(0, 100, 997),
    predictTable(smallest.network, await tableOf(997), { band: 0.9 }),
  ];
  const { header } = await convert(smallest.network, "h", { float32: true });
  const stated =
    Number(/on new rows: NRMSE (\S+)/.exec(header.join("\n"))[1]) * smallest.network.accuracy.deviations[0];
  const ratio = stated / rms(outputs.map(([value], i) => value - truth[i]));
  expect([ratio > 0.9, ratio < 2, smallest.network.encoding]).toEqual([true, true, undefined]);
  expect(truth.filter((t, i) => lower[i][0] <= t && t <= upper[i][0]).length).toBeGreaterThan(0.85 * 997);
});

test("a model that is right on every row gets no figure of fresh networks, nor a tolerance worse than guessing", async () => {
  const result = await shrink(await readNetwork(file("modadd.onnx")), await readTable(file("modoh.csv")), {
    loss: "cross-entropy",
  });
  expect(result.tolerance).toBeLessThan(Math.log(13));
  expect(result.network.accuracy.scores.accuracy).toBe(1);
  expect([result.crossValidated, result.network.accuracy.heldOutScores]).toEqual([null, undefined]);
});

test("a student is shrunk to the edge of a tight tolerance", async () => {
  const options = { dense: true, tolerance: 1e-8 };
  const result = await shrink(
    await readNetwork(file("tanh28-student.onnx")),
    await readTable(file("tanh28.csv")),
    options,
  );
  expect([result.withinTolerance, result.crossValidated <= 1e-8]).toEqual([true, true]);
});

test("a log scale is found for a thermistor's 17 rows, which span under three decades", async () => {
  const { smallest, settings } = await study(await readTable(file("ntc17.csv")), { maxError: 0.1, float32: true });
  expect([settings.log, smallest.maxError <= 0.1, smallest.nonzero <= 7]).toEqual([["R"], true, true]);
});

test("log scales are found for a power law, and not where they do not help", async () => {
  const { smallest, settings } = await study("x^1.7/y^0.6", { domain: "1:100,1:50", tolerance: 1e-4, effort: 0.2 });
  expect([settings.log, smallest.nonzero]).toEqual([["x", "y", "f"], 2]);
  expect(predict(smallest.network, [[50, 7]])).toBeAllclose([50 ** 1.7 / 7 ** 0.6], { relative: 1e-3 });
  expect((await study("sin(x/4)", { domain: [1, 50], shrink: false })).settings.log).toBeUndefined();
});

test("each grown fit has its real origin, and a history", async () => {
  const result = await study("sqrt(x)", { domain: [0, 1], maxError: 1e-3, shrink: false });
  const { fits, best } = result;
  const grown = fits.filter(({ round }) => round);
  const originOf = ({ parent, parameters }) =>
    parent === null ? "restart" : parameters > fits[parent].parameters ? "grow" : "refit";
  expect(grown.map(({ move }) => move)).toEqual(grown.map(originOf));
  expect([best.round > 0, best.history.length > 1]).toEqual([true, true]);
  expect(await report(result)).toContain(`${grown.filter(({ parent }) => parent === null).length} from a new start`);
});

test("one more row hardly changes the sweep", async () => {
  const random = new Random("rows");
  const x = times(1300, () => times(8, () => random.normal()));
  const planned = async (rows) => {
    const [stop, data] = [new AbortController(), { x: x.slice(0, rows), y: x.slice(0, rows).map(([a]) => a) }];
    let work;
    const onStart = (_, seconds) => (work = seconds);
    const onProgress = ({ total }) => stop.abort({ fits: total, work });
    return study(data, { signal: stop.signal, onStart, onProgress, workers: 0 }).catch((plan) => plan);
  };
  const plans = [await planned(125), await planned(126)];
  expect(plans[0].fits / plans[1].fits).toBeLessThan(1.1);
  for (let rows = 139; rows <= 1300; rows = Math.round(1.1 * rows)) plans.push(await planned(rows));
  const steps = plans.slice(1).map(({ work }, k) => Math.max(work / plans[k].work, plans[k].work / work));
  expect(Math.max(...steps)).toBeLessThan(1.35);
});

test("a forecast's stated error is that of the future, and not of the gaps between rows", async () => {
  const random = new Random("trend");
  const time = spaced(0, 6, 240);
  const data = { x: time, y: time.map((t) => Math.sin(3 * t) + 0.05 * random.normal()) };
  const [between, ahead] = [await study(data, { shrink: false }), await study(data, { time, shrink: false })];
  const x = spaced(0, 6, 500);
  expect(
    plainNrmse(
      between.best.network,
      x,
      x.map((t) => Math.sin(3 * t)),
    ),
  ).toBeLessThan(0.05);
  expect(ahead.classes[0].top[0].classError).toBeGreaterThan(5 * between.best.crossValidated);
});
