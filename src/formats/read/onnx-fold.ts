// Operators that are worked out while reading: those that rearrange constants, and those that compute shapes.

import { type NodeProto, TensorProto_DataType as DataType } from "onnx-buf";
import { sum } from "../../model/statistics.ts";
import { checkRank, permutationOf, reshaped, RESHAPES, transposed } from "./onnx-axes.ts";
import { attribute, integers, nodeError } from "./onnx-node.ts";
import { checkNumberCount, type Tensor, tensorOf } from "./tensor.ts";

const REARRANGING = new Set([...RESHAPES, "Identity", "Transpose", "Cast", "Gather", "Slice", "Concat"]);

/** For sizes only: weights that are computed are not the model's parameters. */
const INTEGER_ARITHMETIC = new Map<string, (a: number, b: number) => number>([
  ["Add", (a, b) => a + b],
  ["Sub", (a, b) => a - b],
  ["Mul", (a, b) => a * b],
  ["Div", (a, b) => Math.trunc(a / b)],
  ["Mod", (a, b) => a - b * Math.floor(a / b)],
]);

/** What a node makes of constants, if it can be worked out. */
export function foldsTo({ opType }: NodeProto): "constant" | "size" | undefined {
  if (REARRANGING.has(opType)) return "constant";
  return INTEGER_ARITHMETIC.has(opType) ? "size" : undefined;
}

/** What a Shape node gives for a value of this shape. */
export function sizesOf(node: NodeProto, shape: readonly number[]): Tensor {
  const sizes = shape.slice(Number(attribute(node, "start")?.i ?? 0), Number(attribute(node, "end")?.i ?? Infinity));
  return { name: node.output[0], shape: [sizes.length], values: sizes };
}

function cast(node: NodeProto, values: readonly number[], onSizes: boolean): readonly number[] {
  const to: DataType = Number(attribute(node, "to")?.i);
  if ((to === DataType.INT64 || to === DataType.INT32) && values.every(Number.isInteger)) return values;
  if (!onSizes && (to === DataType.DOUBLE || (to === DataType.FLOAT && values.every((x) => x === Math.fround(x)))))
    return values;
  throw nodeError(node, `to ${DataType[to] ?? "an unknown type"} would round the values`);
}

function foldLists(node: NodeProto, operands: readonly (Tensor | undefined)[], first: Tensor): Tensor {
  const [name, second] = [node.output[0], operands[1]];
  const list = (values: readonly number[]): Tensor => ({ name, shape: [values.length], values });
  if (operands.some((operand) => operand && operand.shape.length > 1))
    throw nodeError(node, "is supported only on lists, such as shapes: computed weights are not supported");
  if (node.opType === "Concat") {
    checkNumberCount(sum(operands.map((operand) => operand?.values.length ?? 0)), "a list");
    return list(operands.flatMap((operand) => operand?.values ?? []));
  }
  if (node.opType === "Slice") {
    const [starts, ends] = ["starts", "ends"].map((key, k) => operands[k + 1]?.values ?? integers(node, key));
    if (starts?.length !== 1 || ends?.length !== 1 || (operands[4]?.values[0] ?? 1) !== 1)
      throw nodeError(node, "needs one start, one end and a step of 1");
    return list(first.values.slice(starts[0], ends[0]));
  }
  if (!second) throw nodeError(node, "lacks its second input");
  const operation = INTEGER_ARITHMETIC.get(node.opType);
  if (!operation) {
    const picked = second.values.flatMap((index) => first.values.at(index) ?? []);
    if (picked.length < second.values.length) throw nodeError(node, "has an index that is out of range");
    return { name, shape: second.shape, values: picked };
  }
  if (![first, second].every(({ values }) => values.every(Number.isInteger)))
    throw nodeError(node, "must compute a shape from whole numbers");
  const [a, b] = [first, second].map(
    ({ values }) =>
      (k: number) =>
        values[values.length === 1 ? 0 : k],
  );
  const length = Math.max(first.values.length, second.values.length);
  return tensorOf(
    name,
    first.shape.length + second.shape.length > 0 ? [length] : [],
    Array.from({ length }, (_, k) => operation(a(k), b(k))),
  );
}

/** A rearranged tensor keeps its name, so that messages and the search for shared weights see the stored one. */
export function fold(node: NodeProto, operands: readonly (Tensor | undefined)[], onSizes: boolean): Tensor {
  const [first, second] = operands;
  if (!first) throw nodeError(node, "is wrongly connected");
  const { name, shape, values } = first;
  checkRank(node, shape.length);
  if (node.opType === "Identity") return first;
  if (node.opType === "Cast") return { name, shape, values: cast(node, values, onSizes) };
  if (RESHAPES.has(node.opType)) return { name, shape: reshaped(node, shape, second?.values), values };
  if (node.opType !== "Transpose") return foldLists(node, operands, first);
  const order = permutationOf(node, shape.length);
  return { name, shape: order.map((axis) => shape[axis]), values: transposed(values, shape, order) };
}
