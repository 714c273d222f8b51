// From an ONNX graph to the chain of steps between its input and its output.

import { type NodeProto, TensorProto_DataType as DataType } from "onnx-buf";
import type { Activation } from "../../model/activation.ts";
import type { Link as OutputLink } from "../../model/encoding.ts";
import { InputError } from "../../model/errors.ts";
import { quoted } from "../../model/text.ts";
import { argumentOf, findActivation, leakOf } from "./onnx-activations.ts";
import { RESHAPES } from "./onnx-axes.ts";
import { type EncodingStep, findEncoding } from "./onnx-encoding.ts";
import type { Graph } from "./onnx-graph.ts";
import { attribute, checkNode, nodeError } from "./onnx-node.ts";
import { productOf, type Tensor, tensorOf } from "./tensor.ts";

export type Arithmetic = "Add" | "Sub" | "Mul" | "Div";

interface DenseStep {
  readonly kind: "dense";
  readonly weights: Tensor;
  /** The weights with two axes. If `transposed`, each column is a unit's. */
  readonly matrix: Tensor;
  readonly transposed: boolean;
  readonly factor: number;
  /** Which operand of the product A·B the data are. */
  readonly dataSide: "A" | "B";
}

export type Step = { readonly node: NodeProto } & (
  | DenseStep
  | { readonly kind: Arithmetic; readonly operand: Tensor }
  | { readonly kind: "activation"; readonly activation: Activation; readonly leak?: number }
  | { readonly kind: "link"; readonly link: OutputLink["kind"] }
  | { readonly kind: "norm"; readonly scale: number[]; readonly shift: number[] }
  | { readonly kind: "reshape" }
  | { readonly kind: "transpose" }
  | EncodingStep
);

/** The steps that give one value of the chain from the one before it. */
export interface Link {
  readonly output: string;
  readonly steps: readonly Step[];
}

function productStep(node: NodeProto, weights: Tensor, dataSide: "A" | "B"): Step {
  const isFlipped = Boolean(attribute(node, dataSide === "A" ? "transB" : "transA")?.i);
  const transposed = (dataSide === "A") !== isFlipped;
  let { shape } = weights;
  if (node.opType === "MatMul" && shape.length === 1) shape = transposed ? [shape[0], 1] : [1, shape[0]];
  else if (node.opType === "MatMul" && productOf(shape.slice(0, -2)) === 1) shape = shape.slice(-2);
  if (shape.length !== 2) throw nodeError(node, `needs one matrix, but tensor ${quoted(weights.name)} is not one`);
  const factor = attribute(node, "alpha")?.f ?? 1;
  return { node, kind: "dense", weights, matrix: { ...weights, shape }, transposed, factor, dataSide };
}

function convolutionSteps(node: NodeProto, weights: Tensor, bias: Tensor | undefined): Step[] {
  const [units, ...rest] = weights.shape;
  if (rest.length < 2) throw nodeError(node, `needs a kernel, but tensor ${quoted(weights.name)} is not one`);
  const matrix = { ...weights, shape: [units, productOf(rest)] };
  const dense: Step = { node, kind: "dense", weights, matrix, transposed: false, factor: 1, dataSide: "A" };
  if (!bias) return [dense];
  const operand = tensorOf(bias.name, [units, ...rest.slice(1).fill(1)], bias.values);
  return [dense, { node, kind: "Add", operand }];
}

function normStep(node: NodeProto, lists: readonly (readonly number[])[]): Step {
  const [gain, bias, mean, variance] = lists;
  if (attribute(node, "training_mode")?.i || node.output.filter(Boolean).length > 1)
    throw nodeError(node, "is in training mode, so it mixes rows. Export the model after eval()");
  if (lists.some(({ length }) => length !== gain.length)) throw nodeError(node, "needs lists of one length");
  const scale = gain.map((value, k) => value / Math.sqrt(variance[k] + (attribute(node, "epsilon")?.f ?? 1e-5)));
  return { node, kind: "norm", scale, shift: bias.map((value, k) => value - mean[k] * scale[k]) };
}

