// A study split over several machines. Each shard fits its share into a journal, which then holds all that a merge needs.

import * as v from "valibot";
import { InputError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { conform, whole } from "../model/schema.ts";
import { POOL_OPTIONS, type PoolOptions, withPool } from "../pool/pool.ts";
import type { Target } from "../target/problem.ts";
import { costOf } from "./cost.ts";
import { type Journal, journalSchema } from "./journal.ts";
import { STUDY_OPTIONS, type StudyOptions } from "./options.ts";
import { begin, prepare, type Prepared, preparedFrom } from "./prepare.ts";
import type { Study } from "./result.ts";
import { runSweep } from "./run-sweep.ts";
import { checkShardable, earlierShapes, type NamedJournals, studyOfShards } from "./shard-set.ts";
import { lineOfManifest, type Shard } from "./stored/manifest.ts";
import { runStudy } from "./study.ts";
import { STUDY_TASKS, type StudyPool } from "./tasks.ts";

const SHARD = v.object({
  index: whole(1),
  count: v.pipe(whole(1), v.maxValue(LIMITS.fits, `must be at most ${LIMITS.fits}`)),
});
const MERGE_OPTIONS = v.strictObject({ ...POOL_OPTIONS, ...v.pick(STUDY_OPTIONS, ["onStart", "onWinner"]).entries });

/** The fits are dealt out costliest first, back and forth, so that the shares cost about the same. */
function shareOf({ plan, workload }: Prepared, [index, count]: Shard): number[] {
  const costs = plan.map((identity) => costOf(identity, workload));
  const hand = (turn: number): number => Math.min(turn % (2 * count), 2 * count - 1 - (turn % (2 * count)));
  return [...plan.keys()].sort((a, b) => costs[b] - costs[a]).filter((_, turn) => hand(turn) === index - 1);
}

/** Makes one shard's share of a study's fits, into its journal, and returns how many that is. */
export async function studyShard(
  target: Target,
  shard: Shard,
  options: StudyOptions & { readonly journal: Journal },
): Promise<number> {
  const { index, count } = conform(SHARD, { index: shard?.[0], count: shard?.[1] }, "Bad shard");
  if (index > count) throw new InputError(`There is no shard ${index} of ${count}.`);
  const { journal } = conform(v.object({ journal: journalSchema }), options, "Bad option");
  const prepared = await prepare(target, options);
  const { workload, start, plan } = prepared;
  checkShardable(workload);
  await begin(prepared, options);
  const share = shareOf(prepared, shard);
  let done = 0;
  await withPool(STUDY_TASKS, workload, options, (pool: StudyPool) =>
    runSweep({ pool, workload, plan, sources: [journal], journal }, share, () =>
      options.onProgress?.({ stage: "fit", done: ++done, total: share.length }),
    ),
  );
  journal.append(lineOfManifest({ shard, settings: start.settings, workload }));
  return share.length;
}

/** Joins a study's shards into exactly the result of a single run. */
export async function merge(
  shards: NamedJournals,
  options: PoolOptions & Pick<StudyOptions, "onStart" | "onWinner"> = {},
): Promise<Study> {
  const given = conform(MERGE_OPTIONS, options, "Bad option");
  const journals = conform(v.array(v.strictTuple([v.string(), journalSchema])), shards, "Bad list of shards");
  const { workload, settings } = await studyOfShards(journals);
  const prepared = preparedFrom(workload, settings, undefined, await earlierShapes(journals));
  await begin(prepared, given);
  return runStudy(
    prepared,
    journals.map(([, journal]) => journal),
    given,
  );
}
