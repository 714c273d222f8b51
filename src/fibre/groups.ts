// Sorts a layer's units into constant ones and groups that are one unit up to the activation's symmetries.

import { portableMath } from "../engine/math.ts";
import { type Activation, isReluLike, LEAKY_SLOPE } from "../model/activation.ts";
import { lowest, sum } from "../model/statistics.ts";
import { activated, type RoundedLayer } from "./rounded-layers.ts";
import {
  type Affine,
  exactly,
  indexOfLargest,
  isZero,
  minus,
  ONE,
  over,
  type Rounded,
  scaled,
  stored,
  ZERO,
} from "./rounded.ts";

/** The β in f(z) − f(−z) = β·z, for the activations that have one. */
export const REVERSAL_SLOPE: Partial<Record<Activation, number>> = {
  relu: 1,
  "leaky-relu": 1 + LEAKY_SLOPE,
  softplus: 1,
  gelu: 1,
  silu: 1,
};

/** Whether the activation is bounded, and f(−z) = −f(z) is its only symmetry. */
export function isTanhLike(activation: Activation): boolean {
  return activation === "tanh" || activation === "rational";
}

/** A unit whose input is sign × scale × its group's row (for sin, apart from the phase). */
export interface Member {
  readonly unit: number;
  readonly sign: number;
  readonly scale: Rounded;
}

export interface Group {
  /** That of the member with the least rounding. */
  readonly row: Affine;
  /** In the layer's order. */
  readonly members: readonly Member[];
}

export interface Grouping {
  /** In an order that does not depend on the layer's. */
  readonly groups: readonly Group[];
  readonly constants: readonly { readonly unit: number; readonly output: Rounded }[];
}

interface Entry extends Member {
  readonly row: Affine;
  readonly key: readonly Rounded[];
}

/** Sorts by one coordinate after another, cutting at each gap, so that only close entries are ever paired. */
function chains(entries: Entry[], tolerance: number): Entry[][] {
  let parts = entries.length > 0 ? [entries] : [];
  for (let k = 0; parts.length < entries.length && k < entries[0].key.length; k++) {
    parts = parts.flatMap((part) => {
      const runs: Entry[][] = [];
      part.sort((a, b) => a.key[k].value - b.key[k].value);
      part.forEach((entry, i) => {
        if (i > 0 && isZero(minus(entry.key[k], part[i - 1].key[k]), tolerance)) runs.at(-1)!.push(entry);
        else runs.push([entry]);
      });
      return runs;
    });
  }
  return parts;
}

/** A chain's ends can be far apart, so each entry joins a leader that is itself close. */
function aroundLeaders(chain: readonly Entry[], tolerance: number): Entry[][] {
  const groups: Entry[][] = [];
  let oldest = 0;
  for (const entry of chain) {
    const close = (group: number, k: number): boolean =>
      isZero(minus(entry.key[k], groups[group][0].key[k]), tolerance);
    while (oldest < groups.length && !close(oldest, entry.key.length - 1)) oldest++;
    let at = oldest;
    while (at < groups.length && !entry.key.every((_, k) => close(at, k))) at++;
    (groups[at] ??= []).push(entry);
  }
  return groups;
}

function normalised(given: Affine, unit: number, activation: Activation, tolerance: number): Entry {
  const leading = given.weights.find((weight) => !isZero(weight, tolerance))!;
  const sign = activation === "elu" ? 1 : Math.sign(leading.value);
  let row = scaled(given, exactly(sign));
  let scale = ONE;
  if (isReluLike(activation)) {
    const { value, error } = row.weights[indexOfLargest(row.weights)];
    scale = { value: Math.abs(value), error };
    row = { weights: row.weights.map((weight) => over(weight, scale)), bias: over(row.bias, scale) };
  }
  if (activation === "sin") row = { ...row, bias: ZERO };
  return { unit, sign, scale, row, key: [...row.weights, row.bias] };
}

const uncertainty = ({ key }: Entry): number => sum(key.map(({ error }) => error));

export function groupUnits({ rows, activation }: RoundedLayer, tolerance = 0): Grouping {
  const entries: Entry[] = [];
  const still: number[] = [];
  rows.forEach((row, unit) => {
    if (row.weights.every((weight) => isZero(weight, tolerance))) still.push(unit);
    else entries.push(normalised(row, unit, activation, tolerance));
  });
  const outputs = activated(
    activation,
    still.map((unit) => rows[unit].bias),
  );
  return {
    groups: chains(entries, tolerance)
      .flatMap((chain) => aroundLeaders(chain, tolerance))
      .map((members) => ({
        row: lowest(members, uncertainty)!.row,
        members: members.toSorted((a, b) => a.unit - b.unit),
      })),
    constants: still.map((unit, i) => ({ unit, output: outputs[i] })),
  };
}

/** The p and q in sin(sign·z + phase) = p·sin z + q·cos z. */
export function phaseParts(sign: number, { value, error }: Rounded): [Rounded, Rounded] {
  const math = portableMath();
  const part = (size: number): Rounded => ({ value: size, error: error + stored(size).error });
  return [part(sign * math.cos(value)), part(math.sin(value))];
}
