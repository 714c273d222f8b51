// A table's study: what it claims, and its class as a predictor.

import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import {
  convert,
  fit,
  parseStudy,
  predict,
  predictTable,
  readModel,
  readNetwork,
  readTable,
  shrink,
  study,
} from "../../src/index.ts";
import { studyCommand } from "../../src/report/command.ts";
import { scratch } from "../support/cli.ts";
import { times } from "../support/networks.ts";

const file = (name) => readFileSync(new URL(`../faults/${name}`, import.meta.url));
const bytes = (value) => new TextEncoder().encode(JSON.stringify(value));
const mean = (values) => values.reduce((total, value) => total + value) / values.length;
const rms = (values) => Math.sqrt(mean(values.map((value) => value * value)));
const deviation = (values) => rms(values.map((value) => value - mean(values)));
const nrmse = (network, { x, y }) => rms(predict(network, x).map(([value], i) => value - y[i])) / deviation(y);
const csv = (header, rows) => readTable([header, ...rows].join("\n"));

test.each(["noise20x5.csv", "walks.csv", "outlier.csv"])("%s has no winner", async (name) => {
  const result = await study(await readTable(file(name)), { seeds: 1 });
  expect(result).toMatchObject({ best: null, noBetterThanMean: true });
  expect(result.classes[0].top[0].classError).toBeGreaterThan(0.9);
  expect(result.target.notes.join().includes('"y" is -9999 in data row 31')).toBe(name === "outlier.csv");
});

test("repeated rows claim no more than fresh ones bear out", async () => {
  const { best } = await study(await readTable(file("dup3.csv")), { shrink: false });
  expect(best.hidden).toEqual([]);
  expect(Math.abs(best.crossValidated - 0.45)).toBeLessThan(0.07);
});

test.each([0.1, undefined])("a network with more parameters than rows shrinks, at tolerance %s", async (tolerance) => {
  const table = await readTable(file("noisy.csv"));
  const result = await shrink(await readNetwork(file("over16.safetensors")), table, { tolerance, effort: 0.3 });
  expect([result.withinTolerance, result.nonzero <= 6, result.crossValidated < 0.071]).toEqual([true, true, true]);
});

/** y needs a, and either b or its near copy c, but not d. */
function sample(count, noise, seed) {
  const random = new Random("sample", seed);
  const x = times(count, () => {
    const [a, b, d] = times(3, () => random.uniform(-2, 2));
    return [a, b, b + 0.01 * random.normal(), d];
  });
  return { x, y: x.map(([a, b]) => Math.sin(1.5 * a) + 0.5 * a * b + noise * random.normal()) };
}

test("by default a network that memorised noise shrinks to one that is no worse on new rows", async () => {
  const [data, fresh] = [sample(220, 0.8, 1), sample(3000, 0.8, 2)];
  const { network } = await fit(data, { hidden: [16], optimizer: "adam", steps: 1000, geometry: false });
  const result = await shrink(network, data, { effort: 0.2 });
  expect(result.nonzero).toBeLessThan(40);
  expect(nrmse(result.network, fresh)).toBeLessThanOrEqual(nrmse(network, fresh));
});

let result;
const FRESH = sample(3000, 0.2, 4);
beforeAll(async () => {
  result = await study(sample(300, 0.2, 3));
});

test("each file's stated error and band hold on new rows", async () => {
  const table = await csv("x1,x2,x3,x4", FRESH.x);
  for (const model of [result.ensemble, result.best.network, result.smallest.network]) {
    const { outputs, lower, upper } = predictTable(await readModel(bytes(model)), table, { band: 0.9 });
    const { crossValidated, deviations } = model.accuracy;
    const error = rms(outputs.map(([value], i) => value - FRESH.y[i]));
    expect(Math.abs((crossValidated * deviations[0]) / error - 1)).toBeLessThan(0.15);
    expect(Math.abs(mean(FRESH.y.map((y, i) => Number(lower[i][0] <= y && y <= upper[i][0]))) - 0.9)).toBeLessThan(
      0.05,
    );
  }
  expect(parseStudy(JSON.stringify(result)).ensemble).toEqual(result.ensemble);
});

test("the smallest network is under the winner's size, and near the noise on new rows", () => {
  expect(result.smallest.nonzero).toBeLessThan(result.best.parameters);
  expect(nrmse(result.smallest.network, FRESH) * deviation(FRESH.y)).toBeLessThan(1.2 * 0.2);
});

