// The line with which a finished shard ends its journal, and the check that some journals make up one study.

import type { Workload } from "../fit/workload.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import type { Matrix } from "../model/matrix.ts";
import { lowest, sum } from "../model/statistics.ts";
import { listed } from "../model/text.ts";
import { type Journal, jsonOf, lineOf, storedHeader, toNumbers } from "./journal.ts";
import type { StudySettings } from "./result.ts";

/** Shard `index` of `count`, from 1. */
export type Shard = readonly [index: number, count: number];

/** Journals, by the names that messages should call them. */
export type NamedJournals = readonly (readonly [name: string, journal: Journal])[];

/** It holds the data, so that a merge needs nothing else. */
interface Receipt {
  readonly shard: Shard;
  readonly settings: StudySettings;
  readonly workload: Workload;
}

const RECEIPT_LINE = /^\d+ \{"shard":/;
const MOST_NAMED = 20;

function matricesOf({ problem: { data, holdout, slices } }: Workload): Matrix[] {
  return [data.x, data.y, ...(holdout ? [holdout.x, holdout.y] : []), ...(slices ?? [])];
}

export function checkShardable(workload: Workload): void {
  const count = sum(matricesOf(workload).map(({ data }) => data.length));
  checkLimit("shardValues", count, "numbers in a shard's data", "Use fewer rows or --samples, or one machine.");
}

export function signOff(journal: Journal, receipt: Receipt): void {
  const json = JSON.stringify(receipt, (_, part: unknown) => (part instanceof Float64Array ? Array.from(part) : part));
  journal.append(lineOf(json));
}

async function lastReceipt(journal: Journal): Promise<Receipt | null> {
  let json: string | null = null;
  for await (const line of journal.lines()) if (RECEIPT_LINE.test(line)) json = jsonOf(line) ?? json;
  if (json === null) return null;
  const receipt = JSON.parse(json) as Receipt;
  for (const matrix of matricesOf(receipt.workload)) Object.assign(matrix, { data: toNumbers(matrix.data) });
  return receipt;
}

interface Finished {
  readonly name: string;
  readonly shard: Shard;
  /** The same for all the shards of one study. */
  readonly study: string;
}

/** All that is wrong with a set of shards, judged by `model`. */
function faults(finished: readonly Finished[], unfinished: readonly string[], model: Finished): string[] {
  const [, count] = model.shard;
  const owners = new Map<number, string>();
  const found = unfinished.map((name) => `${name} is not a finished shard.`);
  for (const { name, shard, study } of finished) {
    const owner = owners.get(shard[0]);
    if (study !== model.study) found.push(`${name} has other data or settings than ${model.name}.`);
    else if (owner === undefined) owners.set(shard[0], name);
    else found.push(`${owner} and ${name} are both shard ${shard.join("/")}.`);
  }
  const missing = Array.from({ length: count }, (_, k) => k + 1).filter((index) => !owners.has(index));
  const flags = missing.map((index) => `--shard ${index}/${count}`);
  const advice =
    missing.length > 0
      ? `${missing.length} of ${count} shards missing. Run ${model.name}'s command with ${listed(flags, MOST_NAMED, ", and with ")}.`
      : "Leave out what does not belong.";
  return found.length + missing.length > 0 ? [listed(found, MOST_NAMED, " "), advice] : [];
}

/** Checks that the journals are all the shards of one study, each once, and gives that study. */
export async function studyOfShards(journals: NamedJournals): Promise<Omit<Receipt, "shard">> {
  if (journals.length === 0) throw new InputError("There are no shards to merge.");
  const finished: Finished[] = [];
  const unfinished: string[] = [];
  const sizes = new Map<string, number>();
  let first: Receipt | undefined;
  for (const [name, journal] of journals) {
    const receipt = await lastReceipt(journal);
    if (!receipt) {
      unfinished.push(name);
      continue;
    }
    const header = await storedHeader(journal, `The journal of ${name}`);
    const study = JSON.stringify([receipt.shard[1], receipt.settings, header]);
    finished.push({ name, shard: receipt.shard, study });
    sizes.set(study, (sizes.get(study) ?? 0) + 1);
    first ??= receipt;
  }
  // The study that most of them belong to is taken for the right one.
  const model = lowest(finished, ({ study }) => -sizes.get(study)!);
  if (!model || !first)
    throw new InputError(`${unfinished[0]} is not a finished shard. Run its study command, with its --shard, again.`);
  const found = faults(finished, unfinished, model);
  if (found.length > 0) throw new InputError(found.join(" ").trim());
  return first;
}
