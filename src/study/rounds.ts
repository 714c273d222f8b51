// A study's rounds of fits. The first is the sweep. While there is no winner, later ones grow networks from the closest fits.

import { InputError } from "../model/errors.ts";
import type { Goal } from "../shrink/goal.ts";
import { type Growth, growUntilMet, obstacleFor, type Population } from "../shrink/growth.ts";
import type { FitStore } from "./fit-store.ts";
import type { StudyOptions } from "./options.ts";
import { networkOfOutcome, type Outcome } from "./outcome.ts";
import { atNoise, byError } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import { runSweep } from "./run-sweep.ts";
import { withShownErrors } from "./shown.ts";
import type { Referee, Winner } from "./winner.ts";

function announce({ fits, run }: FitStore, { onFit }: StudyOptions, outcome: Outcome, index: number): unknown {
  const { identity, measures } = outcome;
  return onFit?.({
    ...identity,
    ...withShownErrors(measures, run.workload.problem.data),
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

export async function addRound(
  store: FitStore,
  options: StudyOptions,
  outcomes: readonly Outcome[],
  originOf: (place: number) => Parameters<FitStore["add"]>[2],
): Promise<void> {
  const first = store.fits.length;
  for (const [k, outcome] of outcomes.entries()) {
    store.add(outcome, first + k, originOf(k));
    await announce(store, options, outcome, first + k);
  }
  await reindex(store, options, first);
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

export interface Decision {
  readonly winner: Winner | null;
  readonly growth?: Growth;
}

/** The sweep's winner, or else one that is grown, unless the sweep is an experiment that the user spelled out. */
export async function findWinner(
  store: FitStore,
  referee: Referee,
  goal: Goal,
  settings: StudySettings,
  options: StudyOptions,
): Promise<Decision> {
  const { fits, evidence, run } = store;
  const winner = await referee.winner();
  // Growing follows residuals, which labels do not have.
  if (winner || referee.setting.noBetterThanMean || evidence.problem.data.labelled) return { winner };
  if (!settings.grow) {
    const [closest] = await store.loadNetworks(byError(fits, atNoise(fits, goal.noise)).slice(0, 1));
    const obstacle = closest && (await obstacleFor(closest.network, evidence, goal));
    return { winner, ...(obstacle && { growth: { ...obstacle, rounds: 0 } }) };
  }
  const population: Population<Winner> = {
    fits,
    parents: () => atNoise(fits, goal.noise),
    network: async (fitIndex) => (await store.loadNetworks([fitIndex]))[0].network,
    winner: () => referee.winner(),
    async grow(lineages, round, budget) {
      const starts = await Promise.all(
        lineages.map(async ({ parent }) => (parent === null ? null : population.network(parent))),
      );
      const grown = await Promise.all(
        lineages.map((lineage, k) =>
          run.pool.run("growFit", { goal, budget, name: `${round} ${k}`, lineage, start: starts[k] }),
        ),
      );
      await addRound(
        store,
        options,
        grown.map(({ outcome }) => outcome),
        (k) => {
          const { parent } = lineages[k];
          return { round: round + 1, parent, move: parent === null ? "restart" : "grow" };
        },
      );
      evidence.add(grown.map(({ found }) => found));
      store.judge(goal.criterion.tolerance);
    },
  };
  const { activations, effort = 1 } = settings;
  return growUntilMet(population, { goal, evidence, activations, effort, onProgress: options.onProgress });
}
