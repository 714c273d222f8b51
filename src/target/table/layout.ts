// Tells titles, the header and the data apart in a table's first rows.
import { lowest } from "../../model/statistics.ts";
import { isNumber, isWord, startsComment } from "./cell.ts";

/** A row that is not blank, with trimmed cells. */
export interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

interface Layout {
  readonly header: Row | undefined;
  /** The rows above the table. */
  readonly titles: readonly Row[];
  readonly data: readonly Row[];
}

function filledCount({ cells }: Row): number {
  return cells.filter(Boolean).length;
}

function numericPlaces(rows: readonly Row[]): number[] {
  const counts: number[] = [];
  for (const { cells } of rows) cells.forEach((cell, j) => (counts[j] = (counts[j] ?? 0) + Number(isNumber(cell))));
  const most = counts.reduce((a, b) => Math.max(a, b), 1);
  return [...counts.keys()].filter((j) => 2 * counts[j] >= most);
}

/** pandas heads unnamed columns with ",0,1,2". */
function isNumberedHeader({ cells }: Row): boolean {
  return cells.length > 2 && cells.every((cell, j) => cell === (j === 0 ? "" : String(j - 1)));
}

/** The fullest row of names that fits. Of two in a row it is the upper, so that the lower is checked as data. */
function bestHeader(candidates: readonly Row[], width: number): Row | undefined {
  const rank = (row: Row): number => (filledCount(row) > width ? 1 : filledCount(row));
  const best = lowest(candidates, (row) => -rank(row));
  const tied = candidates.filter((row) => best && rank(row) === rank(best));
  return tied.findLast((row, i) => tied[i - 1]?.line !== row.line - 1);
}

/** NumPy and gnuplot put the header in a comment: "# x y". */
function commentedHeader({ cells, line }: Row, width: number): Row | undefined {
  const first = cells[0].replace(/^(#+|\/\/)\s*/, "");
  const names = first === "" && cells.length > width ? cells.slice(1) : [first, ...cells.slice(1)];
  const areNames = names.every((name) => name === "" || (isWord(name) && !name.includes(" ")));
  return width > 1 && names.length === width && areNames ? { cells: names, line } : undefined;
}

export function findLayout(head: readonly Row[]): Layout {
  const rows = head.filter(({ cells }) => !startsComment(cells[0]));
  if (rows.length === 0) return { header: undefined, titles: [], data: [] };
  if (isNumberedHeader(rows[0])) return { header: rows[0], titles: [], data: head.slice(head.indexOf(rows[0]) + 1) };

  const places = numericPlaces(rows);
  const numericCells = ({ cells }: Row): readonly string[] =>
    places.length ? places.map((j) => cells[j] ?? "") : cells;
  const firstNumbers = rows.find((row) => 2 * numericCells(row).filter(isNumber).length > places.length);
  const width = (firstNumbers ?? rows[0]).cells.length;
  const isTitle = (row: Row): boolean => width > 1 && filledCount(row) === 1 && isWord(row.cells[0]);
  const isNames = (row: Row): boolean =>
    !isTitle(row) && numericCells(row).some(isWord) && !numericCells(row).some(isNumber);

  const above = firstNumbers ? rows.slice(0, rows.indexOf(firstNumbers)) : rows;
  // With trailing separators, one name may head the only column.
  const isOneColumn = rows.every((row) => filledCount(row) === 1) && places.length === 1 && places[0] === 0;
  const header = bestHeader(
    above.filter((row) => isNames(row) || (isOneColumn && isTitle(row))),
    width,
  );
  const top = header ?? rows.find((row) => !isTitle(row)) ?? rows[0];
  const start = head.indexOf(top);
  const comment = head[start - 1];
  return {
    header: header ?? (comment && startsComment(comment.cells[0]) ? commentedHeader(comment, width) : undefined),
    titles: rows.slice(0, rows.indexOf(top)),
    data: head.slice(header ? start + 1 : start),
  };
}
