// From a chain of steps to layers. Arithmetic at either end becomes the scaling, and elsewhere joins a layer.

import { columnsOf } from "../../fibre/encoded.ts";
import type { Encoding } from "../../model/encoding.ts";
import { hashOf } from "../../model/hash.ts";
import { type Layer, type Network, networkOf, withAffine, withEncoding } from "../../model/network.ts";
import { sum } from "../../model/statistics.ts";
import { nodeError } from "./onnx-node.ts";
import type { SampleChain, SampleStep } from "./onnx-rows.ts";
import type { Arithmetic, Step } from "./onnx-steps.ts";

type ArithmeticStep = Extract<SampleStep, { kind: Arithmetic }>;

/** x·scale + mean after a layer, and (x − mean)/scale before the first. */
interface Affine {
  readonly mean: number[];
  readonly scale: number[];
}

function unchanged(width: number): Affine {
  return { mean: Array<number>(width).fill(0), scale: Array<number>(width).fill(1) };
}

function combine(steps: readonly ArithmeticStep[], width: number, side: "before" | "after"): Affine {
  const { mean, scale } = unchanged(width);
  for (const { kind, node, values } of steps) {
    values.forEach((value, j) => {
      if (kind === "Add" || kind === "Sub") {
        mean[j] += (kind === "Add" ? value : -value) * (side === "after" ? 1 : -scale[j]);
        return;
      }
      if (value === 0) throw nodeError(node, "scales by 0");
      scale[j] = (kind === "Mul") === (side === "after") ? scale[j] * value : scale[j] / value;
      if (side === "after") mean[j] = kind === "Mul" ? mean[j] * value : mean[j] / value;
    });
  }
  return { mean, scale };
}

function foldAfter(layer: Layer, { mean, scale }: Affine): Layer {
  const weights = layer.weights.map((row, i) => row.map((weight) => weight * scale[i]));
  return withAffine(
    layer,
    weights,
    mean.map((shift, i) => (layer.biases?.[i] ?? 0) * scale[i] + shift),
  );
}

function foldBefore(layer: Layer, { mean, scale }: Affine): Layer {
  const weights = layer.weights.map((row) => row.map((weight, j) => weight * scale[j]));
  return withAffine(
    layer,
    weights,
    layer.weights.map((row) => sum(row.map((weight, j) => weight * mean[j]))),
  );
}

/** Exporters give a layer that is used twice one tensor, or else a copy, which may be transposed. */
export function sharesWeights(steps: readonly Step[]): boolean {
  const tensors = steps.flatMap((step) => (step.kind === "dense" ? step.weights : []));
  const identities = tensors.map(({ name, values }) => {
    // Small or plain matrices can be equal by chance.
    const sorted = new Set(values).size >= 4 && Float64Array.from(values).sort();
    return sorted ? hashOf(sorted.join()) : name;
  });
  return new Set(identities).size < tensors.length;
}

export function assemble({ inputs, steps, outputOrder }: SampleChain): Network {
  const layers: Layer[] = [];
  let width = inputs;
  let waiting: ArithmeticStep[] = [];
  let input: Affine | undefined;
  let isScaled = false;
  const ends: { -readonly [Side in keyof Encoding]?: Encoding[Side] } = {};
  for (const [k, step] of steps.entries()) {
    const last = layers.at(-1);
    if (step.kind === "dense") {
      const { weights } = step;
      const layer: Layer = { weights, biases: null, activation: "identity" };
      if (!last) [input, isScaled] = [combine(waiting, width, "before"), waiting.length > 0];
      layers.push(last ? foldBefore(layer, combine(waiting, width, "after")) : layer);
      [width, waiting] = [weights.length, []];
    } else if (step.kind === "activation") {
      if (last?.activation !== "identity") throw nodeError(step.node, "must follow a dense layer");
      layers[layers.length - 1] = { ...foldAfter(last, combine(waiting, width, "after")), activation: step.activation };
      waiting = [];
    } else if (step.kind === "encoding") {
      const [place, rule] =
        step.side === "inputs" ? [0, "Log must come first"] : [steps.length - 1, "Exp must come last"];
      if (k !== place) throw nodeError(step.node, `is supported only as a log scale: ${rule}`);
      ends[step.side] = step.columns;
    } else if (last && step.kind === "Add" && steps[k - 1].kind === "dense") {
      const biases = step.values.map((bias, i) => bias + (last.biases?.[i] ?? 0));
      layers[layers.length - 1] = { ...last, biases };
    } else waiting.push(step);
  }
  const reordered = <Item>(items: readonly Item[]): Item[] => outputOrder.map((feature) => items[feature]);
  const final = layers[layers.length - 1];
  layers[layers.length - 1] = {
    ...final,
    weights: reordered(final.weights),
    biases: final.biases && reordered(final.biases),
  };
  ends.outputs &&= reordered(ends.outputs);
  const output = combine(waiting, width, "after");
  const scaling = input && {
    inputMean: input.mean,
    inputScale: input.scale,
    outputMean: reordered(output.mean),
    outputScale: reordered(output.scale),
  };
  const network = networkOf(layers, isScaled || waiting.length > 0 ? scaling : undefined);
  if (!ends.inputs && !ends.outputs) return network;
  return withEncoding(network, {
    inputs: columnsOf(network, "inputs"),
    outputs: columnsOf(network, "outputs"),
    ...ends,
  });
}
