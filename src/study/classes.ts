// From a sweep's outcomes to its classes, each with the geometry of its Top-K.

import { gaussNewtonEigenvalues } from "../engine/eigen.ts";
import { outputsOf } from "../engine/passes.ts";
import { deviationsOf, judgedSamples, normalisedDistance } from "../fit/error.ts";
import { isWithin } from "../fit/verdict.ts";
import { trainingSet, type Workload } from "../fit/workload.ts";
import { assembledFloor, determinedDirections, determinedThreshold } from "../geometry/spectrum.ts";
import type { Standard } from "./choose.ts";
import { historyOfOutcome, networkOfOutcome, type Outcome } from "./outcome.ts";
import { byError, paretoFront } from "./ranking.ts";
import type { DetailedFit, EquivalenceClass, StudyFit } from "./result.ts";
import type { StudyPool } from "./tasks.ts";

/** The sweep's eigenvalues come from JᵀJ, which cannot resolve the threshold of a very tight tolerance. */
function countDetermined(workload: Workload, outcome: Outcome, tolerance: number): number {
  const resolved = assembledFloor(outcome.gaussNewton) < determinedThreshold(tolerance) / 10;
  if (resolved) return determinedDirections(outcome.gaussNewton, tolerance);
  const { data } = trainingSet(workload, outcome.identity.noise);
  return determinedDirections(gaussNewtonEigenvalues(networkOfOutcome(workload, outcome), data), tolerance);
}

/** The tolerance in standardised units, which is what directions are measured against. */
export function scaledTolerance({ absolute, problem }: Workload, tolerance: number): number {
  return absolute ? tolerance / Math.max(...deviationsOf(problem.data.y)) : tolerance;
}

export function judge(
  workload: Workload,
  outcomes: readonly Outcome[],
  indexes: readonly (number | null)[],
  standard: Standard,
): StudyFit[] {
  const { tolerance, crossValidated } = standard;
  // Spreading two objects into one is many times slower than this, which shows in a long sweep.
  return outcomes.map((outcome, place) =>
    Object.assign({}, outcome.identity, outcome.measures, {
      inClass: isWithin(outcome.measures, tolerance),
      determinedDirections: outcome.measures.failed
        ? null
        : countDetermined(workload, outcome, scaledTolerance(workload, tolerance)),
      modelIndex: indexes[place],
      untrainedEffectiveRank: outcome.untrainedEffectiveRank,
      ...(crossValidated.has(place) && { crossValidated: crossValidated.get(place) }),
    }),
  );
}

/** Everything that a study has in hand once its sweep is judged. */
export interface Findings {
  readonly pool: StudyPool;
  readonly workload: Workload;
  readonly outcomes: readonly Outcome[];
  readonly fits: StudyFit[];
}

export async function detail(
  { pool, workload, outcomes, fits }: Findings,
  places: readonly number[],
): Promise<DetailedFit[]> {
  const inputs = places.map((place) => ({
    network: networkOfOutcome(workload, outcomes[place]),
    noise: fits[place].noise,
  }));
  const geometries = await pool.map("geometry", "geometry", inputs);
  return places.map((index, k) => ({
    ...fits[index],
    index,
    network: inputs[k].network,
    history: historyOfOutcome(outcomes[index]),
    ...geometries[k],
  }));
}

export async function formClass(findings: Findings, noise: number, topCount: number): Promise<EquivalenceClass> {
  const { fits, workload } = findings;
  const places = [...fits.keys()].filter((place) => fits[place].noise === noise);
  const members = places.filter((place) => fits[place].inClass);
  const top = await detail(findings, byError(fits, members.length > 0 ? members : places).slice(0, topCount));
  const { x, y } = judgedSamples(workload.problem);
  const curves = top.map(({ network }) => outputsOf(network, x));
  const distances = curves.map((a) => curves.map((b) => normalisedDistance(a, b, deviationsOf(y))));
  return { noise, size: members.length, top, distances, pareto: paretoFront(fits, places) };
}
