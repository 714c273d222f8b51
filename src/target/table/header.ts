// Finds a table's names, above its first row of numbers or in that row itself.

import { InputError } from "../../model/errors.ts";
import { listed, quoted } from "../../model/text.ts";
import { isWord, readNumber, startsComment } from "./cell.ts";
import { filledCount, kindOf, namesAll, roleOf, type Row } from "./rows.ts";
import type { Reading } from "./table.ts";

export interface Shape extends Reading {
  readonly source: string;
  readonly delimiter?: string;
  /** The columns that hold numbers, and a typical row's count of cells. */
  readonly numeric: readonly number[];
  readonly width: number;
}

const UNIT =
  /^[([].*[)\]]$|[/^°%µ]|^[-–—=_:]+$|^(?:[pnumckMG]?(?:m|s|g|V|A|W|N|J|Pa|Hz|mol|[lL]|[Oo]hms?)|K|C|h|min|sec|dB|deg|rad|bar|psi|rpm|ppm|a\.u\.|[Vv]olts?|[Cc]ounts|[Ss]econds?)$/;

/** Whether a row qualifies the names above it: it has units, or repeats itself. */
export function isUnits(row: Row, { numeric }: Shape): boolean {
  return !namesAll(row, numeric) || 2 * numeric.filter((j) => UNIT.test(row.cells[j] ?? "")).length >= numeric.length;
}

