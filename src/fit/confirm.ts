// The expensive check of a criterion. Samples can mislead, so the worst points are searched for, a largest error is proven
// where it can be, and a table's fit must hold on other rows.

import { MOST_PROVEN_INPUTS } from "../bound/gap.ts";
import { type Bound, proveGap } from "../bound/prove.ts";
import { type Peak, searchPeaks } from "../bound/search.ts";
import { predictions } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { finish } from "../engine/training.ts";
import { type Network, parameterCount } from "../model/network.ts";
import { withNoise } from "../target/noise.ts";
import type { Problem, Sampler } from "../target/problem.ts";
import { residualsOf } from "./band.ts";
import type { Criterion } from "./criterion.ts";
import { crossValidateNetwork, type Findings, Folded } from "./cross-validate.ts";
import { judgedNrmse, judgedSamples, largestError, type Metric, rowGaps, truthOf } from "./error.ts";
import { checkInFloat32 } from "./float32.ts";
import { usable } from "./label.ts";
import { trainingSet, type Workload } from "./workload.ts";

export interface Claim {
  readonly network: Network;
  readonly criterion: Criterion;
  /** The noise level of its training data. */
  readonly noise: number;
  /** Skips what only describes the network: a close bound where the criterion needs none, and cross-validation. */
  readonly brief?: boolean;
}

export interface Confirmation extends Findings {
  readonly holds: boolean;
  /** On the error of the criterion's metric; for an NRMSE, on the absolute error. */
  readonly bound: Bound | null;
  /** The largest that were found. */
  readonly maxError: number;
  readonly relativeError?: number;
  /** Points beyond the tolerance, which should become samples. */
  readonly counterexamples: readonly (readonly number[])[];
  /** The place of a feature that the samples miss, and that is large enough to count. */
  readonly feature: readonly number[] | null;
}

/** A peak this many times the largest sampled error is a feature that the samples miss. */
const MISSED_FACTOR = 1.5;
/** It counts towards an NRMSE if one sample of it would make up this share of the squared error. */
const TELLING_SHARE = 0.02;
/** The share of the prover's budget for a bound that the criterion does not need, with several inputs. */
const DESCRIPTIVE_EFFORT = 0.05;
const MOST_TO_PROVE_BRIEFLY = 500;

export function peaksOf(network: Network, problem: Problem, sampler: Sampler, metric: Metric): Promise<Peak[]> {
  const whole = usable(network, problem);
  return searchPeaks(
    async (x) => rowGaps(predictions(whole, x), await sampler(x), metric === "relative"),
    problem.fittedTo.domain,
  );
}

/** The absolute error at which one sample begins to tell in the NRMSE. */
function tellingError(network: Network, problem: Problem, tolerance: number): number {
  const samples = judgedSamples(problem);
  const deviation = Math.min(...truthOf(samples, problem.encoding).deviations);
  return (
    Math.max(tolerance, judgedNrmse(network, problem)) * deviation * Math.sqrt(TELLING_SHARE * samples.y.data.length)
  );
}

function searchedBound({ at, error }: Peak): Bound {
  return {
    lower: error,
    upper: null,
    witness: at,
    problem: "it was searched for, from corners, edges and many local ascents",
  };
}

