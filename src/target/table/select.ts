// A table's columns as samples to fit, or as inputs to predict from.
import type { Loss } from "../../model/classes.ts";
import { type Dataset, dataset } from "../../model/dataset.ts";
import { InputError } from "../../model/errors.ts";
import { fromColumns, type Matrix, pickRows } from "../../model/matrix.ts";
import { counted, grouped, listed, quoted } from "../../model/text.ts";
import { isNumber, isQuantity } from "./cell.ts";
import { checkNumeric, findGaps, gapCause } from "./extract.ts";
import { levelIndexes, levelReader, levelsOf, tally } from "./levels.ts";
import { chosenColumns, type ColumnChoice, findAllNamed, listedNames, namesOf } from "./lookup.ts";
import { outlierNotes } from "./outliers.ts";
import { countError, endsInClasses, type Expected, holdsLabels, inputsByPosition, inputsForFit } from "./roles.ts";
import { isBoolean, lastColumns, type Levels, without } from "./roles.ts";
import type { Column, LabelColumn, Table } from "./table.ts";

export interface DataSelection {
  /** A categorical input is there as its level's place. */
  readonly data: Dataset;
  /** If the output is a column of labels. These then count, and not `data.y`. */
  readonly labels?: LabelColumn;
  readonly weights?: Float64Array;
  /** The values of the column that relates the rows. */
  readonly related?: Float64Array;
  readonly levels: Levels;
  readonly inputs: string[];
  readonly outputs: string[];
  readonly notes: string[];
}

interface Choice {
  readonly inputs?: ColumnChoice;
  readonly outputs?: ColumnChoice;
  readonly weights?: Column;
  /** A column of groups or times. It is an input only if it is named as one, or if there is no other. */
  readonly related?: Column;
  readonly expected?: Expected;
  readonly loss?: Loss;
}

type Readers = Map<Column, (row: number) => string | undefined>;

/** Checks the inputs, and gives a reader for each that is categorical. A network has already decided which. */
function categoricalInputs(table: Table, columns: readonly Column[], expected: Expected | undefined): Readers {
  if (expected && columns.length !== expected.inputCount)
    throw countError(table, columns, expected.inputCount, "--inputs");
  const readers: Readers = new Map();
  columns.forEach((column, k) => {
    const known = expected?.levels?.[k] ?? undefined;
    if (expected ? known : column.content === "text" && !isQuantity(column.fault!.cell))
      readers.set(column, levelReader(table.source, column, known));
    else checkNumeric(table, [column], "--inputs");
  });
  return readers;
}

/** Labels are text, unless they are all numbers, or the one word among numbers is more likely a slip. */
function areWords(column: Column, expected: Expected | undefined): boolean {
  if (isBoolean(column)) return !expected || Boolean(expected.labels && !expected.labels.every(isNumber));
  const isKnownWord = expected?.labels?.some((label) => !isNumber(label)) ?? false;
  return (
    column.content === "text" ||
    isKnownWord ||
    (column.fault?.kind === "not-a-number" && tally(column).get(column.fault.cell)! > 1)
  );
}

/** The one line on what was taken from a file that holds more than the table, and the reader's other notes. */
function readingNotes({ extent, notes }: Table, columns: readonly Column[]): string[] {
  const positions = columns.map(({ position }) => position).sort((a, b) => a - b);
  const taken = `Took ${positions.length > 1 ? "columns" : "column"} ${listed(positions.map(String), 12)} of ${extent}.`;
  return [...(extent ? [taken] : []), ...notes];
}

