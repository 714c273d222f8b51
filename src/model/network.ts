import type { Activation } from "./activation.ts";
import { type Encoding, levelsOf } from "./encoding.ts";
import { InputError } from "./errors.ts";
import type { Range } from "./statistics.ts";
import { counted, listed, quoted } from "./text.ts";

/** amplitudes ⊙ activation(gains ⊙ (weights·input + biases)) */
export interface Layer {
  /** A row per unit, and a column per input. */
  readonly weights: readonly (readonly number[])[];
  readonly biases: readonly number[] | null;
  readonly activation: Activation;
  /** For `leaky-relu`: its slope below 0, if that is not 0.01. */
  readonly leak?: number;
  /** Constants for each unit, which are not parameters. They are 1 if absent, and only imported models have them. */
  readonly gains?: readonly number[];
  readonly amplitudes?: readonly number[];
}

/** The layers see (x − inputMean)/inputScale, and the result is their output × outputScale + outputMean. */
export interface Scaling {
  readonly inputMean: readonly number[];
  readonly inputScale: readonly number[];
  readonly outputMean: readonly number[];
  readonly outputScale: readonly number[];
}

/** What a network stands for. It has no effect on what the network computes. */
export interface FittedTo {
  /** The names of the inputs and outputs: a formula's variables, or a table's columns. */
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  /** The range of each input over which the network was fitted. */
  readonly domain: readonly Range[];
  readonly formula?: string;
}

export const SAMPLE_KINDS = ["training rows", "unseen points"] as const;
export type SampleKind = (typeof SAMPLE_KINDS)[number];

/** What a prediction band is made from. All of it is in encoded units, and none of it is a row of the data. */
export interface Calibration {
  /** For each output: the sizes of errors on held-out observations, ascending. */
  readonly residuals: readonly (readonly number[])[];
  readonly outputScale: readonly number[];
  readonly inputMean: readonly number[];
  readonly inputScale: readonly number[];
  /** For each input, the stretches that have data. */
  readonly covered: readonly (readonly Range[])[];
  /** Takes standardised inputs to uncorrelated ones, and the largest length that a row has there. */
  readonly whitening: readonly (readonly number[])[];
  readonly reach: number;
  /** For a class: the deviation among its members that each output stays under at 95% of the rows. */
  readonly usualSpread?: readonly number[];
}

/** The mean cross-entropy in nats, and the share of the rows whose likeliest label is the right one. */
export interface Scores {
  readonly logLoss: number;
  readonly accuracy: number;
}

/** How well a network matched its target, so that a copy can be judged without the target at hand. */
export interface Accuracy {
  readonly nrmse: number;
  /** The largest absolute error that was found, on the samples or by a search. */
  readonly maxError: number;
  /** Likewise the largest |error|/|target|, if the network was fitted for it. */
  readonly relativeError?: number;
  /** Each output's standard deviation in the target. */
  readonly deviations: readonly number[];
  /** The limit that it was chosen to meet, on one of these errors. */
  readonly tolerance?: { readonly nrmse?: number; readonly maxError?: number; readonly relativeError?: number };
  /** For a table: the NRMSE of refits on rows that they held out. */
  readonly crossValidated?: number;
  readonly calibration?: Calibration;
  /** For a classifier: on the table, and for refits on rows that they held out. */
  readonly scores?: Scores;
  readonly heldOutScores?: Scores;
  /** Files from 0.2.0 lack this and the fingerprint. */
  readonly measuredOn?: SampleKind;
  /** Of the network that was measured. The figures count for no other. */
  readonly fingerprint?: string;
}

/** A dense network, as plain data: `JSON.stringify` gives its file. */
export interface Network {
  readonly format: "sloppynet/network";
  /** 2 if it has an encoding, a rational unit, a leak or constant factors, which version 1 cannot hold. */
  readonly version: 1 | 2;
  readonly layers: readonly Layer[];
  /** Not trained. The loss is taken in the scaled units. */
  readonly scaling?: Scaling;
  /** Outside the scaling: the inputs are encoded first, and the outputs decoded last. */
  readonly encoding?: Encoding;
  readonly fittedTo?: FittedTo;
  readonly accuracy?: Accuracy;
  /** Set if the model that it was read from used one set of weights in several layers. Here each has its own copy. */
  readonly sharedWeights?: true;
  /** Set if that model had batch norm, which is multiplied into the layers here. */
  readonly foldedNorm?: true;
}

/** Without what is true only of its present parameters. Every network that is made from another starts from this. */
export function withoutClaims({
  accuracy: _accuracy,
  sharedWeights: _shared,
  foldedNorm: _folded,
  ...network
}: Network): Network {
  return network;
}

export function versionFor({ layers, encoding }: Pick<Network, "layers" | "encoding">): Network["version"] {
  const isNew = ({ activation, leak, gains, amplitudes }: Layer): boolean =>
    activation === "rational" || (leak ?? gains ?? amplitudes) !== undefined;
  return encoding || layers.some(isNew) ? 2 : 1;
}

export function networkOf(layers: readonly Layer[], scaling?: Scaling): Network {
  return { format: "sloppynet/network", version: versionFor({ layers }), layers, ...(scaling && { scaling }) };
}

/** The same layers and scaling between other encodings of the columns, or none. */
export function withEncoding(network: Network, encoding: Encoding | undefined): Network {
  const { encoding: _, ...rest } = withoutClaims(network);
  return { ...rest, version: versionFor({ ...rest, encoding }), ...(encoding && { encoding }) };
}

