// Takes the numbers out of chosen columns.
import { InputError } from "../../model/errors.ts";
import { fromColumns, type Matrix, pickRows } from "../../model/matrix.ts";
import { counted, grouped, quoted } from "../../model/text.ts";
import type { Flag } from "./lookup.ts";
import type { Column, Fault, Table } from "./table.ts";

const COMPLAINTS: Record<Fault["kind"], (flag: Flag) => string> = {
  "not-a-number": (flag) => `is not a number. Fix the cell or choose other columns with ${flag}.`,
  ambiguous: () => "could be a decimal or a number of thousands. Give the decimal mark with --decimal . or --decimal ,",
  "other-decimal-mark": () =>
    "has a different decimal mark from the cells above it or from --decimal. Use one mark throughout.",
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

/** The rows with a number in each of these columns; null if that is all of them. */
export function completeRows(
  table: Table,
  columns: readonly Column[],
): { keptRows: Uint32Array | null; notes: string[] } {
  const gapped = columns.filter(({ values }) => values.some(Number.isNaN));
  if (gapped.length === 0) return { keptRows: null, notes: [] };
  const keptRows = new Uint32Array(table.rowCount)
    .map((_, i) => i)
    .filter((i) => gapped.every(({ values }) => !Number.isNaN(values[i])));
  const cause = `an empty cell in ${gapped.map(({ name }) => quoted(name)).join(" or ")}`;
  if (keptRows.length === 0)
    throw new InputError(`${table.source}: every row has ${cause}. Choose other columns with --inputs.`);
  return {
    keptRows,
    notes: [`Left out ${grouped(table.rowCount - keptRows.length)} of ${counted(table.rowCount, "row")} for ${cause}.`],
  };
}

export function matrixOf(columns: readonly Column[], keptRows: Uint32Array | null): Matrix {
  const matrix = fromColumns(columns.map(({ values }) => values));
  return keptRows ? pickRows(matrix, keptRows) : matrix;
}
