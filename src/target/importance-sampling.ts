// A network's NRMSE over a domain of several inputs, on fresh points. Most of a squared error, or of the target's own
// variance, can lie in a corner that even points seldom reach. So each round draws where the last one found them, and weights
// its points to match (Lepage 1978).

import { asTargets, decoded } from "../engine/encode.ts";
import { portableMath } from "../engine/math.ts";
import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { type Dataset, finiteSamples, withWeights } from "../model/dataset.ts";
import { pickRows } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { largestMagnitude, norm, type Range, sum, weightedMoments } from "../model/statistics.ts";
import { encodedDomain, userPoints } from "./points.ts";
import type { Problem, Sampler } from "./problem.ts";

/** The share of an NRMSE that three of its standard errors may be. */
export const ACCURATE_TO = 0.03;
const POINTS = { first: 8192, most: 262_144 };
const BINS = 32;
/** The share of the points that is drawn without regard to the last round, and likewise of each input's bins. */
const EVEN_SHARE = 0.2;

/** A density on a box that is a product over the inputs. Each input's range has equal bins, with these shares of the mass. */
interface Source {
  readonly box: readonly Range[];
  readonly shares: readonly (readonly number[])[];
  /** Its part of the mixture. */
  readonly part: number;
}

export interface Nrmse {
  readonly nrmse: number;
  readonly deviations: number[];
  /** The point that added most to it, in the user's units. */
  readonly heaviest?: number[];
}

/** Negative outside the range. */
function binOf(value: number, [low, high]: Range, bins: number): number {
  return value > high ? -1 : Math.min(bins - 1, Math.floor((bins * (value - low)) / (high - low)));
}

/** The even points, those that follow the `masses` of the last round's samples, and those of the patches. */
function sourcesFor({ fittedTo, encoding, patched }: Problem, { x }: Dataset, masses: Float64Array): Source[] {
  const box = encodedDomain(fittedTo.domain, encoding);
  const total = sum(masses);
  const shares = box.map((range, k) => {
    const bins = Array<number>(BINS).fill(EVEN_SHARE / BINS);
    masses.forEach((mass, row) => {
      bins[Math.max(0, binOf(x.data[row * x.columns + k], range, BINS))] += ((1 - EVEN_SHARE) * mass) / total;
    });
    return bins;
  });
  const boxes = [box, ...(patched?.patches ?? [])];
  return [
    { box, shares, part: 1 - EVEN_SHARE },
    ...boxes.map((one) => ({ box: one, shares: one.map(() => [1]), part: EVEN_SHARE / boxes.length })),
  ];
}

function drawn(shares: readonly number[], random: Random): number {
  let left = random.uniform();
  return (shares.findIndex((share) => (left -= share) < 0) + shares.length) % shares.length;
}

/** With the outputs in the user's units, and weights that make a mean over them one over the domain. */
async function samplesFrom(
  sources: readonly Source[],
  rows: number,
  problem: Problem,
  sampler: Sampler,
): Promise<Dataset> {
  const { fittedTo, encoding } = problem;
  const [random, { exp }, columns] = [new Random("importance", rows), portableMath(), fittedTo.domain.length];
  const parts = sources.map(({ part }) => part);
  const [data, weights] = [new Float64Array(rows * columns), new Float64Array(rows)];
  const whole = sources[0].box;
  for (let row = 0; row < rows; row++) {
    const from = sources[drawn(parts, random)];
    const point = from.box.map(
      ([low, high], k) =>
        low + ((high - low) * (drawn(from.shares[k], random) + random.uniform())) / from.shares[k].length,
    );
    const densityOf = ({ box, shares, part }: Source): number =>
      box.reduce((density, range, k) => {
        const narrowing = (whole[k][1] - whole[k][0]) / (range[1] - range[0]);
        return density * (shares[k][binOf(point[k], range, shares[k].length)] ?? 0) * shares[k].length * narrowing;
      }, part);
    // A step in log x is a step in x that is x times as long.
    const stretch = exp(sum(point.map((value, k) => (encoding?.inputs[k].kind === "log" ? value - whole[k][1] : 0))));
    data.set(point, row * columns);
    weights[row] = stretch / sum(sources.map(densityOf));
  }
  const x = { rows, columns, data };
  return finiteSamples(withWeights({ x, y: await sampler(userPoints(x, fittedTo.domain, encoding)) }, weights));
}

/** `masses` say where the figure comes from, and `doubt` is its relative standard error, or the deviations' if that is more. */
function measuredOn(
  samples: Dataset,
  network: Network,
  { encoding }: Problem,
): Nrmse & { masses: Float64Array; doubt: number; worst: number } {
  const { x, y, weights } = withWeights(samples);
  const moments = weightedMoments(y, weights);
  const [errors, spreads] = [new Float64Array(x.rows), new Float64Array(x.rows)];
  asTargets(encoding, outputsOf(network, x)).data.forEach((value, i) => {
    const [row, { mean, deviation }] = [Math.floor(i / y.columns), moments[i % y.columns]];
    const [gap, offset] = [(value - y.data[i]) / deviation, (y.data[i] - mean) / deviation];
    errors[row] += weights!.data[row] * gap * gap;
    spreads[row] += weights!.data[row] * offset * offset;
  });
  const [error, spread] = [sum(errors), sum(spreads)];
  const doubtOf = (parts: Float64Array, total: number): number =>
    norm(parts.map((part, row) => part / total - spreads[row] / spread)) / 2;
  return {
    nrmse: Math.sqrt(error / spread),
    deviations: moments.map(({ deviation }) => deviation),
    masses: errors.map((part, row) => part / error + spreads[row] / spread),
    doubt: Math.max(doubtOf(errors, error), doubtOf(weights!.data, sum(weights!.data))),
    worst: errors.indexOf(largestMagnitude(errors)),
  };
}

export async function measureNrmse(network: Network, problem: Problem, sampler: Sampler): Promise<Nrmse> {
  const { holdout, encoding, fittedTo } = problem;
  let samples = { ...holdout!, y: decoded(encoding?.outputs, holdout!.y) };
  let found = measuredOn(samples, network, problem);
  for (let rows = POINTS.first; found.doubt > 0 && rows <= POINTS.most; rows *= 2) {
    samples = await samplesFrom(sourcesFor(problem, samples, found.masses), rows, problem, sampler);
    found = measuredOn(samples, network, problem);
    if (3 * found.doubt <= ACCURATE_TO) break;
  }
  const heaviest = userPoints(pickRows(samples.x, [Math.max(0, found.worst)]), fittedTo.domain, encoding);
  return { nrmse: found.nrmse, deviations: found.deviations, heaviest: Array.from(heaviest.data) };
}