async function confirmOnDomain(
  problem: Problem,
  sampler: Sampler | null,
  claim: Claim,
): Promise<Omit<Confirmation, "crossValidated">> {
  const { network, criterion, brief } = claim;
  const { metric, tolerance } = criterion;
  const { formula, fittedTo } = problem;
  const inputs = fittedTo.domain.length;
  const sampled = largestError(network, problem, metric);
  const isPeak = metric !== "nrmse";
  const limit = isPeak ? tolerance : Math.max(MISSED_FACTOR * sampled, tellingError(network, problem, tolerance));

  const canProve =
    formula !== null && inputs <= MOST_PROVEN_INPUTS && !(brief && parameterCount(network) > MOST_TO_PROVE_BRIEFLY);
  const isSearched = sampler !== null && (inputs > 1 || isPeak || (formula !== null && !canProve));
  const peaks = isSearched ? await peaksOf(network, problem, sampler, metric) : [];
  let bound = peaks.length > 0 && peaks[0].error < Infinity ? searchedBound(peaks[0]) : null;
  if (canProve && !(peaks[0]?.error > limit)) {
    const options = {
      relative: metric === "relative",
      limit,
      decideOnly: brief,
      effort: isPeak || (inputs === 1 && !brief) ? 1 : DESCRIPTIVE_EFFORT,
    };
    const proven = finish(proveGap(usable(network, problem), formula, fittedTo.domain, options));
    bound = bound && bound.lower > proven.lower ? { ...proven, lower: bound.lower, witness: bound.witness } : proven;
    if (proven.lower > (peaks[0]?.error ?? 0)) peaks.unshift({ at: proven.witness, error: proven.lower });
  }

  const found = Math.max(sampled, bound?.lower ?? 0);
  const beyond = peaks.filter(({ error }) => error > limit);
  const isMissed = inputs <= MOST_PROVEN_INPUTS && beyond[0]?.error > MISSED_FACTOR * sampled;
  // The search stands in where a proof cannot be had: at a 0/0, or with several inputs once its budget ends.
  const isSettled = inputs > 1 || (bound?.upper ?? 0) <= tolerance;
  const absolute = async (): Promise<number> =>
    Math.max(
      largestError(network, problem, "largest"),
      isSearched && !brief ? (await peaksOf(network, problem, sampler, "largest"))[0].error : 0,
    );
  return {
    holds: isPeak ? found <= tolerance && beyond.length === 0 && isSettled : judgedNrmse(network, problem) <= tolerance,
    bound,
    ...(metric === "relative" ? { maxError: await absolute(), relativeError: found } : { maxError: found }),
    counterexamples: isPeak ? beyond.map(({ at }) => at) : [],
    feature: isMissed ? beyond[0].at : null,
  };
}

/** Against fresh noise, on points that were not trained on. */
export function noisyResiduals(network: Network, { problem, seed }: Workload, noise: number): number[][] {
  const { x, y } = withNoise(problem.holdout!, noise, seed + 1);
  return residualsOf(outputsOf(network, x), y);
}

export function foldedTable(workload: Workload, noise: number): Folded {
  return new Folded(trainingSet(workload, noise).data, workload.problem.encoding, workload.seed);
}

async function confirmInFloat64(workload: Workload, sampler: Sampler | null, claim: Claim): Promise<Confirmation> {
  const { problem, seed } = workload;
  const { network, criterion, noise, brief } = claim;
  if (criterion.validation === "dense points") {
    const residuals = noise > 0 && !brief && { residuals: noisyResiduals(network, workload, noise) };
    return { ...(await confirmOnDomain(problem, sampler, claim)), crossValidated: null, ...residuals };
  }
  const table = brief ? null : foldedTable(workload, noise);
  const heldOut = table && crossValidateNetwork(network, table, seed);
  const crossValidated = heldOut && heldOut.nrmse;
  return {
    holds:
      brief ||
      criterion.validation === "rows" ||
      (crossValidated ?? Infinity) <= (criterion.heldOutLimit ?? criterion.tolerance),
    bound: null,
    crossValidated,
    ...(heldOut && table.findings(heldOut)),
    maxError: largestError(network, problem, "largest"),
    ...(criterion.metric === "relative" && { relativeError: largestError(network, problem, "relative") }),
    counterexamples: [],
    feature: null,
  };
}

/** `sampler` is null if the target cannot be evaluated, and the samples must then do. */
export async function confirm(workload: Workload, sampler: Sampler | null, claim: Claim): Promise<Confirmation> {
  const found = await confirmInFloat64(workload, sampler, claim);
  const { problem } = workload;
  const { metric, tolerance, float32 } = claim.criterion;
  if (!float32 || !found.holds || metric === "nrmse") return found;
  const own = found.relativeError ?? found.maxError;
  const { holds, proven, most, witness } = await checkInFloat32(
    usable(claim.network, problem),
    problem,
    metric,
    tolerance,
    own,
  );
  if (!problem.formula) return { ...found, holds };
  const unproven = { upper: null, problem: found.bound?.problem ?? "the work budget ran out" };
  return {
    ...found,
    holds,
    bound: found.bound && { ...found.bound, ...(proven ? { upper: Math.max(most, found.bound.lower) } : unproven) },
    counterexamples: holds ? [] : [witness],
  };
}
