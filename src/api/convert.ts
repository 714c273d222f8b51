import * as v from "valibot";
import type { Runner } from "../bound/code.ts";
import { checkDomain, isEncoded, logScaleNames } from "../fibre/encoded.ts";
import { type Chebyshev, chebyshevFor } from "../judge/chebyshev.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { ACCURACY_FIELDS } from "../judge/judge.ts";
import { type ExportError, exportError, readableFormula, storedError } from "../formats/write/error.ts";
import { type Code, codeOf } from "../formats/write/format.ts";
import { headerLines } from "../formats/write/header.ts";
import { EXPORT_FORMATS, type ExportFormat, WRITERS } from "../formats/write/index.ts";
import { checkFloat32Range, checkPromise, type FileNames } from "../formats/write/refusal.ts";
import { levelsOf } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { hasLeak } from "../model/factors.ts";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import { type Network, refuseLevels, refuseLink, userInputCount } from "../model/network.ts";
import { isClass, meanNetwork, type Model, parseClass } from "../model/network-class.ts";
import { parseNetwork } from "../model/parse-network.ts";
import { type Precision, roundedInward } from "../model/precision.ts";
import { conform, unchecked } from "../model/schema.ts";
import type { Range } from "../model/statistics.ts";
import { readableJson } from "../model/text.ts";
import { pace } from "../pool/pace.ts";
import { type DomainLike, rangesOfInputs } from "../target/domain.ts";
import { samplerOf } from "../target/sampled.ts";
import { toProblem } from "../target/to-problem.ts";

export interface ConvertOptions extends JobOptions {
  readonly float32?: boolean;
  /** The function's name; `network` by default. */
  readonly name?: string;
  /** Where the error is measured. By default, the domain that the network was fitted on. */
  readonly domain?: DomainLike;
  /** Makes the code hold its inputs to that domain. */
  readonly clamp?: boolean;
  /** The network's file, for the commands that a refusal names. */
  readonly source?: string;
}

export interface Conversion {
  readonly content: string | Uint8Array;
  readonly precision: Precision;
  readonly error: ExportError | null;
  /** The file's own description: its precision, error and domain. */
  readonly header: readonly string[];
  /** For safetensors, the PyTorch module that loads it. */
  readonly usage?: string;
  /** For a formula of one input, and a tolerance: the Chebyshev series that reaches it, or null if none does. */
  readonly chebyshev?: Chebyshev | null;
  readonly notes: readonly string[];
}

