// Whether the figures in a study's files are true of those files: each is scored on fresh rows from the table's own source.

import { Random } from "../src/engine/random.ts";
import type { Model } from "../src/index.ts";
import type { LabelledArrays } from "../src/target/problem.ts";
import { norm, sum } from "../src/model/statistics.ts";
import { type CalibrationProblem, calibrationProblems, type Row } from "./calibration-problems.ts";
import { sloppynet } from "./library.ts";

const DRAWS = 3;
const FRESH_ROWS = { table: 4200, formula: 400_000 };
const USUAL_RANGE = [0.8, 1.3];
const LEVEL = 0.9;
/** Errors under these count as equal. */
const FLOORS = { nrmse: 1e-7, wrongLabels: 0.02 };

function mean(values: readonly number[]): number {
  return sum(values) / values.length;
}

/** The stated error over the real one, and the share of the rows in the band if there is one. */
async function scored(model: Model, fresh: readonly Row[]): Promise<{ ratio: number; covered?: number }> {
  const { nrmse, crossValidated, deviations, heldOutScores, calibration } = model.accuracy!;
  const table = await sloppynet.readTable(fresh.map(({ x }) => x.join()).join("\n"), { header: "none", decimal: "." });
  const { outputs, labels, lower, upper } = sloppynet.predictTable(model, table, calibration && { band: LEVEL });
  if (labels) {
    const wrong = mean(fresh.map(({ y }, row) => Number(labels[row] !== y)));
    return { ratio: (1 - heldOutScores!.accuracy + FLOORS.wrongLabels) / (wrong + FLOORS.wrongLabels) };
  }
  const truth = fresh.map(({ y }) => y as number);
  const middle = mean(truth);
  const spread =
    crossValidated === undefined ? norm(truth.map((y) => y - middle)) : deviations[0] * Math.sqrt(truth.length);
  const real = norm(truth.map((y, row) => y - outputs[row][0]!)) / spread;
  return {
    ratio: ((crossValidated ?? nrmse) + FLOORS.nrmse) / (real + FLOORS.nrmse),
    covered: lower && mean(truth.map((y, row) => Number(lower[row][0]! <= y && y <= upper![row][0]!))),
  };
}

/** For the winner, the smallest and the class, where the study has them. */
async function scoresOf({
  target,
  draw,
  options,
}: CalibrationProblem): Promise<(Awaited<ReturnType<typeof scored>> | undefined)[]> {
  const rows = typeof target === "number" && draw(target);
  const data = rows ? ({ x: rows.map(({ x }) => x), y: rows.map(({ y }) => y) } as LabelledArrays) : (target as string);
  const { best, smallest, ensemble } = await sloppynet.study(data, options);
  const fresh = draw(FRESH_ROWS[rows ? "table" : "formula"]);
  return Promise.all([best?.network, smallest?.network, ensemble].map(async (model) => model && scored(model, fresh)));
}

/** Prints a table, and says whether every row of it is in range. */
export async function calibration(seed: number): Promise<boolean> {
  console.log("\n| Problem | Studies with a winner | best.json | smallest.json | class.json | In range |");
  console.log(`|${" --- |".repeat(6)}`);
  let allInRange = true;
  for (const [name, make] of Object.entries(calibrationProblems(new Random("calibration", seed)))) {
    const problems = Array.from({ length: DRAWS }, () => make());
    const draws: Awaited<ReturnType<typeof scoresOf>>[] = [];
    for (const problem of problems) draws.push(await scoresOf(problem));
    const [{ isUseless, range: [low, high] = USUAL_RANGE }] = problems;
    const winners = draws.filter(([best]) => best).length;
    let inRange = isUseless || winners === DRAWS;
    const cells = [0, 1, 2].map((file) => {
      const scores = draws.flatMap((draw) => draw[file] ?? []);
      if (scores.length === 0) return "";
      const ratio = Math.exp(mean(scores.map((score) => Math.log(score.ratio))));
      const covered = scores[0].covered && mean(scores.map((score) => score.covered!));
      inRange &&= ratio >= low && ratio <= high && (covered ?? 1) >= LEVEL - (low < USUAL_RANGE[0] ? 0.1 : 0.05);
      return ratio.toFixed(2) + (covered === undefined ? "" : ` (${Math.round(100 * covered)}%)`);
    });
    allInRange &&= inRange;
    console.log(`| ${[name, `${winners} of ${DRAWS}`, ...cells, inRange ? "yes" : "**no**"].join(" | ")} |`);
  }
  return allInRange;
}