/** scikit-learn gives two classes' probabilities as 1 − p beside p. */
function twoClassLogit(graph: Graph, { input }: NodeProto): string | undefined {
  const isPair = input.length === 2 && argumentOf(graph, input[0], ["Sub", 1, "z"]) === input[1];
  return isPair ? argumentOf(graph, input[1], ["Sigmoid", "z"]) : undefined;
}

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
  const logged = node.opType === "Log" ? graph.producers.get(first) : undefined;
  if (logged?.opType === "Softmax") {
    checkNode(logged);
    return [logged.input[0], [{ node: logged, kind: "link", link: "log-softmax" }]];
  }
  const logit = node.opType === "Concat" ? twoClassLogit(graph, node) : undefined;
  if (logit !== undefined) return [logit, [{ node, kind: "link", link: "sigmoid" }]];
  const encoding = findEncoding(graph, node);
  if (encoding) return [encoding[0], [{ node, ...encoding[1] }]];
  const kind = node.opType;
  if (graph.opset < 7 && /^(?:Dropout|BatchNormalization)$/.test(kind) && !attribute(node, "is_test")?.i)
    throw nodeError(node, "is in training mode. Export the model after eval()");
  if (RESHAPES.has(kind)) return [first, [{ node, kind: "reshape" }]];
  switch (kind) {
    case "MatMul":
    case "Gemm": {
      const [data, weights, dataSide] = graph.isConstant(first)
        ? [second, first, "B" as const]
        : [first, second, "A" as const];
      const steps = [productStep(node, constant(weights), dataSide)];
      const beta = attribute(node, "beta")?.f ?? 1;
      const bias = third ? constant(third) : undefined;
      if (bias)
        steps.push({ node, kind: "Add", operand: { ...bias, values: bias.values.map((value) => beta * value) } });
      return [data, steps];
    }
    case "Conv":
      return [first, convolutionSteps(node, constant(second), third ? constant(third) : undefined)];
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
    case "Softmax":
    case "LogSoftmax":
      return [first, [{ node, kind: "link", link: kind === "Softmax" ? "softmax" : "log-softmax" }]];
    case "BatchNormalization":
      return [
        first,
        [
          normStep(
            node,
            [1, 2, 3, 4].map((k) => constant(node.input[k]).values),
          ),
        ],
      ];
    case "LayerNormalization":
      throw nodeError(node, "is layer norm, which depends on each sample and cannot be folded into a dense layer");
    case "Identity":
      return [first, []];
    case "Dropout":
      if (third && constant(third).values[0] !== 0)
        throw nodeError(node, "is in training mode, so it drops values at random. Export the model after eval()");
      return [first, []];
    case "Transpose":
      return [first, [{ node, kind: "transpose" }]];
    default:
      throw nodeError(node, "is not supported here. Only a chain of dense layers and known activations can be read");
  }
}

/** Walks back from the output, since the last node of a spelt-out activation shows which one it is. */
export function traceSteps(graph: Graph, input: string, output: string, isFloat64: boolean): Link[] {
  const chain: Link[] = [];
  for (let name = output; name !== input;) {
    const node = graph.producers.get(name);
    if (!node) throw new InputError(`The value ${quoted(name ?? "")} does not come from the model's input.`);
    const found = findActivation(graph, name);
    const [argument, steps]: [string, Step[]] = found
      ? [found.argument, [{ node, kind: "activation", activation: found.activation, leak: leakOf(node) }]]
      : stepsOf(graph, node, isFloat64);
    checkNode(node);
    if (name !== node.output[0]) throw nodeError(node, "is supported only through its first output");
    chain.push({ output: name, steps });
    name = argument;
  }
  return chain.toReversed();
}
