// A network's canonical form, layer by layer.

import { InputError } from "../model/errors.ts";
import { hasLevels } from "../model/encoding.ts";
import { LIMITS } from "../model/limits.ts";
import { flatten, hiddenWidths, inputCount, type Layer, type Network, withAffine } from "../model/network.ts";
import { sum } from "../model/statistics.ts";
import { type Grouping, groupUnits, isTanhLike } from "./groups.ts";
import { reduceLayer } from "./reduce-layer.ts";
import { type RoundedLayer, roundedLayers } from "./rounded-layers.ts";
import { type Affine, composed, isZero, type Rounded, times, zeros } from "./rounded.ts";

/** Layers and units count from 0, in the given network. */
export interface RedundantUnit {
  readonly layer: number;
  readonly unit: number;
  readonly kind: "silent" | "constant" | "matching" | "opposite";
  /** The earlier unit that it matches or opposes. */
  readonly of?: number;
}

export interface Reduction {
  readonly network: Network;
  /** The units left in each hidden layer of the given network. A layer with none is not in `network`. */
  readonly hidden: number[];
  /** Whether no network of this kind has fewer units. If false, read `hidden` as "at most". */
  readonly exact: boolean;
  readonly units: RedundantUnit[];
  /** The digits of h!·2^h, if the given network is one irreducible layer of tanh or rational units. */
  readonly fibreSize: string | null;
  /** Why the network was left as it is, or null. */
  readonly problem: string | null;
}

interface Stage extends RoundedLayer {
  /** Its place in the given network. */
  readonly index: number;
}

function redundantUnits(
  layer: number,
  { groups, constants }: Grouping,
  next: readonly Affine[],
  tolerance: number,
): RedundantUnit[] {
  const isSilent = (unit: number, scale?: Rounded): boolean =>
    next.every(({ weights }) => isZero(scale ? times(weights[unit], scale) : weights[unit], tolerance));
  const found = constants.map(({ unit }): RedundantUnit => ({
    layer,
    unit,
    kind: isSilent(unit) ? "silent" : "constant",
  }));
  for (const { members } of groups) {
    const first = members.find(({ unit, scale }) => !isSilent(unit, scale));
    for (const { unit, sign, scale } of members) {
      if (!first || isSilent(unit, scale)) found.push({ layer, unit, kind: "silent" });
      else if (unit !== first.unit) {
        found.push({ layer, unit, kind: sign === first.sign ? "matching" : "opposite", of: first.unit });
      }
    }
  }
  return found.toSorted((a, b) => a.unit - b.unit);
}

/** Multiplies halves, since one factor at a time takes quadratic time. */
function productOfEvens(low: number, high: number): bigint {
  if (low >= high) return low === high ? BigInt(2 * low) : 1n;
  const middle = (low + high) >> 1;
  return productOfEvens(low, middle) * productOfEvens(middle + 1, high);
}

function plainLayer({ rows }: RoundedLayer, given: Layer): Layer {
  const plain = (entry: Rounded): number => (isZero(entry) ? 0 : entry.value);
  const [weights, biases] = [rows.map((row) => row.weights.map(plain)), rows.map((row) => plain(row.bias))];
  return withAffine(given, weights, biases);
}

/** One pass from the inputs to the outputs. */
function sweep(network: Network, tolerance: number): Omit<Reduction, "fibreSize" | "problem"> & { indices: number[] } {
  const [first, ...rest] = roundedLayers(network).map((layer, index): Stage => ({ ...layer, index }));
  const hidden = rest.map(() => 0);
  const units: RedundantUnit[][] = [];
  let done: Stage[] = [];
  let layer = first;
  let exact = tolerance === 0 && rest.length <= 1 && network.layers.at(-1)!.activation === "identity";
  for (const next of rest) {
    const { rows, activation, index } = layer;
    if (activation === "identity") {
      const fits = next.rows.length * rows[0].weights.length <= LIMITS.parameters;
      if (!fits) [exact, hidden[index]] = [false, rows.length];
      if (!fits) done.push(layer);
      layer = fits ? { ...next, rows: next.rows.map((row) => composed(row, rows)) } : next;
      continue;
    }
    const grouping = groupUnits(layer, tolerance);
    units.push(redundantUnits(index, grouping, next.rows, tolerance));
    const keepDirections =
      !network.layers[next.index].biases && (activation === "sigmoid" || !!network.layers[index].biases);
    const reduced = reduceLayer(layer, grouping, next.rows, { tolerance, keepDirections });
    exact &&= reduced.fewest;
    hidden[index] = reduced.rows.length;
    if (reduced.rows.length > 0) {
      done.push({ ...layer, rows: reduced.rows });
      layer = { ...next, rows: reduced.next };
    } else {
      done = [];
      hidden.fill(0);
      layer = { ...next, rows: reduced.next.map(({ bias }) => ({ weights: zeros(inputCount(network)), bias })) };
    }
  }
  const layers = [...done, layer].map((stage) => plainLayer(stage, network.layers[stage.index]));
  const result = { ...network, layers };
  if (!flatten(result).every(Number.isFinite)) {
    throw new InputError("The canonical form of this network overflows float64. Rescale its inputs or outputs.");
  }
  const indices = done.map((stage) => stage.index);
  return {
    network: result,
    hidden,
    exact: exact || (tolerance === 0 && done.length === 0),
    units: units.flat(),
    indices,
  };
}

export function reduceNetwork(given: Network, tolerance = 0): Reduction {
  const { indices: kept, ...first } = sweep(given, tolerance);
  let { network } = first;
  let indices = kept;
  // Removing a unit can silence one in the layer before it.
  for (let before = given; indices.length > 1 && sum(hiddenWidths(network)) < sum(hiddenWidths(before));) {
    before = network;
    const [again, earlier] = [sweep(network, 0), indices];
    network = again.network;
    indices = again.indices.map((index) => earlier[index]);
  }
  const widths = hiddenWidths(network);
  const hidden = first.hidden.map((_, index) => widths[indices.indexOf(index)] ?? 0);
  const [{ activation, weights }] = given.layers;
  // Units that differ between an indicator's 0 and 1 may still be redundant at the levels.
  const exact = first.exact && !(hasLevels(given.encoding?.inputs) && sum(hidden) > 0);
  const irreducible = exact && hidden.length === 1 && isTanhLike(activation) && hidden[0] === weights.length;
  const fibreSize = irreducible ? String(productOfEvens(1, hidden[0])) : null;
  return { ...first, network, hidden, exact, fibreSize, problem: null };
}
