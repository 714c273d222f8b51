// Chooses inputs that show what two networks do: ordinary ones, and a patch around the place where each unit bends.

import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import {
  hiddenWidths,
  inputCount,
  type Network,
  networkOf,
  noScaling,
  outputCount,
  parameterCount,
} from "../model/network.ts";
import { largestMagnitude, median, norm, type Range, sum } from "../model/statistics.ts";
import { encodedFittedDomain } from "./encoded.ts";

export type Pair = readonly [Network, Network];

/** Inputs that lie together: encoded, but not scaled. */
export interface Patch {
  readonly points: readonly number[][];
  readonly radius: number;
}

/** A unit's input is 0 at `centre`, and changes by about 2 over `width` along `direction`. */
interface Bend {
  readonly centre: readonly number[];
  readonly direction: readonly number[];
  readonly width: number;
}

/** An activation costs about this many multiplications. */
const UNIT_COST = 100;
const MOST_UNITS = 256;
const ORDINARY_POINTS = 16;
const STEPS = [0, -1, 1, -0.37, 0.41];
const HALVINGS = 80;
/** Rescaling can make a ReLU unit as narrow as one likes, so a patch spans at least this share of a typical width. */
const NARROWEST = 1e-8;

export function costOfPoint(networks: Pair): number {
  return sum(networks.map((n) => parameterCount(n) + UNIT_COST * (sum(hiddenWidths(n)) + outputCount(n))));
}

export function clamped(point: number[], domain?: readonly Range[]): number[] {
  return domain ? point.map((x, k) => Math.min(Math.max(x, domain[k][0]), domain[k][1])) : point;
}

/** The outputs, point after point. */
export function outputsAt(network: Network, points: readonly (readonly number[])[]): Float64Array {
  const data = Float64Array.from(points.flat());
  return outputsOf(network, { rows: points.length, columns: inputCount(network), data }).data;
}

/** A layer's units, first those whose rounding weighs most on the next layer. */
function fragileUnits({ layers }: Network, layer: number, count: number): number[] {
  const { weights, biases } = layers[layer];
  const risks = weights.map(
    (row, unit) =>
      (norm(row) + Math.abs(biases?.[unit] ?? 0)) * norm(layers[layer + 1]?.weights.map((out) => out[unit]) ?? [1]),
  );
  return [...risks.keys()].toSorted((i, j) => risks[j] - risks[i]).slice(0, count);
}

/** For each input, how far it must move to change some first-layer unit by 1. It is infinite if none reads it. */
function strides(network: Network): number[] {
  const { inputScale } = network.scaling ?? noScaling(network);
  const { weights } = network.layers[0];
  return inputScale.map((scale, k) => Math.abs(scale) / largestMagnitude(weights.map((row) => row[k])));
}

function patchIn(box: readonly Range[], random: Random): Patch {
  const inside = (): number[] => box.map(([low, high]) => random.uniform(low / 2, high / 2) * 2);
  const corner = (): number[] => box.map((ends) => ends[Number(random.uniform() < 0.5)]);
  const ends = [0, 1].map((end) => box.map((range) => range[end]));
  return {
    points: [...ends, ...Array.from({ length: ORDINARY_POINTS }, (_, i) => (i % 4 === 0 ? corner() : inside()))],
    radius: largestMagnitude(box.map(([low, high]) => high / 2 - low / 2)),
  };
}

function patchAcross({ centre, direction, width }: Bend, leastRadius: number): Patch {
  const distances = [...STEPS.map((step) => step * width), ...(width < leastRadius ? [-leastRadius, leastRadius] : [])];
  return {
    points: distances.map((distance) => centre.map((x, k) => x + distance * direction[k])),
    radius: Math.max(width, leastRadius),
  };
}

function firstBends(network: Network, from: readonly number[], count: number): Bend[] {
  const { inputMean, inputScale } = network.scaling ?? noScaling(network);
  const { weights, biases } = network.layers[0];
  return fragileUnits(network, 0, count).flatMap((unit) => {
    const gradient = weights[unit].map((weight, k) => weight / inputScale[k]);
    const length = norm(gradient);
    if (length === 0) return [];
    const direction = gradient.map((slope) => slope / length);
    const height = (biases?.[unit] ?? 0) + sum(gradient.map((slope, k) => slope * (from[k] - inputMean[k])));
    const centre = from.map((x, k) => x - (height / length) * direction[k]);
    return [{ centre, direction, width: 2 / length }];
  });
}

