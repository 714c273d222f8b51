// Finds columns by name or number.
import { InputError } from "../../model/errors.ts";
import { listed, quoted } from "../../model/text.ts";
import type { Column, Table } from "./table.ts";

/** Names in any letter case, or numbers from 1. One string may list several, with commas. */
export type ColumnChoice = string | number | readonly (string | number)[];
export type Flag = "--inputs" | "--outputs" | "--weights" | "--groups" | "--time";

const MOST_LISTED = 12;

export function listedNames(names: readonly string[]): string {
  return listed(names.map(quoted), MOST_LISTED);
}

export function namesOf(columns: readonly Column[]): string[] {
  return columns.map(({ name }) => name);
}

export function folded(name: string): string {
  return name.normalize().trim().replace(/\s+/g, " ").toLowerCase();
}

/** The column with exactly this name, or else the only one that has it in another letter case. */
export function findNamed(table: Table, name: string): Column | undefined {
  const exact = table.columns.find((column) => column.name === name);
  if (exact) return exact;
  const alike = table.columns.filter((column) => folded(column.name) === folded(name));
  return alike.length === 1 ? alike[0] : undefined;
}

/** A distinct column for each name, or undefined if one is missing. */
export function findAllNamed(table: Table, names: readonly string[] | undefined): Column[] | undefined {
  const found = new Set(names?.flatMap((name) => findNamed(table, name) ?? []));
  return found.size > 0 && found.size === names?.length ? [...found] : undefined;
}

function findChosen(table: Table, item: string | number, flag: Flag): Column {
  const named = typeof item === "string" ? findNamed(table, item) : undefined;
  const column = named ?? table.columns.find(({ position }) => String(position) === String(item).trim());
  if (column) return column;
  throw new InputError(
    `${table.source} has no column ${quoted(String(item))}. Give ${flag} names, or numbers from 1, out of ${listedNames(namesOf(table.columns))}.`,
  );
}

/** A list with commas between its names. A name that holds one goes in double quotes, as in CSV. */
export function namesIn(list: string): string[] {
  return Array.from(
    list.matchAll(/(?:^|,)(?: *"((?:[^"]|"")*)" *(?=,|$)|([^,]*))/g),
    ([, inQuotes, plain]) => inQuotes?.replaceAll('""', '"') ?? plain,
  );
}

export function listOfNames(names: readonly string[]): string {
  return names.map((name) => (/[,"]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name)).join();
}

export function chosenColumns(table: Table, choice: ColumnChoice | undefined, flag: Flag): Column[] | undefined {
  if (choice === undefined) return undefined;
  const isList = typeof choice === "string" && !findNamed(table, choice);
  const columns = (isList ? namesIn(choice) : [choice].flat()).map((item) => findChosen(table, item, flag));
  if (columns.length === 0) throw new InputError(`${flag} needs at least one column.`);
  const repeated = columns.find((column, j) => columns.indexOf(column) !== j);
  if (repeated) throw new InputError(`${flag} lists ${quoted(repeated.name)} twice. List each column once.`);
  return columns;
}
