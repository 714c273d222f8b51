// From a sweep's judged fits to its classes, each with the geometry of its Top-K.

import { asTargets } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { judgedSamples, normalisedDistance, truthOf } from "../fit/error.ts";
import type { FitStore } from "./fit-store.ts";
import { atNoise, byError, membersAt, paretoFront } from "./ranking.ts";
import type { DetailedFit, EquivalenceClass, StudySettings } from "./result.ts";

export async function detail(store: FitStore, fitIndexes: readonly number[], effort = 1): Promise<DetailedFit[]> {
  const { fits, run } = store;
  const loaded = await store.loadNetworks(fitIndexes);
  const inputs = fitIndexes.map((fitIndex, k) => ({ network: loaded[k].network, noise: fits[fitIndex].noise, effort }));
  const geometries = await run.pool.map("geometry", "detail", inputs);
  return fitIndexes.map((index, k) => ({ ...fits[index], index, ...loaded[k], ...geometries[k] }));
}

export async function formClass(
  store: FitStore,
  noise: number,
  { top: topCount, effort }: StudySettings,
): Promise<EquivalenceClass> {
  const { fits } = store;
  const fitIndexes = atNoise(fits, noise);
  const members = membersAt(fits, noise);
  const top = await detail(
    store,
    (members.length > 0 ? members : byError(fits, fitIndexes)).slice(0, topCount),
    effort,
  );
  const { problem } = store.evidence;
  const samples = judgedSamples(problem);
  const curves = top.map(({ network }) => asTargets(problem.encoding, outputsOf(network, samples.x)));
  const distances = curves.map((a) =>
    curves.map((b) => normalisedDistance(a, b, truthOf(samples, problem.encoding).deviations, samples.weights)),
  );
  return { noise, size: members.length, top, distances, pareto: paretoFront(fits, fitIndexes) };
}
