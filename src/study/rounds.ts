// A study's fits as they arrive: those of the sweep, and of later rounds.

import { InputError } from "../model/errors.ts";
import type { FitStore } from "./fit-store.ts";
import type { StudyOptions } from "./options.ts";
import { networkOfOutcome, type Outcome } from "./outcome.ts";
import type { Ancestry } from "./result.ts";
import { runSweep } from "./run-sweep.ts";

function announce({ fits, run }: FitStore, { onFit }: StudyOptions, outcome: Outcome, index: number): unknown {
  const { identity, measures } = outcome;
  return onFit?.({
    ...identity,
    ...measures,
    classError: fits[index].classError,
    index,
    modelIndex: fits[index].modelIndex,
    network: measures.failed ? null : networkOfOutcome(run.workload, outcome),
  });
}

/** Gives the fits from `first` on the caller's own index, if there is one. */
async function reindex({ fits }: FitStore, { modelIndex }: StudyOptions, first: number): Promise<void> {
  if (!modelIndex) return;
  for (const fit of fits.slice(first).filter(({ failed }) => !failed)) {
    const { inClass: _inClass, determinedDirections: _determined, modelIndex: _default, ...measured } = fit;
    fit.modelIndex = await modelIndex(measured);
    if (!Number.isFinite(fit.modelIndex))
      throw new InputError(`modelIndex must return a finite number, not ${fit.modelIndex}.`);
  }
}

/** Returns their places. */
export async function addRound(
  store: FitStore,
  options: StudyOptions,
  outcomes: readonly Outcome[],
  originOf: (place: number) => Ancestry,
): Promise<number[]> {
  const first = store.fits.length;
  for (const [k, outcome] of outcomes.entries()) {
    store.add(outcome, first + k, originOf(k));
    await announce(store, options, outcome, first + k);
  }
  await reindex(store, options, first);
  return outcomes.map((_, k) => first + k);
}

export async function fitSweep(store: FitStore, options: StudyOptions): Promise<void> {
  const { plan } = store.run;
  let done = 0;
  let delivered: Promise<unknown> = Promise.resolve();
  options.onProgress?.({ stage: "fit", done, total: plan.length });
  await runSweep(store.run, [...plan.keys()], (outcome, index) => {
    store.add(outcome, index);
    options.onProgress?.({ stage: "fit", done: ++done, total: plan.length });
    if (!options.onFit) return;
    delivered = Promise.all([delivered, announce(store, options, outcome, index)]).then(() => undefined);
    // A rejection is thrown below, and must not count as unhandled until then.
    delivered.catch(() => undefined);
  });
  await delivered;
  await reindex(store, options, 0);
}