/** A layer with other parameters. One without biases stays so if the new ones are all 0. */
export function withAffine(layer: Layer, weights: Layer["weights"], biases: readonly number[]): Layer {
  const needsBiases = layer.biases || biases.some((bias) => bias !== 0);
  return { ...layer, weights, biases: needsBiases ? biases.map((bias) => bias + 0) : null };
}

/** The first layer's inputs, among which each indicator counts. */
export function inputCount(network: Network): number {
  return network.layers[0].weights[0].length;
}

/** The columns that a user gives, among which a categorical input is one. */
export function userInputCount(network: Network): number {
  return network.encoding?.inputs.length ?? inputCount(network);
}

/** A column for a message: `input "load"`, or `input 2` if it has no name. */
export function columnLabel({ fittedTo }: Network, side: "inputs" | "outputs", k: number): string {
  return `${side.slice(0, -1)} ${fittedTo ? quoted(fittedTo[side][k]) : k + 1}`;
}

/** Refuses a network with a categorical input. `consequence` says what that rules out, and what to do. */
export function refuseLevels(network: Network, consequence: string): void {
  const first = network.encoding?.inputs.findIndex(levelsOf) ?? -1;
  if (first >= 0)
    throw new InputError(`The network's ${columnLabel(network, "inputs", first)} is categorical, ${consequence}`);
}

/** Refuses a classifier. `consequence` says what its link rules out. */
export function refuseLink({ encoding }: Network, consequence: string): void {
  if (encoding?.link)
    throw new InputError(`The network is a classifier, and ends in a ${encoding.link.kind}, ${consequence}`);
}

export function outputCount(network: Network): number {
  return network.layers[network.layers.length - 1].weights.length;
}

export function hiddenWidths(network: Network): number[] {
  return network.layers.slice(0, -1).map((layer) => layer.weights.length);
}

function weightCount(layer: Layer): number {
  return layer.weights.length * layer.weights[0].length;
}

export function layerParameterCount(layer: Layer): number {
  return weightCount(layer) + (layer.biases?.length ?? 0);
}

/** Weights and biases, zeros included. */
export function parameterCount(network: Network): number {
  return network.layers.reduce((count, layer) => count + layerParameterCount(layer), 0);
}

/** The parameters that are not 0. */
export function freeCount({ layers }: Network): number {
  let count = 0;
  for (const { weights, biases } of layers) {
    for (const row of weights) for (let j = 0; j < row.length; j++) if (row[j] !== 0) count++;
    if (biases) for (let i = 0; i < biases.length; i++) if (biases[i] !== 0) count++;
  }
  return count;
}

/** Operations for one sample: two per weight, and one per activation other than the identity. */
export function flops(network: Network): number {
  return network.layers.reduce(
    (count, layer) => count + 2 * weightCount(layer) + (layer.activation === "identity" ? 0 : layer.weights.length),
    0,
  );
}

/** The parameters in PyTorch's order: for each layer, its weights row by row and then its biases. */
export function flatten(network: Network, out: Float64Array = new Float64Array(parameterCount(network))): Float64Array {
  let at = 0;
  for (const { weights, biases } of network.layers) {
    for (const row of weights) for (let j = 0; j < row.length; j++) out[at++] = row[j];
    if (biases) for (let i = 0; i < biases.length; i++) out[at++] = biases[i];
  }
  return out;
}

/** The same network with other parameters, given in the order of `flatten`. */
export function withParameters(network: Network, parameters: ArrayLike<number>): Network {
  const count = parameterCount(network);
  if (parameters.length !== count)
    throw new InputError(`The network takes ${counted(count, "parameter")}, not ${parameters.length}.`);
  let at = 0;
  // Adding 0 turns −0, which JSON cannot hold, into 0.
  const next = (): number => parameters[at++] + 0;
  const layers = network.layers.map((layer) => ({
    ...layer,
    weights: layer.weights.map((row) => row.map(next)),
    biases: layer.biases && layer.biases.map(next),
  }));
  return { ...withoutClaims(network), layers };
}

/** Refuses two networks that cannot be compared. */
export function checkSameShape(first: Network, second: Network): void {
  for (const [noun, count] of [
    ["input", userInputCount],
    ["output", outputCount],
  ] as const) {
    if (count(first) === count(second)) continue;
    throw new InputError(`The first network has ${counted(count(first), noun)} but the second has ${count(second)}.`);
  }
  for (let k = 0; k < userInputCount(first); k++) {
    const both = [first, second].map(({ encoding }) => levelsOf(encoding?.inputs[k]));
    if (JSON.stringify(both[0]) === JSON.stringify(both[1])) continue;
    const [a, b] = both.map((levels) => (levels ? `the levels ${listed(levels.map(quoted), 12)}` : "a number"));
    throw new InputError(
      `The first network's ${columnLabel(first, "inputs", k)} takes ${a}, but the second's takes ${b}. Both need the same levels in the same order: fit them to the same table.`,
    );
  }
}

export function noScaling(network: Network): Scaling {
  const [inputs, outputs] = [inputCount(network), outputCount(network)];
  const all = (length: number, value: number): number[] => Array.from({ length }, () => value);
  return {
    inputMean: all(inputs, 0),
    inputScale: all(inputs, 1),
    outputMean: all(outputs, 0),
    outputScale: all(outputs, 1),
  };
}
