// Which columns make sense as inputs when the user has not said.
import { roundingNear } from "../rounding.ts";
import { quoted } from "../../model/text.ts";
import { isCategorical } from "./levels.ts";
import type { Column, Table } from "./table.ts";

const ROW_NUMBER_NAME = /^(?:#|id|idx|index|no\.|nr\.?|row|row[ _.]?(?:names?|number)|\w+[ _]id|unnamed: 0)$/i;
/** Fewer rows count up by chance. */
const FEWEST_COUNTED_ROWS = 3;

/** Ever stricter tests of an input. Each gives the reason to leave a column out, if there is one. */
const OBJECTIONS: readonly ((column: Column, table: Table, takesWords: boolean) => string | false)[] = [
  (column, _, takesWords) =>
    column.content !== "numbers" &&
    !(takesWords && isCategorical(column)) &&
    (column.fault ? `it holds text, such as ${quoted(column.fault.cell)} in row ${column.fault.row}` : "it is empty"),
  (column, table) => numbersRows(column, table) && "it numbers the rows",
  (column) => isConstant(column) && "it is constant",
  (column) => countsRows(column) && "it counts the rows",
];

function hasRepeats(values: Float64Array): boolean {
  return values.toSorted().some((value, i, sorted) => value === sorted[i - 1]);
}

export function numbersRows({ name, isNamed, position, values }: Column, { hasHeader }: Table): boolean {
  return (
    (isNamed ? ROW_NUMBER_NAME.test(name) : hasHeader && position === 1) &&
    values.every(Number.isInteger) &&
    !hasRepeats(values)
  );
}

/** Up to rounding. */
export function isConstant({ values, fault }: Column): boolean {
  const first = values.find((value) => !Number.isNaN(value)) ?? 0;
  const rounding = roundingNear(first);
  return !fault && values.every((value) => !(Math.abs(value - first) > rounding));
}

export function countsRows({ values }: Column): boolean {
  const [first] = values;
  return (
    values.length >= FEWEST_COUNTED_ROWS &&
    (first === 0 || first === 1) &&
    values.every((value, i) => value === first + i)
  );
}

export interface Shortlist {
  readonly columns: readonly Column[];
  /** Why the others were left out. */
  readonly notes: readonly string[];
}

/** What remains of the candidates as text, row numbers, constants and counting columns are left out in turn. */
export function shortlists(table: Table, candidates: readonly Column[], takesWords = true): Shortlist[] {
  let columns = candidates;
  const notes: string[] = [];
  return OBJECTIONS.map((objection) => {
    columns = columns.filter((column) => {
      const reason = objection(column, table, takesWords);
      const advice = column.content === "numbers" ? " To use it, list it with the other inputs in --inputs." : "";
      if (reason) notes.push(`Left out ${quoted(column.name)}: ${reason}.${advice}`);
      return !reason;
    });
    return { columns, notes: [...notes] };
  });
}
