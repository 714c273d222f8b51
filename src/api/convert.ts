import * as v from "valibot";
import { predictions } from "../engine/encode.ts";
import { checkDomain, isEncoded, logScaleNames } from "../fibre/encoded.ts";
import { type ExportError, exportError } from "../formats/write/error.ts";
import { float32Outputs } from "../formats/write/float32.ts";
import type { Precision } from "../formats/write/format.ts";
import { headerLines } from "../formats/write/header.ts";
import { EXPORT_FORMATS, type ExportFormat, WRITERS } from "../formats/write/index.ts";
import { plainNetwork } from "../formats/write/plain.ts";
import { InputError } from "../model/errors.ts";
import { hasLeak } from "../model/factors.ts";
import type { Matrix } from "../model/matrix.ts";
import { refuseLevels, refuseLink, userInputCount } from "../model/network.ts";
import { isClass, meanNetwork, type Model, parseClass } from "../model/network-class.ts";
import { parseNetwork } from "../model/parse-network.ts";
import { conform, unchecked } from "../model/schema.ts";
import { readableJson } from "../model/text.ts";
import { type DomainLike, rangesOfInputs } from "../target/domain.ts";

export interface ConvertOptions {
  readonly float32?: boolean;
  /** The function's name; `network` by default. */
  readonly name?: string;
  /** Where the error is measured. By default, the domain that the network was fitted on. */
  readonly domain?: DomainLike;
}

export interface Conversion {
  readonly content: string | Uint8Array;
  readonly precision: Precision;
  readonly error: ExportError | null;
  /** The file's own description: its precision, error and domain. */
  readonly header: readonly string[];
  /** For safetensors, the PyTorch module that loads it. */
  readonly usage?: string;
  readonly notes: readonly string[];
}

const CONVERT_OPTIONS = v.strictObject({
  float32: v.optional(v.boolean()),
  name: v.optional(
    v.pipe(
      v.string(),
      v.regex(
        /^(?!gl_)[a-z](_?[a-z\d]){0,60}$/i,
        "must be a letter, then letters, digits and single inner underscores",
      ),
    ),
    "network",
  ),
  domain: unchecked<DomainLike>(),
});

/** A network, or a class's mean, as the content of a file with the given extension. Refuses float32 if that spoils the network. */
export async function convert(given: Model, format: ExportFormat, options: ConvertOptions = {}): Promise<Conversion> {
  conform(v.picklist(EXPORT_FORMATS), format, "Bad format");
  const { float32, name, domain: givenDomain } = conform(CONVERT_OPTIONS, options, "Bad option");
  const { sharedWeights: _, ...network } = isClass(given) ? meanNetwork(parseClass(given)) : parseNetwork(given);
  const { domain: fitted, inputs } = network.fittedTo ?? {};
  const domain =
    givenDomain === undefined ? fitted : await rangesOfInputs(givenDomain, userInputCount(network), inputs);
  if (domain) checkDomain(network, domain);
  const writer = format === "json" ? undefined : await WRITERS[format]();
  if (writer?.linearOnly) refuseLevels(network, `which a .${format} file cannot hold. Write ONNX (.onnx) instead.`);
  if (writer?.linearOnly) refuseLink(network, `which a .${format} file cannot hold. Write ONNX (.onnx) instead.`);
  if (writer?.linearOnly && hasLeak(network))
    throw new InputError(`A .${format} file cannot hold a leaky ReLU's own slope. Write ONNX (.onnx) instead.`);
  if (writer?.linearOnly && isEncoded(network))
    throw new InputError(
      `A .${format} file cannot hold a log scale, and the network has one for ${logScaleNames(network)}. Write ONNX (.onnx) instead, or fit again with --log none.`,
    );
  const precisions = writer?.precisions(network) ?? ["float64"];
  const precision = float32 ? "float32" : precisions[0];
  if (!precisions.includes(precision))
    throw new InputError(`A .${format} file has only float64 numbers. Leave out --float32.`);

  const written = writer ? plainNetwork(network, precision) : network;
  const evaluate = (x: Matrix): Matrix =>
    precision === "float32" ? float32Outputs(written, x, writer?.elementary) : predictions(written, x);
  const notes = precision === "float32" && !float32 ? [`The file is in float32: ${writer?.whyFloat32}.`] : [];
  const error = exportError(network, evaluate, precision, domain);
  const header = headerLines(network, precision, domain, error);
  const job = { network: written, precision, name, header };
  const content = writer ? writer.write(job) : readableJson(network);
  return { content, precision, error, header, ...(writer?.usage && { usage: writer.usage(job) }), notes };
}
