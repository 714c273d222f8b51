// A network's or a class's outputs for the rows of a table, a block at a time.

import * as v from "valibot";
import { decodedOutputs } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { bandAround, meanAndSpread } from "../judge/band.ts";
import { labelOf, likeliest } from "../model/classes.ts";
import { InputError } from "../model/errors.ts";
import { firstNonFinite, fromColumns, type Matrix, pickRows, toRows } from "../model/matrix.ts";
import { outputCount, refuseLink } from "../model/network.ts";
import { isClass, type Model, parseClass } from "../model/network-class.ts";
import { parseNetwork } from "../model/parse-network.ts";
import { conform, positive, unchecked } from "../model/schema.ts";
import type { Range } from "../model/statistics.ts";
import { counted, quoted } from "../model/text.ts";
import { genericNames } from "../target/problem.ts";
import type { ColumnChoice } from "../target/table/lookup.ts";
import { selectInputs } from "../target/table/select.ts";
import type { Table } from "../target/table/table.ts";
import { expectedColumns } from "../target/tabulated.ts";
import { checkedEncoded } from "./primitives.ts";

export interface Prediction {
  /** The columns that were used. */
  readonly inputs: readonly string[];
  readonly outputNames: readonly string[];
  /** A row for each of the table's, of nulls where an input is missing. */
  readonly outputs: (number | null)[][];
  /** For a classifier, whose outputs are probabilities: each row's likeliest label, or its number if it has no name. */
  readonly labels?: (string | number | null)[];
  /** With `band`: the ends of the interval in which a new observation should fall, laid out as `outputs`. */
  readonly lower?: (number | null)[][];
  readonly upper?: (number | null)[][];
  readonly notes: readonly string[];
}

export type PredictedRows = Pick<Prediction, "outputs" | "labels" | "lower" | "upper">;

export interface PredictOptions {
  readonly inputs?: ColumnChoice;
  readonly band?: number;
}

const OPTIONS = v.object({
  inputs: unchecked<ColumnChoice>(),
  band: v.optional(v.pipe(positive, v.ltValue(1, "must be a fraction under 1, such as 0.95"))),
});
const BLOCK_ROWS = 2048;

function rangeNotes(values: readonly Float64Array[], domain: readonly Range[] = []): string[] {
  let count = 0;
  for (let i = 0; i < values[0].length; i++)
    if (domain.some(([low, high], k) => values[k][i] < low || values[k][i] > high)) count++;
  const rows = counted(count, "row lies", "rows lie");
  return count > 0 ? [`${rows} outside the range that the network was fitted on, where it cannot be trusted.`] : [];
}

/** The table's rows in blocks, each with the place of every whole row among all of its rows, the empty ones included. */
function* blocksOf(
  { rowCount, emptyRows }: Table,
  values: readonly Float64Array[],
): Generator<{ x: Matrix; places: number[]; first: number; length: number }> {
  let empties = 0;
  for (let start = 0; start < rowCount; start += BLOCK_ROWS) {
    const all = fromColumns(values.map((column) => column.subarray(start, start + BLOCK_ROWS)));
    const first = start + empties;
    const [whole, places]: number[][] = [[], []];
    for (let i = 0; i < all.rows; i++) {
      while (emptyRows[empties] <= start + i) empties++;
      if (values.some((column) => Number.isNaN(column[start + i]))) continue;
      whole.push(i);
      places.push(start + i + empties - first);
    }
    yield { x: pickRows(all, whole), places, first, length: start + all.rows + empties - first };
  }
}

/** As `predictTable`, but the rows are worked out as `blocks` is read, so that they are never all in memory. */
export function predictBlocks(
  model: Model,
  table: Table,
  options: PredictOptions = {},
): Omit<Prediction, keyof PredictedRows> & { readonly blocks: () => Generator<PredictedRows> } {
  const { inputs: chosen, band } = conform(OPTIONS, options, "Bad option");
  const whole = isClass(model) ? parseClass(model) : parseNetwork(model);
  const members = isClass(whole) ? whole.members : [whole];
  const { encoding, fittedTo } = members[0];
  const calibration = whole.accuracy?.calibration;
  if (band) refuseLink(members[0], "and its probabilities already say how sure it is. Leave out --band.");
  if (band && !calibration) {
    throw new InputError(
      "This network has no held-out errors to make a band from. Use class.json, best.json or smallest.json from a study of a table, or of a formula with --noise.",
    );
  }
  const { values, inputs, notes } = selectInputs(table, { inputs: chosen, expected: expectedColumns(members[0]) });
  function* blocks(): Generator<PredictedRows> {
    for (const { x, places, first, length } of blocksOf(table, values)) {
      const placeOf = (row: number): string => `${table.source}, data row ${first + places[row] + 1}`;
      const points = checkedEncoded(
        encoding?.inputs,
        x,
        (row, column) => `${placeOf(row)}, column ${quoted(inputs[column])}`,
      );
      const laidOut = (matrix: Matrix): (number | null)[][] => {
        const bad = firstNonFinite(matrix.data);
        if (bad >= 0)
          throw new InputError(
            `${placeOf(Math.floor(bad / matrix.columns))}: the result overflows. Check the inputs' units.`,
          );
        if (places.length === length) return toRows(matrix);
        const all = Array.from({ length }, () => Array.from({ length: matrix.columns }, (): number | null => null));
        toRows(matrix).forEach((row, k) => (all[places[k]] = row));
        return all;
      };
      const { mean, spread } = meanAndSpread(members.map((member) => outputsOf(member, points)));
      const link = encoding?.link;
      const indexes = link && laidOut({ rows: mean.rows, columns: 1, data: Float64Array.from(likeliest(mean, 0)) });
      const [lower, upper] = band
        ? bandAround({ mean, spread }, points, band, calibration!, encoding).map(laidOut)
        : [];
      yield {
        outputs: laidOut(decodedOutputs(encoding, mean)),
        ...(indexes && { labels: indexes.map(([index]) => (index === null ? null : labelOf(link, index))) }),
        ...(band && { lower, upper }),
      };
    }
  }
  const outputNames = fittedTo?.outputs ?? genericNames("y", outputCount(members[0]));
  return { inputs, outputNames, blocks, notes: [...notes, ...rangeNotes(values, fittedTo?.domain)] };
}

/** Predicts for each row of a table. Columns are matched by the names saved with the network, unless chosen. */
export function predictTable(model: Model, table: Table, options: PredictOptions = {}): Prediction {
  const { inputs, outputNames, blocks, notes } = predictBlocks(model, table, options);
  const all = [...blocks()];
  const joined = Object.keys(all[0]).map((key) => [
    key,
    all.flatMap((block): unknown[] => block[key as keyof PredictedRows]!),
  ]);
  return { inputs, outputNames, ...(Object.fromEntries(joined) as PredictedRows), notes };
}
