import { outputsOf } from "../engine/passes.ts";
import { withAccuracy } from "../model/accuracy.ts";
import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import type { Matrix } from "../model/matrix.ts";
import { type Network, withoutClaims } from "../model/network.ts";
import { columnMoments, largestMagnitude } from "../model/statistics.ts";
import { brief, quoted } from "../model/text.ts";
import type { Problem } from "../target/problem.ts";
import type { Criterion } from "./criterion.ts";

/** An NRMSE under this is the rounding of float64, not a property of the fit. */
export const ROUNDING = 1e-13;

const measured = new WeakMap<Matrix, number[]>();

/** Each column's standard deviation. A sweep asks for the same ones at every fit, so they are kept. */
export function deviationsOf(y: Matrix): number[] {
  const deviations = measured.get(y) ?? columnMoments(y).map(({ deviation }) => deviation);
  measured.set(y, deviations);
  return deviations;
}

/** The root mean square of a − b, each output measured in its own deviation so that no output's units count. */
export function normalisedDistance(a: Matrix, b: Matrix, deviations: readonly number[]): number {
  let total = 0;
  deviations.forEach((deviation, column) => {
    let squares = 0;
    for (let i = column; i < a.data.length; i += a.columns) {
      const gap = (a.data[i] - b.data[i]) / deviation;
      squares += gap * gap;
    }
    total += squares;
  });
  return Math.sqrt(total / a.data.length);
}

export function nrmseOf(network: Network, data: Dataset): number {
  return normalisedDistance(outputsOf(network, data.x), data.y, deviationsOf(data.y));
}

/** The largest absolute error on every clean sample of the target, in its own units. */
export function largestError(network: Network, { data, holdout }: Problem): number {
  const on = ({ x, y }: Dataset): number => {
    const gaps = outputsOf(network, x).data;
    for (let i = 0; i < gaps.length; i++) gaps[i] -= y.data[i];
    return largestMagnitude(gaps);
  };
  return Math.max(on(data), holdout ? on(holdout) : 0);
}

/** The samples that a network is judged on: dense ones it never saw, if the target can give them. */
export function judgedSamples(problem: Problem): Dataset {
  return problem.holdout ?? problem.data;
}

/** Whether a column varies by more than the rounding in its values. */
export function varies({ mean, deviation }: { mean: number; deviation: number }): boolean {
  return deviation > 4 * Number.EPSILON * Math.abs(mean);
}

/** NRMSE means nothing for an output that does not vary. */
export function checkFittable(problem: Problem): void {
  const moments = columnMoments(problem.data.y);
  const constant = moments.findIndex((column) => !varies(column));
  if (constant < 0) return;
  const output = problem.formula && moments.length === 1 ? problem.name : problem.fittedTo.outputs[constant];
  throw new InputError(
    `The output ${quoted(output)} is constant (${brief(moments[constant].mean, 6)}), so there is nothing to fit.`,
  );
}

/** The network as it is handed back: with what it was fitted to, its errors, and the tolerance if it meets it. */
export function labelled(network: Network, problem: Problem, { metric, tolerance }: Criterion): Network {
  const samples = judgedSamples(problem);
  const errors = { nrmse: nrmseOf(network, samples), maxError: largestError(network, problem) };
  const judged = metric === "largest" ? "maxError" : "nrmse";
  const plain = { ...withoutClaims(network), fittedTo: problem.fittedTo };
  if (!Number.isFinite(errors.nrmse)) return plain;
  return withAccuracy(plain, {
    ...errors,
    deviations: deviationsOf(samples.y),
    ...(errors[judged] <= tolerance && { tolerance: { [judged]: tolerance } }),
    measuredOn: problem.holdout ? "unseen points" : "training rows",
  });
}
