// A table, or arrays, as a problem.

import { encoded } from "../engine/encode.ts";
import { type Dataset, type DatasetLike, toDataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { columnOf, rowOf } from "../model/matrix.ts";
import { inputCount, type Network, outputCount } from "../model/network.ts";
import { checkMatches } from "../model/parse-network.ts";
import { columnRanges } from "../model/statistics.ts";
import { quoted } from "../model/text.ts";
import { ARRAYS, genericNames, type Problem, refuse, type TargetOptions } from "./problem.ts";
import { refuseZero } from "./sampled.ts";
import { chooseScales, encodingOf, type ScaleRequest } from "./scales.ts";
import { type Expected, selectData } from "./table/select.ts";
import { isTable, type Table } from "./table/table.ts";

/** What a network expects of a table's columns. */
export function expectedColumns(network: Network): Expected {
  const { inputs, outputs } = network.fittedTo ?? {};
  return { inputCount: inputCount(network), outputCount: outputCount(network), inputs, outputs };
}

export function tableProblem(
  target: Table | DatasetLike,
  options: TargetOptions,
  network: Network | undefined,
  scales: ScaleRequest,
): Problem {
  refuse(options, ["domain", "samples"], "a table");
  const describe = (name: string, data: Dataset, inputs: string[], outputs: string[], notes: string[]): Problem => {
    if (network) checkMatches(network, data);
    const fittedTo = { inputs, outputs, domain: columnRanges(data.x) };
    const zero = scales.relative ? data.y.data.indexOf(0) : -1;
    if (zero >= 0)
      refuseZero(quoted(outputs[zero % outputs.length]), rowOf(data.x, Math.floor(zero / outputs.length)), fittedTo);
    const names = [...inputs, ...outputs];
    const inputColumns = fittedTo.domain.map((range, k) => ({
      name: inputs[k],
      range,
      values: (): Float64Array => columnOf(data.x, k),
    }));
    const outputColumns = columnRanges(data.y).map((range, k) => ({ name: outputs[k], range }));
    const encoding = encodingOf(
      chooseScales("inputs", inputColumns, scales, names),
      chooseScales("outputs", outputColumns, scales, names),
    );
    return {
      name,
      fittedTo,
      ...(encoding && { encoding }),
      data: { x: encoded(encoding?.inputs, data.x), y: encoded(encoding?.outputs, data.y) },
      holdout: null,
      reserve: null,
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
