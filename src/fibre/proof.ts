// Proves two networks equal by writing both over one growing list of terms: the inputs, then each distinct unit.

import { type Activation, isReluLike, LEAKY_SLOPE } from "../model/activation.ts";
import { type Network, noScaling, type Scaling } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { type Group, groupUnits, isTanhLike, phaseParts, REVERSAL_SLOPE } from "./groups.ts";
import { type RoundedLayer, roundedLayers } from "./rounded-layers.ts";
import {
  accumulate,
  type Affine,
  composed,
  exactly,
  isZero,
  minus,
  ONE,
  over,
  plus,
  type Rounded,
  scaled,
  stored,
  times,
  ZERO,
  zeros,
} from "./rounded.ts";

const MOVES = {
  scaling: "change the scaling of inputs or outputs",
  convert: "convert between activations",
  constant: "fold constant units into the next biases",
  domain: "replace units that never cross their kink by linear terms",
  pass: "pass weight between matching or opposite units",
  silent: "add or remove units that are silent or cancel",
  flip: "flip units",
  reverse: "reverse units, whose linear terms cancel",
  rescale: "rescale ReLU units",
  phase: "shift the phase of sin units",
  swap: "swap units",
  linear: "multiply out linear layers",
} as const;

interface Proof {
  /** The values that each term can take. */
  readonly ranges: Range[];
  readonly moves: Set<keyof typeof MOVES>;
}

/** A network part of the way through: `rows` are the inputs of the first of `layers`, over the terms. */
interface Side {
  rows: readonly Affine[];
  layers: readonly RoundedLayer[];
}

/** A unit's output: constant + slope × its input + Σ factor × term. */
interface Expansion {
  constant: Rounded;
  slope: Rounded;
  readonly terms: [number, Rounded][];
}

const HALF = exactly(0.5);
const UNBOUNDED: Range = [-Infinity, Infinity];
const familyOf = (activation: Activation): Activation =>
  activation === "sigmoid" ? "tanh" : isReluLike(activation) ? "relu" : activation;

/** The inputs are taken in the units of `frame`, so that a large common offset cancels exactly. */
function start(network: Network, frame: Scaling, slack: number): Side {
  const { inputMean, inputScale } = network.scaling ?? noScaling(network);
  const layers = roundedLayers(network, slack);
  const gains = inputScale.map((scale, k) => over(exactly(frame.inputScale[k]), exactly(scale)));
  const shifts = inputMean.map((mean, k) =>
    over(minus(exactly(frame.inputMean[k]), exactly(mean)), exactly(inputScale[k])),
  );
  const rows = layers[0].rows.map(({ weights, bias }) => ({
    weights: weights.map((weight, k) => times(weight, gains[k])),
    bias: weights.reduce((total, weight, k) => plus(total, times(weight, shifts[k])), bias),
  }));
  return { rows, layers };
}

function skipLinearLayers(side: Side): void {
  while (side.layers.length > 1 && side.layers[0].activation === "identity") {
    const inner = side.rows;
    side.layers = side.layers.slice(1);
    side.rows = side.layers[0].rows.map((row) => composed(row, inner));
  }
}

/** The ends are moved inwards by their rounding, so that a kink on the edge of the domain counts as outside it. */
function rangeOf({ weights, bias }: Affine, ranges: readonly Range[]): Range {
  const end = (upper: boolean): number => {
    const total = weights.reduce((sofar, weight, k) => {
      if (isZero(weight)) return sofar;
      return plus(sofar, times(weight, exactly(ranges[k][Number(weight.value > 0 === upper)])));
    }, bias);
    return isZero(total) ? 0 : total.value;
  };
  return [end(false), end(true)];
}

function noteMoves(
  groups: readonly Group[],
  sideOf: (member: number) => number,
  family: Activation,
  proof: Proof,
): void {
  const pairs: [number, number][] = [];
  for (const { members } of groups) {
    const [[a, moreA], [b, moreB]] = [0, 1].map((side) => members.filter(({ unit }) => sideOf(unit) === side));
    if (moreA || moreB) proof.moves.add("pass");
    if (!a || !b) {
      proof.moves.add("silent");
      continue;
    }
    if (a.sign !== b.sign) proof.moves.add(family in REVERSAL_SLOPE ? "reverse" : "flip");
    if (!isZero(minus(a.scale, b.scale))) proof.moves.add("rescale");
    pairs.push([a.unit, b.unit]);
  }
  pairs.sort((p, q) => p[0] - q[0]);
  if (pairs.some((pair, i) => i > 0 && pair[1] < pairs[i - 1][1])) proof.moves.add("swap");
}

