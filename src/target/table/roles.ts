// Which of a table's columns are the inputs and which the outputs, where the user has not said.

import type { Loss } from "../../model/classes.ts";
import { InputError } from "../../model/errors.ts";
import { sum } from "../../model/statistics.ts";
import { counted, quoted } from "../../model/text.ts";
import { isDate, isQuantity, readBoolean } from "./cell.ts";
import { checkNumeric } from "./extract.ts";
import { isCategorical, tally } from "./levels.ts";
import { findNamed, type Flag, folded, listedNames, namesOf } from "./lookup.ts";
import { type Column, REMARKS, type Table } from "./table.ts";
import { countsRows, isConstant, numbersRows, type Shortlist, shortlists } from "./usable.ts";

/** For each input: its levels if it is categorical, and otherwise null. */
export type Levels = readonly (readonly string[] | null)[];

/** What an existing network takes and gives, with the names that it was saved with. */
export interface Expected {
  readonly inputCount: number;
  readonly outputCount: number;
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
  readonly levels?: Levels;
  /** If so, `outputs` is its one column of labels. */
  readonly isClassifier?: boolean;
  readonly labels?: readonly string[];
}

/** Names that tell no more than a position does. */
const GENERATED_NAME = /^(?:x|column )\d+$/;

export function without(columns: readonly Column[], taken: readonly Column[] = []): Column[] {
  return columns.filter((column) => !taken.includes(column));
}

export function countError(
  table: Table,
  columns: readonly Column[],
  count: number,
  flag: Flag,
  saved?: readonly string[],
): InputError {
  const brackets = (names: readonly string[] = []): string => (names.length > 0 ? ` (${listedNames(names)})` : "");
  return new InputError(
    `${table.source}: the network has ${counted(count, flag.slice(2, -1))}${brackets(saved)}, but the table gives ` +
      `${columns.length}${brackets(namesOf(columns))}. Choose columns with ${flag}.`,
  );
}

/** Text that cannot be meant as an output: remarks, dates, one word throughout, or texts that mostly occur once. */
function isFreeText(column: Column): boolean {
  const { content, name, fault, values } = column;
  if (content !== "text" || isQuantity(fault!.cell)) return false;
  if (10 * values.filter((value) => !Number.isNaN(value)).length > values.length) return false;
  const counts = [...tally(column).values()];
  if (counts.length < 2 || isDate(fault!.cell) || (REMARKS.test(name) && !isCategorical(column))) return true;
  return 2 * counts.filter((count) => count === 1).length >= sum(counts);
}

/** The last columns, past any free text, if that leaves enough for the inputs. */
export function lastColumns(table: Table, columns: readonly Column[], count: number, inputCount: number): Column[] {
  const end = columns.findLastIndex((column) => !isFreeText(column)) + 1;
  const outputs = columns.slice(0, end >= count + inputCount ? end : undefined).slice(-count);
  const last = outputs.at(-1);
  const before = columns.findLast(({ position, content }) => position < last!.position && content === "numbers");
  if (before && last!.isNamed && table.rowCount > 2 && numbersRows(last!, table)) {
    throw new InputError(
      `${table.source}: the last column, ${quoted(last!.name)}, seems to number the rows. Name the output, as in --outputs ${quoted(before.name)}.`,
    );
  }
  return outputs;
}

/** Whether a column holds yes and no, which are 1 and 0 as an input. */
export function isBoolean({ content, fault, spellings }: Column): boolean {
  return content === "numbers" && !fault && Boolean(spellings?.texts.some((text) => readBoolean(text) !== undefined));
}

/** Whether the one column after a network's inputs numbers its outputs. A model that ends in logits does not say that it classifies. */
export function endsInClasses(
  table: Table,
  columns: readonly Column[],
  { inputCount, outputCount }: Expected,
): boolean {
  const usable = shortlists(table, columns).map((list) => list.columns.length);
  const isClass = (value: number): boolean =>
    Number.isNaN(value) || (Number.isInteger(value) && value >= 0 && value < outputCount);
  return (
    outputCount > 1 &&
    [columns.length, ...usable].includes(inputCount + 1) &&
    !usable.includes(inputCount + outputCount) &&
    columns.at(-1)!.values.every(isClass)
  );
}

