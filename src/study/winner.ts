import type { Confirmation } from "../fit/confirm.ts";
import { labelled } from "../fit/error.ts";
import { isWithin } from "../fit/verdict.ts";
import { detail } from "./classes.ts";
import type { FitStore } from "./fit-store.ts";
import { byIndex, membersAt } from "./ranking.ts";
import type { Study, StudyFit } from "./result.ts";
import type { Setting } from "./tolerance.ts";

const PROOFS = 20;

/** The members that may win, lowest index first. By folds, that takes a cross-validated error within its limit. */
export function contenders(fits: readonly StudyFit[], { criterion, winningError }: Setting, noise: number): number[] {
  const passesFolds = ({ crossValidated }: StudyFit): boolean =>
    criterion.validation !== "folds" || (crossValidated ?? Infinity) <= criterion.heldOutLimit;
  return byIndex(fits, membersAt(fits, noise)).filter((k) => isWithin(fits[k], winningError) && passesFolds(fits[k]));
}

export async function chooseWinner(store: FitStore, setting: Setting, noise: number): Promise<Study["best"]> {
  const { fits, run } = store;
  const { criterion } = setting;
  const fitIndexes = contenders(fits, setting, noise).slice(0, PROOFS);
  for (const [k, { network }] of (await store.loadNetworks(fitIndexes)).entries()) {
    const { holds, bound }: Omit<Confirmation, "crossValidated"> =
      criterion.validation === "dense points"
        ? await run.pool.run("confirm", { network, criterion, noise })
        : { holds: true, bound: null };
    if (!holds) continue;
    const [fit] = await detail(store, [fitIndexes[k]]);
    return { ...fit, network: labelled(network, run.workload.problem, criterion), bound };
  }
  return null;
}
