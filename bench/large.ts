// Usage: npm run bench:large. The ten largest Hessian eigenvalues of ReLU networks, as whole processes on one core, and
// single products once warm. PYTHON names an interpreter with PyTorch, onnx, SciPy and scikit-learn.

import { readFileSync } from "node:fs";
import type { Analysis } from "../src/index.ts";
import { brief, grouped } from "../src/model/text.ts";
import { selectData } from "../src/target/table/select.ts";
import { COMMAND, here, PYTHON, runProcess, scratchPath, timeProcess } from "./contestants.ts";
import { sloppynet } from "./library.ts";
import { showTime, warmSeconds } from "./timing.ts";

interface Theirs {
  readonly eigenvalues: number[];
  readonly productSeconds: number;
}

const MODELS = ["64-32-10", "64-128-64-10", "10-256-256-1", "784-128-64-10"];

function against(theirs: number, ours: number): string {
  return `${showTime(theirs, 2)}, ${theirs < ours ? `**${brief(theirs / ours, 2)}×**` : `${brief(theirs / ours, 2)}×`}`;
}

runProcess([PYTHON, here("python/models.py"), scratchPath(""), ...MODELS], false);
console.log(
  "| Network | Parameters | Rows | `analyze --top 10` | With `--no-gauss-newton` | PyTorch, float64 | float32 | A product | PyTorch, float64 | float32 |",
);
console.log(`|${" --- |".repeat(10)}`);
for (const name of MODELS) {
  const [model, saved, table] = ["onnx", "pt", "csv"].map((extension) => scratchPath(`${name}.${extension}`));
  const loss = name.endsWith("-1") ? "mse" : "cross-entropy";
  const command = [...COMMAND, "analyze", model, table, "--loss", loss, "--top", "10", "--json"];
  const [both, ours] = [command, [...command, "--no-gauss-newton"]].map((words) => timeProcess(words, 3));
  const { hessian, parameters, target } = JSON.parse(ours.output) as Analysis;
  const rivals = ["float64", "float32"].map((precision) => {
    const { output, seconds } = timeProcess([PYTHON, here("python/top_eigenvalues.py"), saved, table, precision], 3);
    return { seconds, ...(JSON.parse(output) as Theirs) };
  });
  if (rivals[0].eigenvalues.some((value, k) => Math.abs(hessian.eigenvalues[k] / value - 1) > 1e-6))
    throw new Error(
      `${name}: PyTorch found ${rivals[0].eigenvalues.join()}, but sloppynet ${hessian.eigenvalues.join()}.`,
    );

  const network = await sloppynet.readNetwork(readFileSync(model));
  const { data } = selectData(await sloppynet.readTable(readFileSync(table)), { inputs: target.inputs });
  const operator = sloppynet.curvatureOperator(network, data, { loss });
  const vector = sloppynet.flatten(network);
  const product = await warmSeconds(() => operator.hessian(vector));
  const cells = [
    name,
    grouped(parameters),
    grouped(target.samples),
    showTime(both.seconds, 2),
    showTime(ours.seconds, 2),
    ...rivals.map(({ seconds }) => against(seconds, ours.seconds)),
    showTime(product, 2),
    ...rivals.map(({ productSeconds }) => against(productSeconds, product)),
  ];
  console.log(`| ${cells.join(" | ")} |`);
  if (loss === "mse") {
    const seconds = await warmSeconds(() => sloppynet.gaussNewtonSpectrum(network, data));
    process.on("exit", () =>
      console.log(`\nThe whole Gauss–Newton spectrum of ${name} takes ${showTime(seconds, 2)}.`),
    );
  }
}
