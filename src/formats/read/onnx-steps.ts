// From an ONNX graph to the chain of steps between its input and its output.

import { type NodeProto, TensorProto_DataType as DataType } from "onnx-buf";
import type { Activation } from "../../model/activation.ts";
import { InputError } from "../../model/errors.ts";
import { quoted } from "../../model/text.ts";
import { findActivation } from "./onnx-activations.ts";
import { type EncodingStep, findEncoding } from "./onnx-encoding.ts";
import { attribute, checkNode, type Graph, nodeError } from "./onnx-graph.ts";
import { type Tensor, tensorOf } from "./tensor.ts";

export type Arithmetic = "Add" | "Sub" | "Mul" | "Div";

export type Step = { readonly node: NodeProto } & (
  | { readonly kind: "dense"; readonly weights: Tensor; readonly transposed: boolean; readonly factor: number }
  | { readonly kind: Arithmetic; readonly operand: Tensor }
  | { readonly kind: "activation"; readonly activation: Activation }
  | { readonly kind: "reshape"; readonly rowLength: number | undefined }
  | EncodingStep
);

/** The name of the value that a node works on, and what it does to it. */
function stepsOf(graph: Graph, node: NodeProto, isFloat64: boolean): [string, Step[]] {
  const [first, second, third] = node.input;
  const constant = (name: string): Tensor => {
    const tensor = graph.constant(name);
    if (tensor) return tensor;
    throw nodeError(
      node,
      "needs a constant operand: branches, skip connections and computed weights are not supported",
    );
  };
  const encoding = findEncoding(graph, node);
  if (encoding) return [encoding[0], [{ node, ...encoding[1] }]];
  const kind = node.opType;
  switch (kind) {
    case "MatMul":
    case "Gemm": {
      if (attribute(node, "transA")?.i) throw nodeError(node, "with transA is not supported");
      const [factor, beta] = ["alpha", "beta"].map((name) => attribute(node, name)?.f ?? 1);
      const steps: Step[] = [
        { node, kind: "dense", weights: constant(second), transposed: !attribute(node, "transB")?.i, factor },
      ];
      const bias = third ? constant(third) : undefined;
      if (bias)
        steps.push({ node, kind: "Add", operand: { ...bias, values: bias.values.map((value) => beta * value) } });
      return [first, steps];
    }
    case "Add":
    case "Sub":
    case "Mul":
    case "Div": {
      if (!graph.isConstant(first)) return [first, [{ node, kind, operand: constant(second) }]];
      if (kind === "Div") throw nodeError(node, "must divide by a constant");
      const operand = constant(first);
      if (kind !== "Sub") return [second, [{ node, kind, operand }]];
      return [
        second,
        [
          { node, kind: "Mul", operand: tensorOf(first, [], [-1]) },
          { node, kind: "Add", operand },
        ],
      ];
    }
    case "Neg":
      return [first, [{ node, kind: "Mul", operand: tensorOf(first, [], [-1]) }]];
    case "Scaler": {
      const [offset, scale] = ["offset", "scale"].map((name) => {
        const values = attribute(node, name)?.floats ?? [];
        return tensorOf(name, [values.length], values);
      });
      return [
        first,
        [
          { node, kind: "Sub", operand: offset },
          { node, kind: "Mul", operand: scale },
        ],
      ];
    }
    case "Cast": {
      const to: DataType = Number(attribute(node, "to")?.i);
      if (to === DataType.DOUBLE || (to === DataType.FLOAT && !isFloat64)) return [first, []];
      throw nodeError(node, `to ${DataType[to] ?? "an unknown type"} would round the values`);
    }
    case "Identity":
      return [first, []];
    case "Flatten":
      if (![1n, -1n].includes(attribute(node, "axis")?.i ?? 1n)) throw nodeError(node, "must keep the samples apart");
      return [first, []];
    case "Reshape":
    case "Squeeze":
      return [
        first,
        [{ node, kind: "reshape", rowLength: kind === "Reshape" ? graph.constant(second)?.values.at(-1) : undefined }],
      ];
    default:
      throw nodeError(node, "is not supported here. Only a chain of dense layers and known activations can be read");
  }
}

/** Walks back from the output, since the last node of a spelt-out activation shows which one it is. */
export function traceSteps(graph: Graph, input: string, output: string, isFloat64: boolean): Step[] {
  const chain: Step[][] = [];
  for (let name = output; name !== input;) {
    const node = graph.producers.get(name);
    if (!node) throw new InputError(`The value ${quoted(name ?? "")} does not come from the model's input.`);
    const found = findActivation(graph, name);
    const [argument, steps]: [string, Step[]] = found
      ? [found.argument, [{ node, kind: "activation", activation: found.activation }]]
      : stepsOf(graph, node, isFloat64);
    checkNode(node);
    chain.push(steps);
    name = argument;
  }
  return chain.toReversed().flat();
}
