export type DecimalMark = "." | ",";

/** The first cell of a column that cannot be used. */
export interface Fault {
  /** The line of the file, from 1. */
  readonly row: number;
  readonly cell: string;
  readonly kind: "not-a-number" | "ambiguous" | "other-decimal-mark";
}

export interface Column {
  /** The name in the header, or "column 3" where there is none. */
  readonly name: string;
  readonly isNamed: boolean;
  /** Its place in the file, from 1. */
  readonly position: number;
  /** NaN where a cell is empty or is not a number. */
  readonly values: Float64Array;
  /** Text has more words than numbers. A few bad cells among numbers only make a `fault`. */
  readonly content: "numbers" | "text" | "nothing";
  readonly fault: Fault | null;
}

/** A table as plain data. A column's fault is an error only once that column is used. */
export interface Table {
  readonly kind: "table";
  /** Starts each message: a file's name. */
  readonly source: string;
  readonly hasHeader: boolean;
  readonly rowCount: number;
  /** For each empty row between the others, how many of those come before it. */
  readonly emptyRows: readonly number[];
  readonly columns: readonly Column[];
  /** What the reader skipped, as sentences for the user. */
  readonly notes: readonly string[];
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && "kind" in value && value.kind === "table";
}
