// The weights under which a fit's loss follows the metric that it will be judged by.

import { decoded } from "../engine/encode.ts";
import { type Dataset, withWeights } from "../model/dataset.ts";
import type { Encoding } from "../model/encoding.ts";
import { largestMagnitude, norm } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import { type Metric, truthOf } from "./error.ts";
import { doubtIn } from "./scores.ts";

/** The share of an NRMSE fit's weight that is spread evenly over its samples, so that none has a weight near 0. */
const EVEN_SHARE = 0.05;

/** For each value: how far the metric's error moves with the network's scaled output there. */
function sensitivities(
  samples: Dataset,
  encoding: Encoding | undefined,
  metric: Metric,
  scales: readonly number[],
): Float64Array {
  const { deviations } = truthOf(samples, encoding);
  return decoded(encoding?.outputs, samples.y).data.map((y, i) => {
    const k = i % scales.length;
    const slope = Math.abs(scales[k] * (encoding?.outputs[k].kind === "log" ? y : 1));
    return slope / (metric === "nrmse" ? deviations[k] : metric === "relative" ? Math.abs(y) : 1);
  });
}

/** The metric's error for a change of 1 in the scaled outputs, as a root mean square over the domain. */
export function errorPerUnit(
  samples: Dataset,
  encoding: Encoding | undefined,
  metric: Metric,
  scales: readonly number[],
): number {
  const values = sensitivities(samples, encoding, metric, scales);
  const roots = values.map((value, i) => value * Math.sqrt(samples.weights?.data[Math.floor(i / scales.length)] ?? 1));
  return norm(roots) / Math.sqrt(values.length);
}

export interface Weighted {
  readonly data: Dataset;
  /** The training loss at which the metric has this error, and the reverse. */
  readonly lossAt: (error: number) => number;
  readonly errorAt: (loss: number) => number;
}

/** `unit` is the metric's error for a weighted residual of 1. */
function squared(data: Dataset, unit: number): Weighted {
  return { data, lossAt: (error) => (error / unit) * (error / unit), errorAt: (loss) => unit * Math.sqrt(loss) };
}

/** `scales` are the network's for its outputs. */
export function weightedFor(
  metric: Metric,
  samples: Dataset,
  { encoding, holdout }: Pick<Problem, "encoding" | "holdout">,
  scales: readonly number[],
): Weighted {
  const { x, y, weights } = samples;
  if (samples.labelled) {
    const doubt = doubtIn(samples);
    return { data: samples, lossAt: (error) => error + doubt, errorAt: (loss) => loss - doubt };
  }
  if (metric === "nrmse") {
    // A table's weights are the user's own.
    const data =
      weights && holdout
        ? withWeights(
            samples,
            weights.data.map((weight) => weight + EVEN_SHARE),
          )
        : samples;
    return squared(data, errorPerUnit(samples, encoding, metric, scales));
  }
  const values = sensitivities(samples, encoding, metric, scales);
  const unit = norm(values) / Math.sqrt(values.length);
  if (largestMagnitude(values) < unit * (1 + 1e-9)) return squared({ x, y }, unit);
  return squared({ x, y, weights: { ...y, data: values.map((value) => (value / unit) * (value / unit)) } }, unit);
}
