// A table, or arrays, as a problem.

import { encoded } from "../engine/encode.ts";
import { lossFor } from "../model/classes.ts";
import { checkWeights, dataset, type DatasetLike, withWeights } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { columnOf, rowOf } from "../model/matrix.ts";
import { inputCount, type Network, outputCount } from "../model/network.ts";
import { checkColumns } from "../model/parse-network.ts";
import { columnRanges, type Range } from "../model/statistics.ts";
import { quoted } from "../model/text.ts";
import { classesOf } from "./labels.ts";
import { ARRAYS, genericNames, type LabelledArrays, type Problem, refuse, type TargetOptions } from "./problem.ts";
import { weightColumn } from "./row-weights.ts";
import { refuseZero } from "./sampled.ts";
import { chooseScales, encodingOf, type ScaleRequest } from "./scales.ts";
import { checkedStructure, structureOf, type StructureOptions } from "./structure.ts";
import type { Expected } from "./table/roles.ts";
import { type DataSelection, selectData } from "./table/select.ts";
import { isTable, type Table } from "./table/table.ts";

/** What a network expects of a table's columns. */
export function expectedColumns(network: Network): Expected {
  const { inputs, outputs } = network.fittedTo ?? {};
  const levels = network.encoding?.inputs.map((column) => (column.kind === "categorical" ? column.levels : null));
  const link = network.encoding?.link;
  return {
    inputCount: levels?.length ?? inputCount(network),
    outputCount: outputCount(network),
    inputs,
    outputs: link ? (link.column === undefined ? undefined : [link.column]) : outputs,
    levels,
    isClassifier: link !== undefined,
    labels: link?.labels,
  };
}

function namesByPlace({ columns }: Table): string[] {
  const names: string[] = [];
  for (const { position, name } of columns) names[position - 1] = name;
  return names;
}

function selectArrays(
  target: DatasetLike | LabelledArrays,
  options: TargetOptions,
  network: Network | undefined,
): DataSelection {
  refuse(options, ["inputs", "outputs"], "arrays");
  if (typeof target !== "object" || target === null || !("x" in target))
    throw new InputError("A target is a formula, a function, a table, or arrays as { x, y }.");
  const words =
    Array.isArray(target.y) && options.loss !== "mse" && target.y.every((label) => typeof label === "string")
      ? target.y
      : undefined;
  const data = dataset(target.x, words?.map(() => 0) ?? (target.y as DatasetLike["y"]));
  const isLabelled = words !== undefined || options.loss === "cross-entropy";
  const expected = network && expectedColumns(network);
  if (expected) checkColumns("input", expected.inputCount, data.x.columns);
  if (isLabelled && data.y.columns > 1)
    throw new InputError("Cross-entropy takes one label for each sample, as a word or a whole number.");
  if (expected && !isLabelled) checkColumns("output", expected.outputCount, data.y.columns);
  return {
    data,
    ...(isLabelled && {
      labels: { name: "y", labels: words ?? Array.from(data.y.data), placeOf: (row) => `y, row ${row + 1}` },
    }),
    ...(options.weights !== undefined && { weights: Float64Array.from(options.weights as ArrayLike<number>) }),
    levels: expected?.levels ?? [],
    inputs: genericNames("x", data.x.columns),
    outputs: genericNames("y", data.y.columns),
    notes: [],
  };
}

export function tableProblem(
  target: Table | DatasetLike | LabelledArrays,
  options: TargetOptions & StructureOptions,
  network: Network | undefined,
  scales: ScaleRequest,
): Problem {
  refuse(options, ["domain", "samples"], "a table");
  const named =
    typeof options.weights === "string" || typeof options.weights === "number" ? options.weights : undefined;
  if (options.weights !== undefined && isTable(target) !== (named !== undefined))
    throw new InputError("weights is a column's name for a table, and a list of numbers for arrays.");
  const column = isTable(target) && named !== undefined ? weightColumn(target, named) : undefined;
  const loss = lossFor(network, options.loss);
  const structure = structureOf(options, isTable(target) ? target : undefined);
  const { labels, weights, related, levels, inputs, ...selected } = isTable(target)
    ? selectData(target, {
        inputs: options.inputs,
        outputs: options.outputs,
        weights: column,
        related: structure?.column,
        expected: network && expectedColumns(network),
        loss,
      })
    : selectArrays(target, { ...options, loss }, network);
  const classes = labels && classesOf(labels, network);
  const data = { ...selected.data, ...(classes && { y: classes.y }) };
  const { outputs } = classes ?? selected;
  if (classes && scales.relative)
    throw new InputError("Labels have no relative error. Use --tolerance, which is on the log loss.");
  const domain = columnRanges(data.x).map((range, k): Range => (levels[k] ? [0, levels[k].length - 1] : range));
  const fittedTo = { inputs, outputs, domain };
  const zero = scales.relative ? data.y.data.indexOf(0) : -1;
  if (zero >= 0)
    refuseZero(quoted(outputs[zero % outputs.length]), rowOf(data.x, Math.floor(zero / outputs.length)), fittedTo);
  const names = [...inputs, ...outputs];
  const inputColumns = domain.map((range, k) => ({
    name: inputs[k],
    range,
    values: (): Float64Array => columnOf(data.x, k),
  }));
  const outputColumns = columnRanges(data.y).map((range, k) => ({ name: outputs[k], range }));
  const request = { ...scales, numbered: isTable(target) ? namesByPlace(target) : names };
  const encoding = encodingOf(
    chooseScales("inputs", inputColumns, request, names).map((scale, k) =>
      levels[k] ? { kind: "categorical", levels: levels[k] } : scale,
    ),
    chooseScales("outputs", outputColumns, request, names),
    classes?.link,
  );
  const name = isTable(target) ? target.source : ARRAYS;
  const samples = {
    x: encoded(encoding?.inputs, data.x),
    y: encoded(encoding?.outputs, data.y),
    ...(classes && { labelled: true }),
  };
  return {
    name,
    fittedTo,
    ...(encoding && { encoding }),
    ...(isTable(target) && Object.keys(target.reading).length > 0 && { reading: target.reading }),
    ...(column && { weights: column.name }),
    data: weights ? withWeights(samples, checkWeights(weights, data.x.rows, name)) : samples,
    ...(structure && { structure: checkedStructure(structure, related ?? structure.values, data.x.rows) }),
    holdout: null,
    reserve: null,
    slices: null,
    formula: null,
    notes: [...selected.notes, ...(classes?.notes ?? [])],
  };
}
