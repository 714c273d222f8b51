// A study's finished fits, as lines of text that can be appended to and survive being cut off at any point.
// Each line is a checksum and a JSON document. The first says what was fitted; each later one is a fit.

import { seedOf } from "../engine/random.ts";
import type { FitIdentity } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import { InputError } from "../model/errors.ts";
import { conform, header } from "../model/schema.ts";
import * as v from "valibot";
import type { Outcome } from "./outcome.ts";

/** Where a study keeps its fits. A study that is given the same journal again fits only what is missing. */
export interface Journal {
  /** Everything that was appended so far, line by line. */
  lines(): Iterable<string> | AsyncIterable<string>;
  append(text: string): void;
}

const HEADER = v.object({
  ...header("sloppynet/journal"),
  data: v.number(),
  settings: v.record(v.string(), v.unknown()),
});
const HASHED_AT_ONCE = 4096;

function hashOf(values: Float64Array): number {
  let hash = 0;
  for (let start = 0; start < values.length; start += HASHED_AT_ONCE)
    hash = seedOf(hash, values.subarray(start, start + HASHED_AT_ONCE).join());
  return hash;
}

/** Everything that a fit depends on besides its identity. */
function headerOf({ problem: { data, holdout }, recipe, seed, absolute }: Workload): v.InferOutput<typeof HEADER> {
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
export function lineOf(value: unknown): string {
  const json = JSON.stringify(value, (_, part: unknown) => (part instanceof Float64Array ? Array.from(part) : part));
  return `\n${seedOf(json)} ${json}`;
}

const NUMBER_LISTS = new Set(["data", "weights", "gaussNewton", "history"]);

function reviveNumbers(key: string, value: unknown): unknown {
  return NUMBER_LISTS.has(key) && Array.isArray(value)
    ? Float64Array.from(value, (number: number | null) => number ?? NaN)
    : value;
}

/** Null for a line that was cut off or damaged. */
export function readLine(line: string): unknown {
  const space = line.indexOf(" ");
  const json = line.slice(space + 1);
  return line.slice(0, space) === String(seedOf(json)) ? JSON.parse(json, reviveNumbers) : null;
}

function checkSameStudy(stored: unknown, workload: Workload): void {
  const [earlier, now] = [conform(HEADER, stored, "The journal"), headerOf(workload)];
  const changed = Object.keys({ ...earlier.settings, ...now.settings }).find(
    (name) => earlier.settings[name] !== now.settings[name],
  );
  if (earlier.data === now.data && !changed) return;
  const difference = earlier.data === now.data ? `another setting of ${changed}` : "other data";
  throw new InputError(
    `An earlier study here was made with ${difference}. Choose another --out, or add --force to start afresh.`,
  );
}

export function fitKey({ hidden, activation, seed, noise }: FitIdentity): string {
  return [hidden.join(), activation, seed, noise].join(" ");
}

/** The fits that are already there, by `fitKey`. A new journal gets its first line; one of another study is refused. */
export async function openJournal(journal: Journal, workload: Workload): Promise<Map<string, Outcome>> {
  const known = new Map<string, Outcome>();
  let opened = false;
  for await (const line of journal.lines()) {
    const entry = readLine(line) as Outcome | null;
    if (!entry) continue;
    if (!opened) checkSameStudy(entry, workload);
    else if (entry.identity) known.set(fitKey(entry.identity), entry);
    opened = true;
  }
  if (!opened) journal.append(lineOf(headerOf(workload)));
  return known;
}

export function record(journal: Journal, outcomes: readonly Outcome[]): void {
  journal.append(outcomes.map(lineOf).join(""));
}
