import * as v from "valibot";
import type { ExternalData } from "../formats/read/external-data.ts";
import { isSafetensors, readSafetensors } from "../formats/read/safetensors.ts";
import { InputError } from "../model/errors.ts";
import { checkFileSize } from "../model/limits.ts";
import { flatten, type Network, withParameters } from "../model/network.ts";
import { isClass, meanNetwork, type Model, parseClass } from "../model/network-class.ts";
import { parseNetwork } from "../model/parse-network.ts";
import { callback, conform, fromJson } from "../model/schema.ts";

export interface ReadNetworkOptions {
  /** The file's name, for messages. */
  readonly source?: string;
  /** For safetensors: one per layer, the last included. Other formats record their own. */
  readonly activations?: readonly string[];
  /** For ONNX: gives the bytes of a file that the model names, relative to its folder. */
  readonly externalData?: ExternalData;
}

const OPTIONS = v.strictObject({
  source: v.optional(v.string(), "The network"),
  activations: v.optional(v.array(v.string())),
  externalData: callback<ExternalData>(),
});

/** A network file, or a command's JSON output that holds a network. */
function readJson(text: string, source: string): Model {
  const json = fromJson(text, source) as { format?: unknown; network?: unknown } | null;
  if (json?.format === "sloppynet/study")
    throw new InputError(`${source} is a whole study. Use the best.json beside it.`);
  return isClass(json) ? parseClass(json, source) : parseNetwork(json?.network ?? json, source);
}

/** Reads a network from sloppynet's JSON, ONNX or safetensors. The content tells which. A class gives its mean. */
export async function readNetwork(bytes: Uint8Array, options: ReadNetworkOptions = {}): Promise<Network> {
  const model = await readModel(bytes, options);
  return isClass(model) ? meanNetwork(model) : model;
}

/** As `readNetwork`, but a class keeps its members. */
export async function readModel(bytes: Uint8Array, options: ReadNetworkOptions = {}): Promise<Model> {
  const { source, activations, externalData } = conform(OPTIONS, options, "Bad option");
  if (!(bytes instanceof Uint8Array)) throw new InputError("readNetwork takes a file's bytes, as a Uint8Array.");
  checkFileSize(bytes.length, source);
  if (/\.(pt|pth|pkl|ckpt|joblib|h5|keras)$/i.test(source))
    throw new InputError(`${source} is in a framework's own format. Export the model to ONNX or safetensors.`);
  const holdsTensors = isSafetensors(bytes);
  if (!holdsTensors) {
    const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
    if (/\.json$/i.test(source) || /^\s*[{[]/.test(legacyHookDecode(bytes.subarray(0, 1024))))
      return readJson(legacyHookDecode(bytes), source);
  }
  let network: Network;
  try {
    network = holdsTensors
      ? readSafetensors(bytes, activations)
      : (await import("../formats/read/onnx.ts")).readOnnx(bytes, externalData ?? (() => undefined));
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${source}: ${error.message}`) : error;
  }
  // Rewriting the parameters clears any −0, which JSON cannot hold.
  return parseNetwork({ ...network, layers: withParameters(network, flatten(network)).layers }, source);
}
