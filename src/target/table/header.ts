// What makes a row a table's names.

import { InputError } from "../../model/errors.ts";
import { listed, quoted } from "../../model/text.ts";
import { readNumber, startsComment } from "./cell.ts";
import { isFamiliar, kindOf, namesAll, type Shape } from "./rows.ts";
import { isSummaryLabel } from "./summaries.ts";
import type { Row } from "./table.ts";

const UNIT =
  /^[([].*[)\]]$|[/^°%µ]|^[-–—=_:]+$|^(?:[pnumckMG]?(?:m|s|g|V|A|W|N|J|Pa|Hz|mol|[lL]|[Oo]hms?)|K|C|h|min|sec|dB|deg|rad|bar|psi|rpm|ppm|a\.u\.|[Vv]olts?|[Cc]ounts|[Ss]econds?)$/;

/** Whether a row qualifies the names above it: it has units, or repeats itself. */
export function isUnits(row: Row, shape: Shape): boolean {
  const { numeric } = shape;
  return !namesAll(row, shape) || 2 * numeric.filter((j) => UNIT.test(row.cells[j] ?? "")).length >= numeric.length;
}

/** The row with a cell for each column, if that is all that it lacks. `first` is a row of the table. */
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

/** Whether the first row's numbers are names, such as wavelengths or years. Refuses if they are as likely to be values. */
export function startsWithNames([first, ...rest]: readonly Row[], shape: Shape, mayRefuse: boolean): boolean {
  const valueOf = (row: Row, j: number): number => readNumber(row.cells[j] ?? "")?.value ?? NaN;
  const lacksCorner = first.cells[0] === "" && rest.every(({ cells }) => cells[0] !== "");
  const hasLabel = first.cells.some((cell) => kindOf(cell, shape) === "text" && !isSummaryLabel(cell));
  const isSetApart = lacksCorner || (hasLabel && !isFamiliar(first, shape));
  const columns = shape.numeric.filter((j) => j > 0 || !lacksCorner);
  const values = columns.map((j) => valueOf(first, j));
  // pandas numbers the columns that have no names.
  if (lacksCorner && values.length > 1 && values.every((value, k) => value === k)) return true;
  const steps = values.slice(1).map((value, k) => value - values[k]);
  const isOrdered = steps.every((step) => step > 0) || (steps.length > 1 && steps.every((step) => step < 0));
  if (rest.length < 3 || values.length < (isSetApart ? 1 : 2) || !isOrdered || values.some(Number.isNaN)) return false;

  const below = columns.map((j) => rest.map((row) => valueOf(row, j)).filter((value) => !Number.isNaN(value)));
  const far = below.filter((column, k) => {
    const [low, high] = [Math.min(...column), Math.max(...column)];
    return high > low && (values[k] < low - 3 * (high - low) || values[k] > high + 3 * (high - low));
  });
  const isFar = far.length >= Math.max(isSetApart ? 1 : 2, values.length - 1);
  const isWholeAmongFractions =
    values.every(Number.isInteger) &&
    below.every((column) => 2 * column.filter(Number.isInteger).length < column.length);
  const isSeries = isWholeAmongFractions && steps.length > 1 && steps.every((step) => step === steps[0]);
  if (isSetApart && values.length > 1 && (isSeries || (isFar && (values.length > 2 || values.every(Number.isInteger)))))
    return true;
  if (!mayRefuse || !(isFar || isSeries || (isSetApart && isWholeAmongFractions))) return false;
  throw new InputError(
    `${shape.source}, row ${first.line}: ${listed(first.cells.map(quoted), 4)} could be the columns' names or their first values. ` +
      `Use --header ${first.line} for names, or --header none for values.`,
  );
}