/** The outputs of units of one family, with a new term for each distinct one. */
function expand(rows: readonly Affine[], family: Activation, firstCount: number, proof: Proof): Expansion[] {
  const { ranges, moves } = proof;
  const result = rows.map((): Expansion => ({ constant: ZERO, slope: ZERO, terms: [] }));
  const { groups, constants } = groupUnits({ rows, activation: family });
  if (constants.length > 0) moves.add("constant");
  for (const { unit, output } of constants) result[unit].constant = output;
  const bending: Group[] = [];
  for (const group of groups) {
    const [low, high] = family === "relu" ? rangeOf(group.row, ranges) : UNBOUNDED;
    if (low >= 0 || high <= 0) {
      moves.add("domain");
      for (const { unit, sign } of group.members) if (sign > 0 === low >= 0) result[unit].slope = ONE;
      continue;
    }
    bending.push(group);
    const term = ranges.length;
    if (family === "sin") ranges.push([-1, 1], [-1, 1]);
    else ranges.push(family === "relu" ? [0, high] : isTanhLike(family) ? [-1, 1] : UNBOUNDED);
    const [leader] = group.members;
    for (const { unit, sign, scale } of group.members) {
      if (family === "sin") {
        const [sine, cosine] = phaseParts(sign, rows[unit].bias);
        result[unit].terms.push([term, sine], [term + 1, cosine]);
        if (!isZero(minus(times(exactly(sign * leader.sign), rows[unit].bias), rows[leader.unit].bias)))
          moves.add("phase");
      } else {
        result[unit].terms.push([term, isTanhLike(family) ? exactly(sign) : scale]);
        if (sign < 0 && family in REVERSAL_SLOPE) result[unit].slope = ONE;
      }
    }
  }
  noteMoves(bending, (unit) => Number(unit >= firstCount), family, proof);
  return result;
}

/** σ(z) = ½ + ½·tanh(z/2), and leaky ReLU is αz + (1 − α)·relu(z). */
function fromFamily(activation: Activation, { constant, slope, terms }: Expansion): Expansion {
  if (activation === familyOf(activation)) return { constant, slope, terms };
  const leak = activation === "sigmoid" ? ZERO : stored(LEAKY_SLOPE);
  const gain = activation === "sigmoid" ? HALF : minus(ONE, leak);
  return {
    constant: plus(times(constant, gain), activation === "sigmoid" ? HALF : ZERO),
    slope: activation === "sigmoid" ? ZERO : plus(times(slope, gain), leak),
    terms: terms.map(([term, factor]) => [term, times(factor, gain)]),
  };
}

function advance(side: Side, outputs: readonly Expansion[], termCount: number): void {
  const inputs = side.rows;
  const read = (bias: Rounded, reads: readonly (readonly [number, Rounded])[]): Affine => {
    const weights = zeros(termCount);
    let total = bias;
    for (const [unit, weight] of reads) {
      const { constant, slope, terms } = outputs[unit];
      const direct = times(weight, slope);
      accumulate(weights, direct, inputs[unit].weights);
      total = plus(total, plus(times(weight, constant), times(direct, inputs[unit].bias)));
      for (const [term, factor] of terms) weights[term] = plus(weights[term], times(weight, factor));
    }
    return { weights, bias: total };
  };
  side.layers = side.layers.slice(1);
  side.rows =
    side.layers.length > 0
      ? side.layers[0].rows.map(({ weights, bias }) => read(bias, [...weights.entries()]))
      : outputs.map((_, unit) => read(ZERO, [[unit, ONE]]));
}

function padded({ weights, bias }: Affine, length: number): Affine {
  return { weights: [...weights, ...zeros(length - weights.length)], bias };
}

/** Takes sides whose next activations are of one family through them together. */
function step(sides: readonly Side[], proof: Proof): void {
  const activations = sides.map((side) => side.layers[0].activation);
  if (new Set(activations).size > 1) proof.moves.add("convert");
  const rows = sides.flatMap((side, s) =>
    side.rows.map((row) => padded(activations[s] === "sigmoid" ? scaled(row, HALF) : row, proof.ranges.length)),
  );
  const outputs = expand(rows, familyOf(activations[0]), sides[0].rows.length, proof);
  sides.forEach((side, s) => {
    const own = outputs.splice(0, side.rows.length).map((output) => fromFamily(activations[s], output));
    advance(side, own, proof.ranges.length);
  });
}

/** The moves that turn one network into the other, or undefined if these symmetries do not show them to be equal. */
export function provingMoves(
  networks: readonly [Network, Network],
  domain?: readonly Range[],
  slack = 1,
): string[] | undefined {
  const scalings = networks.map((network) => network.scaling ?? noScaling(network));
  const frame = scalings[networks[0].scaling ? 0 : 1];
  const proof: Proof = {
    ranges: frame.inputMean.map((mean, k) => {
      const [from, to] = (domain?.[k] ?? UNBOUNDED).map((x) => (x - mean) / frame.inputScale[k]);
      return [Math.min(from, to), Math.max(from, to)];
    }),
    moves: new Set(),
  };
  if (JSON.stringify(scalings[0]) !== JSON.stringify(scalings[1])) proof.moves.add("scaling");
  const sides = networks.map((network) => start(network, frame, slack));
  if (networks.some(({ layers }) => layers.slice(0, -1).some((layer) => layer.activation === "identity"))) {
    proof.moves.add("linear");
  }
  for (;;) {
    sides.forEach(skipLinearLayers);
    const open = sides.filter(({ layers }) => layers.length > 0 && layers[0].activation !== "identity");
    if (open.length === 0) break;
    const together = new Set(open.map(({ layers }) => familyOf(layers[0].activation))).size === 1;
    step(together ? open : [open[Number(open[1].layers.length > open[0].layers.length)]], proof);
  }
  const [first, second] = sides.map(({ rows }, s) =>
    rows.flatMap((row, j) => {
      const { weights, bias } = scaled(padded(row, proof.ranges.length), exactly(scalings[s].outputScale[j]));
      return [...weights, plus(bias, stored(scalings[s].outputMean[j]))];
    }),
  );
  if (!first.every((entry, i) => isZero(minus(entry, second[i])))) return undefined;
  return (Object.keys(MOVES) as (keyof typeof MOVES)[])
    .filter((move) => proof.moves.has(move))
    .map((move) => MOVES[move]);
}
