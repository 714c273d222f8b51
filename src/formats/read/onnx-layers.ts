// From a chain of steps to layers. Each layer keeps the model's own parameters: constant factors stay beside them,
// and arithmetic before the first becomes the scaling. Only batch norm is multiplied in.

import { columnsOf } from "../../fibre/encoded.ts";
import type { Encoding } from "../../model/encoding.ts";
import { hashOf } from "../../model/hash.ts";
import { type Layer, type Network, networkOf, withAffine, withEncoding } from "../../model/network.ts";
import { sum } from "../../model/statistics.ts";
import { inOrder } from "./onnx-layout.ts";
import { nodeError } from "./onnx-node.ts";
import type { SampleChain, SampleStep } from "./onnx-rows.ts";
import type { Arithmetic, Step } from "./onnx-steps.ts";

type ArithmeticStep = Extract<SampleStep, { kind: Arithmetic | "norm" }>;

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
  const plain = steps.flatMap((step) =>
    step.kind === "norm"
      ? [
          { node: step.node, kind: "Mul", values: step.scale },
          { node: step.node, kind: "Add", values: step.shift },
        ]
      : step,
  );
  for (const { kind, node, values } of plain) {
    values.forEach((value, j) => {
      if (kind === "Add" || kind === "Sub") {
        mean[j] += (kind === "Add" ? value : -value) * (side === "after" ? 1 : -scale[j]);
        return;
      }
      if (value === 0 && (side === "before" || node.opType !== "BatchNormalization"))
        throw nodeError(node, "scales by 0");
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
    if (tensors.filter((other) => other.values.length === values.length).length === 1) return name;
    // Small or plain matrices can be equal by chance.
    const sorted = new Set(values).size >= 4 && Float64Array.from(values).sort();
    return sorted ? hashOf(sorted.join()) : name;
  });
  return new Set(identities).size < tensors.length;
}

function factorsOf(field: "gains" | "amplitudes", { scale }: Affine): Partial<Layer> {
  return scale.every((factor) => factor === 1) ? {} : { [field]: scale };
}

/** The layer's sum, followed by an affine map whose scale becomes `field`. */
function followedBy(layer: Layer, field: "gains" | "amplitudes", affine: Affine): Layer {
  const biases = affine.mean.map((shift, i) => (layer.biases?.[i] ?? 0) + shift / affine.scale[i]);
  return { ...withAffine(layer, layer.weights, biases), ...factorsOf(field, affine) };
}

function inOutputOrder(layer: Layer, reordered: <Item>(items: readonly Item[]) => Item[]): Layer {
  const { weights, biases, gains, amplitudes } = layer;
  return {
    ...layer,
    weights: reordered(weights),
    biases: biases && reordered(biases),
    ...(gains && { gains: reordered(gains) }),
    ...(amplitudes && { amplitudes: reordered(amplitudes) }),
  };
}

export function assemble({ inputs, steps, outputOrder }: SampleChain): Network {
  const layers: Layer[] = [];
  let width = inputs;
  let waiting: ArithmeticStep[] = [];
  let input: Affine | undefined;
  let foldedNorm = false;
  const ends: { -readonly [Part in keyof Encoding]?: Encoding[Part] } = {};
  /** The arithmetic since the last layer or activation, and whether it is to be multiplied in. */
  const takeWaiting = (): [Affine, boolean] => {
    const [affine, folds] = [combine(waiting, width, "after"), waiting.some(({ kind }) => kind === "norm")];
    [waiting, foldedNorm] = [[], foldedNorm || folds];
    return [affine, folds];
  };
  for (const [k, step] of steps.entries()) {
    const last = layers.at(-1);
    if (step.kind === "dense") {
      const layer: Layer = { weights: step.weights, biases: null, activation: "identity" };
      if (last) {
        const [affine, folds] = takeWaiting();
        if (!folds) layers[layers.length - 1] = { ...last, ...factorsOf("amplitudes", affine) };
        layers.push(foldBefore(layer, folds ? affine : { ...unchanged(width), mean: affine.mean }));
      } else {
        input = waiting.length > 0 ? combine(waiting, width, "before") : undefined;
        layers.push(layer);
      }
      [width, waiting] = [step.weights.length, []];
    } else if (step.kind === "activation") {
      if (last?.activation !== "identity") throw nodeError(step.node, "must follow a dense layer");
      const [{ activation, leak }, [affine, folds]] = [step, takeWaiting()];
      const layer = folds ? foldAfter(last, affine) : followedBy(last, "gains", affine);
      layers[layers.length - 1] = { ...layer, activation, ...(leak !== undefined && { leak }) };
    } else if (step.kind === "link") {
      if (!last || k !== steps.length - 1)
        throw nodeError(step.node, "is supported only as the last step of a classifier");
      ends.link = { kind: step.link };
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

  // Batch norm after the last activation has no layer to go into, so it becomes one.
  if (layers.at(-1)!.activation !== "identity" && waiting.some(({ kind }) => kind === "norm")) {
    const weights = inOrder(width).map((i) => inOrder(width).map((j) => Number(i === j)));
    layers.push({ weights, biases: null, activation: "identity" });
  }
  const last = layers.pop()!;
  const isLinear = last.activation === "identity";
  const shifting = waiting.find(({ kind }) => kind === "Add" || kind === "Sub");
  if (ends.link && !isLinear && shifting)
    throw nodeError(shifting.node, "must not shift logits that come from an activation");
  const [output, folds] = takeWaiting();
  // A last shift that no bias can take stays in the scaling, where it leaves the loss in the model's own units.
  const isShifted = !folds && !(isLinear && (last.biases || ends.link)) && output.mean.some((shift) => shift !== 0);
  const final = folds
    ? foldAfter(last, output)
    : followedBy(last, "amplitudes", isShifted ? { ...output, mean: unchanged(width).mean } : output);
  const reordered = <Item>(items: readonly Item[]): Item[] => outputOrder.map((feature) => items[feature]);
  ends.outputs &&= reordered(ends.outputs);
  const { mean: inputMean, scale: inputScale } = input ?? unchanged(inputs);
  const outputMean = isShifted ? reordered(output.mean) : unchanged(width).mean;
  const scaling =
    input || isShifted ? { inputMean, inputScale, outputMean, outputScale: unchanged(width).scale } : undefined;
  const plain = networkOf([...layers, inOutputOrder(final, reordered)], scaling);
  const encoding = { inputs: columnsOf(plain, "inputs"), outputs: columnsOf(plain, "outputs"), ...ends };
  const network = ends.inputs || ends.outputs || ends.link ? withEncoding(plain, encoding) : plain;
  return foldedNorm ? { ...network, foldedNorm } : network;
}
