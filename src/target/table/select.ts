// Decides which of a table's columns are inputs and which are outputs.
import { type Dataset, dataset } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import type { Matrix } from "../../model/matrix.ts";
import { counted, quoted } from "../../model/text.ts";
import { checkNumeric, completeRows, matrixOf } from "./extract.ts";
import {
  chosenColumns,
  type ColumnChoice,
  findAllNamed,
  findNamed,
  type Flag,
  listedNames,
  namesOf,
} from "./lookup.ts";
import type { Column, Table } from "./table.ts";
import { countsRows, isConstant, type Shortlist, shortlists } from "./usable.ts";

export type { ColumnChoice };

/** What an existing network takes and gives, with the names that it was saved with. */
export interface Expected {
  readonly inputCount: number;
  readonly outputCount: number;
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
}

interface DataSelection {
  readonly data: Dataset;
  readonly inputs: string[];
  readonly outputs: string[];
  readonly notes: string[];
}

interface InputSelection {
  readonly x: Matrix;
  readonly inputs: string[];
  readonly notes: string[];
  /** For each row of `x`, its index among the table's `rowCount` rows; null if none was left out. */
  readonly keptRows: Uint32Array | null;
  readonly rowCount: number;
}

/** Names that tell no more than a position does. */
const GENERATED_NAME = /^(?:x|column )\d+$/;

function without(columns: readonly Column[], taken: readonly Column[] = []): Column[] {
  return columns.filter((column) => !taken.includes(column));
}

function countError(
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

function checkUsable(table: Table, columns: readonly Column[], flag: Flag, count = columns.length): void {
  checkNumeric(table, columns, flag);
  if (columns.length !== count) throw countError(table, columns, count, flag);
}

/** The default outputs. Remarks at the right are passed over, if that leaves columns for the inputs. */
function lastColumns(columns: readonly Column[], count: number, inputCount: number): Column[] {
  const end = columns.findLastIndex(({ content }) => content !== "text") + 1;
  return columns.slice(0, end >= count + inputCount ? end : undefined).slice(-count);
}

function inputsForFit(table: Table, candidates: readonly Column[]): Shortlist {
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

/** Takes a network's inputs by position. `spare` columns of outputs may follow them. */
function inputsByPosition(table: Table, candidates: readonly Column[], expected: Expected, spare: number): Shortlist {
  const { inputCount, inputs: saved } = expected;
  const lists = shortlists(table, candidates);
  const [numeric, ...stricter] = lists;
  const fitting =
    [{ columns: candidates, notes: [] }, numeric].find(({ columns }) => columns.length === inputCount) ??
    stricter.find(({ columns }) => columns.length === inputCount || columns.length === inputCount + spare);
  if (!fitting) {
    if (numeric.columns.length < inputCount && candidates.length >= inputCount)
      checkNumeric(table, candidates, "--inputs");
    throw countError(table, numeric.columns, inputCount, "--inputs", saved);
  }
  const columns = fitting.columns.slice(0, inputCount);
  const names = listedNames(namesOf(columns));
  const isRenamed = table.hasHeader && saved !== undefined;
  if (isRenamed && inputCount > 1) {
    const mayMove = (name: string, j: number): boolean => {
      const namesake = findNamed(table, name);
      return namesake ? namesake !== columns[j] : !GENERATED_NAME.test(name);
    };
    if (saved.some(mayMove)) {
      throw new InputError(
        `${table.source}: the network's inputs are ${listedNames(saved)}, but the table has ${names}. ` +
          "Rename the columns, or list them in the network's order with --inputs.",
      );
    }
  }
  const isDoubtful = isRenamed || (fitting.columns.length > inputCount && columns.some(countsRows));
  return { columns, notes: [...fitting.notes, ...(isDoubtful ? [`Took ${names} as input, by position.`] : [])] };
}

/** The samples to fit or to measure a network on. By default the last column is the output. */
export function selectData(
  table: Table,
  choice: { readonly inputs?: ColumnChoice; readonly outputs?: ColumnChoice; readonly expected?: Expected } = {},
): DataSelection {
  const { expected } = choice;
  const among = (taken: readonly Column[] | undefined): Table => ({ ...table, columns: without(table.columns, taken) });
  const chosenOutputs = chosenColumns(table, choice.outputs, "--outputs");
  const knownInputs =
    chosenColumns(table, choice.inputs, "--inputs") ?? findAllNamed(among(chosenOutputs), expected?.inputs);
  const knownOutputs = chosenOutputs ?? findAllNamed(among(knownInputs), expected?.outputs);
  const outputs =
    knownOutputs ??
    lastColumns(
      without(table.columns, knownInputs),
      expected?.outputCount ?? 1,
      knownInputs ? 0 : (expected?.inputCount ?? 1),
    );
  if (outputs.length === 0)
    throw new InputError(`${table.source} has no column left for the output. Choose fewer with --inputs.`);
  const shared = knownInputs?.find((column) => outputs.includes(column));
  if (shared) throw new InputError(`${quoted(shared.name)} is in both --inputs and --outputs. Take it out of one.`);
  checkUsable(table, outputs, "--outputs", expected?.outputCount);

  const rest = without(table.columns, outputs);
  const inputs: Shortlist = knownInputs
    ? { columns: knownInputs, notes: [] }
    : expected
      ? inputsByPosition(table, rest, expected, 0)
      : inputsForFit(table, rest);
  checkUsable(table, inputs.columns, "--inputs", expected?.inputCount);

  const { keptRows, notes: rowNotes } = completeRows(table, [...inputs.columns, ...outputs]);
  const isOutputGuessed =
    !knownOutputs && ((table.hasHeader && expected?.outputs) || outputs.at(-1) !== table.columns.at(-1));
  const outputNotes = isOutputGuessed ? [`Took ${listedNames(namesOf(outputs))} as output, by position.`] : [];
  return {
    data: dataset(matrixOf(inputs.columns, keptRows), matrixOf(outputs, keptRows)),
    inputs: namesOf(inputs.columns),
    outputs: namesOf(outputs),
    notes: [...table.notes, ...inputs.notes, ...outputNotes, ...rowNotes],
  };
}

/** The inputs to predict from, in the network's order. The table may hold outputs too. */
export function selectInputs(
  table: Table,
  choice: { readonly inputs?: ColumnChoice; readonly expected: Expected },
): InputSelection {
  const { expected } = choice;
  const known = chosenColumns(table, choice.inputs, "--inputs") ?? findAllNamed(table, expected.inputs);
  const outputs = table.hasHeader ? findAllNamed(table, expected.outputs) : undefined;
  const { columns, notes } = known
    ? { columns: known, notes: [] }
    : inputsByPosition(table, without(table.columns, outputs), expected, outputs ? 0 : expected.outputCount);
  checkUsable(table, columns, "--inputs", expected.inputCount);
  const { keptRows, notes: rowNotes } = completeRows(table, columns);
  return {
    x: matrixOf(columns, keptRows),
    inputs: namesOf(columns),
    notes: [...table.notes, ...notes, ...rowNotes],
    keptRows,
    rowCount: table.rowCount,
  };
}
