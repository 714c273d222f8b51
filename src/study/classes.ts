// From a sweep's judged fits to its classes, each with the geometry of its Top-K.

import { outputsOf } from "../engine/passes.ts";
import { deviationsOf, judgedSamples, normalisedDistance } from "../fit/error.ts";
import type { FitStore } from "./fit-store.ts";
import { atNoise, byError, membersAt, paretoFront } from "./ranking.ts";
import type { DetailedFit, EquivalenceClass } from "./result.ts";

export async function detail(store: FitStore, fitIndexes: readonly number[]): Promise<DetailedFit[]> {
  const { fits, run } = store;
  const recalled = await store.loadNetworks(fitIndexes);
  const inputs = fitIndexes.map((fitIndex, k) => ({ network: recalled[k].network, noise: fits[fitIndex].noise }));
  const geometries = await run.pool.map("geometry", "geometry", inputs);
  return fitIndexes.map((index, k) => ({ ...fits[index], index, ...recalled[k], ...geometries[k] }));
}

export async function formClass(store: FitStore, noise: number, topCount: number): Promise<EquivalenceClass> {
  const { fits, run } = store;
  const fitIndexes = atNoise(fits, noise);
  const members = membersAt(fits, noise);
  const top = await detail(store, (members.length > 0 ? members : byError(fits, fitIndexes)).slice(0, topCount));
  const { x, y } = judgedSamples(run.workload.problem);
  const curves = top.map(({ network }) => outputsOf(network, x));
  const distances = curves.map((a) => curves.map((b) => normalisedDistance(a, b, deviationsOf(y))));
  return { noise, size: members.length, top, distances, pareto: paretoFront(fits, fitIndexes) };
}
