// Weights that make a mean over uneven samples a mean over the whole domain, evenly in the user's units.

import { portableMath } from "../engine/math.ts";
import { type Dataset, withWeights } from "../model/dataset.ts";
import { isLinear } from "../model/encoding.ts";
import { type Matrix, rowOf } from "../model/matrix.ts";
import { type Range, sum } from "../model/statistics.ts";
import { encodedDomain } from "./points.ts";
import type { Patch, Problem } from "./problem.ts";

type Domain = Pick<Problem, "fittedTo" | "encoding">;

export function patchPointCount(inputs: number): number {
  return inputs === 1 ? 32 : 128;
}

/** Each point stands for the stretch that is nearer to it than to any other. */
function cellWidths({ data }: Matrix, [low, high]: Range): Float64Array {
  const order = Uint32Array.from(data.keys()).sort((a, b) => data[a] - data[b]);
  const border = (k: number): number =>
    k === 0 ? low : k === order.length ? high : data[order[k - 1]] / 2 + data[order[k]] / 2;
  const widths = new Float64Array(data.length);
  order.forEach((row, k) => (widths[row] = border(k + 1) - border(k)));
  return widths;
}

/**
 * The points were drawn from the domain and from each patch, so each stands for the reciprocal of their density.
 * `thickness` is that of the domain's points at a row, as a multiple of its mean.
 */
function cellVolumes(
  x: Matrix,
  box: readonly Range[],
  patches: readonly Patch[],
  thickness: (row: number) => number,
): Float64Array {
  const count = patchPointCount(x.columns);
  const densities = patches.map((patch) =>
    patch.reduce((density, [low, high], k) => (density * (box[k][1] - box[k][0])) / (high - low), count),
  );
  const background = Math.max(1, x.rows - count * patches.length);
  return new Float64Array(x.rows).map((_, row) => {
    const point = rowOf(x, row);
    const holds = (patch: Patch): boolean => patch.every(([low, high], k) => point[k] >= low && point[k] <= high);
    return 1 / (background * thickness(row) + sum(densities.filter((_density, p) => holds(patches[p]))));
  });
}

/**
 * `patches` are those whose points are among the samples. Unless the rest are `even`, there are others too. With several
 * inputs and a log scale, half of a `holdout` is even in the user's units.
 */
export function withQuadrature(
  samples: Dataset,
  { fittedTo, encoding }: Domain,
  patches: readonly Patch[] = [],
  kind: "even" | "uneven" | "holdout" = "even",
): Dataset {
  const { x } = samples;
  if (isLinear(encoding?.inputs) && patches.length === 0 && (kind === "even" || x.columns > 1)) return samples;
  const { exp, expm1 } = portableMath();
  const box = encodedDomain(fittedTo.domain, encoding);
  const logInputs = [...box.keys()].filter((k) => encoding?.inputs[k].kind === "log");
  // A step in log x is a step in x that is x times as long.
  const stretch = (row: number): number => exp(sum(logInputs.map((k) => x.data[row * x.columns + k] - box[k][1])));
  const meanStretch = logInputs
    .map((k) => box[k][0] - box[k][1])
    .reduce((mean, span) => (mean * expm1(span)) / span, 1);
  const thickness = (row: number): number => (kind === "holdout" ? (1 + stretch(row) / meanStretch) / 2 : 1);
  const cells = x.columns === 1 ? cellWidths(x, box[0]) : cellVolumes(x, box, patches, thickness);
  return withWeights(samples, logInputs.length > 0 ? cells.map((cell, row) => cell * stretch(row)) : cells);
}
