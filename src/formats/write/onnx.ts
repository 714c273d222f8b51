import { create, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  AttributeProto_AttributeType,
  ModelProtoSchema,
  TensorProto_DataType,
  type ValueInfoProtoSchema,
} from "onnx-buf";
import type { Activation } from "../../model/activation.ts";
import { isLinear } from "../../model/encoding.ts";
import { type Layer, outputCount, userInputCount } from "../../model/network.ts";
import type { Writer } from "./format.ts";
import { encodingGraph, type Node } from "./onnx-encoding.ts";
import { layerTensors, tensorOf } from "./tensor.ts";

/** The operators' default attributes are ours: a slope of 0.01, an alpha of 1, and the exact Gelu. */
const OPERATORS: Record<Exclude<Activation, "identity" | "silu" | "rational">, string> = {
  tanh: "Tanh",
  sigmoid: "Sigmoid",
  relu: "Relu",
  "leaky-relu": "LeakyRelu",
  elu: "Elu",
  softplus: "Softplus",
  gelu: "Gelu",
  sin: "Sin",
};

const LINKS = { softmax: "Softmax", "log-softmax": "LogSoftmax", sigmoid: "Sigmoid" };

const ONLY_FLOAT32: readonly Activation[] = ["leaky-relu", "elu", "softplus", "gelu"];

const ONE = "one";

/** The nodes that give g, for a unit that is written as z/(1 + g(z)). */
function divisorNodes(activation: "silu" | "rational", from: string, to: string): Node[] {
  if (activation === "rational") return [{ opType: "Mul", input: [from, from], output: [to] }];
  // ONNX Runtime fuses z·Sigmoid(z) into an operator that it lacks in float64, and then fails to load the file.
  return [
    { opType: "Neg", input: [from], output: [`${from}.negated`] },
    { opType: "Exp", input: [`${from}.negated`], output: [to] },
  ];
}

function activationNodes({ activation, leak }: Layer, from: string, to: string): Node[] {
  if (activation === "identity") return [];
  const attribute = leak === undefined ? [] : [{ name: "alpha", type: AttributeProto_AttributeType.FLOAT, f: leak }];
  if (activation !== "silu" && activation !== "rational")
    return [{ opType: OPERATORS[activation], input: [from], output: [to], attribute }];
  return [
    ...divisorNodes(activation, from, `${from}.term`),
    { opType: "Add", input: [ONE, `${from}.term`], output: [`${from}.divisor`] },
    { opType: "Div", input: [from, `${from}.divisor`], output: [to] },
  ];
}

export const ONNX: Writer = {
  precisions: ({ layers }) =>
    layers.some(({ activation }) => ONLY_FLOAT32.includes(activation)) ? ["float32"] : ["float64", "float32"],
  whyFloat32: "ONNX Runtime has no float64 elu, softplus or gelu, and ONNX stores the slope of leaky-relu in float32",
  write({ network, precision, name, header }) {
    const { layers, encoding } = network;
    const dataType = precision === "float32" ? TensorProto_DataType.FLOAT : TensorProto_DataType.DOUBLE;
    const tensors = layers.map((layer, l) => layerTensors(layer, l, precision));
    const [first, last] = [
      isLinear(encoding?.inputs) ? "input" : "encoded",
      isLinear(encoding?.outputs) && !encoding?.link ? "output" : "result",
    ];
    const encoder = encodingGraph(encoding?.inputs, "inputs", "input", first, dataType);
    const decoder = encodingGraph(encoding?.outputs, "outputs", last, "output", dataType);
    const link = encoding?.link ? [{ opType: LINKS[encoding.link.kind], input: [last], output: ["output"] }] : [];
    const valueBefore = (l: number): string => (l === 0 ? first : l === layers.length ? last : `layer${l}`);
    const node = layers.flatMap((layer, l): Node[] => {
      const sum = layer.activation === "identity" ? valueBefore(l + 1) : `sum${l + 1}`;
      const gemm = {
        opType: "Gemm",
        input: [valueBefore(l), ...tensors[l].map((tensor) => tensor.name)],
        output: [sum],
        attribute: [{ name: "transB", type: AttributeProto_AttributeType.INT, i: 1n }],
      };
      return [gemm, ...activationNodes(layer, sum, valueBefore(l + 1))];
    });
    const one = node.some(({ input }) => input?.includes(ONE)) ? [tensorOf(ONE, [], [1], precision)] : [];
    const batchOf = (value: string, columns: number): MessageInitShape<typeof ValueInfoProtoSchema> => {
      const dim = [
        { value: { case: "dimParam", value: "batch" } } as const,
        { value: { case: "dimValue", value: BigInt(columns) } } as const,
      ];
      return { name: value, type: { value: { case: "tensorType", value: { elemType: dataType, shape: { dim } } } } };
    };
    const model = create(ModelProtoSchema, {
      irVersion: 9n,
      // Gelu arrived in operator set 20. Without it, older runtimes can load the file too.
      opsetImport: [{ version: layers.some(({ activation }) => activation === "gelu") ? 20n : 17n }],
      producerName: "sloppynet",
      docString: header.join("\n"),
      graph: {
        name,
        node: [...encoder.nodes, ...node, ...decoder.nodes, ...link],
        initializer: [
          ...[...tensors.flat(), ...one].map((tensor) => ({
            name: tensor.name,
            dims: tensor.shape.map(BigInt),
            dataType,
            rawData: tensor.bytes,
          })),
          ...encoder.constants,
          ...decoder.constants,
        ],
        input: [batchOf("input", userInputCount(network))],
        output: [batchOf("output", outputCount(network))],
      },
    });
    return toBinary(ModelProtoSchema, model);
  },
};
