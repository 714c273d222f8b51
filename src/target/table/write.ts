import Papa from "papaparse";
import { NEEDS_APOSTROPHE } from "./cell.ts";

export type CsvRow = readonly (string | number | boolean | null)[];

/** Text that a spreadsheet would run. papaparse's own pattern also takes "-1.5", and misses text of several lines. */
const FORMULA = /^(?!-\d+(?:\.\d+)?(?:e[-+]?\d+)?$)[-=+@\t\r]/;
const ROWS_AT_ONCE = 500;

/** Rows of CSV, each with its "\n", with numbers in full and null as an empty cell. */
export function csvRows(rows: readonly CsvRow[]): string {
  if (rows.length === 0) return "";
  // A lone empty cell is quoted, since other readers would skip a blank line.
  const isLone = rows[0].length === 1;
  const options = { newline: "\n", escapeFormulae: FORMULA, quotes: (cell: unknown) => isLone && cell === "" };
  return `${Papa.unparse(isLone ? rows.map(([cell]) => [cell ?? ""]) : [...rows], options)}\n`;
}

/** A whole file, in pieces. */
export function* csvPieces(header: readonly string[], rows: Iterable<CsvRow>): Generator<string> {
  yield `${Papa.unparse([header], { escapeFormulae: NEEDS_APOSTROPHE })}\n`;
  const waiting: CsvRow[] = [];
  for (const row of rows) if (waiting.push(row) === ROWS_AT_ONCE) yield csvRows(waiting.splice(0));
  yield csvRows(waiting);
}
