// Shrinking a given network on a table. Its error on these rows says little of new ones, so if it may have memorised them,
// fresh networks with its activations are studied first. They bound the noise, and their class can teach it to be smaller.

import { judgedNrmse } from "../fit/error.ts";
import { DEFAULT_TOLERANCE } from "../judge/fit.ts";
import type { TableJudge } from "../judge/table.ts";
import type { Workload } from "../judge/workload.ts";
import { type Network, parameterCount } from "../model/network.ts";
import type { Help } from "../search/shrink-network.ts";
import { formEnsemble } from "./ensemble.ts";
import type { StudyOptions } from "./options.ts";
import { prepareProblem } from "./prepare.ts";
import { startsOf } from "./smallest.ts";
import { fitClass } from "./study.ts";
import type { StudyPool } from "./tasks.ts";
import { confirmedMember } from "./winner.ts";

/** A network whose expected loss is over this many times that on the table may have memorised the rows. */
const MAY_MEMORISE = 1.1;
/** Below this, the search's own fresh starts cover all that a study would try. */
const FEW_PARAMETERS = 20;

/** `noise` is the tolerance of a study, unless its fits were no better than guessing. */
async function studied(
  network: Network,
  { problem }: Workload,
  pool: StudyPool,
  given: StudyOptions,
): Promise<Help & { noise?: number }> {
  const { seed, float32, onProgress } = given;
  const activations = given.activations ?? [
    ...new Set(network.layers.slice(0, -1).map(({ activation }) => activation)),
  ];
  const options = { seed, float32, onProgress, seeds: 1, grow: true, ...(activations.length > 0 && { activations }) };
  const prepared = prepareProblem(problem, options);
  pool.setContext(prepared.workload);
  const { store, rule } = await fitClass(prepared, pool, [], options);
  const winner = await confirmedMember(store, rule, 0);
  if (!winner) return {};
  return {
    noise: rule.tolerance,
    others: await startsOf(store, winner, true),
    teachers: (await formEnsemble(store, rule, winner))?.teachers,
  };
}

/**
 * What helps the search, and a cautious figure for the network's error on new rows. As far as it fits these rows better than the
 * noise allows, it fits new ones worse (Mallows 1973). Fresh networks only bound the noise, so half of that is counted.
 */
export async function helpOnTable(
  network: Network,
  judge: TableJudge,
  workload: Workload,
  pool: StudyPool,
  options: StudyOptions,
): Promise<Help & { tolerance: number }> {
  const { lossOf, errorOf } = judge.scoring;
  const nrmse = judgedNrmse(network, workload.problem);
  const [own, estimate] = [nrmse * nrmse, lossOf(judge.estimate(network, { nrmse }))];
  const needsStudy = parameterCount(network) > FEW_PARAMETERS && estimate > MAY_MEMORISE * own;
  const { noise, ...help } = needsStudy ? await studied(network, workload, pool, options) : { noise: undefined };
  pool.setContext(workload);
  const floor = noise === undefined ? MAY_MEMORISE * own : lossOf(noise);
  const expected = Math.min(MAY_MEMORISE * floor, 1.5 * floor - 0.5 * own, estimate);
  return { ...help, tolerance: errorOf(Math.min(1, Math.max(DEFAULT_TOLERANCE * DEFAULT_TOLERANCE, own, expected))) };
}
