// A table, or arrays, as a problem.

import { type Dataset, type DatasetLike, toDataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { inputCount, type Network, outputCount } from "../model/network.ts";
import { columnRanges } from "../model/statistics.ts";
import { ARRAYS, genericNames, type Problem, refuse, type TargetOptions } from "./problem.ts";
import { type Expected, selectData } from "./table/select.ts";
import { isTable, type Table } from "./table/table.ts";

/** What a network expects of a table's columns. */
export function expectedColumns(network: Network): Expected {
  const { inputs, outputs } = network.fittedTo ?? {};
  return { inputCount: inputCount(network), outputCount: outputCount(network), inputs, outputs };
}

export function tableProblem(target: Table | DatasetLike, options: TargetOptions, network?: Network): Problem {
  refuse(options, ["domain", "samples"], "a table");
  const describe = (name: string, data: Dataset, inputs: string[], outputs: string[], notes: string[]): Problem => {
    return {
      name,
      fittedTo: { inputs, outputs, domain: columnRanges(data.x) },
      data,
      holdout: null,
      slices: null,
      formula: null,
      notes,
    };
  };
  if (isTable(target)) {
    const expected = network && expectedColumns(network);
    const { data, inputs, outputs, notes } = selectData(target, {
      inputs: options.inputs,
      outputs: options.outputs,
      expected,
    });
    return describe(target.source, data, inputs, outputs, notes);
  }
  refuse(options, ["inputs", "outputs"], "arrays");
  if (typeof target !== "object" || target === null || !("x" in target)) {
    throw new InputError("A target is a formula, a function, a table, or arrays as { x, y }.");
  }
  const data = toDataset(target);
  return describe(ARRAYS, data, genericNames("x", data.x.columns), genericNames("y", data.y.columns), []);
}
