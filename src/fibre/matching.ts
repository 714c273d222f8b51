// Ways to put one network's units in the places of another's, by symmetries that leave its function as it is
// (Ainsworth, Hayase and Srinivasa 2023).

import { outputsOf, signalsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { isReluLike } from "../model/activation.ts";
import { columnOf, type Matrix, toMatrix } from "../model/matrix.ts";
import { type Network, networkOf } from "../model/network.ts";
import { columnMoments, largestMagnitude, norm, sum } from "../model/statistics.ts";
import { bestAssignment } from "./assignment.ts";
import { MIRROR_SUM, rescaled, unitsOf, withUnits } from "./moves.ts";

const MOST_SWEEPS = 30;

type Rows = readonly (readonly number[])[];

/** The product of each of one list's vectors with each of the other's. */
function innerProducts(first: Rows, second: Rows): Float64Array {
  return outputsOf(
    networkOf([{ weights: second, biases: null, activation: "identity" }]),
    toMatrix(first, "The weights"),
  ).data;
}

/** Reorders a layer's units by how much each is like each place, and flips those that are more like its opposite. Null if none moves. */
function rearranged(network: Network, layer: number, likeness: Float64Array, mayFlip: boolean): Network | null {
  const units = unitsOf(network, layer);
  const order = units.length;
  const mirror = MIRROR_SUM[network.layers[layer].activation];
  // A flipped sigmoid leaves a constant for the next biases.
  const flips = mayFlip && mirror !== undefined && (mirror === 0 || network.layers[layer + 1].biases !== null);
  const gains = flips ? likeness.map(Math.abs) : likeness;
  const picked = Array.from(bestAssignment(gains, order));
  const gain = sum(picked.map((unit, place) => gains[place * order + unit] - likeness[place * order + place]));
  if (!(gain > 1e-14 * largestMagnitude(gains))) return null;
  const isFlipped = picked.map((unit, place) => flips && likeness[place * order + unit] < 0);
  const shift = units[0].outgoing.map((_, k) =>
    sum(picked.map((unit, place) => (isFlipped[place] ? mirror! * units[unit].outgoing[k] : 0))),
  );
  return withUnits(
    network,
    layer,
    picked.map((unit, place) => (isFlipped[place] ? rescaled(units[unit], -1) : units[unit])),
    shift,
  );
}

/** Brings the weights close, one layer at a time in an order drawn from `seed`, until no layer gains. */
export function matchedByWeights(a: Network, b: Network, mayFlip: boolean, seed = 0): Network {
  const random = new Random("matching", seed);
  const vectors = (network: Network, layer: number): Rows =>
    unitsOf(network, layer).map(({ incoming, outgoing }) => incoming.concat(outgoing));
  let current = b;
  for (let sweep = 0, before; sweep < MOST_SWEEPS && before !== current; sweep++) {
    before = current;
    for (const layer of random.permutation(a.layers.length - 1))
      current =
        rearranged(current, layer, innerProducts(vectors(a, layer), vectors(current, layer)), mayFlip) ?? current;
  }
  return current;
}

/** By how the units' sums correlate over some inputs, which no scaling or dead unit hides. */
export function matchedBySignals(a: Network, b: Network, x: Matrix): Network {
  const scores = (network: Network, layer: number): Rows => {
    const layers = network.layers.slice(0, layer + 1);
    const sums = signalsOf(network, layers.with(-1, { ...layers[layer], activation: "identity" }), x);
    return columnMoments(sums).map(({ mean, deviation }, unit) =>
      Array.from(columnOf(sums, unit), (value) => (value - mean) / (deviation || 1)),
    );
  };
  return b.layers
    .slice(0, -1)
    .reduce(
      (current, _, layer) =>
        rearranged(current, layer, innerProducts(scores(a, layer), scores(b, layer)), true) ?? current,
      b,
    );
}

/** Rescales each ReLU-like unit until its incoming weights are as long as those in its place. */
export function matchedInScale(a: Network, b: Network): Network {
  return b.layers.slice(0, -1).reduce((current, { activation }, layer) => {
    if (!isReluLike(activation)) return current;
    const lengths = unitsOf(a, layer).map(({ incoming }) => norm(incoming));
    const units = unitsOf(current, layer).map((unit, place) => {
      const factor = lengths[place] / norm(unit.incoming);
      return factor > 1e-100 && factor < 1e100 ? rescaled(unit, factor) : unit;
    });
    return withUnits(current, layer, units);
  }, b);
}
