// Finds where a table ends: before remarks, another table, or rows that sum it up.

import type { ColumnBuilder } from "./column-builder.ts";
import type { Shape } from "./header.ts";
import { RIVAL, twoTables } from "./layout.ts";
import { kindOf, namesAll, roleOf, type Row } from "./rows.ts";

export interface PlacedRow extends Row {
  /** Its place among the rows under the header. */
  readonly index: number;
  /** The line of the row before it. */
  readonly previous: number;
}

export interface Gathered {
  readonly shape: Shape;
  /** The line of the names, or of the first row. */
  readonly top: number;
  readonly rowCount: number;
  readonly columns: readonly ColumnBuilder[];
  /** Those with text where numbers belong, or with the wrong number of cells. */
  readonly oddRows: readonly PlacedRow[];
  readonly lastRows: readonly PlacedRow[];
}

const SUMMARY =
  /^(?:(?:grand |sub-?)?totals?|sum(?:me)?|gesamt|totale|mean|average|avg|mittelwert|moyenne|median|min(?:imum)?|max(?:imum)?|s\.?d|st(?:an)?d(?:ard)?\.? ?(?:dev(?:iation)?)?|variance|count)\W*$/i;

export function isSubtotal(label: string): boolean {
  return /^sub-?\s?total|\S total:?$/i.test(label);
}

/** A row that starts with a number, or with a label like the rest, is a faulty row of the table instead. */
function opensFooter(row: Row, shape: Shape): boolean {
  const first = row.cells.findIndex(Boolean);
  const isLabelled = kindOf(row.cells[first], shape) === "text";
  return (
    roleOf(row, shape.numeric, shape) === "words" ||
    (isLabelled &&
      (shape.numeric.includes(first) || SUMMARY.test(row.cells[first]) || row.cells.length !== shape.width))
  );
}

function endOfRun({ shape, top, rowCount, oddRows }: Gathered): number {
  const isDecided = shape.skip !== undefined || typeof shape.header === "number";
  for (const [k, row] of oddRows.entries()) {
    if (
      row.index === 0 ||
      (oddRows[k - 1]?.index === row.index - 1 && opensFooter(oddRows[k - 1], shape)) ||
      !opensFooter(row, shape)
    )
      continue;
    let end = k + 1;
    while (oddRows[end]?.index === row.index + end - k) end++;
    const stretch = oddRows.slice(k, end);
    const later = rowCount - row.index - stretch.filter((one) => roleOf(one, shape.numeric, shape) !== "data").length;
    const names = stretch.find(
      (one) =>
        roleOf(one, shape.numeric, shape) === "words" &&
        one.cells.filter(Boolean).length > 1 &&
        (namesAll(one, shape.numeric) || one.cells.length !== shape.width),
    );
    const isRemarks = rowCount - row.index === oddRows.length - k;
    // A lone row of words between rows of numbers may be a failed reading, which must be reported.
    const isApart = row.line > row.previous + 1 || stretch.length > 1 || isDecided;
    if (!isRemarks && !(names && isApart)) continue;
    const numberRows = isRemarks
      ? oddRows.slice(k).filter(({ cells }) => cells.filter((cell) => kindOf(cell, shape) === "number").length > 1)
          .length
      : later;
    if (names && !isDecided && numberRows >= Math.max(RIVAL.rows, RIVAL.share * row.index))
      throw twoTables(shape.source, top, names.line);
    if (names || isDecided || rowCount - row.index <= Math.max(row.index, 60)) return row.index;
  }
  return rowCount;
}

/** Whether a row has a summary's label that no other has, or holds the sum or the mean of every column that it fills. */
function sumsUp(row: PlacedRow, { shape, columns }: Gathered): boolean {
  const { index, cells } = row;
  const j = cells.findIndex((cell) => kindOf(cell, shape) === "text");
  if (SUMMARY.test(cells[j] ?? "") && columns[j]?.rowsLabelled((label) => label === cells[j], index).length === 0)
    return true;
  const filled = shape.numeric.filter((k) => Math.abs(columns[k].values[index]) > 0);
  const holds = (divisor: (count: number) => number): boolean =>
    filled.every((k) => {
      const { values } = columns[k];
      let total = 0;
      let count = 0;
      for (let i = 0; i < index; i++) {
        if (Number.isNaN(values[i])) continue;
        total += values[i];
        count++;
      }
      return Math.abs(total / divisor(count) / values[index] - 1) < 1e-4;
    });
  if (filled.length === 0 || index < (filled.length > 1 ? 4 : 8)) return false;
  // A design's centre point is the mean too, so a mean must also stand apart.
  return holds(() => 1) || (row.line > row.previous + 1 && holds((count) => count));
}

/** How many of the rows are the table's. */
export function tableLength(gathered: Gathered): number {
  const { shape, rowCount, lastRows } = gathered;
  if (shape.footer !== undefined) return Math.max(0, rowCount - shape.footer);
  let length = shape.numeric.length > 0 ? endOfRun(gathered) : rowCount;
  for (const row of lastRows.toReversed())
    if (row.index === length - 1 && row.index > 0 && sumsUp(row, gathered)) length--;
  return length;
}
