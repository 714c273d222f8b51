// Which rows of a table may vouch for one another. Replicates may not, nor rows of one group, nor neighbours in a record.

import { Random } from "../engine/random.ts";
import { likeliest } from "../model/classes.ts";
import { levelsOf } from "../model/encoding.ts";
import { pickRows } from "../model/matrix.ts";
import { counted, quoted } from "../model/text.ts";
import type { Problem } from "../target/problem.ts";
import { drifts } from "./drift.ts";
import { replicatesIn } from "./replicates.ts";

const FOLDS = 5;
/** With this many independent units, fewer folds tell as much. */
const LONG = { units: 5000, folds: 3 };
/** More rows than this would cost time and hardly change the figure. */
const MOST_ROWS = 20_000;
/** With fewer distinct inputs, a table lists conditions, and new rows will repeat them. */
const FEWEST_SETS = 10;

export interface Folds {
  /** The rows that take part. The other lists have an entry for each. */
  readonly rows: Uint32Array;
  /** The fold that holds a row out; −1 for the earliest rows, if the folds run forward. */
  readonly foldOf: Int32Array;
  /** Rows of one unit are not independent. Units and sets are numbered from 0. */
  readonly unitOf: Uint32Array;
  /** The rows of a set are replicates. */
  readonly setOf: Uint32Array;
  readonly count: number;
  /** Whether each fold learns only from those before it. */
  readonly forward: boolean;
  /** What the user should know of how they were dealt. */
  readonly note?: string;
}

function numbered(keys: ArrayLike<number>): { numbers: Uint32Array; count: number } {
  const known = new Map<number, number>();
  const numbers = Uint32Array.from(keys, (key) => known.get(key) ?? known.set(key, known.size).size - 1);
  return { numbers, count: known.size };
}

/** Each row's stretch of the table. A run of one label stays whole, unless it is that label's only one. */
function stretchesOf({ y, labelled }: Problem["data"]): number[] {
  const labels = labelled ? Array.from(likeliest(y, 0.5)) : Array<number>(y.rows).fill(0);
  const starts = [...labels.keys()].filter((row) => labels[row] !== labels[row - 1]);
  const runs = Map.groupBy(starts, (start) => labels[start]);
  return starts.flatMap((start, k) => {
    const length = (starts[k + 1] ?? y.rows) - start;
    const parts = runs.get(labels[start])!.length > 1 ? 1 : FOLDS;
    return Array.from({ length }, (_, i) => k * FOLDS + Math.floor((i * parts) / length));
  });
}

/** One more period than there are folds, of about equal size. Equal times share one. */
function periodsOf(times: Float64Array): Uint32Array {
  const sorted = times.toSorted();
  const cuts = new Set(
    Array.from({ length: FOLDS }, (_, k) => sorted[Math.floor(((k + 1) * times.length) / (FOLDS + 1))]),
  );
  cuts.delete(sorted[0]);
  const starts = cuts.size > 0 ? [...cuts] : [sorted.at(-1)!];
  return Uint32Array.from(times, (time) => starts.filter((start) => time >= start).length);
}

export function foldsOf({ data, encoding, structure }: Problem, seed: number): Folds {
  const rows = Uint32Array.from(new Random("folds", seed).permutation(data.x.rows).subarray(0, MOST_ROWS));
  const { leaders, areNear } = replicatesIn(pickRows(data.x, rows));
  const found = numbered(leaders);
  const areSingle = structure?.kind === "none" || found.count < FEWEST_SETS || encoding?.inputs.every(levelsOf);
  const sets = areSingle ? numbered(rows) : found;
  const dealt = (keys: ArrayLike<number>, note?: (units: number) => string): Folds => {
    const { numbers: unitOf, count } = numbered(keys);
    const folds = Math.min(count, count < LONG.units ? FOLDS : LONG.folds);
    const foldOf = Int32Array.from(unitOf, (unit) => unit % folds);
    return {
      rows,
      foldOf,
      unitOf,
      setOf: sets.numbers,
      count: folds,
      forward: false,
      note: note?.(count),
    };
  };
  const at = (values: ArrayLike<number>): Float64Array => Float64Array.from(rows, (row) => values[row]);
  if (structure?.kind === "time") {
    const periods = periodsOf(at(structure.values));
    const folds = dealt(
      periods,
      (units) =>
        `Each of the last ${counted(units - 1, "period")} of ${quoted(structure.name)} was predicted from earlier rows only.`,
    );
    return {
      ...folds,
      foldOf: Int32Array.from(periods, (period) => period - 1),
      count: Math.max(...periods),
      forward: true,
    };
  }
  if (structure?.kind === "groups")
    return dealt(
      at(structure.values),
      (units) => `Each of the ${counted(units, "group")} of ${quoted(structure.name)} was held out whole.`,
    );
  const override = "--groups or --time overrides that.";
  if (!structure && drifts(data))
    return dealt(
      at(stretchesOf(data)),
      (units) =>
        `The columns drift from row to row, so ${units} whole stretches of the table were held out. ${override}`,
    );
  if (sets.count === rows.length) return dealt(rows);
  return dealt(
    sets.numbers,
    () => `Rows with ${areNear ? "nearly " : ""}equal inputs were held out together. ${override}`,
  );
}
