// The shape of a table, and what a line is when it is held against that shape.

import { isFiller, isMissing, isNumber, startsComment } from "./cell.ts";
import type { Reading, Row } from "./table.ts";

export interface Shape extends Reading {
  readonly source: string;
  readonly delimiter?: string;
  /** The columns that hold numbers, and a typical row's count of cells. */
  readonly numeric: readonly number[];
  readonly width: number;
  /** The pattern of each text in the table's first rows, behind its column's number. */
  readonly patterns: ReadonlySet<string>;
}

export function kindOf(cell: string | undefined, { missing }: Reading): "number" | "missing" | "text" {
  if (cell === undefined || isMissing(cell) || isFiller(cell)) return "missing";
  if (missing?.some((word) => word.toLowerCase() === cell.toLowerCase())) return "missing";
  return isNumber(cell) ? "number" : "text";
}

/** What a line has where the table has numbers. A short one has no text there, but ends too soon. */
export function contentOf({ cells }: Row, shape: Shape): "numbers" | "short" | "mixed" | "words" | "gaps" {
  const kinds = shape.numeric.map((j) => kindOf(cells[j], shape));
  if (kinds.includes("text")) return kinds.includes("number") ? "mixed" : "words";
  const isWhole = cells.length > shape.numeric.at(-1)!;
  if (kinds.includes("number")) return isWhole ? "numbers" : "short";
  return isWhole && !/^(?:[-–—=_:+*]{3,}|\[\D+\])$/.test(cells.join("")) ? "gaps" : "words";
}

/** 08:15 and 09:30 have one pattern, as have "run 1" and "run 12". */
export function patternsOf({ cells }: Row, reading: Reading): string[] {
  return cells.flatMap((cell, j) => (kindOf(cell, reading) === "text" ? `${j} ${cell.replace(/\d+/g, "0")}` : []));
}

/** Whether a line has a label, a date or a level like those of the table's rows. */
export function isFamiliar(row: Row, shape: Shape): boolean {
  return patternsOf(row, shape).some((pattern) => shape.patterns.has(pattern));
}

/** Whether a row has a cell over most columns of numbers, and is no title. */
export function spansTable(row: Row, { numeric, width, delimiter }: Shape): boolean {
  const named = numeric.filter((j) => row.cells[j]).length;
  const isTitle = filledCount(row) === 1 && width > 1 && row.cells[0] !== "";
  const hasRoom = delimiter === " " ? row.cells.length === width : row.cells.length > numeric.at(-1)!;
  return hasRoom && !isTitle && 2 * named >= numeric.length;
}

/**
 * A "row" is one beyond doubt, though it may be faulty. A "partial" line could also be a setting or a remark.
 * Lines of words are "names" if they span the table, and otherwise a "mark", such as a title or a rule.
 */
export function roleOf(row: Row, shape: Shape): "row" | "partial" | "names" | "mark" | "comment" {
  const { cells } = row;
  const content = contentOf(row, shape);
  // In a column of words, #4 is a word like any other.
  const isWord =
    shape.numeric[0] > 0 && cells.length >= shape.width && (content === "words" ? /^#\d/ : /^#[^\s#]/).test(cells[0]);
  if (startsComment(cells[0]) && !isWord) return "comment";
  const texts = shape.numeric.map((j) => cells[j]).filter((cell) => kindOf(cell, shape) === "text");
  const isMistyped = texts.length > 0 && texts.every((cell) => /\d/.test(cell) && /^[-+\d.,]*\S?[\d.,]*$/.test(cell));
  // Among words, x1 and 1H are names.
  if (content === "words" && !(isMistyped && texts.length === 1 && /^\d.*\d$/.test(texts[0])))
    return spansTable(row, shape) && /[\p{L}\d]/u.test(String(cells)) ? "names" : "mark";
  if (kindOf(cells[shape.width], shape) === "number" || content === "short") return "partial";
  const numbers = shape.numeric.filter((j) => kindOf(cells[j], shape) === "number").length;
  const isFull = content === "numbers" && (numbers > 1 || kindOf(cells[0], shape) !== "text");
  return isFull || (isMistyped && cells.length === shape.width) || isFamiliar(row, shape) ? "row" : "partial";
}

export function filledCount({ cells }: Row): number {
  return cells.filter(Boolean).length;
}

/** Whether a row gives each column of numbers a name of its own. The first column may be an index without one. */
export function namesAll({ cells }: Row, { numeric }: Shape): boolean {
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
