// A study's finished fits, as lines of text that can be appended to and survive being cut off at any point.
// Each line is a checksum and a JSON document. The first says what was fitted; each later one is a fit.

import * as v from "valibot";
import { seedOf } from "../engine/random.ts";
import type { FitIdentity } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import { InputError } from "../model/errors.ts";
import { conform, fromJson, header } from "../model/schema.ts";
import type { Outcome } from "./outcome.ts";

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

const HEADER = v.object({
  ...header("sloppynet/journal"),
  data: v.number(),
  settings: v.record(v.string(), v.unknown()),
});
type Header = v.InferOutput<typeof HEADER>;

const HASHED_AT_ONCE = 4096;

function hashOf(values: Float64Array): number {
  let hash = 0;
  for (let start = 0; start < values.length; start += HASHED_AT_ONCE)
    hash = seedOf(hash, values.subarray(start, start + HASHED_AT_ONCE).join());
  return hash;
}

/** Everything that a fit depends on besides its identity. */
function headerOf({ problem: { data, holdout }, recipe, seed, absolute }: Workload): Header {
  const hashes = [data.x, data.y, holdout?.y].map((matrix) =>
    matrix ? `${matrix.columns} ${hashOf(matrix.data)}` : "",
  );
  return {
    format: "sloppynet/journal",
    version: 1,
    data: seedOf(...hashes),
    settings: { ...recipe, seed, maxError: absolute ?? false },
  };
}

/** It starts with a line break, so that it never joins a line that was cut off. */
export function lineOf(json: string): string {
  return `\n${seedOf(json)} ${json}`;
}

/** A line's JSON; null if it was cut off or damaged. */
export function jsonOf(line: string): string | null {
  const space = line.indexOf(" ");
  const json = line.slice(space + 1).trimEnd();
  return line.slice(0, space) === String(seedOf(json)) ? json : null;
}

/** JSON has null in place of numbers that are not finite. */
export function toNumbers(list: ArrayLike<number | null>): Float64Array {
  const numbers = new Float64Array(list.length);
  for (let i = 0; i < list.length; i++) numbers[i] = list[i] ?? NaN;
  return numbers;
}

/** The JSON of the first line that is whole. */
async function firstEntry(journal: Journal): Promise<string | null> {
  for await (const line of journal.lines()) {
    const json = jsonOf(line);
    if (json !== null) return json;
  }
  return null;
}

/** What a journal says was fitted. Refuses one without that line, or of a later version. */
export async function storedHeader(journal: Journal, subject: string): Promise<Header> {
  return conform(HEADER, fromJson(await firstEntry(journal), subject), subject);
}

/** Why a journal that starts with `stored` cannot be carried on; null if it can. */
function objection(stored: string, now: Header): string | null {
  if (!stored.startsWith('{"format":')) return "The journal here has lost its first line, which says what was fitted";
  const earlier = conform(HEADER, JSON.parse(stored), "The journal");
  if (earlier.data !== now.data) return "An earlier study here was made with other data";
  const changed = Object.keys({ ...earlier.settings, ...now.settings }).find(
    (name) => earlier.settings[name] !== now.settings[name],
  );
  return changed ? `An earlier study here was made with another setting of ${changed}` : null;
}

/** A new journal gets its first line; one of another study is cleared if it can be, and otherwise refused. */
export async function openJournal(journal: Journal, workload: Workload): Promise<void> {
  const [stored, now] = [await firstEntry(journal), headerOf(workload)];
  if (stored !== null) {
    const reason = objection(stored, now);
    if (!reason) return;
    if (!journal.clear) throw new InputError(`${reason}. Choose another --out, or add --force to start afresh.`);
    journal.clear();
  }
  journal.append(lineOf(JSON.stringify(now)));
}

export function fitKey({ hidden, activation, seed, noise }: FitIdentity): string {
  return JSON.stringify({ hidden, activation, seed, noise });
}

/** The `fitKey` of the fit on a line, without reading the rest. */
export function keyOfLine(line: string): string | undefined {
  return /^\d+ \{"identity":(\{[^}]*\})/.exec(line)?.[1];
}

export function lineOfOutcome(outcome: Outcome): string {
  const [weights, gaussNewton, history] = [outcome.weights, outcome.gaussNewton, outcome.history].map((numbers) =>
    Array.from(numbers),
  );
  return lineOf(JSON.stringify({ ...outcome, weights, gaussNewton, history }));
}

/** Null for a line that was cut off or damaged. */
export function outcomeOfLine(line: string): Outcome | null {
  const json = jsonOf(line);
  if (json === null) return null;
  const stored = JSON.parse(json) as Outcome;
  const [weights, gaussNewton, history] = [stored.weights, stored.gaussNewton, stored.history].map(toNumbers);
  return { ...stored, weights, gaussNewton, history };
}
