import { InputError, type Point, spline, type SplineOptions, type SplineResult } from "../../index.ts";
import { brief, counted, readableJson } from "../../model/text.ts";
import { roundedUp } from "../../report/wording.ts";
import { knotTable } from "../knot-table.ts";
import { loadTarget, type TableFlags } from "../read.ts";
import { checkWritable, type OutputFlags, saveFile } from "../save.ts";
import { printJson, printNotes, withProgress } from "../terminal.ts";

function errorSentence({ bound: { lower, upper, problem }, target }: SplineResult): string {
  if (upper === null) return `No bound was proven: ${problem}.`;
  if (target.kind !== "table") return `Proven: the error is at most ${roundedUp(upper, 4)} everywhere.`;
  return lower === 0 ? "It passes through every point." : `The largest error at a point is ${brief(upper, 4)}.`;
}

export async function run(
  target: string | undefined,
  flags: SplineOptions & TableFlags & OutputFlags & { readonly points?: Point[] },
): Promise<void> {
  const { json, out, force, decimal, sheet, points, ...options } = flags;
  if ((target === undefined) === (points === undefined))
    throw new InputError('Give either a formula or table, or --points as in --points "0,0;1,2;3,1".');
  checkWritable(out, force);
  const loaded = points ?? (await loadTarget(target!, { decimal, sheet }));
  const result = await withProgress((onProgress) => spline(loaded, { ...options, onProgress }));
  printNotes(result.target.notes);
  if (out !== undefined) await saveFile(out, readableJson(result.network));
  if (json) return printJson(result);
  const [values, slopes] = [result.values, result.slopes].map((list) => list.map((value) => [value]));
  console.log(
    [
      `A spline of ${result.target.name}: ${counted(result.segments, "segment")}, with one ReLU unit for each.`,
      knotTable(result.knots, values, slopes, result.target),
      errorSentence(result),
      out === undefined ? "Add --out spline.json to save it." : `Saved as ${out}`,
    ].join("\n"),
  );
}
