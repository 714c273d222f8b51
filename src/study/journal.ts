// A study's finished fits, as lines of text that can be appended to and survive being cut off at any point.
// The first line says what was fitted; each later one is a fit.

import * as v from "valibot";
import type { Workload } from "../judge/workload.ts";
import { InputError } from "../model/errors.ts";
import { type Header, headerOf, parseHeader } from "./stored/header.ts";
import { isJournalLine, jsonOf, lineOf } from "./stored/lines.ts";

/** Where a study keeps its fits. A study that is given the same journal again fits only what is missing. */
export interface Journal {
  /** Everything that was appended so far, line by line. A study may ask several times, and stop early. */
  lines(): Iterable<string> | AsyncIterable<string>;
  append(text: string): void;
  /** Empties the journal. Give it to have a journal of other data or settings replaced, instead of refused. */
  clear?(): void;
}

export const journalSchema = v.custom<Journal>(
  (value) => ["lines", "append"].every((name) => typeof (value as Record<string, unknown>)?.[name] === "function"),
  "must have the functions lines and append",
);

/** The JSON of the first line that is whole. */
async function firstEntry(journal: Journal): Promise<string | null> {
  for await (const line of journal.lines()) {
    const json = jsonOf(line);
    if (json !== null) return json;
  }
  return null;
}

/** Whether it is empty, or starts as a journal does. Any other text is somebody else's. */
export async function isJournal(journal: Journal): Promise<boolean> {
  for await (const line of journal.lines()) if (line.trim() !== "") return isJournalLine(line);
  return true;
}

/** What a journal says was fitted. Refuses one without that line, or of a later version. */
export async function storedHeader(journal: Journal, subject: string): Promise<Header> {
  return parseHeader(await firstEntry(journal), subject);
}

/** Why a journal with the `earlier` header cannot be carried on; null if it can. */
function objection(earlier: Header | null, now: Header): string | null {
  if (!earlier) return "The journal here has lost its first line, which says what was fitted";
  const names = Object.keys({ ...earlier.settings, ...now.settings }) as (keyof Header["settings"])[];
  const changed = names.find((name) => earlier.settings[name] !== now.settings[name]);
  if (changed) return `An earlier study here was made with another setting of ${changed}`;
  return earlier.data === now.data ? null : "An earlier study here was made with other data";
}

/** Whether a journal is of this very workload. */
export async function carriesOn(journal: Journal | undefined, workload: Workload): Promise<boolean> {
  const stored = journal && (await firstEntry(journal));
  return (
    !!stored?.startsWith('{"format":') && objection(parseHeader(stored, "The journal"), headerOf(workload)) === null
  );
}

/**
 * A new journal gets its first line. One of another study is cleared if it can be, and otherwise refused. One of another
 * revision is carried on: each fit bears its own revision, and the study says how many were not of this one.
 */
export async function openJournal(journal: Journal, workload: Workload): Promise<void> {
  if (!(await isJournal(journal)))
    throw new InputError("The journal holds text that no study wrote. Give an empty one.");
  const [stored, now] = [await firstEntry(journal), headerOf(workload)];
  if (stored !== null) {
    const earlier = stored.startsWith('{"format":') ? parseHeader(stored, "The journal") : null;
    const reason = objection(earlier, now);
    if (!reason) return;
    if (!journal.clear) throw new InputError(`${reason}. Choose another --out, or add --force to start afresh.`);
    journal.clear();
  }
  journal.append(lineOf(now));
}
