// A study's --out folder: who may write to it, and the journal that lets a broken run carry on.

import { appendFileSync, existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { hostname } from "node:os";
import { join } from "node:path";
import { InputError, type Journal, parseStudy, type StudyStart } from "../index.ts";
import { describeFileError } from "./file-error.ts";
import { checkWritable } from "./save.ts";

export const RESULT_FILES = ["study.json", "fits.csv", "best.json", "smallest.json", "report.html"];
const JOURNAL = "journal.txt";

/** A process on another machine cannot be asked, so it counts as alive. */
function isAlive(holder: string): boolean {
  const [pid, host] = holder.split(" ");
  if (host !== hostname()) return true;
  try {
    return Number(pid) !== process.pid && process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Holds the folder until this process ends. A lock that a killed run left behind is taken over. */
function lock(folder: string): void {
  const path = join(folder, "lock");
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(folder, { recursive: true });
    if (existsSync(path) && !isAlive(readFileSync(path, "utf8"))) rmSync(path);
    // A link appears whole or not at all, and fails if the name is taken.
    writeFileSync(draft, `${process.pid} ${hostname()}`);
    linkSync(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw describeFileError(error, "write", path);
    throw new InputError(`Another run is using ${folder}. Wait for it; or, if it is gone, delete ${path}.`);
  } finally {
    rmSync(draft, { force: true });
  }
  process.on("exit", () => rmSync(path, { force: true }));
}

/** Finished results give way without --force only to the same study, or to one with more fits. */
function checkReplaceable(folder: string, { settings }: StudyStart): void {
  const path = join(folder, "study.json");
  if (!existsSync(path)) return;
  const earlier: Record<string, unknown> = { ...parseStudy(readFileSync(path, "utf8"), path).settings };
  const now: Record<string, unknown> = { ...settings };
  const changed = Object.keys({ ...earlier, ...now }).find((name) => {
    const [before, after] = [earlier[name], now[name]];
    if (Array.isArray(before) && Array.isArray(after)) return !before.every((item) => after.includes(item));
    return name === "seeds" ? settings.seeds < (before as number) : before !== after;
  });
  if (changed)
    throw new InputError(
      `${path} already exists, with another setting of ${changed}. Choose another --out, or add --force to replace it.`,
    );
}

export function journalOf(folder: string): Journal {
  const path = join(folder, JOURNAL);
  return {
    async *lines() {
      if (existsSync(path)) yield* (await open(path)).readLines();
    },
    append(text) {
      try {
        appendFileSync(path, text);
      } catch (error) {
        throw describeFileError(error, "write", path);
      }
    },
  };
}

/** The study options that keep its fits in `folder`. Nothing is touched until the study has accepted its input. */
export function journalIn(
  folder: string,
  force: boolean | undefined,
): { journal: Journal; onStart: (start: StudyStart) => void } {
  const path = join(folder, JOURNAL);
  for (const name of RESULT_FILES) checkWritable(folder && join(folder, name), force || existsSync(path));
  return {
    onStart(start) {
      lock(folder);
      if (force) for (const name of ["study.json", JOURNAL]) rmSync(join(folder, name), { force: true });
      else checkReplaceable(folder, start);
    },
    journal: journalOf(folder),
  };
}
