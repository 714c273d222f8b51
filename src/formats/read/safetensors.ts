// The state dictionary of a stack of nn.Linear layers, as safetensors stores it.

import * as v from "valibot";
import { parseActivation } from "../../model/activation.ts";
import { InputError } from "../../model/errors.ts";
import { type Layer, type Network, networkOf } from "../../model/network.ts";
import { conform, fromJson, whole } from "../../model/schema.ts";
import { sum } from "../../model/statistics.ts";
import { counted, quoted } from "../../model/text.ts";
import { orderLayers } from "./layer-order.ts";
import { checkNumberCount, decodeTensor, rowsOf, sizeOf, type Tensor, tensorError, viewOf } from "./tensor.ts";

const HEADER_START = 8;
const HEADER = v.looseObject({ __metadata__: v.nullish(v.object({ activations: v.optional(v.string()) })) });
const ENTRY = v.object({
  dtype: v.picklist(["F64", "F32", "F16", "BF16"]),
  shape: v.array(whole(0)),
  data_offsets: v.tuple([whole(0), whole(0)]),
});

interface Linear extends Omit<Layer, "activation"> {
  readonly name: string;
}

/** The file starts with its header's length in 64 bits, and the header with a brace. */
export function isSafetensors(bytes: Uint8Array): boolean {
  return bytes[HEADER_START] === "{".charCodeAt(0) && viewOf(bytes).getUint32(4, true) === 0;
}

function readTensors(header: Record<string, unknown>, data: Uint8Array): Map<string, Tensor> {
  const entries = Object.entries(header)
    .map(([name, entry]) => ({ name, ...conform(ENTRY, entry, `Tensor ${quoted(name)}`) }))
    .toSorted((a, b) => a.data_offsets[0] - b.data_offsets[0]);
  checkNumberCount(sum(entries.map(({ name, shape }) => sizeOf(name, shape))), "all tensors");
  const tensors = new Map<string, Tensor>();
  let reached = 0;
  for (const {
    name,
    shape,
    dtype,
    data_offsets: [start, end],
  } of entries) {
    if (start !== reached) throw tensorError(name, "does not start where the one before it ends");
    tensors.set(name, decodeTensor(name, shape, dtype, data.subarray(start, end)));
    reached = end;
  }
  if (reached !== data.length) throw new InputError("The tensors do not end where the file does.");
  return tensors;
}

function linearLayers(tensors: ReadonlyMap<string, Tensor>): Linear[] {
  const layers: Linear[] = [];
  for (const [name, tensor] of tensors) {
    if (!/(^|\.)weight$/.test(name)) {
      if (/(^|\.)bias$/.test(name) && tensors.has(name.replace(/bias$/, "weight"))) continue;
      throw tensorError(name, "is not the weight or bias of a dense layer");
    }
    const [weights, bias] = [rowsOf(tensor), tensors.get(name.replace(/weight$/, "bias"))];
    if (bias && bias.shape.join() !== String(weights.length))
      throw tensorError(bias.name, `must be a list of ${counted(weights.length, "number")}`);
    layers.push({ name, weights, biases: bias?.values ?? null });
  }
  if (layers.length === 0) throw new InputError("It holds no tensors.");
  return layers;
}

export function readSafetensors(bytes: Uint8Array, given: readonly string[] | undefined): Network {
  const dataStart = HEADER_START + viewOf(bytes).getUint32(0, true);
  if (dataStart > bytes.length) throw new InputError("The file ends inside its header.");
  const json = fromJson(new TextDecoder().decode(bytes.subarray(HEADER_START, dataStart)), "The header");
  const { __metadata__: metadata, ...entries } = conform(HEADER, json, "The header");
  const layers = orderLayers(linearLayers(readTensors(entries, bytes.subarray(dataStart))));
  layers.slice(1).forEach(({ name, weights: [row] }, l) => {
    if (row.length !== layers[l].weights.length)
      throw tensorError(
        name,
        `takes ${counted(row.length, "input")}, but ${quoted(layers[l].name)} gives ${layers[l].weights.length}`,
      );
  });
  const names = given ?? metadata?.activations?.split(",");
  if (names?.length !== layers.length) {
    const fault = names ? `${counted(names.length, "activation")} for` : "no record of the activations of";
    const example = layers.map((_, l) => (l < layers.length - 1 ? "tanh" : "identity")).slice(-20);
    throw new InputError(
      `Found ${fault} its ${counted(layers.length, "layer")}. Give one per layer, as in --activations ${example.join()}.`,
    );
  }
  return networkOf(
    layers.map(({ weights, biases }, l) => ({ weights, biases, activation: parseActivation(names[l]) })),
  );
}
