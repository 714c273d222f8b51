// A column of words, as the levels of an input or the labels of an output. Every cell of it is its text.

import { InputError } from "../../model/errors.ts";
import { sum } from "../../model/statistics.ts";
import { counted, quoted } from "../../model/text.ts";
import { isDate, isMissing, isNumber, isQuantity, readBoolean } from "./cell.ts";
import { MOST_LEVELS } from "./column-builder.ts";
import { listedNames } from "./lookup.ts";
import type { Column, Spellings } from "./table.ts";

/** More levels than this are used only if the column is named in --inputs. */
const MOST_LEVELS_UNASKED = 50;
/** A spelling that differs from another only by case or a full stop is a slip if it occurs once, or the other is this many times as common. Aa and AA are not. */
const SLIP_RATIO = 10;

/** Beside EU and APAC, NA is a place. Beside "male", M or YES it is a missing value. */
function isCodeAmong(texts: readonly string[]): boolean {
  const others = texts.filter((text) => !isMissing(text));
  return (
    others.some((text) => text.length > 1) &&
    others.every((text) => /^[A-Z]{1,5}$/.test(text) && readBoolean(text) === undefined)
  );
}

/** The level that each text stands for, if any. `known` are a network's levels, which decide what NA is. */
function levelsByText({ texts, counts }: Spellings, known?: readonly string[]): (string | undefined)[] {
  const hasCode = known ? known.includes("NA") : isCodeAmong(texts.filter((_, k) => counts[k] > 0));
  const keyOf = (text: string): string =>
    String(
      readBoolean(text) ??
        text
          .normalize("NFKC")
          .toLowerCase()
          .replace(/(?<=\p{L})\.$/u, ""),
    );
  const commonest = new Map<string, number>();
  texts.forEach((text, k) => counts[k] > (counts[commonest.get(keyOf(text))!] ?? -1) && commonest.set(keyOf(text), k));
  return texts.map((text, k) => {
    if (counts[k] === 0 || (isMissing(text) && !(hasCode && text === "NA"))) return undefined;
    const usual = commonest.get(keyOf(text)) ?? k;
    const isSlip =
      readBoolean(text) !== undefined ||
      text.normalize("NFKC") === texts[usual].normalize("NFKC") ||
      counts[usual] >= (counts[k] > 1 ? SLIP_RATIO * counts[k] : 2);
    return isSlip && !known?.includes(text) ? texts[usual] : text;
  });
}

/** How many rows have each level. Empty if there are too many levels. */
export function tally({ spellings }: Column): Map<string, number> {
  const counts = new Map<string, number>();
  if (spellings)
    levelsByText(spellings).forEach(
      (level, k) => level !== undefined && counts.set(level, (counts.get(level) ?? 0) + spellings.counts[k]),
    );
  return counts;
}

/** Whether a column has words that repeat, in nearly every row. Remarks, names, dates and measurements do not. */
export function isCategorical(column: Column): boolean {
  if (column.content !== "text") return false;
  const counts = tally(column);
  const filled = sum(counts.values());
  const others = [...counts.keys()].filter(
    (level) => isDate(level) || isQuantity(level) || (isNumber(level) && /[.,]/.test(level)),
  );
  const repeats = counts.size > 1 && counts.size <= MOST_LEVELS_UNASKED && filled >= 2 * counts.size;
  return repeats && filled >= 0.8 * column.values.length && 2 * others.length <= counts.size;
}

/** Gives each row's level, if it has one. */
export function levelReader(
  source: string,
  { name, spellings }: Column,
  known?: readonly string[],
): (row: number) => string | undefined {
  if (!spellings)
    throw new InputError(
      `${source}: column ${quoted(name)} has over ${MOST_LEVELS} different words, too many to be levels. Choose other columns with --inputs.`,
    );
  const levels = levelsByText(spellings, known);
  return (row) => levels[spellings.codes[row] - 1];
}

/** In an order that does not depend on the rows'. `rows` are those in use. */
export function levelsOf(source: string, column: Column, rows: Uint32Array): string[] {
  const levels = [...new Set(Array.from(rows, levelReader(source, column)) as string[])].sort();
  if (levels.length === 2 || (levels.length > 2 && 2 * levels.length <= rows.length)) return levels;
  const fault =
    levels.length < 2
      ? "has only one level"
      : `has ${counted(levels.length, "level")} in ${counted(rows.length, "row")}, too many to learn from`;
  throw new InputError(`${source}: column ${quoted(column.name)} ${fault}. Choose other columns with --inputs.`);
}

/** Each row's place among the levels; NaN where it has none. Letter case counts only where two levels differ by it. */
export function levelIndexes(
  source: string,
  column: Column,
  levels: readonly string[],
  rows?: Uint32Array,
): Float64Array {
  const levelAt = levelReader(source, column, levels);
  const known = new Map<string | undefined, number>([
    [undefined, NaN],
    ...levels.map((level, k) => [level, k] as const),
  ]);
  const indexes = new Float64Array(column.values.length).fill(NaN);
  for (const row of rows ?? indexes.keys()) {
    const level = levelAt(row);
    if (!known.has(level)) {
      // 0.3.0 saved a level that is a number by its value.
      const alike = levels.filter(
        (one) => one.toLowerCase() === level!.toLowerCase() || one === String(column.values[row]),
      );
      if (alike.length !== 1) {
        throw new InputError(
          `${source}, data row ${row + 1}: the network never saw ${quoted(level!)} in column ${quoted(column.name)}. Its levels are ${listedNames(levels)}.`,
        );
      }
      known.set(level, known.get(alike[0])!);
    }
    indexes[row] = known.get(level)!;
  }
  return indexes;
}
