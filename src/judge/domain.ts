// The judge of a formula or function. Samples can mislead, so an NRMSE is measured afresh, the worst points are searched for,
// and a largest error is proven where it can be.

import { MOST_PROVEN_INPUTS } from "../bound/gap.ts";
import { type Bound, proveGap } from "../bound/prove.ts";
import { type Peak, searchPeaks } from "../bound/search.ts";
import { predictions } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { finish } from "../engine/training.ts";
import { judgedNrmse, largestError, type Metric, rowGaps, truthOf } from "../fit/error.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Network, parameterCount } from "../model/network.ts";
import { ACCURATE_TO, measureNrmse } from "../target/importance-sampling.ts";
import { withNoise } from "../target/noise.ts";
import type { Problem, Sampler } from "../target/problem.ts";
import { calibrationOf, residualsOf } from "./band.ts";
import { inFloat32 } from "./float32.ts";
import { type Claim, type Judge, stating, usable, type Verdict } from "./judge.ts";
import { type Scoring, scoringOf } from "./scoring.ts";
import { domainSamples, type Workload } from "./workload.ts";

/** An error this many times what the samples show is from a feature that they miss. */
const MISSED = { peak: 1.5, nrmse: 1.1 };
/** A peak counts towards an NRMSE if one sample of it would make up this share of the squared error. */
const TELLING_SHARE = 0.02;
/** The share of the prover's budget for a bound that the tolerance does not need, with several inputs. */
const DESCRIPTIVE_EFFORT = 0.05;
const MOST_TO_PROVE_BRIEFLY = 500;
/** The share of the tolerance that is left for other points than the samples, with one input and with several. */
const MARGINS = [0.985, 0.95];
const PRIORS = { exact: 300, noisy: 10 };

export function peaksOf(network: Network, problem: Problem, sampler: Sampler, metric: Metric): Promise<Peak[]> {
  const whole = usable(network, problem);
  return searchPeaks(
    async (x) => rowGaps(predictions(whole, x), await sampler(x), metric === "relative"),
    problem.fittedTo.domain,
  );
}

export class DomainJudge implements Judge {
  readonly scoring: Scoring;
  readonly samples: Dataset;
  readonly reserve: Dataset | null;
  readonly exact: boolean;
  readonly prior: number;
  readonly margin: number;
  readonly notes = [];
  private readonly workload: Workload;

  constructor(workload: Workload, noise: number) {
    const { problem, metric } = workload;
    this.workload = workload;
    this.scoring = scoringOf(problem);
    this.samples = domainSamples(workload, noise);
    this.exact = noise === 0;
    this.reserve = this.exact ? problem.reserve : null;
    this.prior = PRIORS[this.exact ? "exact" : "noisy"];
    this.margin = Math.min(MARGINS[Number(problem.data.x.columns > 1)], metric === "nrmse" ? 1 - ACCURATE_TO : 1);
  }

  estimate(network: Network, { nrmse }: { readonly nrmse?: number } = {}): number {
    const { problem, metric } = this.workload;
    return metric === "nrmse" ? (nrmse ?? judgedNrmse(network, problem)) : largestError(network, problem, metric);
  }

  expected(nrmse: number): number {
    return nrmse;
  }

  aim(error: number): number | undefined {
    return this.exact ? error : undefined;
  }

  async confirm(claim: Claim, sampler: Sampler | null): Promise<Verdict> {
    const { problem, metric, seed } = this.workload;
    const { network, tolerance, noise, brief } = claim;
    const [inputs, isPeak] = [problem.fittedTo.domain.length, metric !== "nrmse"];
    const coarse = judgedNrmse(network, problem);
    const { nrmse, deviations, heaviest } = (sampler &&
      inputs > 1 &&
      (await measureNrmse(network, problem, sampler))) || {
      nrmse: coarse,
      deviations: truthOf(problem.holdout!, problem.encoding).deviations,
    };
    const sampled = largestError(network, problem, metric);
    const telling = Math.min(...deviations) * Math.sqrt(TELLING_SHARE * problem.holdout!.y.data.length);
    const limit = isPeak ? tolerance : Math.max(MISSED.peak * sampled, Math.max(tolerance, nrmse) * telling);
    const { peaks, bound, isSearched } = await this.worstPoints(claim, sampler, limit);

    const largest = Math.max(sampled, bound?.lower ?? 0);
    const beyond = peaks.filter(({ error }) => error > limit);
    // The search stands in where a proof cannot be had: at a 0/0, or with several inputs once its budget ends.
    const isSettled = inputs > 1 || (bound?.upper ?? 0) <= tolerance;
    const error = isPeak ? largest : nrmse / (1 - ACCURATE_TO);
    const holds = error <= tolerance && (!isPeak || isSettled);
    const isMissed = inputs <= MOST_PROVEN_INPUTS && beyond[0]?.error > MISSED.peak * sampled;
    const absolute = async (): Promise<number> =>
      Math.max(
        largestError(network, problem, "largest"),
        isSearched && !brief ? (await peaksOf(network, problem, sampler!, "largest"))[0].error : 0,
      );
    const fresh = noise > 0 && !brief && withNoise(problem.holdout!, noise, seed + 1);
    const stated = stating(
      network,
      problem,
      { metric, tolerance },
      {
        nrmse,
        ...(metric === "relative" ? { maxError: await absolute(), relativeError: largest } : { maxError: largest }),
        deviations,
        measuredOn: "unseen points",
        ...(fresh && { calibration: calibrationOf(problem.data, residualsOf(outputsOf(network, fresh.x), fresh.y)) }),
      },
    );
    return inFloat32(this.workload, tolerance, {
      network: stated,
      error,
      holds,
      bound,
      crossValidated: null,
      counterexamples: isPeak ? beyond.map(({ at }) => at) : [],
      feature: isMissed ? beyond[0].at : !holds && !isPeak && nrmse > MISSED.nrmse * coarse ? heaviest : undefined,
    });
  }

  /** Largest first. The proof is skipped once the search has found one over the `limit`. */
  private async worstPoints(
    { network, brief }: Claim,
    sampler: Sampler | null,
    limit: number,
  ): Promise<{ peaks: Peak[]; bound: Bound | null; isSearched: boolean }> {
    const { problem, metric } = this.workload;
    const { formula, fittedTo } = problem;
    const [inputs, isPeak] = [fittedTo.domain.length, metric !== "nrmse"];
    const canProve =
      formula !== null && inputs <= MOST_PROVEN_INPUTS && !(brief && parameterCount(network) > MOST_TO_PROVE_BRIEFLY);
    const isSearched = sampler !== null && (inputs > 1 || isPeak || (formula !== null && !canProve));
    const peaks = isSearched ? await peaksOf(network, problem, sampler, metric) : [];
    const { at: witness, error: lower = 0 } = peaks.at(0) ?? {};
    if (!canProve || lower > limit) {
      const why = "it was searched for, from corners, edges and many local ascents";
      return {
        peaks,
        isSearched,
        bound: witness && lower < Infinity ? { lower, upper: null, witness, problem: why } : null,
      };
    }
    const effort = isPeak || (inputs === 1 && !brief) ? 1 : DESCRIPTIVE_EFFORT;
    const options = { relative: metric === "relative", limit, decideOnly: brief, effort };
    const proven = finish(proveGap(usable(network, problem), formula, fittedTo.domain, options));
    if (witness && lower >= proven.lower) return { peaks, isSearched, bound: { ...proven, lower, witness } };
    return { peaks: [{ at: proven.witness, error: proven.lower }, ...peaks], isSearched, bound: proven };
  }
}
