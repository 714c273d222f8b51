// Log scales and levels as ONNX nodes. Columns that are encoded differently are split apart, and joined again.

import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType,
  type NodeProtoSchema,
  TensorProto_DataType,
  type TensorProtoSchema,
} from "onnx-buf";
import { sameColumn, signOf } from "../../fibre/encoded.ts";
import { type ColumnEncoding, levelsOf } from "../../model/encoding.ts";

export type Node = MessageInitShape<typeof NodeProtoSchema>;

export interface Subgraph {
  readonly nodes: Node[];
  readonly constants: MessageInitShape<typeof TensorProtoSchema>[];
}

type Side = "inputs" | "outputs";

function runNodes(column: ColumnEncoding, side: Side, from: string, to: string): Node[] {
  const sign = signOf(column);
  const negation = sign < 0 ? ["Neg"] : [];
  const operators = sign === 0 ? ["Identity"] : side === "inputs" ? [...negation, "Log"] : ["Exp", ...negation];
  const values = [from, ...negation.map(() => `${from}.magnitude`), to];
  return operators.map((opType, k) => ({ opType, input: [values[k]], output: [values[k + 1]] }));
}

const LAST_AXIS = [{ name: "axis", type: AttributeProto_AttributeType.INT, i: -1n }];

export function integers(name: string, values: readonly number[]): Subgraph["constants"][number] {
  return { name, dims: [BigInt(values.length)], dataType: TensorProto_DataType.INT64, int64Data: values.map(BigInt) };
}

/** From a column of indexes to its indicators. They are divided by the number of matches, so that a bad index gives NaN. */
function indicatorGraph(count: number, from: string, to: string, dataType: TensorProto_DataType): Subgraph {
  const [indexes, levels, equal, matches, axis, found, widths, first, rest] =
    "indexes levels equal matches axis found widths first rest".split(" ").map((part) => `${from}.${part}`);
  const cast = [{ name: "to", type: AttributeProto_AttributeType.INT, i: BigInt(dataType) }];
  return {
    nodes: [
      { opType: "Cast", input: [indexes], output: [levels], attribute: cast },
      { opType: "Equal", input: [from, levels], output: [equal] },
      { opType: "Cast", input: [equal], output: [matches], attribute: cast },
      { opType: "ReduceSum", input: [matches, axis], output: [found] },
      { opType: "Split", input: [matches, widths], output: [first, rest], attribute: LAST_AXIS },
      { opType: "Div", input: [rest, found], output: [to] },
    ],
    constants: [integers(indexes, [...Array(count).keys()]), integers(axis, [1]), integers(widths, [1, count - 1])],
  };
}

/** Encodes the inputs, or decodes the outputs. */
export function encodingGraph(
  columns: readonly ColumnEncoding[],
  side: Side,
  from: string,
  to: string,
  dataType: TensorProto_DataType,
): Subgraph {
  const runGraph = (column: ColumnEncoding, input: string, output: string): Subgraph =>
    column.kind === "categorical"
      ? indicatorGraph(column.levels.length, input, output, dataType)
      : { nodes: runNodes(column, side, input, output), constants: [] };
  const starts = [...columns.keys()].filter(
    (k) => k === 0 || levelsOf(columns[k]) || !sameColumn(columns[k], columns[k - 1]),
  );
  if (starts.length === 1) return runGraph(columns[0], from, to);
  const [before, after] = [from, to].map((value) => starts.map((_, run) => `${value}.part${run + 1}`));
  const widths = `${from}.widths`;
  const runs = starts.map((start, run) => runGraph(columns[start], before[run], after[run]));
  return {
    nodes: [
      { opType: "Split", input: [from, widths], output: before, attribute: LAST_AXIS },
      ...runs.flatMap(({ nodes }) => nodes),
      { opType: "Concat", input: after, output: [to], attribute: LAST_AXIS },
    ],
    constants: [
      integers(
        widths,
        starts.map((start, run) => (starts[run + 1] ?? columns.length) - start),
      ),
      ...runs.flatMap(({ constants }) => constants),
    ],
  };
}
