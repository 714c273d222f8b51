// From a sweep's judged fits to its classes, each with the geometry of its Top-K.

import { outputsOf } from "../engine/passes.ts";
import { deviationsOf, judgedSamples, normalisedDistance } from "../fit/error.ts";
import type { Ledger } from "./ledger.ts";
import { atNoise, byError, membersAt, paretoFront } from "./ranking.ts";
import type { DetailedFit, EquivalenceClass } from "./result.ts";

export async function detail(ledger: Ledger, places: readonly number[]): Promise<DetailedFit[]> {
  const { fits, run } = ledger;
  const recalled = await ledger.recall(places);
  const inputs = places.map((place, k) => ({ network: recalled[k].network, noise: fits[place].noise }));
  const geometries = await run.pool.map("geometry", "geometry", inputs);
  return places.map((index, k) => ({ ...fits[index], index, ...recalled[k], ...geometries[k] }));
}

export async function formClass(ledger: Ledger, noise: number, topCount: number): Promise<EquivalenceClass> {
  const { fits, run } = ledger;
  const places = atNoise(fits, noise);
  const members = membersAt(fits, noise);
  const top = await detail(ledger, (members.length > 0 ? members : byError(fits, places)).slice(0, topCount));
  const { x, y } = judgedSamples(run.workload.problem);
  const curves = top.map(({ network }) => outputsOf(network, x));
  const distances = curves.map((a) => curves.map((b) => normalisedDistance(a, b, deviationsOf(y))));
  return { noise, size: members.length, top, distances, pareto: paretoFront(fits, places) };
}
