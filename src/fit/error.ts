// A network's errors on encoded samples. Each is in the user's units, whatever scale the fit was made on.

import { asTargets, decoded } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Encoding } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import type { Matrix } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { columnMoments, largestMagnitude, weightedMoments } from "../model/statistics.ts";
import { brief, quoted } from "../model/text.ts";
import type { Problem } from "../target/problem.ts";
import { roundingNear } from "../target/rounding.ts";
import { entropyOf, scoresOf } from "./scores.ts";

/** An NRMSE under this is the rounding of float64, not a property of the fit. */
export const ROUNDING = 1e-13;

export type Metric = "nrmse" | "largest" | "relative";

interface Truth {
  readonly y: Matrix;
  /** Each output's standard deviation. */
  readonly deviations: number[];
}

const truths = { encoded: new WeakMap<Dataset, Truth>(), decoded: new WeakMap<Dataset, Truth>() };

/** The samples' outputs, decoded if there is an `encoding`. A sweep asks for the same ones at every fit, so they are kept. */
export function truthOf(samples: Dataset, encoding?: Encoding): Truth {
  const known = truths[encoding ? "decoded" : "encoded"];
  if (!known.has(samples)) {
    const y = decoded(encoding?.outputs, samples.y);
    known.set(samples, {
      y,
      deviations: weightedMoments(y, samples.weights).map(
        ({ deviation }) => deviation || Number(samples.labelled ?? 0),
      ),
    });
  }
  return known.get(samples)!;
}

/** The root mean square of a − b, each output measured in its own deviation so that no output's units count. */
export function normalisedDistance(a: Matrix, b: Matrix, deviations: readonly number[], weights?: Matrix): number {
  let total = 0;
  deviations.forEach((deviation, column) => {
    let squares = 0;
    for (let i = column, row = 0; i < a.data.length; i += a.columns, row++) {
      const gap = (a.data[i] - b.data[i]) / deviation;
      squares += weights ? weights.data[row] * gap * gap : gap * gap;
    }
    total += squares;
  });
  return Math.sqrt(total / a.data.length);
}

/** In units of the spread of `whole`, for which the samples may stand. */
export function nrmseOf(network: Network, samples: Dataset, encoding: Encoding | undefined, whole = samples): number {
  const outputs = outputsOf(network, samples.x);
  if (samples.labelled) return Math.sqrt(scoresOf(outputs, samples).logLoss / entropyOf(whole));
  const { deviations } = truthOf(whole, encoding);
  return normalisedDistance(
    decoded(encoding?.outputs, outputs),
    truthOf(samples, encoding).y,
    deviations,
    samples.weights,
  );
}

/** Each row's largest gap over the outputs: absolute, or as a share of the wanted value. */
export function rowGaps(got: Matrix, wanted: Matrix, relative: boolean): Float64Array {
  const { rows, columns } = got;
  const gaps = new Float64Array(rows);
  for (let row = 0, i = 0; row < rows; row++) {
    for (let k = 0; k < columns; k++, i++) {
      const gap = got.data[i] - wanted.data[i];
      gaps[row] = Math.max(gaps[row], Math.abs(relative ? gap / wanted.data[i] : gap));
    }
  }
  return gaps;
}

/** For an NRMSE, the absolute errors. */
export function rowErrors(
  network: Network,
  samples: Dataset,
  encoding: Encoding | undefined,
  metric: Metric,
): Float64Array {
  const got = asTargets(encoding, outputsOf(network, samples.x));
  return rowGaps(got, truthOf(samples, encoding).y, metric === "relative");
}

/** On every clean sample of the target. */
export function largestError(network: Network, { data, holdout, reserve, encoding }: Problem, metric: Metric): number {
  const sets = [data, holdout, reserve].filter((samples) => samples !== null);
  return Math.max(...sets.map((samples) => largestMagnitude(rowErrors(network, samples, encoding, metric))));
}

/** The samples that a network is judged on: dense ones it never saw, if the target can give them. */
export function judgedSamples(problem: Problem): Dataset {
  return problem.holdout ?? problem.data;
}

export function judgedNrmse(network: Network, problem: Problem): number {
  return nrmseOf(network, judgedSamples(problem), problem.encoding);
}

/** Whether a column varies by more than the rounding in its values. */
export function varies({ mean, deviation }: { mean: number; deviation: number }): boolean {
  return deviation > roundingNear(mean);
}

/** NRMSE means nothing for an output that does not vary. */
export function checkFittable(problem: Problem, metric: Metric = "nrmse"): void {
  if (problem.data.labelled) {
    if (metric !== "nrmse")
      throw new InputError("Labels have no largest error. Use --tolerance, which is on the log loss.");
    if (entropyOf(problem.data) > 0) return;
    throw new InputError("Every row has the same label, so there is nothing to fit.");
  }
  const moments = columnMoments(decoded(problem.encoding?.outputs, problem.data.y));
  const constant = moments.findIndex((column) => !varies(column));
  if (constant < 0) return;
  const output = problem.formula && moments.length === 1 ? problem.name : problem.fittedTo.outputs[constant];
  throw new InputError(
    `The output ${quoted(output)} is constant (${brief(moments[constant].mean, 6)}), so there is nothing to fit.`,
  );
}
