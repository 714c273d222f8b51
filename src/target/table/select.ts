// Decides which of a table's columns are inputs and which are outputs.
import type { Loss } from "../../model/classes.ts";
import { type Dataset, dataset } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import type { Matrix } from "../../model/matrix.ts";
import { counted, grouped, listed, quoted } from "../../model/text.ts";
import { isQuantity, readBoolean } from "./cell.ts";
import { checkNumeric, completeRows, gapCause, gapNotes, matrixOf } from "./extract.ts";
import { isCategorical, labelAt, levelsOf } from "./levels.ts";
import {
  chosenColumns,
  type ColumnChoice,
  findAllNamed,
  findNamed,
  type Flag,
  listedNames,
  namesOf,
} from "./lookup.ts";
import { outlierNotes } from "./outliers.ts";
import type { Column, LabelColumn, Table } from "./table.ts";
import { countsRows, isConstant, numbersRows, type Shortlist, shortlists } from "./usable.ts";

export type { ColumnChoice };

/** What an existing network takes and gives, with the names that it was saved with. */
export interface Expected {
  readonly inputCount: number;
  readonly outputCount: number;
  readonly inputs?: readonly string[];
  readonly outputs?: readonly string[];
  readonly levels?: Levels;
  /** If so, `outputs` is its one column of labels. */
  readonly isClassifier?: boolean;
}

/** For each input: its levels if it is categorical, and otherwise null. */
type Levels = readonly (readonly string[] | null)[];

