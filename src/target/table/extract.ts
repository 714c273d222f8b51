// Takes the numbers out of chosen columns.
import { InputError } from "../../model/errors.ts";
import { fromColumns, type Matrix, pickRows } from "../../model/matrix.ts";
import { counted, grouped, listed, quoted } from "../../model/text.ts";
import { hasLevel, levelIndexes } from "./levels.ts";
import type { Flag } from "./lookup.ts";
import type { Column, Fault, Table } from "./table.ts";

const COMPLAINTS: Record<Fault["kind"], (flag: Flag) => string> = {
  "not-a-number": (flag) =>
    `is not a number. Fix the cell or choose other columns with ${flag}. If it stands for a missing value, name it with --missing.`,
  ambiguous: () => "could be a decimal or a number of thousands. Give the decimal mark with --decimal . or --decimal ,",
  "other-decimal-mark": () =>
    "has a different decimal mark from the cells above it or from --decimal. Use one mark throughout.",
  "other-unit": () => "has a percent or currency sign that other cells of its column do not. Use one unit throughout.",
};

export function checkNumeric({ source }: Table, columns: readonly Column[], flag: Flag): void {
  for (const { name, isNamed, content, fault } of columns) {
    const column = isNamed ? `column ${quoted(name)}` : name;
    if (fault)
      throw new InputError(
        `${source}, row ${fault.row}: ${quoted(fault.cell)} in ${column} ${COMPLAINTS[fault.kind](flag)}`,
      );
    if (content === "nothing")
      throw new InputError(`${source}: ${column} is empty. Choose other columns with ${flag}.`);
  }
}

/** The rows with a value in each of these columns; null if that is all of them. `categorical` ones need a level. */
export function completeRows(
  table: Table,
  columns: readonly Column[],
  categorical: readonly Column[],
): { keptRows: Uint32Array | null; gapped: Column[] } {
  const has = (column: Column, row: number): boolean =>
    categorical.includes(column) ? hasLevel(column, row) : !Number.isNaN(column.values[row]);
  const gapped = columns.filter((column) =>
    column.values.some((value, row) => Number.isNaN(value) && !has(column, row)),
  );
  if (gapped.length === 0) return { keptRows: null, gapped };
  const keptRows = new Uint32Array(table.rowCount)
    .map((_, i) => i)
    .filter((i) => gapped.every((column) => has(column, i)));
  if (keptRows.length === 0)
    throw new InputError(`${table.source}: every row has ${gapCause(gapped)}. Choose other columns with --inputs.`);
  return { keptRows, gapped };
}

export function gapCause(gapped: readonly Column[]): string {
  return `a missing value in ${listed(
    gapped.map(({ name }) => quoted(name)),
    12,
    " or ",
  )}`;
}

export function gapNotes({ rowCount }: Table, keptRows: Uint32Array | null, gapped: readonly Column[]): string[] {
  return keptRows
    ? [`Left out ${grouped(rowCount - keptRows.length)} of ${counted(rowCount, "row")} for ${gapCause(gapped)}.`]
    : [];
}

/** A column with `levels` gives its levels' places. */
export function matrixOf(
  table: Table,
  columns: readonly Column[],
  keptRows: Uint32Array | null,
  levels: readonly (readonly string[] | null)[] = [],
): Matrix {
  const matrix = fromColumns(
    columns.map((column, k) => (levels[k] ? levelIndexes(table.source, column, levels[k], keptRows) : column.values)),
  );
  return keptRows ? pickRows(matrix, keptRows) : matrix;
}
