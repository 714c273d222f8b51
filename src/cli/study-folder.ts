// A study's --out folder: the journal that lets a broken run carry on, and when earlier results may give way.

import { appendFileSync, createReadStream, existsSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { JSONParser } from "@streamparser/json";
import { InputError, type Journal, type StudyStart } from "../index.ts";
import { narrowedSetting } from "../study/widening.ts";
import { describeFileError } from "./file-error.ts";
import { lockFolder } from "./lock.ts";
import { checkWritable, removeDrafts } from "./save.ts";

export const RESULT_FILES = ["study.json", "fits.csv", "best.json", "smallest.json", "report.html"];
const JOURNAL = "journal.txt";

/** Reads no further than it must, since the fits that follow can be hundreds of megabytes. Null if it is damaged. */
async function savedSettings(path: string): Promise<unknown> {
  const parser = new JSONParser({ paths: ["$.settings"], keepStack: false });
  let settings: unknown;
  parser.onValue = ({ value }) => (settings = value);
  parser.onError = () => (settings ??= null);
  for await (const piece of createReadStream(path)) {
    parser.write(piece as Uint8Array);
    if (settings !== undefined) return settings;
  }
  return null;
}

/** Finished results give way without --force only to the same study, or to one with more fits. */
async function checkReplaceable(path: string, start: StudyStart): Promise<void> {
  if (!existsSync(path)) return;
  const changed = narrowedSetting(await savedSettings(path), start, path);
  if (!changed) return;
  throw new InputError(
    `${path} already exists, with another setting of ${changed}. Choose another --out, or add --force to replace it.`,
  );
}

export function journalOf(folder: string): Journal {
  const path = join(folder, JOURNAL);
  return {
    async *lines() {
      if (!existsSync(path)) return;
      const file = await open(path).catch((error: unknown) => Promise.reject(describeFileError(error, "read", path)));
      try {
        yield* file.readLines({ autoClose: false });
      } finally {
        await file.close();
      }
    },
    append(text) {
      try {
        appendFileSync(path, text);
      } catch (error) {
        throw describeFileError(error, "write", path, "Once it can be written, the same command carries on.");
      }
    },
  };
}

/** The study options that keep its fits in `folder`. Nothing is touched until the study has accepted its input. */
export function journalIn(
  folder: string,
  force: boolean | undefined,
): { journal: Journal; onStart: (start: StudyStart) => Promise<void> } {
  const path = join(folder, JOURNAL);
  for (const name of RESULT_FILES) checkWritable(folder && join(folder, name), force || existsSync(path));
  return {
    async onStart(start) {
      lockFolder(folder);
      removeDrafts(folder, RESULT_FILES);
      if (!force) await checkReplaceable(join(folder, "study.json"), start);
    },
    journal: { ...journalOf(folder), ...(force && { clear: () => rmSync(path) }) },
  };
}
