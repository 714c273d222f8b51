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
import type { Precision } from "../../model/precision.ts";
import { searchSteps } from "../../spline/segments.ts";
import type { Export, Writer } from "./format.ts";
import { encodingGraph, integers, type Node, type Subgraph } from "./onnx-encoding.ts";
import { layerTensors, type Tensor, tensorOf } from "./tensor.ts";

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

const DATA_TYPES = { float32: TensorProto_DataType.FLOAT, float64: TensorProto_DataType.DOUBLE };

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

function layersGraph({ network: { layers }, precision }: Export, from: string, to: string): Subgraph {
  const tensors = layers.map((layer, l) => layerTensors(layer, l, precision));
  const valueBefore = (l: number): string => (l === 0 ? from : l === layers.length ? to : `layer${l}`);
  const nodes = layers.flatMap((layer, l): Node[] => {
    const sum = layer.activation === "identity" ? valueBefore(l + 1) : `sum${l + 1}`;
    const gemm = {
      opType: "Gemm",
      input: [valueBefore(l), ...tensors[l].map((tensor) => tensor.name)],
      output: [sum],
      attribute: [{ name: "transB", type: AttributeProto_AttributeType.INT, i: 1n }],
    };
    return [gemm, ...activationNodes(layer, sum, valueBefore(l + 1))];
  });
  const one = nodes.some(({ input }) => input?.includes(ONE)) ? [tensorOf(ONE, [], [1], precision)] : [];
  return { nodes, constants: [...tensors.flat(), ...one].map((tensor) => constantOf(tensor, precision)) };
}

function constantOf({ name, shape, bytes }: Tensor, precision: Precision): Subgraph["constants"][number] {
  return { name, dims: shape.map(BigInt), dataType: DATA_TYPES[precision], rawData: bytes };
}

const step = (opType: string, input: string[], output: string): Node => ({ opType, input, output: [output] });

function limitsGraph({ limits = [], precision }: Export, from: string, to: string): Subgraph {
  const ends = ["lowest", "highest"].map((name, end) =>
    tensorOf(
      name,
      [limits.length],
      limits.map((range) => (range ?? [-Infinity, Infinity])[end]),
      precision,
    ),
  );
  return {
    nodes: [step("Max", [from, "lowest"], "raised"), step("Min", ["raised", "highest"], to)],
    constants: ends.map((tensor) => constantOf(tensor, precision)),
  };
}

/** Bisection, unrolled. The last segment is repeated up to a power of two. */
function segmentsGraph({ segments = [], precision }: Export, from: string, to: string): Subgraph {
  const strides = searchSteps(segments.length);
  const padded = Array.from({ length: 2 * strides[0] }, (_, k) => segments[k] ?? segments.at(-1));
  const parts = ["knot", "value", "slope"] as const;
  return {
    nodes: [
      ...strides.flatMap((stride, k) => [
        step("Add", [`found${k}`, `stride${stride}`], `next${k}`),
        step("Gather", ["knots", `next${k}`], `knot${k}`),
        step("LessOrEqual", [`knot${k}`, from], `passed${k}`),
        step("Where", [`passed${k}`, `next${k}`, `found${k}`], `found${k + 1}`),
      ]),
      ...parts.map((part) => step("Gather", [`${part}s`, `found${strides.length}`], part)),
      step("Sub", [from, "knot"], "run"),
      step("Mul", ["slope", "run"], "rise"),
      step("Add", ["rise", "value"], to),
    ],
    constants: [
      integers("found0", [0]),
      ...strides.map((stride) => integers(`stride${stride}`, [stride])),
      ...parts.map((part) =>
        constantOf(
          tensorOf(
            `${part}s`,
            [padded.length],
            padded.map((segment) => segment[part]),
            precision,
          ),
          precision,
        ),
      ),
    ],
  };
}

type Stage = (from: string, to: string) => Subgraph;

/** Each has the name of the value that it gives. */
function stagesOf(job: Export): [string, Stage][] {
  const { encoding } = job.network;
  const coding = (side: "inputs" | "outputs"): Stage | false =>
    !isLinear(encoding?.[side]) &&
    ((from, to) => encodingGraph(encoding![side], side, from, to, DATA_TYPES[job.precision]));
  const link = encoding?.link && LINKS[encoding.link.kind];
  const stages: Record<string, Stage | false | undefined> = {
    held: job.limits && ((from, to) => limitsGraph(job, from, to)),
    encoded: coding("inputs"),
    result: (from, to) => (job.segments ? segmentsGraph : layersGraph)(job, from, to),
    decoded: link ? (from, to) => ({ nodes: [step(link, [from], to)], constants: [] }) : coding("outputs"),
  };
  return Object.entries(stages).filter((stage): stage is [string, Stage] => Boolean(stage[1]));
}

export const ONNX: Writer = {
  precisions: ({ layers }) =>
    layers.some(({ activation }) => ONLY_FLOAT32.includes(activation)) ? ["float32"] : ["float64", "float32"],
  whyFloat32: "ONNX Runtime has no float64 elu, softplus or gelu, and ONNX stores the slope of leaky-relu in float32",
  tables: "for float32",
  write(job) {
    const { network, precision, name, header } = job;
    const stages = stagesOf(job);
    const values = ["input", ...stages.slice(0, -1).map(([value]) => value), "output"];
    const parts = stages.map(([, stage], k) => stage(values[k], values[k + 1]));
    const batchOf = (value: string, columns: number): MessageInitShape<typeof ValueInfoProtoSchema> => {
      const dim = [
        { value: { case: "dimParam", value: "batch" } } as const,
        { value: { case: "dimValue", value: BigInt(columns) } } as const,
      ];
      return {
        name: value,
        type: { value: { case: "tensorType", value: { elemType: DATA_TYPES[precision], shape: { dim } } } },
      };
    };
    // Gelu arrived in operator set 20. Without it, older runtimes can load the file too.
    const [operatorSet, irVersion] = network.layers.some(({ activation }) => activation === "gelu")
      ? [20n, 9n]
      : [17n, 8n];
    const model = create(ModelProtoSchema, {
      irVersion,
      opsetImport: [{ version: operatorSet }],
      producerName: "sloppynet",
      docString: header.join("\n"),
      graph: {
        name,
        node: parts.flatMap(({ nodes }) => nodes),
        initializer: parts.flatMap(({ constants }) => constants),
        input: [batchOf("input", userInputCount(network))],
        output: [batchOf("output", outputCount(network))],
      },
    });
    return toBinary(ModelProtoSchema, model);
  },
};