/** Whether an output is to be read as labels. Words that do not repeat in most rows leave that in doubt. */
export function holdsLabels(table: Table, column: Column, isChosen: boolean, loss: Loss | undefined): boolean {
  const isWords = column.content === "text" && !isQuantity(column.fault!.cell);
  if (
    loss === "cross-entropy" ||
    (loss === undefined && (isBoolean(column) || isCategorical(column) || (isWords && isChosen)))
  )
    return true;
  if (!isWords || isChosen || isFreeText(column) || column.values.some((value) => value % 1 > 0)) return false;
  const before = table.columns.findLast(({ position, content }) => position < column.position && content === "numbers");
  throw new InputError(
    `${table.source}: the last column, ${quoted(column.name)}, holds words${loss ? ", which squared error cannot fit" : ""}. ` +
      `If it is a label to predict, ${loss ? "leave out --loss" : `add --outputs ${quoted(column.name)}`}. ` +
      `If not, name the output${before ? `, as in --outputs ${quoted(before.name)}` : " with --outputs"}.`,
  );
}

export function inputsForFit(table: Table, candidates: readonly Column[]): Shortlist {
  const lists = shortlists(table, candidates);
  const strictest = lists[lists.length - 1];
  if (strictest.columns.length > 0) return strictest;
  const only = lists.flatMap(({ columns }) => columns).findLast((column) => !isConstant(column));
  if (!only) {
    const reasons = strictest.notes.join(" ") || "It needs a column for the inputs and one for the outputs.";
    throw new InputError(`${table.source} has no column to use as an input. ${reasons}`);
  }
  const others = shortlists(table, without(candidates, [only])).at(-1)?.notes ?? [];
  return {
    columns: [only],
    notes: [...others, `${quoted(only.name)} counts the rows, but is used as the only possible input.`],
  };
}

/** Position is no guide while some line of the file has the network's names. */
function refuseOtherNames({ source, remarks, columns, reading }: Table, saved: readonly string[] | undefined): void {
  if (!saved || columns.length < 2 || reading.header !== undefined) return;
  const row = remarks.find(({ cells }) => {
    const words = new Set([...cells, ...cells.flatMap((cell) => cell.split(/[\s,;|#]+/))].map(folded));
    return saved.every((name) => words.has(folded(name)));
  });
  if (!row) return;
  throw new InputError(
    `${source}, row ${row.line} has the network's names, but does not seem to head the table. Use --header ${row.line} if it does, or list the columns in the network's order with --inputs.`,
  );
}

/** Takes a network's inputs by position. `spare` columns of outputs may follow them. */
export function inputsByPosition(
  table: Table,
  candidates: readonly Column[],
  expected: Expected,
  spare: number,
): Shortlist {
  const { inputCount, inputs: saved } = expected;
  refuseOtherNames(table, saved);
  const lists = shortlists(table, candidates, expected.levels?.some(Boolean) ?? false);
  const [numeric, ...stricter] = lists;
  const fitting =
    [{ columns: candidates, notes: [] }, numeric].find(({ columns }) => columns.length === inputCount) ??
    stricter.find(({ columns }) => columns.length === inputCount || columns.length === inputCount + spare) ??
    // An input may be constant here, as an image's corner is.
    [numeric].find(({ columns }) => columns.length === inputCount + spare);
  if (!fitting) {
    if (numeric.columns.length < inputCount && candidates.length >= inputCount)
      checkNumeric(table, candidates, "--inputs");
    throw countError(table, numeric.columns, inputCount, "--inputs", saved);
  }
  const columns = fitting.columns.slice(0, inputCount);
  const names = listedNames(namesOf(columns));
  const isRenamed = table.hasHeader && saved !== undefined;
  const mayMove = (name: string, j: number): boolean => {
    const namesake = findNamed(table, name);
    return namesake ? namesake !== columns[j] : !GENERATED_NAME.test(name);
  };
  if (isRenamed && inputCount > 1 && saved.some(mayMove)) {
    throw new InputError(
      `${table.source}: the network's inputs are ${listedNames(saved)}, but the table has ${names}. ` +
        "Rename the columns, or list them in the network's order with --inputs.",
    );
  }
  const isDoubtful = isRenamed || (fitting.columns.length > inputCount && columns.some(countsRows));
  return { columns, notes: [...fitting.notes, ...(isDoubtful ? [`Took ${names} as input, by position.`] : [])] };
}
