// Which rows of a table may vouch for one another. Rows with equal inputs may not, nor neighbours in a drifting record.

import { Random } from "../engine/random.ts";
import { classCount, likeliest } from "../model/classes.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Encoding, levelsOf } from "../model/encoding.ts";
import { columnOf, type Matrix } from "../model/matrix.ts";
import { columnMoments, largestMagnitude, lowest, sum } from "../model/statistics.ts";

const FOLDS = 5;
/** From this many rows on, fewer folds tell as much. */
const LONG = { rows: 5000, folds: 3 };
/** More rows than this would cost time and hardly change the figure. */
const MOST_ROWS = 20_000;
/** With fewer distinct inputs, a table lists conditions, and new rows will repeat them. */
const FEWEST_GROUPS = 10;
/** A column drifts if it is this like its last value, wanders, and does not just follow the row number. */
const DRIFT = { correlation: 0.8, trend: 0.98, fewestRows: 30 };
/** It wanders if this share of its steps turn back; or if this share go each way, for stretches this unequal. */
const WANDERING = { share: 0.25, inequality: 1.5 };

export interface Groups {
  /** For each row, the first one with the same inputs. */
  readonly firstOf: Uint32Array;
  readonly count: number;
}

function equalRows({ rows, columns, data }: Matrix): Groups {
  const words = new Uint32Array(data.buffer, data.byteOffset, 2 * data.length);
  const slots = new Int32Array(2 * rows + 1).fill(-1);
  const firstOf = new Uint32Array(rows);
  const areEqual = (a: number, b: number): boolean => {
    for (let k = 0; k < columns; k++) if (data[a * columns + k] !== data[b * columns + k]) return false;
    return true;
  };
  let count = 0;
  for (let row = 0; row < rows; row++) {
    let hash = 0;
    for (let i = 2 * row * columns; i < 2 * (row + 1) * columns; i++) {
      hash = Math.imul(hash ^ words[i], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = (hash >>> 0) % slots.length;
    while (slots[slot] >= 0 && !areEqual(slots[slot], row)) slot = (slot + 1) % slots.length;
    if (slots[slot] < 0) [slots[slot], count] = [row, count + 1];
    firstOf[row] = slots[slot];
  }
  return { firstOf, count };
}

const known = new WeakMap<Matrix, Groups>();

export function groupsOf(x: Matrix, encoding: Encoding | undefined): Groups {
  if (!known.has(x)) {
    const groups = equalRows(x);
    const areConditions = groups.count < FEWEST_GROUPS || encoding?.inputs.every((column) => levelsOf(column));
    known.set(x, areConditions ? { firstOf: groups.firstOf.map((_, row) => row), count: x.rows } : groups);
  }
  return known.get(x)!;
}

/** A column's correlations with its last value and with the row number. */
function courseOf(values: Float64Array): { correlation: number; trend: number } {
  const rows = values.length;
  const [{ mean, deviation }] = columnMoments({ rows, columns: 1, data: values });
  let [lagged, trend] = [0, 0];
  for (let i = 0; i < rows; i++) {
    const score = (values[i] - mean) / deviation;
    trend += score * (i - (rows - 1) / 2);
    if (i > 0) lagged += (score * (values[i - 1] - mean)) / deviation;
  }
  return { correlation: lagged / rows, trend: Math.abs(trend / rows) / (rows / Math.sqrt(12)) };
}

/** A designed sweep jumps back to its start, or goes up and down in equal stretches. A record does neither. */
function wanders(values: Float64Array): boolean {
  // The steps in each stretch that goes one way. Rising and falling ones alternate.
  const stretches: number[] = [];
  for (let i = 1, direction = 0; i < values.length; i++) {
    const sign = Math.sign(values[i] - values[i - 1]);
    if (sign === 0) continue;
    if (sign === direction) stretches[stretches.length - 1]++;
    else stretches.push(1);
    direction = sign;
  }
  const steps = sum(stretches);
  if (steps < DRIFT.fewestRows / 2) return false;
  if (stretches.length - 1 > WANDERING.share * steps) return true;
  const eachWay = (some: number[]): number[][] => [0, 1].map((way) => some.filter((_, k) => k % 2 === way));
  return (
    eachWay(stretches).every((some) => sum(some) > WANDERING.share * steps) &&
    eachWay(stretches.slice(1, -1)).some(
      (some) => some.length > 1 && largestMagnitude(some) > WANDERING.inequality * lowest(some, (length) => length)!,
    )
  );
}

/** In a record over time, each label comes back again and again. */
function isSortedByLabel(y: Matrix): boolean {
  const labels = likeliest(y, 0.5);
  return labels.filter((label, row) => label !== labels[row - 1]).length < FOLDS * classCount(y.columns);
}

/** Whether an output and an input both drift from row to row. An input that is swept by design does not count. */
export function drifts({ x, y, labelled }: Dataset): boolean {
  if (labelled && isSortedByLabel(y)) return false;
  const some = (matrix: Matrix, test: (values: Float64Array) => boolean): boolean =>
    Array.from({ length: matrix.columns }).some((_, k) => test(columnOf(matrix, k)));
  return (
    x.rows >= DRIFT.fewestRows &&
    some(y, (values) => courseOf(values).correlation > DRIFT.correlation) &&
    some(x, (values) => {
      const { correlation, trend } = courseOf(values);
      return correlation > DRIFT.correlation && trend < DRIFT.trend && wanders(values);
    })
  );
}

export interface Folds {
  /** The rows that take part. The other lists have an entry for each. */
  readonly rows: Uint32Array;
  readonly foldOf: Uint32Array;
  /** Rows of one unit are not independent: they are a group, or a block. */
  readonly unitOf: Uint32Array;
  readonly count: number;
  readonly units: number;
  /** Whether the folds are stretches of the table. */
  readonly inBlocks: boolean;
}

const dealt = new WeakMap<Matrix, Folds & { seed: number }>();

export function foldsOf(data: Dataset, encoding: Encoding | undefined, seed: number): Folds {
  if (dealt.get(data.y)?.seed === seed) return dealt.get(data.y)!;
  const rows = Uint32Array.from(new Random("folds", seed).permutation(data.x.rows).subarray(0, MOST_ROWS));
  const { firstOf } = groupsOf(data.x, encoding);
  const inBlocks = drifts(data);
  const units = new Map<number, number>();
  const unitOf = rows.map((row) => {
    const key = inBlocks ? Math.floor((row * FOLDS) / data.x.rows) : firstOf[row];
    if (!units.has(key)) units.set(key, units.size);
    return units.get(key)!;
  });
  const count = Math.min(rows.length < LONG.rows || inBlocks ? FOLDS : LONG.folds, units.size);
  dealt.set(data.y, {
    rows,
    unitOf,
    foldOf: unitOf.map((unit) => unit % count),
    count,
    units: units.size,
    inBlocks,
    seed,
  });
  return dealt.get(data.y)!;
}
