// Polynomials that are orthonormal on some samples, and the cap that they put on a network's stiff directions.

import { jacobianOf } from "../engine/passes.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Network, outputCount, parameterCount } from "../model/network.ts";
import { largestMagnitude } from "../model/statistics.ts";

/** The weighted mean of a·b. Only the first rows may have weights. */
export function innerProduct(a: Float64Array, b: Float64Array, weights: Float64Array): number {
  let total = 0;
  for (let i = 0; i < weights.length; i++) total += weights[i] * a[i] * b[i];
  return total / weights.length;
}

/** Their values at `points`, degree by degree, by Stieltjes's recurrence. The weights' mean is 1. Each array is used again. */
export function* orthonormalPolynomials(points: Float64Array, weights: Float64Array): Generator<Float64Array> {
  const mean = innerProduct(
    points,
    points.map(() => 1),
    weights,
  );
  const radius = largestMagnitude(points.map((value) => value - mean));
  const x = points.map((value) => (value - mean) / radius);
  let [previous, current, next] = [0, 1, 0].map((value) => new Float64Array(x.length).fill(value));
  for (let length = 0; ; [previous, current, next] = [current, next, previous]) {
    yield current;
    for (let i = 0; i < x.length; i++) next[i] = x[i] * current[i] - length * previous[i];
    const centre = innerProduct(next, current, weights);
    for (let i = 0; i < x.length; i++) next[i] -= centre * current[i];
    length = Math.sqrt(innerProduct(next, next, weights));
    if (!(length > 1e-8)) return;
    for (let i = 0; i < x.length; i++) next[i] /= length;
  }
}

/** Products of the Jacobian's entries that the cap may take. */
const CAP_WORK = 1e8;
const FEWEST_TERMS = 10;

/**
 * For one input: at most this many directions can matter, whatever the network's size. If K polynomials leave a norm under
 * ε of the Jacobian's columns, no singular value after the Kth is over ε (after Quinn, Wilber, Townsend and Sethna 2019).
 * Null if that says no more than the parameters' count does, or would take too long.
 */
export function smoothnessCap(
  network: Network,
  { x, weights: given, labelled }: Dataset,
  tolerance: number,
): number | null {
  const [outputs, parameters] = [outputCount(network), parameterCount(network)];
  // A row of this holds every output's derivatives at one sample.
  const width = outputs * parameters;
  const mostTerms = Math.min(Math.ceil(parameters / outputs) - 1, CAP_WORK / (x.rows * width));
  if (x.columns > 1 || labelled || x.rows * width * FEWEST_TERMS > CAP_WORK) return null;
  const weights = given?.data ?? new Float64Array(x.rows).fill(1);
  const { data: left } = jacobianOf(network, x);
  let terms = 0;
  for (const polynomial of orthonormalPolynomials(x.data, weights)) {
    if (++terms > mostTerms) break;
    const coefficients = new Float64Array(width);
    for (let n = 0; n < x.rows; n++) {
      const share = (weights[n] * polynomial[n]) / x.rows;
      for (let j = 0, at = n * width; j < width; j++) coefficients[j] += share * left[at + j];
    }
    let squares = 0;
    for (let n = 0; n < x.rows; n++) {
      for (let j = 0, at = n * width; j < width; j++) {
        left[at + j] -= coefficients[j] * polynomial[n];
        squares += weights[n] * left[at + j] * left[at + j];
      }
    }
    if (squares <= tolerance * tolerance * x.rows * outputs) return terms * outputs;
  }
  return null;
}