export interface DataSelection {
  /** A categorical input is there as its level's place. */
  readonly data: Dataset;
  /** If the output is a column of labels. These then count, and not `data.y`. */
  readonly labels?: LabelColumn;
  readonly weights?: Float64Array;
  readonly levels: Levels;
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

/** Checks the inputs, and gives those among them that are categorical. A network has already decided which. */
function categoricalInputs(table: Table, columns: readonly Column[], expected: Expected | undefined): Column[] {
  const categorical = columns.filter((column, k) =>
    expected ? expected.levels?.[k] : column.content === "text" && !isQuantity(column.fault!.cell),
  );
  checkNumeric(table, without(columns, categorical), "--inputs");
  if (expected && columns.length !== expected.inputCount)
    throw countError(table, columns, expected.inputCount, "--inputs");
  return categorical;
}

/** Refuses to pass over a last column that may be the output, or to take one that hardly can be. */
function checkLastColumn(table: Table, columns: readonly Column[], passed: readonly Column[], output: Column): void {
  const doubtful = passed.find((column) => isCategorical(column) || isQuantity(column.fault?.cell ?? ""));
  if (doubtful && isCategorical(doubtful)) {
    throw new InputError(
      `${table.source}: the last column, ${quoted(doubtful.name)}, holds words, which squared error cannot fit. If it is a label to predict, leave out --loss. ` +
        `If it is an input, name the output, as in --outputs ${quoted(output.name)}.`,
    );
  }
  if (doubtful) checkNumeric(table, [doubtful], "--outputs");
  const before = columns.findLast(({ position, content }) => position < output.position && content === "numbers");
  if (before && output.isNamed && table.rowCount > 2 && numbersRows(output, table)) {
    throw new InputError(
      `${table.source}: the last column, ${quoted(output.name)}, seems to number the rows. Name the output, as in --outputs ${quoted(before.name)}.`,
    );
  }
}

/** The default outputs. Remarks at the right are passed over, if that leaves columns for the inputs. */
function lastColumns(table: Table, columns: readonly Column[], count: number, inputCount: number): Column[] {
  const end = columns.findLastIndex(({ content }) => content !== "text") + 1;
  const canPass = end >= count + inputCount || (end > 0 && columns.slice(end).some(isCategorical));
  const outputs = columns.slice(0, canPass ? end : undefined).slice(-count);
  if (canPass && outputs.length > 0) checkLastColumn(table, columns, columns.slice(end), outputs.at(-1)!);
  return outputs;
}

/** Whether a column holds words, or else yes and no, which count as 1 and 0. */
function holdsLabels({ content, fault, words }: Column): boolean {
  if (content === "text") return !isQuantity(fault!.cell);
  return !fault && Boolean(words?.labels.some((label) => readBoolean(label) !== undefined));
}

/** By default the labels are the last column that repeats its words, if no numbers follow it. */
function labelColumn(
  candidates: readonly Column[],
  chosen: readonly Column[] | undefined,
  loss: Loss | undefined,
): Column | undefined {
  if (loss === "mse") return undefined;
  if (chosen && chosen.length > 1 && loss)
    throw new InputError("Cross-entropy takes one column of labels. Choose it with --outputs.");
  const last = chosen?.[0] ?? candidates.findLast((column) => column.content === "numbers" || isCategorical(column));
  return last && (chosen?.length ?? 1) === 1 && (loss || holdsLabels(last)) ? last : undefined;
}

function labelsIn({ source }: Table, column: Column, keptRows: Uint32Array | null): LabelColumn {
  if (column.content === "text" && !column.words) levelsOf(source, column, null);
  const [rows, areWords] = [keptRows ?? column.values.keys(), column.content === "text"];
  return {
    name: column.name,
    labels: Array.from(rows, (row) => (areWords ? labelAt(column, row)! : column.values[row])),
    placeOf: (row) => `${source}, data row ${(keptRows?.[row] ?? row) + 1}`,
  };
}

/** The one line on what was taken from a file that holds more than the table. */
function extentNotes({ extent }: Table, columns: readonly Column[]): string[] {
  const positions = columns.map(({ position }) => position).sort((a, b) => a - b);
  return extent
    ? [`Took ${positions.length > 1 ? "columns" : "column"} ${listed(positions.map(String), 12)} of ${extent}.`]
    : [];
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
  whole: Table,
  choice: {
    readonly inputs?: ColumnChoice;
    readonly outputs?: ColumnChoice;
    readonly weights?: Column;
    readonly expected?: Expected;
    readonly loss?: Loss;
  } = {},
): DataSelection {
  const { expected } = choice;
  const table = { ...whole, columns: without(whole.columns, choice.weights && [choice.weights]) };
  // A row of weight 0 is left out, as one without a weight is.
  const weights = choice.weights
    ? [{ ...choice.weights, values: choice.weights.values.map((weight) => weight || NaN) }]
    : [];
  const among = (taken: readonly Column[] | undefined): Table => ({ ...table, columns: without(table.columns, taken) });
  const chosenOutputs = chosenColumns(table, choice.outputs, "--outputs");
  const knownInputs =
    chosenColumns(table, choice.inputs, "--inputs") ?? findAllNamed(among(chosenOutputs), expected?.inputs);
  const knownOutputs = chosenOutputs ?? findAllNamed(among(knownInputs), expected?.outputs);
  // A network that was fitted to numbers stays with them.
  const isRegression = expected?.outputs !== undefined && !expected.isClassifier;
  const label = labelColumn(
    without(table.columns, knownInputs),
    knownOutputs,
    choice.loss ?? (isRegression ? "mse" : undefined),
  );
  const outputs =
    (label && [label]) ??
    knownOutputs ??
    lastColumns(
      table,
      without(table.columns, knownInputs),
      expected?.outputCount ?? 1,
      knownInputs ? 0 : (expected?.inputCount ?? 1),
    );
  if (outputs.length === 0)
    throw new InputError(`${table.source} has no column left for the output. Choose fewer with --inputs.`);
  const shared = knownInputs?.find((column) => outputs.includes(column));
  if (shared) throw new InputError(`${quoted(shared.name)} is in both --inputs and --outputs. Take it out of one.`);
  const words = label?.content === "text" ? [label] : [];
  checkUsable(table, without(outputs, words), "--outputs", label ? undefined : expected?.outputCount);

  const rest = without(table.columns, outputs);
  const inputs: Shortlist = knownInputs
    ? { columns: knownInputs, notes: [] }
    : expected
      ? inputsByPosition(table, rest, expected, 0)
      : inputsForFit(table, rest);
  const categorical = categoricalInputs(table, inputs.columns, expected);

  const used = [...inputs.columns, ...outputs, ...weights];
  const { keptRows, gapped } = completeRows(table, used, [...categorical, ...words]);
  const unnamed = without(gapped, [
    ...(choice.inputs === undefined ? [] : inputs.columns),
    ...(chosenOutputs ?? []),
    ...weights,
  ]);
  if (keptRows && 2 * keptRows.length < table.rowCount && unnamed.length > 0) {
    throw new InputError(
      `${table.source}: only ${grouped(keptRows.length)} of ${counted(table.rowCount, "row")} are whole, since the rest have ${gapCause(gapped)}. ` +
        "Name the columns that you mean with --inputs and --outputs, with or without that one.",
    );
  }
  const levels =
    expected?.levels ??
    inputs.columns.map((column) => (categorical.includes(column) ? levelsOf(table.source, column, keptRows) : null));
  const isOutputGuessed =
    !knownOutputs && ((table.hasHeader && expected?.outputs) || outputs.at(-1) !== table.columns.at(-1));
  const outputNotes = isOutputGuessed ? [`Took ${listedNames(namesOf(outputs))} as output, by position.`] : [];
  // Some tables, NIST's among them, put y first.
  const isReversed =
    !knownOutputs && /^x\d?$/i.test(outputs[0].name) && inputs.columns.some(({ name }) => /^y$/i.test(name));
  const orderNotes = isReversed
    ? [`Took the last column, ${quoted(outputs[0].name)}, as output. To fit y instead, add --outputs y.`]
    : [];
  const x = matrixOf(table, inputs.columns, keptRows, levels);
  return {
    data: dataset(x, label ? new Float64Array(x.rows) : matrixOf(table, outputs, keptRows)),
    ...(label && { labels: labelsIn(table, label, keptRows) }),
    ...(choice.weights && { weights: matrixOf(table, weights, keptRows).data }),
    levels,
    inputs: namesOf(inputs.columns),
    outputs: namesOf(outputs),
    notes: [
      ...extentNotes(table, used),
      ...table.notes,
      ...inputs.notes,
      ...outputNotes,
      ...orderNotes,
      ...gapNotes(table, keptRows, gapped),
      ...[...without(inputs.columns, categorical), ...(label ? [] : outputs)].flatMap(outlierNotes).slice(0, 3),
    ],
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
  const isClass = (value: number): boolean => Number.isInteger(value) && value >= 0 && value < expected.outputCount;
  // A model that ends in logits does not say that it is a classifier.
  const endsInLabels =
    expected.isClassifier ||
    (table.columns.length === expected.inputCount + 1 && table.columns.at(-1)!.values.every(isClass));
  const { columns, notes } = known
    ? { columns: known, notes: [] }
    : inputsByPosition(
        table,
        without(table.columns, outputs),
        expected,
        outputs ? 0 : endsInLabels ? 1 : expected.outputCount,
      );
  const { keptRows, gapped } = completeRows(table, columns, categoricalInputs(table, columns, expected));
  return {
    x: matrixOf(table, columns, keptRows, expected.levels),
    inputs: namesOf(columns),
    notes: [...extentNotes(table, columns), ...table.notes, ...notes, ...gapNotes(table, keptRows, gapped)],
    keptRows,
    rowCount: table.rowCount,
  };
}