test("a dense smallest network has lost only whole units", async () => {
  const { smallest, best } = await study(sample(300, 0.2, 3), { dense: true });
  expect(smallest.nonzero).toBe(smallest.parameters);
  expect(smallest.parameters).toBeLessThanOrEqual(best.parameters);
});

test("the class's export is its members' mean, and quotes the held-out error", async () => {
  const { content, header } = await convert(result.ensemble, "mjs");
  const { network } = await import(`data:text/javascript,${encodeURIComponent(content)}`);
  const points = FRESH.x.slice(0, 5);
  const wanted = points.map((point) => mean(result.ensemble.members.map((member) => predict(member, [point])[0][0])));
  expect(points.map((point) => network(...point))).toBeAllclose(wanted, { absolute: 1e-10 });
  expect(header.join()).toContain("(cross-validated)");
});

test("an edited class loses its figures, and members that cannot be averaged are refused", async () => {
  const { members } = result.ensemble;
  expect((await readModel(bytes({ ...result.ensemble, members: members.slice(1) }))).accuracy).toBeUndefined();
  const odd = { ...members[0], scaling: undefined };
  await expect(readModel(bytes({ ...result.ensemble, members: [members[0], odd] }))).rejects.toThrow(
    "member 2 differs",
  );
});

test("importance tells a needed input from an idle one, and names near copies as stand-ins", () => {
  expect(result.importance.map(({ standIn }) => standIn)).toEqual([undefined, "x3", "x2", undefined]);
  const [a, , , d] = result.importance;
  // a's total Sobol index is nearly 1: the mean of y over a is 0 for every b.
  expect([a.low > 0.85, a.high < 1.1, d.high < 0.1]).toEqual([true, true, true]);
});

test("a noisy formula's class and winner have bands as wide as the noise", async () => {
  const noisy = await study("sin(x)", {
    domain: [-Math.PI, Math.PI],
    noise: [0.1],
    depths: [1],
    seeds: 1,
    shrink: false,
  });
  for (const model of [noisy.ensemble, noisy.best.network]) {
    const { lower, upper } = predictTable(model, await csv("x", [1, 9]), { band: 0.95 });
    expect((upper[0][0] - lower[0][0]) / (2 * 1.96 * 0.1 * Math.SQRT1_2)).toBeCloseTo(1, 0.7);
    expect(upper[1][0] - lower[1][0]).toBeGreaterThan(2);
  }
});

test("weights act as repeated rows, and are in a study's command", async () => {
  const rows = [
    [0, 1, 1],
    [1, 0, 3],
    [2, 5, 2],
    [3, 99, 0],
    [4, 2, 1],
  ];
  const table = await csv("x,y,w", rows);
  const line = { hidden: [], weightDecay: 0 };
  // Weighted least squares by hand: Σw = 7, Σwx = 11, Σwx² = 27, Σwy = 13, Σwxy = 28.
  const { network } = await fit(table, { ...line, weights: "w" });
  expect(predict(network, [0, 1]).flat()).toBeAllclose([43 / 68, 96 / 68], { absolute: 1e-7 });
  const { network: same } = await fit({ x: [0, 1, 2, 4], y: [1, 0, 5, 2] }, { ...line, weights: [1, 3, 2, 1] });
  expect(predict(same, [0]).flat()).toBeAllclose([43 / 68], { absolute: 1e-7 });
  await expect(fit(await csv("x,y,w", [...rows, [5, 1, -1]]), { weights: "w" })).rejects.toThrow("not -1");
  await expect(study(table, { weights: "w", maxError: 1 })).rejects.toThrow("--weights");
  expect(studyCommand(await study(table, { weights: "w", depths: [0] }))).toContain("--weights=w");
});

const { read, run, write } = scratch();

test("a study saves its class, predicts with a band, and may be run again in its folder", () => {
  write("noisy.csv", file("noisy.csv"));
  const command = "study noisy.csv --depths 1 --widths 2,3 --no-shrink --out found";
  expect([run(command).status, run(command).status]).toEqual([0, 0]);
  expect(JSON.parse(read("found/class.json")).format).toBe("sloppynet/class");
  expect(run("predict found/class.json - --band 0.9", "x\n1\n").stdout).toMatch(/^y,y lower,y upper\n0\.8/);
});
