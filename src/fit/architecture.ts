import { Random } from "../engine/random.ts";
import type { Activation } from "../model/activation.ts";
import type { Dataset } from "../model/dataset.ts";
import { checkLimit } from "../model/limits.ts";
import { type Network, networkOf, type Scaling, withParameters } from "../model/network.ts";
import {
  columnMoments,
  columnRanges,
  type Moments,
  norm,
  type Range,
  sum,
  weightedMoments,
} from "../model/statistics.ts";
import { varies } from "./error.ts";
import { initialLayers, type LayerShape } from "./initialize.ts";
import type { Recipe } from "./recipe.ts";

export interface Architecture {
  /** The hidden layers' widths; empty for a linear model. */
  readonly hidden: readonly number[];
  /** One for all hidden layers, or one for each. */
  readonly activation: Activation | readonly Activation[];
  readonly outputActivation?: Activation;
  readonly hiddenBias?: boolean;
  readonly outputBias?: boolean;
}

/** What standardising and initialising need to know of a data set. */
export interface Summary {
  readonly inputs: readonly Moments[];
  readonly outputs: readonly Moments[];
  readonly ranges: readonly Range[];
}

/** An input that varies only by rounding counts as constant, or its noise would be scaled up and fitted. */
export function summarise(data: Dataset): Summary {
  const inputs = columnMoments(data.x).map((column) => (varies(column) ? column : { ...column, deviation: 0 }));
  const ranges = columnRanges(data.x).map(([low, high], k): Range => [low, inputs[k].deviation > 0 ? high : low]);
  const outputs = weightedMoments(data.y, data.weights);
  // Logits have their own units.
  return { inputs, outputs: data.labelled ? outputs.map(() => ({ mean: 0, deviation: 1 })) : outputs, ranges };
}

function layerShapes(architecture: Architecture, inputs: number, outputs: number): LayerShape[] {
  const { hidden, activation, outputActivation = "identity", hiddenBias = true, outputBias = true } = architecture;
  return [...hidden, outputs].map((units, l) => {
    const fan = l === 0 ? inputs : hidden[l - 1];
    if (l === hidden.length) return { inputs: fan, units, biased: outputBias, activation: outputActivation };
    return {
      inputs: fan,
      units,
      biased: hiddenBias,
      activation: typeof activation === "string" ? activation : activation[l],
    };
  });
}

function shapeParameterCount(shapes: readonly LayerShape[]): number {
  return sum(shapes.map(({ inputs, units, biased }) => units * (inputs + Number(biased))));
}

/** The size of a network with these hidden widths, and biases throughout, for some data. */
export function parametersOf(hidden: readonly number[], { x, y }: Dataset): number {
  return shapeParameterCount(layerShapes({ hidden, activation: "identity" }, x.columns, y.columns));
}

/** A limit on parameters, raised for data with so many columns that it would leave only a few units. */
export function roomForUnits(most: number, { x, y }: Dataset): number {
  const [units, parameters] = [22, 2000];
  return Math.min(parameters, Math.max(most, units * (x.columns + y.columns)));
}

/** Centring adds an offset, which would give a layer without biases one that it is not meant to have. */
function scalingFor(
  summary: Summary,
  shapes: readonly LayerShape[],
  { standardize }: Pick<Recipe, "standardize">,
): Scaling | undefined {
  if (standardize === "none") return undefined;
  const first = shapes[0];
  const last = shapes[shapes.length - 1];
  const scaleInputs = standardize !== "outputs";
  // Past an output activation, a scaling would move the range that the activation was chosen for.
  const scaleOutputs = standardize !== "inputs" && last.activation === "identity";
  const inputScale = (column: Moments): number =>
    (first.biased && column.deviation > 0 ? column.deviation : norm([column.mean, column.deviation])) || 1;
  return {
    inputMean: summary.inputs.map(({ mean }) => (scaleInputs && first.biased ? mean + 0 : 0)),
    inputScale: summary.inputs.map((column) => (scaleInputs ? inputScale(column) : 1)),
    outputMean: summary.outputs.map(({ mean }) => (scaleOutputs && last.biased ? mean + 0 : 0)),
    outputScale: summary.outputs.map(({ deviation }) => (scaleOutputs ? deviation : 1)),
  };
}

/** An untrained network. Its weights depend on the architecture and the seed, not on what else is being fitted. */
export function initialNetwork(
  architecture: Architecture,
  summary: Summary,
  recipe: Pick<Recipe, "standardize" | "initialization">,
  seed: number,
): Network {
  const shapes = layerShapes(architecture, summary.inputs.length, summary.outputs.length);
  checkLimit("parameters", shapeParameterCount(shapes), "parameters", "Use fewer or narrower layers.");
  checkLimit("units", sum(shapes.map(({ units }) => units)), "units", "Use fewer or narrower layers.");
  const scaling = scalingFor(summary, shapes, recipe);
  const ranges = summary.ranges.map(([low, high], k): Range => {
    const scaled = (value: number): number =>
      scaling ? (value - scaling.inputMean[k]) / scaling.inputScale[k] : value;
    return [scaled(low), scaled(high)];
  });
  const random = new Random("weights", seed, ...shapes.map(({ units, activation }) => `${units} ${activation}`));
  return networkOf(initialLayers(shapes, recipe.initialization, ranges, random), scaling);
}

/** The network that `initialNetwork` would make, with other parameters in the order of `flatten`. */
export function networkWith(
  architecture: Architecture,
  summary: Summary,
  recipe: Pick<Recipe, "standardize">,
  parameters: ArrayLike<number>,
): Network {
  const shapes = layerShapes(architecture, summary.inputs.length, summary.outputs.length);
  const layers = shapes.map(({ inputs, units, biased, activation }) => ({
    weights: Array<number[]>(units).fill(Array<number>(inputs).fill(0)),
    biases: biased ? Array<number>(units).fill(0) : null,
    activation,
  }));
  return withParameters(networkOf(layers, scalingFor(summary, shapes, recipe)), parameters);
}
