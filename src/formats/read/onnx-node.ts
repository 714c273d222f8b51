// One ONNX node: its attributes, and errors that name it.

import type { AttributeProto, NodeProto } from "onnx-buf";
import { InputError } from "../../model/errors.ts";
import { quoted } from "../../model/text.ts";

/** The attributes whose meaning is taken into account. Any other could change what a node computes. */
const ATTRIBUTES = new Map([
  ["Gemm", ["alpha", "beta", "transA", "transB"]],
  ["LeakyRelu", ["alpha"]],
  ["Softmax", ["axis"]],
  ["LogSoftmax", ["axis"]],
  ["BatchNormalization", ["epsilon", "momentum", "training_mode", "spatial", "is_test"]],
  ["Elu", ["alpha"]],
  ["Swish", ["alpha"]],
  ["Gelu", ["approximate"]],
  ["Scaler", ["offset", "scale"]],
  ["Cast", ["to", "saturate"]],
  ["Reshape", ["allowzero"]],
  ["Flatten", ["axis"]],
  ["Squeeze", ["axes"]],
  ["Unsqueeze", ["axes"]],
  ["Shape", ["start", "end"]],
  ["Gather", ["axis"]],
  ["Slice", ["starts", "ends", "axes"]],
  ["Dropout", ["ratio", "seed", "is_test"]],
  ["Conv", ["auto_pad", "dilations", "group", "kernel_shape", "pads", "strides"]],
  ["Split", ["axis"]],
  ["Concat", ["axis"]],
  ["Transpose", ["perm"]],
  ["Constant", ["value", "value_float", "value_floats", "value_int", "value_ints"]],
]);

export function nodeError({ opType, name }: NodeProto, fault: string): InputError {
  return new InputError(`Operator ${quoted(opType)}${name && ` (node ${quoted(name)})`} ${fault}.`);
}

export function attribute(node: NodeProto, name: string): AttributeProto | undefined {
  return node.attribute.find((candidate) => candidate.name === name);
}

export function integers(node: NodeProto, name: string): number[] | undefined {
  return attribute(node, name)?.ints.map(Number);
}

export function checkNode(node: NodeProto): void {
  if (!(node.opType === "Scaler" ? ["ai.onnx.ml"] : ["", "ai.onnx"]).includes(node.domain))
    throw nodeError(node, `of domain ${quoted(node.domain)} is not supported`);
  const unknown = node.attribute.find(({ name }) => !ATTRIBUTES.get(node.opType)?.includes(name));
  if (unknown) throw nodeError(node, `with attribute ${quoted(unknown.name)} is not supported`);
}
