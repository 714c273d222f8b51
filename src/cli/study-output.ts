// Running a job that ends in a study, and showing its result.

import type { Progress, Study, StudyFit } from "../index.ts";
import { classErrorName, shapeLabel, showError, showNumber } from "../report/labels.ts";
import { classSentences, ensembleSentences, smallestSentences, winnerSentences } from "../report/wording.ts";
import { newFolder, type OutputFlags, probe } from "./save.ts";
import { type FolderFlags, saveStudy, type StudyFolder, takeFolder } from "./study-folder.ts";
import { describeTarget, printJson, printNotes, textTable, withProgress } from "./terminal.ts";
import { collectSooner } from "./tuning.ts";

const DEFAULT_FOLDER = "sloppynet-study";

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
  return textTable(
    ["", "network", "parameters", classErrorName({ target, settings }), "eff. rank", "determined", "index"],
    best ? [row("winner", best), ...rows] : rows,
    2,
  );
}

function summary(result: Study): string {
  const table = result.classes[0].top.length > 0 ? ["", resultTable(result)] : [];
  const smallest = result.smallest ? smallestSentences(result.smallest) : [];
  return [
    describeTarget(result.target),
    ...classSentences(result),
    ...table,
    "",
    ...winnerSentences(result),
    ...smallest,
    ...ensembleSentences(result),
  ].join("\n");
}

export type PresentationFlags = OutputFlags & FolderFlags;

/** Saves, and then prints. The job gives the folder that it took for `--out`, if there is one. */
export async function present(
  job: (onProgress: (progress: Progress) => void) => Promise<readonly [Study, StudyFolder | undefined]>,
  flags: PresentationFlags,
): Promise<void> {
  const needsFolder = flags.out === undefined && !flags.json;
  if (needsFolder) probe(DEFAULT_FOLDER);
  collectSooner();
  const [result, taken] = await withProgress(job);
  const folder = needsFolder ? await takeFolder(newFolder(DEFAULT_FOLDER), flags) : taken;
  const { saved, notes } = folder ? await saveStudy(result, folder) : { saved: [], notes: [] };
  if (!result.best) process.exitCode = 1;
  printNotes([...result.target.notes, ...(result.notes ?? []), ...notes]);
  if (flags.json) await printJson(result);
  else console.log(`${summary(result)}\nSaved in ${folder!.path}: ${saved.join(", ")}`);
}