/** The row with a cell for each column, if that is all that it lacks. */
export function aligned(row: Row, { delimiter, width, numeric }: Shape, first: Row): Row {
  let cells = [...row.cells];
  if (startsComment(cells[0])) {
    const name = cells[0].replace(/^(#+|\/\/)\s*/, "");
    cells = name === "" && cells.length > width ? cells.slice(1) : [name || "#", ...cells.slice(1)];
  }
  if (delimiter === " " && cells.length > width) {
    // "Time (s)" is one name, and "Data:" or "%" before the names is none.
    cells = cells
      .join("\t")
      .replace(/\t(?=[([])/g, " ")
      .split("\t");
    if (cells.length === width + 1 && /:$|^\W$/.test(cells[0])) cells.shift();
  }
  // R writes no name over its row names.
  const hasRowNames = !numeric.includes(0) || first.cells[0] === "1";
  if (hasRowNames && width > 2 && cells.length === width - 1 && first.cells.at(-1) !== "") cells.unshift("");
  return { cells, line: row.line };
}

function fitsAsHeader(row: Row, shape: Shape): boolean {
  const { numeric, width, delimiter } = shape;
  const named = numeric.filter((j) => row.cells[j]).length;
  const isTitle =
    filledCount(row) === 1 &&
    width > 1 &&
    !(numeric.length === 1 && named === 1) &&
    !(width === 2 && row.cells[0] === "");
  const hasRoom = delimiter === " " ? row.cells.length === width : row.cells.length > numeric.at(-1)!;
  return hasRoom && !isTitle && 2 * named >= numeric.length;
}

/** `above` are the rows over the first row of numbers, comments among them, the nearest last. */
export function headerAmong(above: readonly Row[], shape: Shape, first: Row): Row | undefined {
  const rows = above.filter(({ cells }) => !startsComment(cells[0])).map((row) => aligned(row, shape, first));
  const role = (row: Row | undefined): string | undefined => row && roleOf(row, shape.numeric, shape);
  const isNames = (row: Row | undefined): row is Row =>
    row !== undefined && role(row) === "words" && fitsAsHeader(row, shape);
  // A rule, a row of units or a line such as "[Data]" may stand between the names and the numbers.
  let at = rows.length - 1;
  while (
    at > rows.length - 3 &&
    role(rows[at]) === "words" &&
    !fitsAsHeader(rows[at], shape) &&
    (isUnits(rows[at], shape) || filledCount(rows[at]) === 1)
  )
    at--;
  if (isNames(rows[at])) {
    const yieldsTo = (upper: Row, lower: Row): boolean =>
      upper.line === lower.line - 1 &&
      namesAll(upper, shape.numeric) &&
      (isUnits(lower, shape) || (filledCount(upper) > 2 && filledCount(upper) >= filledCount(lower)));
    while (
      isNames(rows[at - 1]) &&
      (yieldsTo(rows[at - 1], rows[at]) ||
        (isUnits(rows[at], shape) && isUnits(rows[at - 1], shape) && isNames(rows[at - 2])))
    )
      at--;
    return rows[at];
  }
  // NumPy and gnuplot put the names in a comment.
  const nearest = above.at(-1);
  if (nearest && startsComment(nearest.cells[0])) {
    const names = aligned(nearest, shape, first);
    if (shape.width > 1 && names.cells.length === shape.width && isNames(names)) return names;
  }
  // "time,450" has a number for a name, but is one of a list if the row above is like it.
  return role(rows.at(-1)) === "mixed" && role(rows.at(-2)) !== "mixed" && fitsAsHeader(rows.at(-1)!, shape)
    ? rows.at(-1)
    : undefined;
}

/** How many signs there are that the first row's numbers are names, such as wavelengths or years. */
function signsOfNames([first, ...rest]: readonly Row[], shape: Shape): { signs: number; hasLabels: boolean } {
  const valueOf = (row: Row, j: number): number => readNumber(row.cells[j] ?? "")?.value ?? NaN;
  const label = [...first.cells.keys()].find(
    (j) => !shape.numeric.includes(j) && rest.every(({ cells }) => kindOf(cells[j], shape) === "text"),
  );
  const lacksCorner = first.cells[0] === "" && rest.every(({ cells }) => cells[0] !== "");
  const columns = shape.numeric.filter((j) => j > 0 || !lacksCorner);
  const values = columns.map((j) => valueOf(first, j));
  const hasLabels = label !== undefined || lacksCorner;
  const steps = values.slice(1).map((value, k) => value - values[k]);
  const isOrdered = steps.every((step) => step > 0) || (steps.length > 1 && steps.every((step) => step < 0));
  const isCount = values.length > 1 && values.every((value, k) => value === k);
  if (lacksCorner && isCount) return { signs: 2, hasLabels };
  if (rest.length < 3 || values.length < (hasLabels ? 1 : 2) || !isOrdered || values.some(Number.isNaN))
    return { signs: 0, hasLabels };

  const below = columns.map((j) => rest.map((row) => valueOf(row, j)).filter((value) => !Number.isNaN(value)));
  const far = below.filter((column, k) => {
    const [low, high] = [Math.min(...column), Math.max(...column)];
    return high > low && (values[k] < low - 3 * (high - low) || values[k] > high + 3 * (high - low));
  }).length;
  const isFar = far >= Math.max(hasLabels ? 1 : 2, values.length - 1);
  const isWhole = values.every(Number.isInteger);
  const isEven = steps.length > 1 && steps.every((step) => step === steps[0]);
  const amongFractions = below.every((column) => 2 * column.filter(Number.isInteger).length < column.length);
  const labels = label === undefined ? [] : rest.map(({ cells }) => cells[label]);
  const own = first.cells[label ?? 0];
  const isOddLabel =
    lacksCorner ||
    (label !== undefined &&
      isWord(own) &&
      !labels.includes(own) &&
      ((!/\d/.test(own) && labels.every((one) => /\d/.test(one))) || 2 * new Set(labels).size <= labels.length));
  return {
    signs:
      2 * Number(isFar) +
      Number(isWhole && amongFractions && isEven) +
      Number(isWhole && isOddLabel) * (amongFractions ? 2 : 1),
    hasLabels,
  };
}

/** Whether the first of these rows holds names, though they are numbers. Refuses if it is as likely to be data. */
export function startsWithNames(rows: readonly Row[], shape: Shape, hasHeader: boolean): boolean {
  const { signs, hasLabels } = signsOfNames(rows, shape);
  if (hasHeader || signs === 0) return signs > 2 && hasLabels;
  if (signs > 1 && hasLabels) return true;
  const [{ cells, line }] = rows;
  throw new InputError(
    `${shape.source}, row ${line}: ${listed(cells.map(quoted), 4)} could be the columns' names or their first values. ` +
      `Use --header ${line} for names, or --header none for values.`,
  );
}
