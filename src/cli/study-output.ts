// How a study's result is printed and saved.

import { rmSync } from "node:fs";
import { join } from "node:path";
import { report, type Study, type StudyFit, type StudyOptions } from "../index.ts";
import { fitsTable } from "../report/fits-table.ts";
import { errorName, shapeLabel, showError, showNumber } from "../report/labels.ts";
import { classSentences, smallestSentences, winnerSentences } from "../report/wording.ts";
import { readableJson } from "../model/text.ts";
import { jsonPieces } from "./json.ts";
import { type Content, newFolder, type OutputFlags, saveFiles } from "./save.ts";
import { RESULT_FILES } from "./study-folder.ts";
import { describeTarget, printJson, printNotes, textTable, withProgress } from "./terminal.ts";
import { collectSooner } from "./tuning.ts";

function resultTable({ best, classes: [{ top, size }], target, settings }: Study): string {
  const row = (label: string, fit: StudyFit): (string | number)[] => [
    label,
    shapeLabel(fit),
    fit.parameters,
    showError(fit.classError),
    showNumber(fit.effectiveRank),
    showNumber(fit.determinedDirections),
    showNumber(fit.modelIndex),
  ];
  const rows = top.map((fit, rank) => row(`${size > 0 ? "top" : "closest"} ${rank + 1}`, fit));
  const error = target.kind === "table" && !settings.maxError ? "est. NRMSE" : errorName(settings);
  return textTable(
    ["", "network", "parameters", error, "eff. rank", "determined", "index"],
    best ? [row("winner", best), ...rows] : rows,
    2,
  );
}

function summary(result: Study): string {
  const table = result.classes[0].top.length > 0 ? ["", resultTable(result)] : [];
  return [describeTarget(result.target), ...classSentences(result), ...table, "", ...winnerSentences(result)].join(
    "\n",
  );
}

async function save(result: Study, folder: string, withReport: boolean): Promise<string[]> {
  const { csvPieces } = await import("../target/table/write.ts");
  // study.json goes last, as the sign that the others are its own.
  const contents: [string, Content | null][] = [
    ["fits.csv", csvPieces(...fitsTable(result.fits))],
    ["best.json", result.best && readableJson(result.best.network)],
    ["smallest.json", result.smallest && readableJson(result.smallest.network)],
    ["report.html", withReport ? await report(result) : null],
    ["study.json", jsonPieces(result)],
  ];
  await saveFiles(contents.flatMap(([name, content]) => (content === null ? [] : [[join(folder, name), content]])));
  const absent = contents.flatMap(([name, content]) => (content === null ? name : []));
  // A file from an earlier study would pass for this one's.
  for (const name of absent) rmSync(join(folder, name), { force: true });
  return RESULT_FILES.filter((name) => !absent.includes(name));
}

export type PresentationFlags = OutputFlags & { readonly report: boolean };

/** Runs a job that ends in a study. The winner is shown as soon as it is known. */
export async function present(
  job: (callbacks: Pick<StudyOptions, "onProgress" | "onWinner">) => Promise<Study>,
  { json, out, report: withReport }: PresentationFlags,
): Promise<void> {
  collectSooner();
  const result = await withProgress((onProgress, clearBar) => {
    const onWinner = (interim: Study): void => {
      clearBar();
      printNotes(interim.target.notes);
      if (!json) console.log(summary(interim));
    };
    return job({ onProgress, onWinner });
  });
  if (json) await printJson(result);
  else if (result.smallest) console.log(smallestSentences(result.smallest).join("\n"));
  const folder = out ?? (json ? undefined : newFolder("sloppynet-study"));
  const saved = folder !== undefined && (await save(result, folder, withReport));
  if (saved && !json) console.log(`Saved in ${folder}: ${saved.join(", ")}`);
  if (!result.best) process.exitCode = 1;
}
