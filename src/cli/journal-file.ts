import { appendFileSync, existsSync, lstatSync, rmSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { InputError, type Journal } from "../index.ts";
import { isJournal } from "../study/journal.ts";
import { describeFileError } from "./file-error.ts";

export function journalPath(folder: string): string {
  return join(folder, "journal.txt");
}

export function journalOf(folder: string, mayClear = false): Journal {
  const path = journalPath(folder);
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
    ...(mayClear && { clear: () => rmSync(path) }),
  };
}

/** Not even --force gives a study another program's file to write in. */
export async function checkOwnJournal(folder: string): Promise<void> {
  const path = journalPath(folder);
  const entry = lstatSync(path, { throwIfNoEntry: false });
  if (!entry || (existsSync(path) && !entry.isDirectory() && (await isJournal(journalOf(folder))))) return;
  throw new InputError(`${path} is not sloppynet's, and a study needs that name. Move it, or choose another --out.`);
}