function chooseColumns(
  table: Table,
  choice: Choice,
): { inputs: readonly Column[]; outputs: Column[]; isLabels: boolean; notes: string[] } {
  const { expected } = choice;
  const among = (taken: readonly Column[] | undefined): Table => ({ ...table, columns: without(table.columns, taken) });
  const chosenOutputs = chosenColumns(table, choice.outputs, "--outputs");
  const knownInputs =
    chosenColumns(table, choice.inputs, "--inputs") ?? findAllNamed(among(chosenOutputs), expected?.inputs);
  const knownOutputs = chosenOutputs ?? findAllNamed(among(knownInputs), expected?.outputs);
  const rest = without(table.columns, knownInputs);
  // A network that was fitted to numbers stays with them.
  const loss = choice.loss ?? (expected?.outputs && !expected.isClassifier ? "mse" : undefined);
  if (knownOutputs && knownOutputs.length > 1 && loss === "cross-entropy")
    throw new InputError("Cross-entropy takes one column of labels. Choose it with --outputs.");
  const lastOf = (count: number): Column[] =>
    knownOutputs ?? lastColumns(table, rest, count, knownInputs ? 0 : (expected?.inputCount ?? 1));
  const [last, ...more] = lastOf(1);
  if (!last) throw new InputError(`${table.source} has no column left for the output. Choose fewer with --inputs.`);
  const before =
    knownInputs ?? without(rest, [last]).filter(({ position }) => knownOutputs || position < last.position);
  const isLabels =
    more.length === 0 &&
    (holdsLabels(table, last, knownOutputs !== undefined, loss) ||
      (expected !== undefined &&
        loss === undefined &&
        (knownOutputs || !knownInputs || rest.length < expected.outputCount) &&
        endsInClasses(table, [...before, last], expected)));
  const outputs = isLabels ? [last] : lastOf(expected?.outputCount ?? 1);
  const shared = knownInputs?.find((column) => outputs.includes(column));
  if (shared) throw new InputError(`${quoted(shared.name)} is in both --inputs and --outputs. Take it out of one.`);
  if (!(isLabels && areWords(last, expected))) checkNumeric(table, outputs, "--outputs");
  if (expected && !isLabels && outputs.length !== expected.outputCount)
    throw countError(table, outputs, expected.outputCount, "--outputs");

  const others = without(table.columns, outputs);
  const inputs = knownInputs
    ? { columns: knownInputs, notes: [] }
    : expected
      ? inputsByPosition(table, others, expected, 0)
      : inputsForFit(table, others);
  const notes = [...inputs.notes];
  if (!knownOutputs && ((table.hasHeader && expected?.outputs) || outputs.at(-1) !== table.columns.at(-1)))
    notes.push(`Took ${listedNames(namesOf(outputs))} as output, by position.`);
  // Some tables, NIST's among them, put y first.
  if (!knownOutputs && /^x\d?$/i.test(outputs[0].name) && inputs.columns.some(({ name }) => /^y$/i.test(name)))
    notes.push(`Took the last column, ${quoted(outputs[0].name)}, as output. To fit y instead, add --outputs y.`);
  return { inputs: inputs.columns, outputs, isLabels, notes };
}

