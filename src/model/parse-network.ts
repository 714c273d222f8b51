import * as v from "valibot";
import { withoutStaleAccuracy } from "./accuracy.ts";
import { ACTIVATIONS } from "./activation.ts";
import type { Dataset } from "./dataset.ts";
import { encodedColumns, ENCODING, hasLevels, isLinear, levelsOf } from "./encoding.ts";
import { InputError } from "./errors.ts";
import { foldFactors } from "./factors.ts";
import { checkLimit } from "./limits.ts";
import {
  flatten,
  inputCount,
  type Network,
  outputCount,
  parameterCount,
  SAMPLE_KINDS,
  userInputCount,
  withoutClaims,
} from "./network.ts";
import { conform, finiteNumber, fromJson, header, nonNegative, positive } from "./schema.ts";
import { sum } from "./statistics.ts";
import { counted } from "./text.ts";

const numbers = v.array(finiteNumber);
const scales = v.array(v.pipe(finiteNumber, v.notValue(0, "must not be 0")));
const NOT_EMPTY = "must not be empty";

export const FITTED_TO = {
  inputs: v.array(v.string()),
  outputs: v.array(v.string()),
  domain: v.array(v.tuple([finiteNumber, finiteNumber])),
  formula: v.optional(v.string()),
};

const CALIBRATION = v.object({
  residuals: v.array(v.pipe(v.array(nonNegative), v.nonEmpty(NOT_EMPTY))),
  outputScale: scales,
  inputMean: numbers,
  inputScale: scales,
  covered: v.array(v.pipe(FITTED_TO.domain, v.nonEmpty(NOT_EMPTY))),
  whitening: v.array(numbers),
  reach: nonNegative,
  usualSpread: v.optional(numbers),
});

export const SCORES = v.object({ logLoss: nonNegative, accuracy: nonNegative });

export const ACCURACY = v.object({
  nrmse: nonNegative,
  maxError: nonNegative,
  relativeError: v.optional(nonNegative),
  deviations: v.array(positive),
  tolerance: v.optional(
    v.object({ nrmse: v.optional(positive), maxError: v.optional(positive), relativeError: v.optional(positive) }),
  ),
  measuredOn: v.optional(v.picklist(SAMPLE_KINDS)),
  crossValidated: v.optional(nonNegative),
  calibration: v.optional(CALIBRATION),
  scores: v.optional(SCORES),
  heldOutScores: v.optional(SCORES),
  fingerprint: v.optional(v.string()),
});

/** Room for a user's own words. Any other unknown field could change the outputs in a later format, and is refused. */
const REMARKS = ["name", "description", "comment", "note", "notes", "metadata"] as const;

const NETWORK = v.strictObject({
  ...header("sloppynet/network", 1, 2),
  layers: v.pipe(
    v.array(
      v.strictObject({
        weights: v.pipe(v.array(v.pipe(numbers, v.nonEmpty(NOT_EMPTY))), v.nonEmpty(NOT_EMPTY)),
        biases: v.optional(v.nullable(numbers), null),
        activation: v.picklist(ACTIVATIONS),
        leak: v.optional(finiteNumber),
        gains: v.optional(scales),
        amplitudes: v.optional(scales),
      }),
    ),
    v.nonEmpty(NOT_EMPTY),
  ),
  scaling: v.nullish(
    v.strictObject({ inputMean: numbers, inputScale: scales, outputMean: numbers, outputScale: scales }),
  ),
  encoding: v.optional(ENCODING),
  fittedTo: v.nullish(v.object(FITTED_TO)),
  accuracy: v.optional(ACCURACY),
  sharedWeights: v.optional(v.literal(true)),
  foldedNorm: v.optional(v.literal(true)),
  ...v.entriesFromList(REMARKS, v.optional(v.unknown())),
});