/** Bisects between the first of the `seeds` on each side of a unit's bend. */
function soughtBends(network: Network, layer: number, seeds: readonly number[][], count: number): Bend[] {
  const units = fragileUnits(network, layer, count);
  const { weights, biases } = network.layers[layer];
  const sums = networkOf([
    ...network.layers.slice(0, layer),
    { weights: units.map((i) => weights[i]), biases: biases && units.map((i) => biases[i]), activation: "identity" },
  ]);
  const { inputMean, inputScale } = network.scaling ?? noScaling(network);
  const probe = { ...sums, scaling: { ...noScaling(sums), inputMean, inputScale } };
  const atSeeds = outputsAt(probe, seeds);
  const brackets = units.flatMap((_, column) => {
    const height = (p: number): number => atSeeds[p * units.length + column];
    const [low, high] = [-1, 1].map((sign) => seeds.findIndex((__, p) => sign * height(p) > 0));
    if (low < 0 || high < 0) return [];
    const across = seeds[high].map((x, k) => x - seeds[low][k]);
    const length = norm(across);
    const width = length * Math.min(1, 2 / (height(high) - height(low)));
    return [{ column, below: seeds[low], above: seeds[high], direction: across.map((x) => x / length), width }];
  });
  for (let step = 0; step < HALVINGS && brackets.length > 0; step++) {
    const middles = brackets.map(({ below, above }) => below.map((x, k) => x / 2 + above[k] / 2));
    const heights = outputsAt(probe, middles);
    brackets.forEach((bracket, p) => {
      bracket[heights[p * units.length + bracket.column] > 0 ? "above" : "below"] = middles[p];
    });
  }
  return brackets.map(({ above, direction, width }) => ({ centre: above, direction, width }));
}

/** The two share an encoding, and `domain` is encoded. `work` is about how many multiplications finding and trying the patches may take. */
export function patchesOf(networks: Pair, work: number, domain?: readonly Range[]): Patch[] {
  const random = new Random("bends");
  const affordable = (points: number): number =>
    Math.max(2, Math.min(MOST_UNITS, Math.floor(work / (points * costOfPoint(networks)))));
  const [first, second] = networks.map(strides);
  // An input that only one network reads sets no scale: its weights may be noise.
  const shared = first.map((stride, k) => (stride + second[k] < Infinity ? Math.max(stride, second[k]) : 1));
  const around = (network: Network, factor: number): Range[] =>
    (network.scaling ?? noScaling(network)).inputMean.map((x, k) => [x - factor * shared[k], x + factor * shared[k]]);
  const within = ({ points, radius }: Patch): Patch => ({
    points: points.map((point) => clamped(point, domain)).filter((point) => point.every(Number.isFinite)),
    radius,
  });
  const boxes = domain
    ? [domain]
    : networks.flatMap((n) => [around(n, 2), encodedFittedDomain(n)].filter((box) => !!box));
  const ordinary = boxes.map((box) => within(patchIn(box, random)));
  const from = ordinary[0].points.at(-1) ?? shared.map(() => 0);
  const bends = networks.map((network) => firstBends(network, from, affordable(16)));
  const widths = bends.map((own) => (own.length > 0 ? median(own.map(({ width }) => width)) : 0));
  const leastRadius = NARROWEST * Math.max(...widths);
  const across = (bend: Bend): Patch => within(patchAcross(bend, leastRadius));
  const near = [...ordinary, ...bends.flat().map(across)];
  const sought = networks.flatMap((network) =>
    network.layers.flatMap(({ activation, biases }, layer) => {
      // Without a domain to clip them, the first layer's bends are already known.
      if (activation === "identity" || (layer === 0 && !domain)) return [];
      const remote = within(patchIn(around(network, 4 * largestMagnitude(biases ?? [])), random));
      const seeds = [...near, remote].flatMap((patch) => patch.points);
      return soughtBends(network, layer, seeds, affordable(2 * HALVINGS * network.layers.length));
    }),
  );
  return [...near, ...sought.map(across)];
}
