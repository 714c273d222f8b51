// Usage: npm run bench:tables -- TABLE…
// The default study against scikit-learn, on rows that neither saw: five folds of each table, as whole processes.

import { readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Random } from "../src/engine/random.ts";
import { pickSamples } from "../src/model/dataset.ts";
import { toRows } from "../src/model/matrix.ts";
import { columnMoments, median, sum } from "../src/model/statistics.ts";
import { brief } from "../src/model/text.ts";
import { selectData } from "../src/target/table/select.ts";
import { here, PYTHON, runJob, runOurStudy, scratchPath } from "./contestants.ts";
import { sloppynet } from "./library.ts";

const FOLDS = 5;

console.log(
  "| Table | Method | Held-out NRMSE | Parameters, median | Time per fold |\n| --- | --- | --- | --- | --- |",
);
for (const path of process.argv.slice(2)) {
  const { data: all, inputs, outputs } = selectData(await sloppynet.readTable(readFileSync(path)));
  const order = new Random("bench folds").permutation(all.x.rows);
  const results: Record<string, { loss: number; size: number; seconds: number }[]> = {
    sloppynet: [],
    "scikit-learn": [],
  };
  for (let fold = 0; fold < FOLDS; fold++) {
    const [holdout, data] = [true, false].map((held) =>
      pickSamples(
        all,
        order.filter((_, place) => (place % FOLDS === fold) === held),
      ),
    );
    writeFileSync(
      scratchPath("table.csv"),
      await sloppynet.writeCsv(
        [...inputs, ...outputs],
        toRows(data.x).map((row, i) => [...row, data.y.data[i]]),
      ),
    );
    const { study, seconds } = runOurStudy(scratchPath("table.csv"), 1);
    const errors = sloppynet
      .predict(study.best!.network, holdout.x)
      .data.map((value, i) => (value - holdout.y.data[i]) ** 2);
    results.sloppynet.push({ loss: sum(errors) / errors.length, size: study.best!.parameters, seconds });
    const [rival] = runJob([PYTHON, here("python/grid_search.py")], { workload: "lm", data, holdout });
    results["scikit-learn"].push({ loss: rival.check, size: Number(rival.method), seconds: rival.seconds });
  }
  for (const [method, folds] of Object.entries(results)) {
    const nrmse = Math.sqrt(sum(folds.map(({ loss }) => loss)) / FOLDS) / columnMoments(all.y)[0].deviation;
    const time = `${brief(sum(folds.map(({ seconds }) => seconds)) / FOLDS, 2)} s`;
    console.log(
      `| ${[basename(path), method, brief(nrmse), median(folds.map(({ size }) => size)), time].join(" | ")} |`,
    );
  }
}
