import type { Command } from "commander";
import { InputError, type Point, spline, type SplineOptions, type SplineResult } from "../../index.ts";
import { counted, readableJson, roundedUp } from "../../model/text.ts";
import { reading } from "../../report/labels.ts";
import { examples, outputFlags, TARGET_HELP, targetFlags } from "../flags.ts";
import { knotTable } from "../knot-table.ts";
import { loadTarget, withoutReading, type TableFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { printJson, printNotes, withProgress } from "../terminal.ts";
import { number, pointList } from "../values.ts";

export function define(command: Command): void {
  targetFlags(command.argument("[target]", TARGET_HELP))
    .option("--points <pairs>", 'in place of the target, as in "0,0;1,2;3,1"', pointList)
    .optionsGroup("Knots (default: one at each point or row):")
    .option("--segments <n>", "this many segments, evenly spaced", number)
    .option("--max-error <e>", "the largest absolute error, met with as few segments as possible", number)
    .option("--tolerance <e>", "the same as --max-error", number)
    .option("--float32", "make the tolerance hold for exported float32 code");
  examples(
    outputFlags(command, ["file", "where to save the network"]),
    'spline "sqrt(x)" --domain=0:1 --max-error 1e-3 --out sqrt.json',
    'spline --points "-3,-1;-1,0;1,2;3,-2"',
    "spline data.csv --segments 10",
  );
}

function errorSentence({ bound: { lower, upper, problem }, target }: SplineResult): string {
  if (upper === null) return `No bound was proven: ${problem}.`;
  if (target.kind !== "table")
    return `Proven: the error is at most ${roundedUp(upper, 4)} everywhere, as an absolute error.`;
  return lower === 0
    ? `It passes through every point, to within ${roundedUp(upper, 2)}.`
    : `The largest absolute error at a point is at most ${roundedUp(upper, 4)}.`;
}

export async function run(
  target: string | undefined,
  flags: SplineOptions & TableFlags & OutputFlags & { readonly points?: Point[] },
): Promise<void> {
  const { json, out, force, points, ...options } = withoutReading(flags);
  if ((target === undefined) === (points === undefined))
    throw new InputError('Give either a formula or table, or --points as in --points "0,0;1,2;3,1".');
  const destination = reserve(out, force);
  const loaded = points ?? (await loadTarget(target!, flags));
  const result = await withProgress((onProgress) => spline(loaded, { ...options, onProgress }));
  const saved = await saveFile(destination, readableJson(result.network));
  printNotes(result.target.notes);
  if (json) return printJson(result);
  const { name, understood } = result.target;
  const [values, slopes] = [result.values, result.slopes].map((list) => list.map((value) => [value]));
  console.log(
    [
      `A spline of ${[name, ...reading(name, understood)].join(", ")}: ${counted(result.segments, "segment")}, with one ReLU unit for each.`,
      knotTable(result.knots, values, slopes, result.target),
      errorSentence(result),
      out === undefined ? "Add --out spline.json to save it." : `Saved as ${saved}`,
    ].join("\n"),
  );
}
