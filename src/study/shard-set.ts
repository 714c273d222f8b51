// The check that some journals are the shards of one study.

import type { Workload } from "../judge/workload.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { lowest, sum } from "../model/statistics.ts";
import { listed } from "../model/text.ts";
import { type Journal, storedHeader } from "./journal.ts";
import { keyOfLine } from "./stored/fit-line.ts";
import { jsonOf } from "./stored/lines.ts";
import { isManifestLine, parseManifest, type Shard, type ShardManifest } from "./stored/manifest.ts";

/** Journals, by the names that messages should call them. */
export type NamedJournals = readonly (readonly [name: string, journal: Journal])[];

const MOST_NAMED = 20;

export function checkShardable({ problem: { data, holdout, slices } }: Workload): void {
  const matrices = [data.x, data.y, ...(holdout ? [holdout.x, holdout.y] : []), ...(slices ?? [])];
  const count = sum(matrices.map((matrix) => matrix.data.length));
  checkLimit("shardValues", count, "numbers in a shard's data", "Use fewer rows or --samples, or one machine.");
}

async function lastManifest(journal: Journal): Promise<string | null> {
  let json: string | null = null;
  for await (const line of journal.lines()) if (isManifestLine(line)) json = jsonOf(line) ?? json;
  return json;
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
export async function studyOfShards(journals: NamedJournals): Promise<Omit<ShardManifest, "shard">> {
  if (journals.length === 0) throw new InputError("There are no shards to merge.");
  const finished: Finished[] = [];
  const unfinished: string[] = [];
  const sizes = new Map<string, number>();
  let first: ShardManifest | undefined;
  for (const [name, journal] of journals) {
    const json = await lastManifest(journal);
    if (!json) {
      unfinished.push(name);
      continue;
    }
    const { data, settings } = await storedHeader(journal, `The journal of ${name}`);
    const manifest = parseManifest(json, `The journal of ${name}`);
    const study = JSON.stringify([manifest.shard[1], manifest.settings, data, settings]);
    finished.push({ name, shard: manifest.shard, study });
    sizes.set(study, (sizes.get(study) ?? 0) + 1);
    first ??= manifest;
  }
  // The study that most of them belong to is taken for the right one.
  const model = lowest(finished, ({ study }) => -sizes.get(study)!);
  if (!model || !first)
    throw new InputError(`${unfinished[0]} is not a finished shard. Run its study command, with its --shard, again.`);
  const found = faults(finished, unfinished, model);
  if (found.length > 0) throw new InputError(found.join(" ").trim());
  return first;
}

/** Before revision 3 a table's sweep had other shapes. For such shards, whether they hold a shape. */
export async function earlierShapes(journals: NamedJournals): Promise<((hidden: number[]) => boolean) | undefined> {
  if ((await storedHeader(journals[0][1], "The journal")).revision >= 3) return undefined;
  const shapes = new Set<string | undefined>();
  for (const [, journal] of journals)
    for await (const line of journal.lines()) shapes.add(keyOfLine(line)?.match(/\[(.*)\]/)?.[1]);
  return (hidden) => shapes.has(String(hidden));
}
