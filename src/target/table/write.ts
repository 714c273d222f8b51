import Papa from "papaparse";
import { NEEDS_APOSTROPHE } from "./cell.ts";

export type CsvRow = readonly (string | number | boolean | null)[];

/** Text that a spreadsheet would run. papaparse's own pattern also takes "-1.5", and misses text of several lines. */
const FORMULA = /^(?!-\d+(?:\.\d+)?(?:e[-+]?\d+)?$)[-=+@\t\r]/;
const ROWS_AT_ONCE = 500;

/** CSV in pieces, with "\n" line ends, numbers in full and null as an empty cell. */
export function* csvPieces(header: readonly string[], rows: Iterable<CsvRow>): Generator<string> {
  yield `${Papa.unparse([header], { escapeFormulae: NEEDS_APOSTROPHE })}\n`;
  // A lone empty cell is quoted, since other readers would skip a blank line.
  const isLone = header.length === 1;
  const options = { newline: "\n", escapeFormulae: FORMULA, quotes: (cell: unknown) => isLone && cell === "" };
  const waiting: CsvRow[] = [];
  for (const row of rows) {
    if (waiting.push(isLone ? [row[0] ?? ""] : row) === ROWS_AT_ONCE)
      yield `${Papa.unparse(waiting.splice(0), options)}\n`;
  }
  if (waiting.length > 0) yield `${Papa.unparse(waiting, options)}\n`;
}