function checkShapes(network: Network, subject: string): void {
  const expectLength = (
    list: readonly unknown[] | null | undefined,
    length: number,
    place: string,
    per: string,
  ): void => {
    if (!list || list.length === length) return;
    throw new InputError(
      `${subject}: ${place} has ${counted(list.length, "entry", "entries")} but needs ${length}, one per ${per}.`,
    );
  };
  const { layers, scaling, encoding, fittedTo } = network;
  const inputs = inputCount(network);
  const outputs = outputCount(network);
  layers.forEach(({ weights, biases, activation, leak, gains, amplitudes }, l) => {
    const [fan, per] = l === 0 ? [inputs, "input"] : [layers[l - 1].weights.length, "unit of the layer before"];
    weights.forEach((row, i) => expectLength(row, fan, `layers[${l}].weights[${i}]`, per));
    expectLength(biases, weights.length, `layers[${l}].biases`, "row of weights");
    expectLength(gains, weights.length, `layers[${l}].gains`, "row of weights");
    expectLength(amplitudes, weights.length, `layers[${l}].amplitudes`, "row of weights");
    if (leak !== undefined && activation !== "leaky-relu")
      throw new InputError(`${subject}: layers[${l}] has a leak, which only leaky-relu can have.`);
  });
  const categorical = hasLevels(encoding?.inputs);
  const seen = encoding && categorical ? encodedColumns(encoding.inputs).length : inputs;
  if (seen !== inputs) {
    throw new InputError(
      `${subject}: encoding.inputs makes ${counted(seen, "column")}, one per number and one per level after the first, but the first layer takes ${inputs}.`,
    );
  }
  const perColumn = categorical ? "input of the first layer" : "input";
  expectLength(scaling?.inputMean, inputs, "scaling.inputMean", perColumn);
  expectLength(scaling?.inputScale, inputs, "scaling.inputScale", perColumn);
  expectLength(scaling?.outputMean, outputs, "scaling.outputMean", "output");
  expectLength(scaling?.outputScale, outputs, "scaling.outputScale", "output");
  if (!categorical) expectLength(encoding?.inputs, inputs, "encoding.inputs", "input");
  expectLength(encoding?.outputs, outputs, "encoding.outputs", "output");
  expectLength(network.accuracy?.deviations, outputs, "accuracy.deviations", "output");
  const { calibration } = network.accuracy ?? {};
  for (const list of calibration
    ? [calibration.inputMean, calibration.inputScale, calibration.covered, ...calibration.whitening]
    : [])
    expectLength(list, inputs, "a list in accuracy.calibration", perColumn);
  for (const list of [calibration?.residuals, calibration?.outputScale, calibration?.usualSpread])
    expectLength(list, outputs, "a list in accuracy.calibration", "output");
  expectLength(fittedTo?.inputs, userInputCount(network), "fittedTo.inputs", "input");
  expectLength(fittedTo?.domain, userInputCount(network), "fittedTo.domain", "input");
  expectLength(fittedTo?.outputs, outputs, "fittedTo.outputs", "output");
  if (encoding?.link) {
    const { kind, labels } = encoding.link;
    expectLength(labels, Math.max(2, outputs), "encoding.link.labels", "class");
    const isScaled = scaling?.outputMean.some((mean, k) => mean !== 0 || scaling.outputScale[k] !== 1);
    if ((kind === "sigmoid") !== (outputs === 1) || isScaled || !isLinear(encoding.outputs))
      throw new InputError(
        `${subject}: a link needs outputs without a scaling or a log scale: one for a sigmoid, and more for a softmax.`,
      );
  }
  if (!categorical) return;
  if (fittedTo?.formula !== undefined)
    throw new InputError(`${subject}: a formula cannot have a categorical input. Remove fittedTo.formula.`);
  fittedTo?.domain.forEach(([low, high], k) => {
    const levels = levelsOf(encoding?.inputs[k]);
    if (!levels || (low === 0 && high === levels.length - 1)) return;
    throw new InputError(
      `${subject}: fittedTo.domain[${k}] must be [0, ${levels.length - 1}], the indexes of its levels.`,
    );
  });
}

/** Reads a network from JSON text or a parsed object, and checks all of it. `subject` names it in errors. */
export function parseNetwork(json: unknown, subject = "The network"): Network {
  const stored = conform(NETWORK, fromJson(json, subject), subject);
  const { format, version, layers, scaling, encoding, fittedTo, accuracy, sharedWeights, foldedNorm } = stored;
  const network: Network = {
    format,
    version,
    layers,
    ...(scaling && { scaling }),
    ...(encoding && { encoding }),
    ...(fittedTo && { fittedTo }),
    ...(accuracy && { accuracy }),
    ...(sharedWeights && { sharedWeights }),
    ...(foldedNorm && { foldedNorm }),
  };
  if (encoding && version === 1)
    throw new InputError(
      `${subject}: encoding is not known in version 1, whose readers would ignore it. Set version to 2.`,
    );
  checkShapes(network, subject);
  checkLimit("parameters", parameterCount(network), "parameters", "Use a smaller network.");
  checkLimit(
    "units",
    sum(network.layers.map((layer) => layer.weights.length)),
    "units",
    "sloppynet is for small networks.",
  );
  return withoutStaleAccuracy(network);
}

const checked = new WeakSet<object>();

/** A quick look for what a caller may have changed in place since the full check. */
function isStillSound(network: Network): boolean {
  checkShapes(network, "The network");
  const complete = network.layers.every(
    ({ biases, activation }) => biases !== undefined && ACTIVATIONS.includes(activation),
  );
  return complete && Number.isFinite(sum(flatten(network)));
}

/**
 * For networks that callers pass in. The result makes no claims, so none can pass to what is made from it.
 * Each object is checked in full once, since that can cost more than its Hessian.
 */
export function checkAsGiven(network: Network): Network {
  if (checked.has(network) && isStillSound(network)) return withoutClaims(network);
  const parsed = parseNetwork(network);
  if (typeof network === "object") checked.add(network);
  return withoutClaims(parsed);
}

/** As `checkAsGiven`, for work on the function and not on the model's own parameters. */
export function checkNetwork(network: Network): Network {
  return foldFactors(checkAsGiven(network));
}

export function checkColumns(side: "input" | "output", expected: number, given: number): void {
  if (expected !== given) throw new InputError(`The network has ${counted(expected, side)} but the data has ${given}.`);
}

/** `data` is encoded. */
export function checkMatches(network: Network, data: Dataset): void {
  checkColumns("input", inputCount(network), data.x.columns);
  checkColumns("output", outputCount(network), data.y.columns);
}
