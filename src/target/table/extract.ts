// Takes the numbers out of chosen columns.
import { InputError } from "../../model/errors.ts";
import { counted, grouped, listed, quoted } from "../../model/text.ts";
import type { Flag } from "./lookup.ts";
import type { Column, Fault, Table } from "./table.ts";

const COMPLAINTS: Record<Fault["kind"], (flag: Flag) => string> = {
  "not-a-number": (flag) =>
    `is not a number. Fix the cell or choose other columns with ${flag}. If it stands for a missing value, name it with --missing.` +
    (flag === "--outputs" ? " If the column holds labels, add --loss cross-entropy." : ""),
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

export function gapCause(gapped: readonly Column[]): string {
  return `a missing value in ${listed(
    gapped.map(({ name }) => quoted(name)),
    12,
    " or ",
  )}`;
}

/** Finds the gaps in some columns. `levelReaders` serve those among them that hold words. */
export function findGaps(
  { rowCount }: Table,
  columns: readonly Column[],
  levelReaders: ReadonlyMap<Column, (row: number) => string | undefined>,
): { gapped: Column[]; isWhole: (row: number) => boolean; notes: string[] } {
  const lacks = (column: Column, row: number): boolean =>
    levelReaders.has(column) ? levelReaders.get(column)!(row) === undefined : Number.isNaN(column.values[row]);
  const gapped = columns.filter((column) =>
    levelReaders.has(column) ? column.values.some((_, row) => lacks(column, row)) : column.values.includes(NaN),
  );
  const isWhole = (row: number): boolean => !gapped.some((column) => lacks(column, row));
  let count = 0;
  for (let row = 0; gapped.length > 0 && row < rowCount; row++) if (!isWhole(row)) count++;
  const notes = count > 0 ? [`Left out ${grouped(count)} of ${counted(rowCount, "row")} for ${gapCause(gapped)}.`] : [];
  return { gapped, isWhole, notes };
}
