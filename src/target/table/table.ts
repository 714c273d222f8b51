import * as v from "valibot";
import { whole } from "../../model/schema.ts";

export type DecimalMark = "." | ",";

/** The first cell of a column that cannot be used. */
export interface Fault {
  /** The line of the file, from 1. */
  readonly row: number;
  readonly cell: string;
  readonly kind: "not-a-number" | "ambiguous" | "other-decimal-mark" | "other-unit";
}

/** A column's cells as they were written. */
export interface Spellings {
  readonly texts: readonly string[];
  /** How many rows have each text. */
  readonly counts: readonly number[];
  /** For each row, 1 + its text's place; 0 if it is empty. */
  readonly codes: Uint16Array;
}

/** A row that is not blank, with trimmed cells. */
export interface Row {
  readonly cells: readonly string[];
  /** Its line in the file, from 1. */
  readonly line: number;
}

/** How to read a file that leaves room for doubt. Rows count from 1, as an editor or a spreadsheet shows them. */
export interface Reading {
  /** Settles what 1,234 and 1.234 mean. */
  readonly decimal?: DecimalMark;
  /** For a workbook: a sheet's name, or its number from 1. */
  readonly sheet?: string | number;
  /** How many rows to ignore at the top. */
  readonly skip?: number;
  /** The row of names. */
  readonly header?: number | "none";
  /** How many rows that are not empty to ignore at the end. By default, those that are summaries or remarks. */
  readonly footer?: number;
  /** More words, or numbers, that stand for a missing value. */
  readonly missing?: readonly string[];
}

export const READING = {
  decimal: v.optional(v.picklist([".", ","])),
  sheet: v.optional(v.union([v.string(), v.number()])),
  skip: v.optional(whole(0)),
  header: v.optional(v.union([v.literal("none"), whole(1)], 'must be a row\'s number from 1, or "none"')),
  footer: v.optional(whole(0)),
  missing: v.optional(
    v.pipe(
      v.union([v.string(), v.number(), v.array(v.union([v.string(), v.number()]))], "must be a list of words"),
      v.transform((words) =>
        (typeof words === "string" ? words.split(",") : [words].flat()).map((word) => String(word).trim()),
      ),
    ),
  ),
};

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
  /** Null if there are too many different ones for them to be levels. */
  readonly spellings: Spellings | null;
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
  /** Which rows were taken, in words, if any others were set aside. */
  readonly extent: string | null;
  /** The lines around the table, in case one of them holds its real names. */
  readonly remarks: readonly Row[];
  /** The line of a last row that holds the sum of every column, though no label says so. */
  readonly unlabelledTotal?: number;
  /** The options that it was read with. */
  readonly reading: Reading;
  /** What the reader skipped, as sentences for the user. */
  readonly notes: readonly string[];
}

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && "kind" in value && value.kind === "table";
}

export interface LabelColumn {
  readonly name: string;
  /** One for each row in use. */
  readonly labels: readonly (string | number)[];
  readonly placeOf: (row: number) => string;
}

export interface TablePreview {
  /** A workbook's sheets, and the one that is shown. */
  readonly sheets: readonly string[];
  readonly sheet?: string;
  /** The first few that are not empty, each with its number in the file. A line of text is one cell. */
  readonly rows: readonly { readonly line: number; readonly cells: readonly string[] }[];
}

export const PREVIEW = { rows: 8, cells: 20, characters: 200, bytes: 100_000 };

/** The names of a column of remarks. */
export const REMARKS = /^(?:comment|note|remark)s?$/i;
