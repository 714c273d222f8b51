// A study's folder: when earlier results may give way, and saving the new ones.

import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError, report, type Study, type StudyStart } from "../index.ts";
import { readableJson } from "../model/text.ts";
import { fitsTable } from "../report/fits-table.ts";
import { isSameTarget, narrowedSetting } from "../study/continuing.ts";
import type { EarlierResults } from "./earlier-results.ts";
import { journalPath } from "./journal-file.ts";
import { jsonPieces } from "../model/json.ts";
import { lockFolder } from "./lock.ts";
import { type Content, type Destination, removeDrafts, reserveAll, saveFiles, stampOf } from "./save.ts";

/** study.json is saved first, since the others are known as a study's own by agreeing with it. */
const RESULT_FILES = ["study.json", "fits.csv", "best.json", "smallest.json", "class.json", "report.html"] as const;
type ResultFile = (typeof RESULT_FILES)[number];

export interface FolderFlags {
  readonly force?: boolean;
  readonly report: boolean;
  readonly shrink?: boolean;
}

export interface StudyFolder {
  readonly path: string;
  readonly destinations: readonly Destination[];
  /** An earlier study's own files, which would pass for this one's if they stayed. */
  readonly outdated: readonly Destination[];
  readonly earlierChecksum: unknown;
}

/** Without --force, finished results give way only to the same study, or to one with more fits. */
function checkWidens(folder: string, earlier: EarlierResults, start: StudyStart): void {
  const path = join(folder, "study.json");
  const changed = narrowedSetting(earlier, start, path);
  const difference = changed
    ? `another setting of ${changed}`
    : !isSameTarget(earlier.target, start) && "another target";
  if (difference)
    throw new InputError(
      `${path} already exists, with ${difference}. Choose another --out, or add --force to replace it.`,
    );
}

/** A shard's journal would pass for that of a finished study in its folder, which could then be replaced unasked. */
export function takeShardFolder(path: string, force: boolean | undefined): void {
  if (!force && existsSync(join(path, "study.json")) && !existsSync(journalPath(path)))
    throw new InputError(`${path} holds a finished study. Give the shard another --out, or add --force.`);
  lockFolder(path);
}

/** Locks a folder and reserves a study's files in it. `start` is the study that may carry on from its journal. */
export async function takeFolder(path: string, flags: FolderFlags, start?: StudyStart): Promise<StudyFolder> {
  const at = (name: string): string => path && join(path, name);
  const mayHaveClass = !start || start.target.kind === "table" || start.settings.noise[0] > 0;
  const names = RESULT_FILES.filter(
    (name) =>
      (name !== "report.html" || flags.report) &&
      (name !== "smallest.json" || flags.shrink !== false) &&
      (name !== "class.json" || mayHaveClass),
  );
  const carriesOn = start !== undefined && existsSync(journalPath(path));
  reserveAll(names.map(at), flags.force || carriesOn);
  lockFolder(path);
  const earlier = existsSync(at("study.json"))
    ? await (await import("./earlier-results.ts")).earlierResults(path)
    : null;
  if (start && earlier && !flags.force) checkWidens(path, earlier, start);
  const own = earlier?.own ?? [];
  const foreign = names.find((name) => stampOf(at(name)) && !own.includes(name));
  if (foreign && !flags.force) {
    throw new InputError(
      `${at(foreign)} is not as this study left it. Move it, choose another --out, or add --force to replace it.`,
    );
  }
  removeDrafts(path, RESULT_FILES);
  const outdated = own.filter((name) => name !== "study.json").map(at);
  return {
    path,
    destinations: reserveAll(names.map(at), true),
    outdated: reserveAll(outdated, true),
    earlierChecksum: earlier?.checksum,
  };
}

/** Returns the names of the files that were written, and notes on those that were left. */
export async function saveStudy(result: Study, folder: StudyFolder): Promise<{ saved: string[]; notes: string[] }> {
  const { csvPieces } = await import("../target/table/write.ts");
  const contents: Record<ResultFile, () => Content | Promise<Content> | null> = {
    "study.json": () => jsonPieces(result),
    "fits.csv": () => csvPieces(...fitsTable(result.fits)),
    "best.json": () => result.best && readableJson(result.best.network),
    "smallest.json": () => result.smallest && readableJson(result.smallest.network),
    "class.json": () => (result.ensemble ? readableJson(result.ensemble) : null),
    "report.html": () => report(result),
  };
  const files: [Destination, Content][] = [];
  for (const destination of folder.destinations) {
    const content = await contents[basename(destination.path) as ResultFile]();
    if (content !== null) files.push([destination, content]);
  }
  // The same study again leaves every earlier file true.
  const isRepeat = result.checksum === folder.earlierChecksum;
  const saved = (await saveFiles(files, isRepeat ? [] : folder.outdated)).map((path) => basename(path));
  const notes = RESULT_FILES.filter((name) => !saved.includes(name)).flatMap((name) => {
    const path = join(folder.path, name);
    const wasOwn = folder.outdated.some((one) => one.path === path);
    if (!stampOf(path))
      return wasOwn ? `Removed ${path}, which was the earlier study's and is not true of this one.` : [];
    return wasOwn && isRepeat ? [] : `${path} is not this study's, and was left alone.`;
  });
  return { saved, notes };
}
