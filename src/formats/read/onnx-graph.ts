// Look-ups in an ONNX graph: which node makes a value, and which values are constants.

import type { AttributeProto, GraphProto, NodeProto, TensorProto } from "onnx-buf";
import { InputError } from "../../model/errors.ts";
import { checkLimit } from "../../model/limits.ts";
import { quoted } from "../../model/text.ts";
import type { ExternalData } from "./external-data.ts";
import { readTensor } from "./onnx-tensor.ts";
import { checkNumberCount, rowsOf, sizeOf, type Tensor, tensorOf } from "./tensor.ts";

/** The attributes whose meaning is taken into account. Any other could change what a node computes. */
const ATTRIBUTES = new Map([
  ["Gemm", ["alpha", "beta", "transA", "transB"]],
  ["LeakyRelu", ["alpha"]],
  ["Elu", ["alpha"]],
  ["Swish", ["alpha"]],
  ["Gelu", ["approximate"]],
  ["Scaler", ["offset", "scale"]],
  ["Cast", ["to", "saturate"]],
  ["Reshape", ["allowzero"]],
  ["Flatten", ["axis"]],
  ["Squeeze", ["axes"]],
  ["Split", ["axis"]],
  ["Concat", ["axis"]],
  ["Transpose", ["perm"]],
  ["Constant", ["value", "value_float", "value_floats", "value_ints"]],
]);

export function nodeError({ opType, name }: NodeProto, fault: string): InputError {
  return new InputError(`Operator ${quoted(opType)}${name && ` (node ${quoted(name)})`} ${fault}.`);
}

export function attribute(node: NodeProto, name: string): AttributeProto | undefined {
  return node.attribute.find((candidate) => candidate.name === name);
}

export function checkNode(node: NodeProto): void {
  if (!(node.opType === "Scaler" ? ["ai.onnx.ml"] : ["", "ai.onnx"]).includes(node.domain))
    throw nodeError(node, `of domain ${quoted(node.domain)} is not supported`);
  const unknown = node.attribute.find(({ name }) => !ATTRIBUTES.get(node.opType)?.includes(name));
  if (unknown) throw nodeError(node, `with attribute ${quoted(unknown.name)} is not supported`);
}

export class Graph {
  readonly producers = new Map<string, NodeProto>();
  readonly #constants = new Map<string, () => Tensor>();
  #numbersRead = 0;

  constructor({ node: nodes, initializer, input }: GraphProto, externalData: ExternalData) {
    checkLimit("graphNodes", nodes.length, "operators", "sloppynet is for small networks.");
    const stored = (name: string, proto: TensorProto): Tensor => {
      this.#count(sizeOf(name, proto.dims.map(Number)));
      return readTensor(name, proto, externalData);
    };
    for (const proto of initializer) this.#define(proto.name, () => stored(proto.name, proto));
    // Each value is made once, before it is used, so a walk towards the input always ends.
    const known = new Set(["", ...input.map(({ name }) => name), ...this.#constants.keys()]);
    for (const node of nodes) {
      const [name] = node.output;
      if (!name || !node.input.every((used) => known.has(used)) || node.output.some((made) => made && known.has(made)))
        throw nodeError(node, "is wrongly connected");
      for (const made of node.output) known.add(made);
      for (const made of node.output) if (made) this.producers.set(made, node);
      const source = this.#constants.get(node.input[0]);
      if (node.opType === "Constant") {
        this.#define(name, () => {
          checkNode(node);
          const [value] = node.attribute;
          if (value?.t) return stored(name, value.t);
          if (!value) throw nodeError(node, "has no value");
          const values = [...value.floats, ...value.ints.map(Number)];
          return value.name === "value_float" ? tensorOf(name, [], [value.f]) : tensorOf(name, [values.length], values);
        });
      } else if (source && node.opType === "Identity") {
        checkNode(node);
        this.#constants.set(name, source);
      } else if (source && node.opType === "Transpose") {
        checkNode(node);
        if ((attribute(node, "perm")?.ints.join() ?? "1,0") !== "1,0") throw nodeError(node, "must swap two axes");
        const tensor = source();
        this.#count(tensor.values.length);
        const swapped = { name: tensor.name, shape: tensor.shape.toReversed(), values: rowsOf(tensor, true).flat() };
        this.#constants.set(name, () => swapped);
      }
    }
  }

  #count(numbers: number): void {
    this.#numbersRead += numbers;
    checkNumberCount(this.#numbersRead, "all tensors");
  }

  /** Constants are decoded on first use, so a missing file that nothing needs is no fault. */
  #define(name: string, read: () => Tensor): void {
    let tensor: Tensor | undefined;
    this.#constants.set(name, () => (tensor ??= read()));
  }

  isConstant(name: string): boolean {
    return this.#constants.has(name);
  }

  constant(name: string): Tensor | undefined {
    return this.#constants.get(name)?.();
  }
}
