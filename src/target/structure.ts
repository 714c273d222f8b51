// What the user says of how a table's rows are related.

import { InputError } from "../model/errors.ts";
import { unchecked } from "../model/schema.ts";
import { counted, quoted } from "../model/text.ts";
import { chosenColumns, findNamed, folded } from "./table/lookup.ts";
import type { Column, Table } from "./table/table.ts";

export interface StructureOptions {
  /** The column whose equal values mark rows that stay in one fold, or `"none"` to deal all rows out singly. For arrays: a value for each row. */
  readonly groups?: string | number | ArrayLike<string | number>;
  /** The column by which each fold is predicted from earlier rows only. For arrays: a number for each row. */
  readonly time?: string | number | ArrayLike<number>;
}

export const STRUCTURE_OPTIONS = {
  groups: unchecked<StructureOptions["groups"]>(),
  time: unchecked<StructureOptions["time"]>(),
};

export interface Structure {
  readonly kind: "groups" | "time" | "none";
  readonly name: string;
  /** For each row, its group's number or its time. */
  readonly values: Float64Array;
}

/** The option that gave it. */
export function optionOf({ kind }: Structure): keyof StructureOptions {
  return kind === "time" ? "time" : "groups";
}

/** Dates and times that start with the year sort as text. */
const YEAR_FIRST = /^\d{4}-\d\d(?:-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?Z?)?)?$/;

/** Each text's place among them all, in order. */
function ranksOf(texts: readonly string[]): number[] {
  const ranks = new Map([...new Set(texts)].sort().map((text, rank) => [text, rank]));
  return texts.map((text) => ranks.get(text)!);
}

/** With words as numbers, and NaN where a row has none. */
function columnFor(table: Table, kind: "groups" | "time", choice: string | number): Column {
  const [column, other] = chosenColumns(table, choice, `--${kind}`)!;
  if (other) throw new InputError(`--${kind} takes one column, not ${quoted(String(choice))}.`);
  const { spellings, fault } = column;
  if (!fault) return column;
  if (!spellings)
    throw new InputError(
      `${table.source}: column ${quoted(column.name)} has too many different words for --${kind}. Give it a column of numbers.`,
    );
  if (kind === "time" && !spellings.texts.every((text) => YEAR_FIRST.test(text)))
    throw new InputError(
      `${table.source}: --time takes numbers, or dates such as 2024-01-31, and column ${quoted(column.name)} has ${quoted(spellings.texts.find((text) => !YEAR_FIRST.test(text))!)}.`,
    );
  const ranks = ranksOf(spellings.texts.map((text) => folded(text.replace(/(?<=\d)T(?=\d)/, " "))));
  return { ...column, values: column.values.map((_, row) => ranks[spellings.codes[row] - 1] ?? NaN) };
}

/** For a table, the values are those of all its rows, and `column` is where they came from. */
export function structureOf(
  { groups, time }: StructureOptions,
  table?: Table,
): (Structure & { readonly column?: Column }) | undefined {
  if (groups !== undefined && time !== undefined) throw new InputError("Give --groups or --time, not both.");
  const [kind, choice] = time === undefined ? (["groups", groups] as const) : (["time", time] as const);
  if (choice === undefined) return undefined;
  if (
    kind === "groups" &&
    typeof choice === "string" &&
    folded(choice) === "none" &&
    !(table && findNamed(table, choice))
  )
    return { kind: "none", name: "none", values: new Float64Array() };
  const isNamed = typeof choice === "string" || typeof choice === "number";
  if (table && isNamed) {
    const column = columnFor(table, kind, choice);
    return { kind, name: column.name, values: column.values, column };
  }
  if (table || isNamed || !choice)
    throw new InputError(`${kind} is a column's name for a table, and a list with a value for each row for arrays.`);
  const values = Array.from(choice);
  return {
    kind,
    name: kind,
    values: Float64Array.from(kind === "groups" ? ranksOf(values.map(String)) : (values as number[])),
  };
}

/** `values` are those of the rows in use. */
export function checkedStructure({ kind, name }: Structure, values: Float64Array, rows: number): Structure {
  if (kind === "none") return { kind, name, values };
  if (values.length !== rows || !values.every(Number.isFinite))
    throw new InputError(`${kind} needs a value for each of the ${counted(rows, "row")}.`);
  if (values.every((value) => value === values[0]))
    throw new InputError(`Every row has the same ${quoted(name)}, so none could be held out. Leave out --${kind}.`);
  return { kind, name, values };
}
