import { pipeline } from "node:stream/promises";
import { SingleBar } from "cli-progress";
import TextTable from "cli-table3";
import type { Progress, TargetSummary } from "../index.ts";
import { targetDetails } from "../report/labels.ts";
import { jsonPieces } from "../model/json.ts";

/** Waits for the reader, so that a slow one does not make the text pile up. */
export function printPieces(pieces: Iterable<string>): Promise<void> {
  return pipeline(pieces, process.stdout, { end: false });
}

export function printJson(result: object): Promise<void> {
  return printPieces(jsonPieces(result));
}

/** Notes go to standard error, so that standard output holds only the result. */
export function printNotes(notes: readonly string[]): void {
  for (const note of notes) console.error(`Note: ${note}`);
}

const BORDERS = ["top", "top-mid", "top-left", "top-right", "bottom", "bottom-mid", "bottom-left", "bottom-right"];
const RULES = ["left", "left-mid", "mid", "mid-mid", "right", "right-mid", "middle"];

/** The first `labels` columns are aligned left, and the rest right. */
export function textTable(head: string[], rows: readonly (string | number)[][], labels = 1): string {
  const table = new TextTable({
    head,
    chars: Object.fromEntries([...BORDERS, ...RULES].map((name) => [name, ""])),
    style: { head: [], border: [], "padding-left": 2, "padding-right": 0 },
    colAligns: head.map((_, column) => (column < labels ? "left" : "right")),
  });
  table.push(...rows);
  return table.toString();
}

export function describeTarget(target: TargetSummary): string {
  return `${target.name}: ${targetDetails(target)}`;
}

/** Runs a job under a progress bar, which shows only on a terminal. */
export async function withProgress<Result>(
  job: (onProgress: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  const bar = new SingleBar({
    format: "{stage} [{bar}] {value}/{total}, {eta_formatted} left",
    clearOnComplete: true,
    linewrap: true,
    etaBuffer: 100,
  });
  let current: string | undefined;
  const clearBar = (): void => {
    bar.stop();
    current = undefined;
  };
  const onProgress = ({ stage, done, total }: Progress): void => {
    if (stage === current && total === bar.getTotal()) return bar.update(done);
    clearBar();
    bar.start(total, done, { stage: (current = stage) });
  };
  return job(onProgress).finally(clearBar);
}
