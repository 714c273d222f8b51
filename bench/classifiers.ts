// Usage: npm run bench:classifiers. Default studies, `shrink` and `align` on scikit-learn's bundled data sets. PYTHON
// names an interpreter with PyTorch, onnx and scikit-learn.

import { readFileSync } from "node:fs";
import type { Model, Network, Table } from "../src/index.ts";
import { sum } from "../src/model/statistics.ts";
import { brief } from "../src/model/text.ts";
import { showShare } from "../src/report/labels.ts";
import { here, PYTHON, runProcess, scratchPath } from "./contestants.ts";
import { sloppynet } from "./library.ts";
import { showTime } from "./timing.ts";

const SETS = ["digits", "wine", "cancer"];
const SPLITS = [0, 1, 2, 3];
const MODELS = ["64-32-10@1", "64-32-10@2"];
const LOSS = { loss: "cross-entropy" } as const;

const pathsOf = (name: string, split: number): string[] =>
  ["train", "test"].map((part) => scratchPath(`${name}-${part}-${split}.csv`));
const tablesOf = (paths: readonly string[]): Promise<Table[]> =>
  Promise.all(paths.map((path) => sloppynet.readTable(readFileSync(path))));
const rivalsOn = (...paths: string[]): unknown =>
  JSON.parse(runProcess([PYTHON, here("python/classifier_rivals.py"), ...paths], false).output);

function accuracyOf(model: Model, test: Table): number {
  const { outputs, labels = outputs.map((row) => row.indexOf(Math.max(...(row as number[])))) } =
    sloppynet.predictTable(model, test);
  return labels.filter((label, row) => label === test.columns.at(-1)!.values[row]).length / labels.length;
}

function weightCount(network: Network): number {
  return network.layers.flatMap(({ weights }) => weights.flat()).filter(Boolean).length;
}

runProcess([PYTHON, here("python/models.py"), scratchPath(""), ...SETS, ...MODELS], false);
console.log(
  "| Set | class.json | Stated | best.json | smallest.json | Its nonzero parameters | Time | MLPClassifier | Logistic regression |",
);
console.log(`|${" --- |".repeat(9)}`);
for (const name of SETS) {
  const rows: number[][] = [];
  for (const split of SPLITS) {
    const [train, test] = await tablesOf(pathsOf(name, split));
    const start = performance.now();
    const { ensemble, best, smallest } = await sloppynet.study(train, LOSS);
    rows.push([
      accuracyOf(ensemble!, test),
      ensemble!.accuracy!.heldOutScores!.accuracy,
      ...[best!, smallest!].map(({ network }) => accuracyOf(network, test)),
      smallest!.nonzero,
      (performance.now() - start) / 1000,
      ...Object.values(rivalsOn(...pathsOf(name, split)) as Record<string, number>),
    ]);
  }
  const means = rows[0].map((_, k) => sum(rows.map((row) => row[k])) / rows.length);
  console.log(
    `| ${name} | ${means.map((mean, k) => (k === 4 ? brief(mean) : k === 5 ? showTime(mean, 2) : showShare(mean))).join(" | ")} |`,
  );
}

const [train, test] = await tablesOf(pathsOf("digits", 0));
const models = await Promise.all(
  MODELS.map((name) => sloppynet.readNetwork(readFileSync(scratchPath(`${name}.onnx`)))),
);
console.log(
  "\n| Seed | Accuracy | After `shrink` | Its weights | Fewest with which magnitude pruning does as well |\n| --- | --- | --- | --- | --- |",
);
for (const [k, model] of models.entries()) {
  const { network } = await sloppynet.shrink(model, train, LOSS);
  const accuracy = accuracyOf(network, test);
  const stages = rivalsOn(...pathsOf("digits", 0), scratchPath(`${MODELS[k]}.pt`)) as [number, number][];
  const [theirs] = stages.findLast(([, reached]) => reached >= accuracy - 1e-6) ?? ["none"];
  console.log(
    `| ${[k + 1, showShare(accuracyOf(model, test)), showShare(accuracy), weightCount(network), theirs].join(" | ")} |`,
  );
}

const { barrier } = await sloppynet.align(models[0], models[1], train, LOSS);
console.log(`\nAligning the two seeds takes their barrier from ${brief(barrier.before)} to ${brief(barrier.after)}.`);
