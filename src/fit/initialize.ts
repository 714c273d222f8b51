import { portableMath } from "../engine/math.ts";
import type { Random } from "../engine/random.ts";
import type { Activation } from "../model/activation.ts";
import type { Layer } from "../model/network.ts";
import { norm, type Range, sum } from "../model/statistics.ts";

export interface LayerShape {
  readonly inputs: number;
  readonly units: number;
  readonly biased: boolean;
  readonly activation: Activation;
}

/** `spread` places the first layer's transitions across the data; `glorot` is Keras's default and `lecun` PyTorch's. */
export const INITIALIZATIONS = ["spread", "glorot", "lecun"] as const;
export type Initialization = (typeof INITIALIZATIONS)[number];

/** The output layer starts small, so that the first steps are nearly a linear fit. */
const OUTPUT_GAIN = 0.1;

function build(
  shape: LayerShape,
  row: (unit: number) => number[],
  bias: (weights: number[], unit: number) => number,
): Layer {
  const weights = Array.from({ length: shape.units }, (_, unit) => row(unit));
  return { weights, biases: shape.biased ? weights.map(bias) : null, activation: shape.activation };
}

function uniformLayer(shape: LayerShape, weightLimit: number, biasLimit: number, random: Random): Layer {
  const row = (): number[] => Array.from({ length: shape.inputs }, () => random.uniform(-weightLimit, weightLimit));
  return build(shape, row, () => random.uniform(-biasLimit, biasLimit));
}

/** A sigmoid is a tanh at half the height and half the steepness. */
function halving(activation: Activation): number {
  return activation === "sigmoid" ? 2 : 1;
}

/** After Nguyen and Widrow: each unit turns at its own place in the data, about as sharply as its share needs. */
function spreadFirstLayer(shape: LayerShape, ranges: readonly Range[], random: Random): Layer {
  const { inputs, units, activation } = shape;
  const { pow } = portableMath();
  const steepness = halving(activation) * Math.max(1, 0.7 * pow(units, 1 / inputs));
  const places = ranges.map(() => random.permutation(units));
  const row = (): number[] => {
    const direction = ranges.map(() => random.normal());
    const length = (steepness * pow(2, random.uniform(-0.5, 0.5))) / norm(direction);
    return ranges.map(([low, high], k) => (high > low ? (2 * length * direction[k]) / (high - low) : 0));
  };
  return build(shape, row, (weights, unit) => {
    const centre = ranges.map(([low, high], k) => low + ((high - low) * (places[k][unit] + random.uniform())) / units);
    return -sum(weights.map((weight, k) => weight * centre[k]));
  });
}

/** Keeps each unit in its working range. The biases are random, since zero ones trap a fit on an odd target. */
function spreadLaterLayer(shape: LayerShape, below: Activation, gain: number, random: Random): Layer {
  const deviation = (gain * halving(shape.activation) * halving(below)) / Math.sqrt(shape.inputs);
  const level = below === "sigmoid" ? 0.5 : 0;
  const row = (): number[] => Array.from({ length: shape.inputs }, () => deviation * random.normal());
  return build(
    shape,
    row,
    (weights) => gain * halving(shape.activation) * random.uniform(-0.5, 0.5) - level * sum(weights),
  );
}

/** Random starting weights. `ranges` are those of the inputs as the first layer sees them. */
export function initialLayers(
  shapes: readonly LayerShape[],
  kind: Initialization,
  ranges: readonly Range[],
  random: Random,
): Layer[] {
  return shapes.map((shape, l) => {
    if (kind === "glorot") return uniformLayer(shape, Math.sqrt(6 / (shape.inputs + shape.units)), 0, random);
    if (kind === "lecun") return uniformLayer(shape, 1 / Math.sqrt(shape.inputs), 1 / Math.sqrt(shape.inputs), random);
    if (l === 0) return spreadFirstLayer(shape, ranges, random);
    return spreadLaterLayer(shape, shapes[l - 1].activation, l === shapes.length - 1 ? OUTPUT_GAIN : 1, random);
  });
}
