// Usage: npm run bench:tables -- FOLDER…
// The default study against scikit-learn, on rows that neither saw. Each folder has a table, data.txt, and the rows of
// five test sets, counted from 0, in index_test_0.txt to index_test_4.txt. Times are CPU seconds on one thread.

import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import type { Dataset, Model } from "../src/index.ts";
import { pickSamples } from "../src/model/dataset.ts";
import { toRows } from "../src/model/matrix.ts";
import { isClass } from "../src/model/network-class.ts";
import { sum } from "../src/model/statistics.ts";
import { brief } from "../src/model/text.ts";
import { selectData } from "../src/target/table/select.ts";
import { here, PYTHON, runJob } from "./contestants.ts";
import { sloppynet } from "./library.ts";

const SPLITS = 5;
const FIGURES = ["error", "stated", "covered", "size", "seconds"] as const;
type Figures = Partial<Record<(typeof FIGURES)[number], number>>;

function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

async function figuresOf(model: Model, { x, y }: Dataset): Promise<Figures> {
  const table = await sloppynet.readTable(toRows(x).join("\n"), { header: "none" });
  const inputs = Array.from({ length: x.columns }, (_, k) => k + 1);
  const { outputs, lower, upper } = sloppynet.predictTable(model, table, { inputs, band: 0.95 });
  const { crossValidated, deviations } = model.accuracy!;
  return {
    error: Math.sqrt(mean(outputs.map(([value], i) => (value! - y.data[i]) ** 2))),
    stated: crossValidated! * deviations[0],
    covered: mean(Array.from(y.data, (value, i) => Number(lower![i][0]! <= value && value <= upper![i][0]!))),
    size: sum((isClass(model) ? model.members : [model]).map(sloppynet.nonzeroCount)),
  };
}

console.log("| Table | Method | Test RMSE | Stated | In the 95% band | Nonzero parameters | CPU seconds |");
console.log(`|${" --- |".repeat(2 + FIGURES.length)}`);
for (const folder of process.argv.slice(2)) {
  const { data: all } = selectData(await sloppynet.readTable(readFileSync(join(folder, "data.txt"))));
  const results = new Map<string, Figures[]>();
  const record = (method: string, figures: Figures): unknown =>
    results.set(method, [...(results.get(method) ?? []), figures]);
  for (let split = 0; split < SPLITS; split++) {
    const held = new Set(
      readFileSync(join(folder, `index_test_${split}.txt`), "utf8")
        .trim()
        .split(/\s+/)
        .map(Number),
    );
    const rows = Array.from({ length: all.x.rows }, (_, row) => row);
    const [holdout, data] = [true, false].map((isHeld) =>
      pickSamples(
        all,
        rows.filter((row) => held.has(row) === isHeld),
      ),
    );
    const start = process.cpuUsage();
    const elapsed = (): number => sum(Object.values(process.cpuUsage(start))) / 1e6;
    let toWinner = 0;
    const { ensemble, best, smallest } = await sloppynet.study(data, {
      workers: 0,
      onWinner: () => void (toWinner = elapsed()),
    });
    const whole = elapsed();
    record("class.json", { ...(await figuresOf(ensemble!, holdout)), seconds: toWinner });
    record("best.json", { ...(await figuresOf(best!.network, holdout)), seconds: toWinner });
    record("smallest.json", { ...(await figuresOf(smallest!.network, holdout)), seconds: whole });
    for (const { method, check, seconds } of runJob([PYTHON, here("python/table_rivals.py")], {
      workload: "lm",
      data,
      holdout,
    }))
      record(method, { error: Math.sqrt(check), seconds });
  }
  for (const [method, splits] of results) {
    const cells = FIGURES.map((name) => (name in splits[0] ? brief(mean(splits.map((one) => one[name]!))) : ""));
    console.log(`| ${[basename(folder), method, ...cells].join(" | ")} |`);
  }
}
