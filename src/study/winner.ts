import { labelled } from "../fit/error.ts";
import { detail } from "./classes.ts";
import type { Ledger } from "./ledger.ts";
import { byIndex, membersAt } from "./ranking.ts";
import type { Study, StudySettings } from "./result.ts";
import type { Standard } from "./standard.ts";

/** Members whose largest error is put to the proof, before the study gives up on a winner. */
const PROOFS = 20;

/** The member with the lowest index that may win. A largest error must also be proven, where it can be. */
export async function chooseWinner(
  ledger: Ledger,
  { mayWin, tolerance }: Standard,
  { noise, maxError }: StudySettings,
): Promise<Study["best"]> {
  const { fits, run } = ledger;
  const places = byIndex(fits, membersAt(fits, noise[0])).filter(mayWin).slice(0, PROOFS);
  for (const [k, { network }] of (await ledger.recall(places)).entries()) {
    const bound = await run.pool.run("prove", network);
    if (maxError && bound && (bound.upper ?? Infinity) > maxError) continue;
    const [fit] = await detail(ledger, [places[k]]);
    return { ...fit, network: labelled(network, run.workload.problem, tolerance, run.workload.absolute), bound };
  }
  return null;
}
