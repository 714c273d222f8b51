// A study split over several machines. Each shard fits its share into a journal, which then holds all that a merge needs.

import type { FitIdentity } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import { InputError } from "../model/errors.ts";
import { type Journal, lineOf, openJournal, readLine } from "./journal.ts";
import type { Outcome } from "./outcome.ts";
import type { StudySettings } from "./result.ts";
import { costOf } from "./run-sweep.ts";

/** Shard `index` of `count`, from 1. */
export type Shard = readonly [index: number, count: number];

/** The last line of a shard that has finished. */
interface Receipt {
  readonly shard: Shard;
  readonly settings: StudySettings;
  readonly workload: Workload;
}

/** The fits are dealt out dearest first, back and forth, so that the shares cost about the same. */
export function shareOf(plan: readonly FitIdentity[], workload: Workload, [index, count]: Shard): FitIdentity[] {
  const costed = plan
    .map((identity) => ({ identity, cost: costOf(identity, workload) }))
    .sort((a, b) => b.cost - a.cost);
  const hand = (place: number): number => Math.min(place % (2 * count), 2 * count - 1 - (place % (2 * count)));
  return costed.filter((_, place) => hand(place) === index - 1).map(({ identity }) => identity);
}

export function signOff(journal: Journal, receipt: Receipt): void {
  journal.append(lineOf(receipt));
}

async function lastReceipt(journal: Journal): Promise<Receipt | null> {
  let receipt: Receipt | null = null;
  for await (const line of journal.lines())
    if (line.includes('{"shard":')) receipt = (readLine(line) as Receipt | null) ?? receipt;
  return receipt;
}

/** Journals, by the names that messages should call them. */
export type NamedJournals = readonly (readonly [name: string, journal: Journal])[];

/** Checks that the journals are all the shards of one study, each once, and gathers their fits by `fitKey`. */
export async function gatherShards(
  journals: NamedJournals,
): Promise<Omit<Receipt, "shard"> & { known: Map<string, Outcome> }> {
  const owners = new Map<number, string>();
  const known = new Map<string, Outcome>();
  let first: { name: string; receipt: Receipt; study: string } | undefined;
  for (const [name, journal] of journals) {
    const receipt = await lastReceipt(journal);
    if (!receipt)
      throw new InputError(`${name} is not a finished shard. Run its study command, with its --shard, again.`);
    const [index, count] = receipt.shard;
    const study = JSON.stringify([count, receipt.settings, receipt.workload]);
    first ??= { name, receipt, study };
    if (study !== first.study)
      throw new InputError(
        `${name} has other data or settings than ${first.name}. Run shard ${index} again with that one's command.`,
      );
    if (owners.has(index))
      throw new InputError(`${owners.get(index)} and ${name} are both shard ${index}/${count}. Leave one out.`);
    owners.set(index, name);
    for (const [key, outcome] of await openJournal(journal, receipt.workload)) known.set(key, outcome);
  }
  if (!first) throw new InputError("There are no shards to merge.");
  const { shard, settings, workload } = first.receipt;
  const missing = Array.from({ length: shard[1] }, (_, k) => k + 1).filter((index) => !owners.has(index));
  if (missing.length > 0) {
    const flags = missing.slice(0, 20).map((index) => `--shard ${index}/${shard[1]}`);
    throw new InputError(
      `${missing.length} of ${shard[1]} shards missing. Run the study with ${flags.join(", and with ")}${missing.length > 20 ? ", …" : ""}.`,
    );
  }
  return { settings, workload, known };
}
