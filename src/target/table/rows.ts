// What a row of cells is, by which of them are numbers.

import { isFiller, isMissing, isNumber } from "./cell.ts";
import type { Reading } from "./table.ts";

/** A row that is not blank, with trimmed cells. */
export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

export type CellKind = "number" | "missing" | "text";

export function kindOf(cell: string | undefined, { missing }: Reading): CellKind {
  if (
    cell === undefined ||
    isMissing(cell) ||
    isFiller(cell) ||
    missing?.some((word) => word.toLowerCase() === cell.toLowerCase())
  )
    return "missing";
  return isNumber(cell) ? "number" : "text";
}

/** Among the `numeric` columns a row has only numbers, only words, or both. One that ends before the last of them is short. */
export function roleOf(
  { cells }: Row,
  numeric: readonly number[],
  reading: Reading,
): "data" | "words" | "mixed" | "short" {
  const kinds = numeric.map((j) => kindOf(cells[j], reading));
  if (kinds.includes("text")) return kinds.includes("number") ? "mixed" : "words";
  const isWhole = cells.length > numeric.at(-1)!;
  if (kinds.includes("number")) return isWhole ? "data" : "short";
  return isWhole && numeric.every((j) => cells[j] !== "" && isMissing(cells[j])) ? "data" : "words";
}

export function filledCount({ cells }: Row): number {
  return cells.filter(Boolean).length;
}

/** Whether a row gives each of the `numeric` columns a name of its own. The first column may be an index without one. */
export function namesAll({ cells }: Row, numeric: readonly number[]): boolean {
  const named = numeric.length > 1 && numeric[0] === 0 && cells[0] === "" ? numeric.slice(1) : numeric;
  return new Set(named.map((j) => cells[j]).filter(Boolean)).size === named.length;
}

export interface Run {
  /** Places among the rows. */
  readonly start: number;
  readonly end: number;
  /** The columns that hold numbers. */
  readonly numeric: readonly number[];
  /** Its length, but far less if it is very short, or has a key and one value in each row, as preambles do. */
  readonly score: number;
}

/** The stretches of rows that have numbers, as many cells as one another, and their text in the same places. */
export function runsOf(rows: readonly Row[], reading: Reading): Run[] {
  const kinds = rows.map(({ cells }) => cells.map((cell) => kindOf(cell, reading)));
  const shapes = kinds.map((row) =>
    row.includes("number") ? row.map((kind) => Number(kind === "text")).join("") : null,
  );
  const runs: Run[] = [];
  for (let start = 0, end = 1; start < rows.length; start = end++) {
    while (end < rows.length && shapes[end] === shapes[start]) end++;
    if (shapes[start] === null) continue;
    const counts = kinds[start].map((_, j) => kinds.slice(start, end).filter((row) => row[j] === "number").length);
    const most = counts.reduce((a, b) => Math.max(a, b));
    const numeric = [...counts.keys()].filter((j) => 3 * counts[j] >= most);
    const key = kinds[start].indexOf("text");
    const keys = new Set(rows.slice(start, end).map(({ cells }) => cells[key]));
    const isList = numeric.length === 1 && (end - start < 3 || (key >= 0 && 2 * keys.size > end - start));
    runs.push({ start, end, numeric, score: (end - start) * (isList ? 0.001 : end - start < 3 ? 0.01 : 1) });
  }
  return runs;
}
