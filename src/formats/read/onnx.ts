import { fromBinary } from "@bufbuild/protobuf";
import { type ModelProto, ModelProtoSchema, TensorProto_DataType as DataType } from "onnx-buf";
import { InputError } from "../../model/errors.ts";
import type { Network } from "../../model/network.ts";
import { counted, quoted } from "../../model/text.ts";
import { Graph } from "./onnx-graph.ts";
import { withoutLabelOutput } from "./onnx-labels.ts";
import { assemble, sharesWeights } from "./onnx-layers.ts";
import { followRows } from "./onnx-rows.ts";
import { traceSteps } from "./onnx-steps.ts";
import type { ExternalData } from "./external-data.ts";
import { ELEMENT_TYPES } from "./onnx-tensor.ts";

function decodeModel(bytes: Uint8Array): ModelProto | undefined {
  try {
    return fromBinary(ModelProtoSchema, bytes, { readUnknownFields: false });
  } catch {
    return undefined;
  }
}

export function readOnnx(bytes: Uint8Array, externalData: ExternalData): Network {
  const { graph: proto, opsetImport } = decodeModel(bytes) ?? {};
  if (!proto) throw new InputError("It is damaged, or is not a network in JSON, ONNX or safetensors.");
  const opset = opsetImport?.find(({ domain }) => domain === "" || domain === "ai.onnx")?.version;
  const graph = new Graph(proto, Number(opset ?? Infinity), externalData);
  const { outputs, labels } = withoutLabelOutput(graph, proto);
  // Older files list their weights among the inputs.
  const inputs = proto.input.filter(({ name }) => !graph.isConstant(name));
  if (inputs.length !== 1 || outputs.length !== 1) {
    const makers = outputs.slice(0, 6).map((name) => quoted(graph.producers.get(name)?.opType ?? name));
    throw new InputError(
      `It has ${counted(inputs.length, "input tensor")} and ${counted(outputs.length, "output tensor")} (${makers.join(", ")}), but needs one of each.`,
    );
  }
  const [{ name, type }] = inputs;
  const declared = type?.value.case === "tensorType" ? type.value.value : undefined;
  const element = ELEMENT_TYPES.get(declared?.elemType ?? DataType.UNDEFINED);
  if (!element?.includes("F")) throw new InputError(`Its input ${quoted(name)} is not a floating-point tensor.`);
  const shape = declared?.shape?.dim.map(({ value: { value } }) =>
    typeof value === "bigint" && value > 0n ? Number(value) : undefined,
  );
  const chain = traceSteps(graph, name, outputs[0], element === "F64");
  const plain = assemble(followRows(graph, chain, name, shape ?? []));
  const link = plain.encoding?.link;
  const network = link && labels ? { ...plain, encoding: { ...plain.encoding!, link: { ...link, labels } } } : plain;
  return sharesWeights(chain.flatMap(({ steps }) => steps)) ? { ...network, sharedWeights: true } : network;
}
