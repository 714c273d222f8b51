// Look-ups in an ONNX graph: which node makes a value, and which values are constants or sizes.

import type { GraphProto, NodeProto, TensorProto } from "onnx-buf";
import { InputError } from "../../model/errors.ts";
import { checkLimit } from "../../model/limits.ts";
import { quoted } from "../../model/text.ts";
import type { ExternalData } from "./external-data.ts";
import { fold, foldsTo, sizesOf } from "./onnx-fold.ts";
import { checkNode, nodeError } from "./onnx-node.ts";
import { readTensor } from "./onnx-tensor.ts";
import { checkNumberCount, checkWork, sizeOf, type Tensor, tensorOf } from "./tensor.ts";

type Shapes = ReadonlyMap<string, readonly number[]>;

export class Graph {
  /** The operator set, which says what the operators mean. */
  readonly opset: number;
  readonly producers = new Map<string, NodeProto>();
  /** Constants are decoded on first use, so a missing file that nothing needs is no fault. */
  readonly #stored = new Map<string, () => Tensor>();
  /** Values that are worked out: rearranged constants, and sizes, which only a reshape may use. */
  readonly #derived = new Map<string, "constant" | "size">();
  readonly #constants = new Map<string, Tensor>();
  #numbersFolded = 0;
  #numbersRead = 0;

  constructor({ node: nodes, initializer, input }: GraphProto, opset: number, externalData: ExternalData) {
    this.opset = opset;
    checkLimit("graphNodes", nodes.length, "operators", "sloppynet is for small networks.");
    const stored = (name: string, proto: TensorProto): Tensor => {
      this.#count(sizeOf(name, proto.dims.map(Number)));
      return readTensor(name, proto, externalData);
    };
    for (const proto of initializer) this.#stored.set(proto.name, () => stored(proto.name, proto));
    // Each value is made once, before it is used, so a walk towards the input always ends.
    const known = new Set(["", ...input.map(({ name }) => name), ...this.#stored.keys()]);
    for (const node of nodes) {
      const [name] = node.output;
      if (!name || !node.input.every((used) => known.has(used)) || node.output.some((made) => made && known.has(made)))
        throw nodeError(node, "is wrongly connected");
      for (const made of node.output) known.add(made);
      for (const made of node.output) if (made) this.producers.set(made, node);
      if (node.opType === "Constant") {
        this.#stored.set(name, () => {
          checkNode(node);
          const [value] = node.attribute;
          if (value?.t) return stored(name, value.t);
          if (!value) throw nodeError(node, "has no value");
          if (value.name === "value_int") return tensorOf(name, [], [Number(value.i)]);
          const values = [...value.floats, ...value.ints.map(Number)];
          return value.name === "value_float" ? tensorOf(name, [], [value.f]) : tensorOf(name, [values.length], values);
        });
      } else if (node.opType === "Shape") this.#derived.set(name, "size");
      else if (node.input.every((used) => !used || this.#stored.has(used) || this.#derived.has(used))) {
        const onSizes = node.input.some((used) => this.#derived.get(used) === "size");
        const kind = foldsTo(node);
        if (kind) this.#derived.set(name, onSizes ? "size" : kind);
      }
    }
  }

  #count(numbers: number): void {
    this.#numbersRead += numbers;
    checkNumberCount(this.#numbersRead, "all tensors");
  }

  /** Keeps its own stack, since a chain of operators can be deeper than the call stack. */
  #evaluate(wanted: string, shapes: Shapes = new Map(), sizes = new Map<string, Tensor>()): Tensor | undefined {
    const known = (name: string): Tensor | undefined => this.#constants.get(name) ?? sizes.get(name);
    const stack = [wanted];
    for (let name = stack.pop(); name !== undefined; name = stack.pop()) {
      if (known(name)) continue;
      const [read, node] = [this.#stored.get(name), this.producers.get(name)];
      if (read) this.#constants.set(name, read());
      if (read || !node) continue;
      checkNode(node);
      const [source] = node.input;
      const missing = node.input.filter((used) => used && !known(used));
      if (node.opType === "Shape" && !this.isConstant(source)) {
        const shape = shapes.get(source);
        if (!shape) throw nodeError(node, "must measure a value on the chain of layers");
        sizes.set(name, sizesOf(node, shape));
      } else if (missing.length > 0) {
        stack.push(name);
        for (const used of missing) stack.push(used);
      } else {
        const [operands, isSize] = [node.input.map(known), this.#derived.get(name) === "size"];
        const tensor = node.opType === "Shape" ? sizesOf(node, operands[0]?.shape ?? []) : fold(node, operands, isSize);
        this.#numbersFolded += node.opType === "Identity" ? 0 : tensor.values.length;
        checkWork(this.#numbersFolded);
        (isSize ? sizes : this.#constants).set(name, tensor);
      }
    }
    return known(wanted);
  }

  isConstant(name: string): boolean {
    return this.#stored.has(name) || this.#derived.get(name) === "constant";
  }

  constant(name: string): Tensor | undefined {
    return this.isConstant(name) ? this.#evaluate(name) : undefined;
  }

  /** Gives the lists of sizes or axes that reshapes take, from the shapes of the values that are known by then. */
  listReader(shapes: Shapes): (name: string) => readonly number[] {
    const sizes = new Map<string, Tensor>();
    return (name) => {
      const tensor =
        this.#stored.has(name) || this.#derived.has(name) ? this.#evaluate(name, shapes, sizes) : undefined;
      if (tensor) return tensor.values;
      throw new InputError(`The shape ${quoted(name)} is computed in a way that is not supported.`);
    };
  }
}
