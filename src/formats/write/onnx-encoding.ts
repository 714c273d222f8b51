// Log scales as ONNX nodes. Columns that are encoded differently are split apart, and joined again.

import type { MessageInitShape } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType,
  type NodeProtoSchema,
  TensorProto_DataType,
  type TensorProtoSchema,
} from "onnx-buf";
import { sameColumn, signOf } from "../../fibre/encoded.ts";
import { type ColumnEncoding, isLinear } from "../../model/encoding.ts";

export type Node = MessageInitShape<typeof NodeProtoSchema>;

interface Subgraph {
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

/** Encodes the inputs, or decodes the outputs. */
export function encodingGraph(
  columns: readonly ColumnEncoding[] | undefined,
  side: Side,
  from: string,
  to: string,
): Subgraph {
  if (!columns || isLinear(columns)) return { nodes: [], constants: [] };
  const starts = [...columns.keys()].filter((k) => k === 0 || !sameColumn(columns[k], columns[k - 1]));
  if (starts.length === 1) return { nodes: runNodes(columns[0], side, from, to), constants: [] };
  const [before, after] = [from, to].map((value) => starts.map((_, run) => `${value}.part${run + 1}`));
  const attribute = [{ name: "axis", type: AttributeProto_AttributeType.INT, i: -1n }];
  const widths = {
    name: `${from}.widths`,
    dims: [BigInt(starts.length)],
    dataType: TensorProto_DataType.INT64,
    int64Data: starts.map((start, run) => BigInt((starts[run + 1] ?? columns.length) - start)),
  };
  return {
    nodes: [
      { opType: "Split", input: [from, widths.name], output: before, attribute },
      ...starts.flatMap((start, run) => runNodes(columns[start], side, before[run], after[run])),
      { opType: "Concat", input: after, output: [to], attribute },
    ],
    constants: [widths],
  };
}