/** The samples to fit or to measure a network on. By default the last column is the output. */
export function selectData(whole: Table, choice: Choice = {}): DataSelection {
  const { expected } = choice;
  const { source, rowCount, unlabelledTotal } = whole;
  if (unlabelledTotal)
    throw new InputError(
      `${source}, row ${unlabelledTotal} holds the sum of every column. Use --footer 1 if it is a total, or --footer 0 if it is a sample.`,
    );
  const related = choice.related ? [choice.related] : [];
  const others = without(whole.columns, choice.weights && [choice.weights]);
  const place = choice.related?.position;
  const inputChoice = choice.inputs ?? (others.length === 2 ? place : undefined);
  const wanted = chosenColumns(whole, inputChoice, "--inputs") ?? findAllNamed(whole, expected?.inputs);
  const isInput = wanted?.some(({ position }) => position === place);
  const table = { ...whole, columns: others.filter(({ position }) => isInput || position !== place) };
  const { inputs, outputs, isLabels, notes } = chooseColumns(table, { ...choice, inputs: inputChoice });
  // A row of weight 0 is left out, as one without a weight is.
  const weights = choice.weights
    ? [{ ...choice.weights, values: choice.weights.values.map((weight) => weight || NaN) }]
    : [];
  const readers = categoricalInputs(table, inputs, expected);
  const [label] = outputs;
  if (isLabels && areWords(label, expected)) readers.set(label, levelReader(source, label, expected?.labels));

  const used = [...inputs, ...outputs, ...weights, ...related];
  const gaps = findGaps(table, used, readers);
  const all = new Uint32Array(rowCount).map((_, i) => i);
  const rows = gaps.gapped.length > 0 ? all.filter(gaps.isWhole) : all;
  if (rows.length === 0)
    throw new InputError(`${source}: every row has ${gapCause(gaps.gapped)}. Choose other columns with --inputs.`);
  const named = [
    ...(choice.inputs === undefined ? [] : inputs),
    ...(choice.outputs === undefined ? [] : outputs),
    ...weights,
    ...related,
  ];
  if (2 * rows.length < rowCount && without(gaps.gapped, named).length > 0) {
    throw new InputError(
      `${source}: only ${grouped(rows.length)} of ${counted(rowCount, "row")} are whole, since the rest have ${gapCause(gaps.gapped)}. ` +
        "Name the columns that you mean with --inputs and --outputs, with or without that one.",
    );
  }
  const levels =
    expected?.levels ?? inputs.map((column) => (readers.has(column) ? levelsOf(source, column, rows) : null));
  const matrixOf = (columns: readonly Float64Array[]): Matrix =>
    rows.length < rowCount ? pickRows(fromColumns(columns), rows) : fromColumns(columns);
  const x = matrixOf(
    inputs.map((column, k) => (levels[k] ? levelIndexes(source, column, levels[k], rows) : column.values)),
  );
  const labelAt = readers.get(label) ?? ((row: number): number => label.values[row]);
  return {
    data: dataset(x, isLabels ? new Float64Array(x.rows) : matrixOf(outputs.map(({ values }) => values))),
    ...(isLabels && {
      labels: {
        name: label.name,
        labels: Array.from(rows, (row) => labelAt(row)!),
        placeOf: (row) => `${source}, data row ${rows[row] + 1}`,
      },
    }),
    ...(choice.weights && { weights: matrixOf([weights[0].values]).data }),
    ...(choice.related && { related: matrixOf([choice.related.values]).data }),
    levels,
    inputs: namesOf(inputs),
    outputs: namesOf(outputs),
    notes: [
      ...readingNotes(table, [...inputs, ...outputs, ...weights]),
      ...notes,
      ...gaps.notes,
      ...without([...inputs, ...(isLabels ? [] : outputs)], [...readers.keys()])
        .flatMap(outlierNotes)
        .slice(0, 3),
    ],
  };
}

/** The inputs to predict from, in the network's order, with NaN where a row has none. The table may hold outputs too. */
export function selectInputs(
  table: Table,
  { inputs: chosen, expected }: { readonly inputs?: ColumnChoice; readonly expected: Expected },
): { values: Float64Array[]; inputs: string[]; notes: string[] } {
  const known = chosenColumns(table, chosen, "--inputs") ?? findAllNamed(table, expected.inputs);
  const outputs = table.hasHeader ? findAllNamed(table, expected.outputs) : undefined;
  const spare = (): number =>
    outputs ? 0 : expected.isClassifier || endsInClasses(table, table.columns, expected) ? 1 : expected.outputCount;
  const { columns, notes } = known
    ? { columns: known, notes: [] }
    : inputsByPosition(table, without(table.columns, outputs), expected, spare());
  const gaps = findGaps(table, columns, categoricalInputs(table, columns, expected));
  return {
    values: columns.map((column, k) =>
      expected.levels?.[k] ? levelIndexes(table.source, column, expected.levels[k]) : column.values,
    ),
    inputs: namesOf(columns),
    notes: [...readingNotes(table, columns), ...notes, ...gaps.notes],
  };
}
