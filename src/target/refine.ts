// The worst points that a proof or a search finds become samples.

import { encoded } from "../engine/encode.ts";
import { type Dataset, finiteSamples, joinSamples, sortedSamples, withWeights } from "../model/dataset.ts";
import { type Matrix, pickRows, rowOf, stacked, toMatrix } from "../model/matrix.ts";
import { largestMagnitude, type Range, weightedMoments } from "../model/statistics.ts";
import { encodedDomain, scatteredPoints, trainingPoints, userPoints } from "./points.ts";
import type { Patch, Problem, Sampler } from "./problem.ts";
import { patchPointCount, withQuadrature } from "./quadrature.ts";

/** A target with more narrow features than this has more than a network can follow. */
export const MOST_FEATURES = 12;
const HALVINGS = 30;
/** A feature is as wide as the target stays within this share of its largest change nearby. */
const FEATURE_CHANGE = 0.2;
/** Each patch is this many times as wide as the one inside it. */
const WIDENING = 4;
/** A sample with this share of the variance gets a patch, up to the most. */
const HEAVY = { share: 0.01, most: 4 };

/** A problem's target at more encoded points. Those where it has no encoded value are left out. */
async function moreSamples({ fittedTo, encoding }: Problem, sampler: Sampler, x: Matrix): Promise<Dataset> {
  const y = await sampler(userPoints(x, fittedTo.domain, encoding));
  return finiteSamples({ x, y: encoded(encoding?.outputs, y) });
}

export function withReserve(problem: Problem, more: Dataset): Problem {
  return { ...problem, reserve: sortedSamples(joinSamples(problem.reserve!, more)) };
}

/** Samples at points in the user's units. */
export function samplesAt(
  problem: Problem,
  sampler: Sampler,
  points: readonly (readonly number[])[],
): Promise<Dataset> {
  return moreSamples(problem, sampler, encoded(problem.encoding?.inputs, toMatrix(points, "x")));
}

/** How far from `centre` along one axis the target stays much the same, from `reach` down. */
async function featureWidth(
  problem: Problem,
  sampler: Sampler,
  centre: readonly number[],
  k: number,
  [low, high]: Range,
  reach: number,
): Promise<number> {
  const steps = [0];
  for (let step = reach; steps.length <= 2 * HALVINGS; step /= 2) steps.push(-step, step);
  const points = steps.map((step) => centre.with(k, Math.min(high, Math.max(low, centre[k] + step))));
  const { x, y } = await moreSamples(problem, sampler, toMatrix(points, "x"));
  const changes = Array.from({ length: y.rows }, (_, row) =>
    largestMagnitude(rowOf(y, row).map((value, j) => value - y.data[j])),
  );
  const limit = FEATURE_CHANGE * Math.max(...changes);
  return Math.min(
    reach,
    ...changes.flatMap((change, row) => (change > limit ? Math.abs(rowOf(x, row)[k] - centre[k]) : [])),
  );
}

/** Boxes around a point, from the width of the target's feature there out to that of the samples' own cells. */
async function patchesAround(problem: Problem, sampler: Sampler, centre: readonly number[]): Promise<Patch[]> {
  const box = encodedDomain(problem.fittedTo.domain, problem.encoding);
  const cell = [1 / 256, 1 / 16][box.length - 1] ?? 1 / 8;
  const reaches = box.map(([low, high]) => cell * (high - low));
  let widths = await Promise.all(box.map((range, k) => featureWidth(problem, sampler, centre, k, range, reaches[k])));
  const patches: Patch[] = [];
  do {
    widths = widths.map((width) => WIDENING * width);
    patches.push(
      box.map(([low, high], k) => [Math.max(low, centre[k] - widths[k]), Math.min(high, centre[k] + widths[k])]),
    );
  } while (widths.some((width, k) => width < reaches[k]));
  return patches;
}

/** Samples a feature at `point` finely, for training and for judging, and weights all samples to match. */
export async function withPatches(problem: Problem, sampler: Sampler, point: readonly number[]): Promise<Problem> {
  const peak = await samplesAt(problem, sampler, [point]);
  if (peak.x.rows === 0) return problem;
  const added = await patchesAround(problem, sampler, Array.from(peak.x.data));
  const sample = (pointsOf: (patch: Patch, count: number) => Matrix): Promise<Dataset> =>
    moreSamples(problem, sampler, stacked(added.map((patch) => pointsOf(patch, patchPointCount(patch.length)))));
  const [training, judged] = [await sample(trainingPoints), await sample(scatteredPoints)];
  const patches = [...(problem.patched?.patches ?? []), ...added];
  return {
    ...withReserve(problem, joinSamples(training, peak)),
    holdout: withQuadrature(joinSamples(problem.holdout!, judged), problem, patches, "holdout"),
    patched: {
      patches,
      data: withQuadrature(joinSamples((problem.patched ?? problem).data, training), problem, patches),
    },
  };
}

/** Patches wherever so few samples hold the target's variance that no fit to them could be trusted, as in a steep corner. */
export async function withVarianceCovered(start: Problem, sampler: Sampler): Promise<Problem> {
  let problem = start;
  for (let count = 0; count < HEAVY.most; count++) {
    const { x, y, weights } = withWeights(problem.holdout!);
    const moments = weightedMoments(y, weights);
    const shares = y.data.map((value, i) => {
      const { mean, deviation } = moments[i % y.columns];
      return (
        (weights!.data[Math.floor(i / y.columns)] * (value - mean) * (value - mean)) /
          (deviation * deviation * y.rows) || 0
      );
    });
    const heaviest = largestMagnitude(shares);
    if (heaviest <= HEAVY.share) break;
    const point = pickRows(x, [Math.floor(shares.indexOf(heaviest) / y.columns)]);
    problem = await withPatches(
      problem,
      sampler,
      Array.from(userPoints(point, problem.fittedTo.domain, problem.encoding).data),
    );
  }
  return problem;
}
