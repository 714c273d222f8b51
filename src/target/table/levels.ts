// Columns of words as categorical inputs.

import { InputError } from "../../model/errors.ts";
import { quoted } from "../../model/text.ts";
import { isWord } from "./cell.ts";
import { MOST_LABELS } from "./column-builder.ts";
import { listedNames } from "./lookup.ts";
import type { Column } from "./table.ts";

/** More levels than this are used only if the column is named in --inputs. */
const MOST_LEVELS_UNASKED = 50;

export function labelAt({ words, values }: Column, row: number): string | undefined {
  return words?.labels[words.codes[row] - 1] ?? (Number.isNaN(values[row]) ? undefined : String(values[row]));
}

function tally(column: Column): Map<string, number> {
  const counts = new Map<string, number>();
  for (let row = 0; row < column.values.length && counts.size <= MOST_LABELS; row++) {
    const label = labelAt(column, row);
    if (label !== undefined) counts.set(label, (counts.get(label) ?? 0) + 1);
  }
  return counts;
}

/** Whether a column has words that repeat, in nearly every row. Remarks, names and dates do not. */
export function isCategorical(column: Column): boolean {
  if (column.content !== "text" || !column.words) return false;
  const counts = tally(column);
  const filled = [...counts.values()].reduce((total, count) => total + count, 0);
  const repeats = counts.size > 1 && counts.size <= MOST_LEVELS_UNASKED && filled >= 2 * counts.size;
  return repeats && filled >= 0.8 * column.values.length && 2 * [...counts.keys()].filter(isWord).length >= counts.size;
}

/** In an order that does not depend on the rows'. `rows` are those in use, or null for all. */
export function levelsOf(source: string, column: Column, rows: Uint32Array | null): string[] {
  const levels = rows ? new Set(Array.from(rows, (row) => labelAt(column, row)!)) : new Set(tally(column).keys());
  if (column.words && levels.size > 1) return [...levels].sort();
  const fault = column.words ? "has only one level" : `has over ${MOST_LABELS} different words, too many to be levels`;
  throw new InputError(`${source}: column ${quoted(column.name)} ${fault}. Choose other columns with --inputs.`);
}

export function hasLevel(column: Column, row: number): boolean {
  return labelAt(column, row) !== undefined || (column.content === "text" && !column.words);
}

/** Each row's place among the levels; NaN where it has none. Letter case counts only where two levels differ by it. */
export function levelIndexes(
  source: string,
  column: Column,
  levels: readonly string[],
  rows: Uint32Array | null,
): Float64Array {
  if (column.content === "text" && !column.words) levelsOf(source, column, null);
  const known = new Map(levels.map((level, k) => [level, k]));
  const indexes = new Float64Array(column.values.length).fill(NaN);
  for (const row of rows ?? indexes.keys()) {
    const label = labelAt(column, row)!;
    if (!known.has(label)) {
      const alike = levels.filter((level) => level.toLowerCase() === label.toLowerCase());
      if (alike.length !== 1) {
        throw new InputError(
          `${source}, data row ${row + 1}: the network never saw ${quoted(label)} in column ${quoted(column.name)}. Its levels are ${listedNames(levels)}.`,
        );
      }
      known.set(label, known.get(alike[0])!);
    }
    indexes[row] = known.get(label)!;
  }
  return indexes;
}
