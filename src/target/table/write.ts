import Papa from "papaparse";
import { NEEDS_APOSTROPHE } from "./cell.ts";

/** Text that a spreadsheet would run. papaparse's own pattern also takes "-1.5", and misses text of several lines. */
const FORMULA = /^(?!-\d+(?:\.\d+)?(?:e[-+]?\d+)?$)[-=+@\t\r]/;

/** CSV with "\n" line ends, numbers in full and null as an empty cell. */
export function formatCsv(
  header: readonly string[],
  rows: Iterable<readonly (string | number | boolean | null)[]>,
): string {
  const names = Papa.unparse([header], { escapeFormulae: NEEDS_APOSTROPHE });
  // A lone empty cell is quoted, since other readers would skip a blank line.
  const isLone = header.length === 1;
  const cells = Array.from(rows, (row) => (isLone ? [row[0] ?? ""] : row));
  const body = Papa.unparse(cells, { newline: "\n", escapeFormulae: FORMULA, quotes: (cell) => isLone && cell === "" });
  return cells.length === 0 ? `${names}\n` : `${names}\n${body}\n`;
}
