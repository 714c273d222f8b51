// An ONNX tensor's numbers, from wherever the file keeps them.

import { type TensorProto, TensorProto_DataLocation, TensorProto_DataType as DataType } from "onnx-buf";
import { quoted } from "../../model/text.ts";
import { decodeTensor, type ElementType, FROM_16_BITS, sizeOf, type Tensor, tensorError, tensorOf } from "./tensor.ts";
import type { ExternalData } from "./external-data.ts";

export const ELEMENT_TYPES = new Map<number, ElementType>([
  [DataType.DOUBLE, "F64"],
  [DataType.FLOAT, "F32"],
  [DataType.FLOAT16, "F16"],
  [DataType.BFLOAT16, "BF16"],
  [DataType.INT64, "I64"],
  [DataType.INT32, "I32"],
  [DataType.BOOL, "BOOL"],
]);

function externalBytes(name: string, proto: TensorProto, externalData: ExternalData): Uint8Array {
  const {
    location = "",
    offset = "0",
    length,
  }: Partial<Record<string, string>> = Object.fromEntries(proto.externalData.map(({ key, value }) => [key, value]));
  if (/^$|^[/\\]|^[a-z]+:/i.test(location) || location.includes("\0") || location.split(/[/\\]/).includes(".."))
    throw tensorError(name, `is stored at ${quoted(location)}, which is not in the model's folder`);
  if (!/^\d+$/.test(offset) || !/^\d+$/.test(length ?? "0")) throw tensorError(name, "has a bad offset or length");
  const bytes = externalData(location);
  if (!bytes)
    throw tensorError(name, `is stored in ${quoted(location)}, which is missing. Put that file beside the model`);
  return bytes.subarray(Number(offset), length === undefined ? undefined : Number(offset) + Number(length));
}

export function readTensor(name: string, proto: TensorProto, externalData: ExternalData): Tensor {
  const [shape, type] = [proto.dims.map(Number), ELEMENT_TYPES.get(proto.dataType)];
  if (!type)
    throw tensorError(name, `holds ${DataType[proto.dataType] ?? "unknown"} values, not floating-point numbers`);
  sizeOf(name, shape);
  if (proto.dataLocation === TensorProto_DataLocation.EXTERNAL)
    return decodeTensor(name, shape, type, externalBytes(name, proto, externalData));
  if (proto.rawData.length > 0) return decodeTensor(name, shape, type, proto.rawData);
  if (type === "F16" || type === "BF16") return tensorOf(name, shape, proto.int32Data.map(FROM_16_BITS[type]));
  if (type === "I32" || type === "BOOL") return tensorOf(name, shape, proto.int32Data);
  return tensorOf(name, shape, { F64: proto.doubleData, F32: proto.floatData, I64: proto.int64Data.map(Number) }[type]);
}
