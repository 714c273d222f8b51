// How many of a network's directions matter at a tolerance. They are counted in a standard form of the network, so that
// neither the units of an output nor the scale of a ReLU unit has a say.

import { curvatureEigenvalues } from "../engine/eigen.ts";
import { determinedEigenvalues, gramSpectrum, gramWork } from "../geometry/geometry.ts";
import { determinedDirections } from "../geometry/spectrum.ts";
import { isReluLike } from "../model/activation.ts";
import { balanced, hasReluLikeUnits } from "../model/balance.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Encoding } from "../model/encoding.ts";
import { foldFactors } from "../model/factors.ts";
import { LIMITS } from "../model/limits.ts";
import { type Network, noScaling, parameterCount } from "../model/network.ts";
import { type Metric, truthOf } from "./error.ts";
import { errorPerUnit } from "./weighting.ts";

/** Summed over the rows, a rise in log loss of this much is one that they can tell from chance, 19 times in 20. */
const TELLING_NATS = 1.92;

/** The same function, with each output in units of the target's deviation and ReLU-like units balanced. It is `network` itself if that is so already. */
export function standardForm(network: Network, data: Dataset): Network {
  const plain = foldFactors(network);
  const scaling = plain.scaling ?? noScaling(plain);
  const units = scaling.outputScale.map((own, k) => (data.labelled ? own : truthOf(data).deviations[k] || own));
  const gains = units.map((unit, k) => scaling.outputScale[k] / unit);
  if (gains.every((gain) => Math.abs(gain - 1) < 1e-12)) return hasReluLikeUnits(plain) ? balanced(plain) : plain;
  const last = plain.layers.at(-1)!;
  const isHomogeneous =
    last.activation === "identity" || (isReluLike(last.activation) && gains.every((gain) => gain > 0));
  const weights = last.weights.map((row, k) => row.map((weight) => weight * gains[k]));
  const rescaled = isHomogeneous
    ? { ...last, weights, biases: last.biases && last.biases.map((bias, k) => bias * gains[k]) }
    : { ...last, amplitudes: gains };
  return balanced({ ...plain, layers: plain.layers.with(-1, rescaled), scaling: { ...scaling, outputScale: units } });
}

/**
 * The change in a standard form's outputs that a tolerance allows: a root mean square, or for labels the root of a rise
 * in log loss. That is held to what the rows can tell, since a classifier's tolerance is mostly its labels' own doubt.
 */
export function scaledToleranceOf(
  data: Dataset,
  encoding: Encoding | undefined,
  metric: Metric,
  tolerance: number,
): number {
  if (data.labelled) return Math.sqrt(Math.min(tolerance, TELLING_NATS / data.x.rows));
  const { deviations } = truthOf(data);
  if (metric === "nrmse" && !encoding?.outputs.some(({ kind }) => kind === "log")) return tolerance;
  return tolerance / errorPerUnit(data, encoding, metric, deviations) || tolerance;
}

/** The Gauss–Newton eigenvalues of a standard form that are over the threshold of a scaled tolerance. */
export function stiffValues(standard: Network, data: Dataset, scaled: number): number[] {
  if (parameterCount(standard) <= LIMITS.matrixOrder || gramWork(standard, data) === Infinity)
    return determinedEigenvalues(scaled, curvatureEigenvalues("gaussNewton", standard, data), () => [standard, data]);
  const { eigenvalues } = gramSpectrum(standard, data);
  return eigenvalues.slice(0, determinedDirections(eigenvalues, scaled));
}
