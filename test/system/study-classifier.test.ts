// Labelled tables, from a study to its exports.

import { beforeAll, expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import {
  align,
  analyze,
  bound,
  compare,
  convert,
  fit,
  flatten,
  parseStudy,
  predict,
  predictTable,
  randomEquivalent,
  readModel,
  readNetwork,
  readTable,
  report,
  shrink,
  study,
} from "../../src/index.ts";
import { studyCommand } from "../../src/report/command.ts";
import { scratch } from "../support/cli.ts";
import { sum, times } from "../support/networks.ts";

const NAMES = ["inner", "middle", "outer"];

/** Three rings that overlap, sorted by label as such tables often are. */
function rings(count, seed) {
  const random = new Random("rings", seed);
  return times(count, (i) => {
    const k = Math.floor((3 * i) / count);
    const [radius, angle] = [k + 0.3 * random.normal(), random.uniform(0, 7)];
    return [radius * Math.cos(angle), radius * Math.sin(angle), NAMES[k]];
  });
}

const text = (rows) => ["a,b,ring", ...rows].join("\n");
const [ROWS, FRESH] = [rings(300, 1), rings(3000, 2)];
const POINTS = FRESH.slice(0, 4)
  .concat(FRESH.slice(-4))
  .map(([a, b]) => [a, b]);
const bytes = (value) => new TextEncoder().encode(JSON.stringify(value));

let table, fresh, result;
beforeAll(async () => {
  [table, fresh] = await Promise.all([ROWS, FRESH].map((rows) => readTable(text(rows))));
  result = await study(table);
});

function scoresOn(model) {
  const { outputs, labels } = predictTable(model, fresh);
  return {
    accuracy: labels.filter((label, i) => label === FRESH[i][2]).length / labels.length,
    logLoss: -sum(outputs.map((row, i) => Math.log(row[NAMES.indexOf(FRESH[i][2])]))) / labels.length,
  };
}

test("each file's held-out scores hold on new rows", async () => {
  for (const model of [result.ensemble, result.best.network, result.smallest.network]) {
    const [stated, found] = [model.accuracy.heldOutScores, scoresOn(await readModel(bytes(model)))];
    // The rings are 3.3 deviations apart, so about 93.6% is the most that can be had.
    expect(found.accuracy).toBeGreaterThan(0.88);
    expect(Math.abs(stated.accuracy - found.accuracy)).toBeLessThan(0.04);
    expect(Math.abs(stated.logLoss / found.logLoss - 1)).toBeLessThan(0.3);
  }
  expect(result.best.crossValidated).toBeCloseTo(result.best.network.accuracy.heldOutScores.logLoss, 12);
  expect(result.straightLine).toBeGreaterThan(0.9);
});

test("the study is stored, drawn and repeated as a classifier's", async () => {
  expect(await report(parseStudy(JSON.stringify(result)))).toContain("Predicted against observed labels");
  expect(studyCommand(result)).toMatch(/--outputs=ring .*--loss=cross-entropy/);
});

test("a given tolerance is a log loss", async () => {
  const { tolerance, fits } = await study(table, {
    tolerance: 0.5,
    widths: [1, 6],
    depths: [1],
    seeds: 1,
    shrink: false,
  });
  expect([tolerance, new Set(fits.map((one) => one.inClass)).size]).toEqual([0.5, 2]);
  expect(fits.map((one) => one.inClass)).toEqual(fits.map((one) => one.classError <= 0.5));
});

test("exports give the probabilities, and quote the held-out scores", async () => {
  const { network } = result.smallest;
  const { content, header } = await convert(network, "mjs");
  const exported = await import(`data:text/javascript,${encodeURIComponent(content)}`);
  const wanted = predict(network, POINTS);
  expect(POINTS.map((point) => exported.network(...point))).toBeAllclose(wanted, { absolute: 1e-12 });
  expect(predict(await readNetwork((await convert(network, "onnx")).content), POINTS)).toBeAllclose(wanted, {
    absolute: 1e-12,
  });
  expect(header.join()).toMatch(/To expect on new rows: log loss/);
  await expect(convert(network, "safetensors")).rejects.toThrow("ONNX");
  await expect(bound(network, network)).rejects.toThrow("classifier");
});

test.each(["lm", "lbfgs"])("logistic regression by %s finds the frequencies", async (optimizer) => {
  // At x = 0 one in four is "b", and at x = 1 two in three.
  const data = { x: [0, 0, 0, 0, 1, 1, 1], y: "aaababb".split("") };
  const { network } = await fit(data, { hidden: [], weightDecay: 0, optimizer });
  expect(predict(network, [0, 1])).toBeAllclose([1 / 4, 2 / 3], { absolute: 1e-4 });
});

test("separable labels give moderate weights", async () => {
  const x = times(40, (i) => i - 19.5);
  const { network } = await fit({ x, y: x.map((value) => Number(value > 0)) }, { loss: "cross-entropy" });
  expect(network.accuracy.scores.accuracy).toBe(1);
  expect(Math.max(...flatten(network).map(Math.abs))).toBeLessThan(20);
});

test("a label with one row is named, and one never seen is refused", async () => {
  const odd = await readTable(text([...ROWS, [9, 9, "stray"]]));
  const found = await study(odd, { shrink: false });
  expect([found.target.notes.join().includes('"stray" (1 row)'), found.best.crossValidated < 0.5]).toEqual([
    true,
    true,
  ]);
  await expect(analyze(result.best.network, odd)).rejects.toThrow('data row 301: the network never saw "stray"');
});

test.each([
  [{ loss: "mse" }, "squared error cannot fit"],
  [{ maxError: 0.1 }, "no largest error"],
  [{ noise: [0.1] }, "--noise"],
  [{ outputs: "a", inputs: "b", loss: "cross-entropy" }, "is not a label"],
])("%o is refused", async (options, message) => {
  await expect(study(table, options)).rejects.toThrow(message);
});

test("a wide classifier shrinks, and keeps its accuracy", async () => {
  const { network } = await fit(table, { hidden: [40, 40], activation: "relu", geometry: false });
  const small = await shrink(network, table);
  expect(small.nonzero).toBeLessThan(80);
  expect(scoresOn(small.network).accuracy).toBeGreaterThan(scoresOn(network).accuracy - 0.02);
});

test.each(["relu", "tanh", "sigmoid", "gelu"])(
  "align undoes a shuffle of %s units, and lowers the barrier between seeds",
  async (activation) => {
    const [a, b] = await Promise.all(
      [1, 2].map(
        async (seed) => (await fit(table, { hidden: [12, 9], activation, seed, steps: 100, geometry: false })).network,
      ),
    );
    const undone = await align(a, randomEquivalent(a, 3), table);
    expect(flatten(undone.network)).toBeAllclose(flatten(a), { ofLargest: activation === "relu" ? 1e-14 : 0 });
    expect([undone.barrier.after, undone.distance]).toEqual([0, 0]);
    const { network, barrier } = await align(a, b, table);
    expect(predict(network, POINTS)).toBeAllclose(predict(b, POINTS), { absolute: 1e-12 });
    expect(barrier.after).toBeLessThan(barrier.before / 2);
    expect((await compare(a, b)).verdict).toBe("different");
    await expect(align(a, result.smallest.network, table)).rejects.toThrow("one shape");
  },
);

const { run, write } = scratch();

test("predict prints each row's label before its probabilities", () => {
  write("best.json", JSON.stringify(result.best.network));
  expect(run("predict best.json -", "b,a\n0,0\n,\n2,0\n").stdout).toMatch(
    /^ring,ring = inner,ring = middle,ring = outer\ninner,0\.9.*\n,,,\nouter,/,
  );
});

test("a model of logits predicts from a table that has its labels and a constant input", async () => {
  const layers = [
    {
      weights: [
        [1, 0],
        [0, 1],
        [1, 1],
      ],
      biases: null,
      activation: "identity",
    },
  ];
  const table = await readTable("a,b,digit\n1.5,0,2\n4,0,0\n2.5,0,1\n");
  expect(predictTable({ format: "sloppynet/network", version: 1, layers }, table).outputs).toEqual([
    [1.5, 0, 1.5],
    [4, 0, 4],
    [2.5, 0, 2.5],
  ]);
});

test.each([
  [
    ["Oak", "ｏａｋ"],
    ["ash", "oak"],
  ],
  [
    ["Oak", "Oak", "Oak", "Oak"],
    ["Oak", "ash", "oak"],
  ],
])("a slip in a label's spelling is no class of its own: %j", async (others, labels) => {
  const words = [...Array(20).fill("oak"), ...Array(20).fill("ash"), ...others];
  const table = await readTable(["x,wood", ...words.map((word, i) => `${Math.sin(i)},${word}`)].join("\n"));
  expect((await fit(table, { hidden: [] })).network.encoding.link.labels).toEqual(labels);
});