const CONVERT_OPTIONS = v.strictObject({
  ...JOB_OPTIONS,
  float32: v.optional(v.boolean()),
  clamp: v.optional(v.boolean()),
  source: v.optional(v.string(), "network.json"),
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

function checkOnlyLayers(network: Network, format: ExportFormat): void {
  const advice = `which a .${format} file cannot hold. Write ONNX (.onnx) instead.`;
  refuseLevels(network, advice);
  refuseLink(network, advice);
  if (hasLeak(network)) throw new InputError(`The network has a leaky ReLU with its own slope, ${advice}`);
  if (isEncoded(network))
    throw new InputError(
      `A .${format} file cannot hold a log scale, and the network has one for ${logScaleNames(network)}. Write ONNX (.onnx) instead, or fit again with --log none.`,
    );
}

/** Where a saved tolerance applies: a largest error on the part of the fitted domain that is asked for, and an NRMSE on all of it. */
function promisedDomain({ fittedTo, accuracy }: Network, domain: readonly Range[]): readonly Range[] | undefined {
  if (!fittedTo || !accuracy?.tolerance) return undefined;
  if (accuracy.tolerance.nrmse) return fittedTo.domain;
  const shared = fittedTo.domain.map(([low, high], k): Range => [
    Math.max(low, domain[k][0]),
    Math.min(high, domain[k][1]),
  ]);
  return shared.every(([low, high]) => low <= high) ? shared : undefined;
}

/** The error on the domain. With `files`, code that does not keep the network's tolerance is refused. */
async function checkedError(
  network: Network,
  code: Code,
  domain: readonly Range[] | undefined,
  job: JobOptions,
  files?: FileNames,
): Promise<ExportError | null> {
  // What was measured on one domain says nothing of another.
  const accuracy = String(domain) === String(network.fittedTo?.domain) ? network.accuracy : undefined;
  if (code.precision === "float64" && !readableFormula(network)) return accuracy ? storedError(accuracy) : null;
  if (!domain)
    throw new InputError("float32 output is checked on a domain, and this network has none. Add one: --domain=-1:1.");
  if (files && code.precision === "float32") checkFloat32Range(network, domain, files);
  const run: Runner = (proof) => pace(proof, job, "bound", 100);
  const asked = { network, code, domain, accuracy, run };
  const error = await exportError(asked);
  if (!files) return error;
  const promised = !accuracy && promisedDomain(network, domain);
  if (promised) {
    const measurement = { ...asked, domain: promised, accuracy: network.accuracy };
    checkPromise(measurement, await exportError(measurement), files);
  }
  checkPromise(asked, error, files);
  return error;
}

async function alternativeTo(network: Network): Promise<Chebyshev | null | undefined> {
  const [formula, tolerance = {}] = [readableFormula(network), network.accuracy?.tolerance];
  const metric = (["nrmse", "largest", "relative"] as const).find((one) => tolerance[ACCURACY_FIELDS[one]]);
  if (!formula || !metric || userInputCount(network) > 1) return undefined;
  const problem = await toProblem(formula.text, {}, network, { encoding: network.encoding });
  return chebyshevFor(
    { problem, metric, recipe: STANDARD_RECIPE, seed: 0 },
    samplerOf(formula),
    tolerance[ACCURACY_FIELDS[metric]]!,
  );
}

/** A network, or a class's mean, as the content of a file with the given extension. Refuses code that may leave its tolerance. */
export async function convert(given: Model, format: ExportFormat, options: ConvertOptions = {}): Promise<Conversion> {
  conform(v.picklist(EXPORT_FORMATS), format, "Bad format");
  const {
    float32,
    clamp = false,
    name,
    source,
    domain: givenDomain,
    ...job
  } = conform(CONVERT_OPTIONS, options, "Bad option");
  const { sharedWeights: _, ...network } = isClass(given) ? meanNetwork(parseClass(given)) : parseNetwork(given);
  const { domain: fitted, inputs } = network.fittedTo ?? {};
  const domain =
    givenDomain === undefined ? fitted : await rangesOfInputs(givenDomain, userInputCount(network), inputs);
  if (domain) checkDomain(network, domain);
  const writer = format === "json" ? undefined : await WRITERS[format]();
  if (writer?.linearOnly) checkOnlyLayers(network, format);
  if (clamp && (!writer || writer.linearOnly))
    throw new InputError(
      `A .${format} file cannot hold inputs to a range. Write source code or ONNX (.onnx), or leave out --clamp.`,
    );
  if (clamp && !domain)
    throw new InputError("--clamp needs a domain, and this network has none. Add one: --domain=-1:1.");
  const precisions = writer?.precisions(network) ?? ["float64"];
  const precision = float32 ? "float32" : precisions[0];
  if (!precisions.includes(precision))
    throw new InputError(`A .${format} file has only float64 numbers. Leave out --float32.`);

  const code = codeOf(network, precision, writer ?? {});
  const files = { source, float64: `${name}.${precisions.includes("float64") ? format : "c"}` };
  const error = await checkedError(network, code, domain, job, writer && files);
  const header = headerLines(network, code, domain, error, clamp);
  const limits = clamp
    ? domain!.map((range, k) => (levelsOf(network.encoding?.inputs[k]) ? null : roundedInward(range, precision)))
    : undefined;
  const written = { ...code, name, header, limits };
  const chebyshev = await alternativeTo(network);
  return {
    content: writer ? writer.write(written) : readableJson(network),
    precision,
    error,
    header,
    ...(writer?.usage && { usage: writer.usage(written) }),
    ...(chebyshev !== undefined && { chebyshev }),
    notes: precision === "float32" && !float32 ? [`The file is in float32: ${writer?.whyFloat32}.`] : [],
  };
}
