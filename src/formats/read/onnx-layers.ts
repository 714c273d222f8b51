// From a chain of steps to layers. Arithmetic at either end becomes the scaling, and elsewhere joins a layer.

import { columnsOf } from "../../fibre/encoded.ts";
import type { ColumnEncoding, Encoding } from "../../model/encoding.ts";
import { InputError } from "../../model/errors.ts";
import { hashOf } from "../../model/hash.ts";
import { checkLimit } from "../../model/limits.ts";
import { type Layer, type Network, networkOf, withAffine, withEncoding } from "../../model/network.ts";
import { sum } from "../../model/statistics.ts";
import { counted, quoted } from "../../model/text.ts";
import { nodeError } from "./onnx-graph.ts";
import type { Arithmetic, Step } from "./onnx-steps.ts";
import { checkNumberCount, rowsOf } from "./tensor.ts";

type ArithmeticStep = Extract<Step, { kind: Arithmetic }>;

/** x·scale + mean after a layer, and (x − mean)/scale before the first. */
interface Affine {
  readonly mean: number[];
  readonly scale: number[];
}

function unchanged(width: number): Affine {
  return { mean: Array<number>(width).fill(0), scale: Array<number>(width).fill(1) };
}

function perColumn({ node, operand: { name, shape, values } }: ArithmeticStep, width: number): readonly number[] {
  if (values.length === 1) return Array<number>(width).fill(values[0]);
  if (values.length === width && shape.at(-1) === width) return values;
  throw nodeError(
    node,
    `needs one number, or a row of ${width}, but tensor ${quoted(name)} has shape [${shape.slice(0, 8).join(", ")}]`,
  );
}

function combine(steps: readonly ArithmeticStep[], width: number, side: "before" | "after"): Affine {
  const { mean, scale } = unchanged(width);
  for (const step of steps) {
    const { kind, node } = step;
    perColumn(step, width).forEach((value, j) => {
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

/** `outside` holds the steps between this one and its end of the graph. */
function encodedColumns(
  { node, side, runs }: Extract<Step, { kind: "encoding" }>,
  outside: readonly Step[],
  width: number,
): ColumnEncoding[] {
  if (outside.some(({ kind }) => kind !== "reshape"))
    throw nodeError(
      node,
      `is supported only as a log scale: ${side === "inputs" ? "Log must come first" : "Exp must come last"}`,
    );
  const widths = runs.map((run) => run.width ?? width);
  if (sum(widths) !== width) throw nodeError(node, `must join ${counted(width, "column")}`);
  return runs.flatMap(({ column }, k) => Array<ColumnEncoding>(widths[k]).fill(column));
}

export function assemble(steps: readonly Step[], declaredInputs: number | undefined): Network {
  const dense = steps.filter((step) => step.kind === "dense");
  if (dense.length === 0) throw new InputError("It has no dense layer (Gemm or MatMul).");
  checkNumberCount(sum(dense.map(({ weights }) => weights.values.length)), "all layers");
  const inputs = declaredInputs ?? dense[0].weights.shape[dense[0].transposed ? 0 : 1];
  const layers: Layer[] = [];
  let [width, work] = [inputs, 0];
  let waiting: ArithmeticStep[] = [];
  let input: Affine | undefined;
  let isScaled = false;
  const ends: { -readonly [Side in keyof Encoding]?: Encoding[Side] } = {};
  for (const [k, step] of steps.entries()) {
    checkLimit("values", (work += width), "values in the graph", "sloppynet is for small networks.");
    const last = layers.at(-1);
    if (step.kind === "dense") {
      const weights = rowsOf(step.weights, step.transposed).map((row) => row.map((weight) => weight * step.factor));
      if (weights[0].length !== width)
        throw nodeError(
          step.node,
          `gets ${counted(width, "value")}, but tensor ${quoted(step.weights.name)} takes ${weights[0].length}`,
        );
      const layer: Layer = { weights, biases: null, activation: "identity" };
      if (!last) [input, isScaled] = [combine(waiting, width, "before"), waiting.length > 0];
      layers.push(last ? foldBefore(layer, combine(waiting, width, "after")) : layer);
      [width, waiting] = [weights.length, []];
    } else if (step.kind === "activation") {
      if (last?.activation !== "identity") throw nodeError(step.node, "must follow a dense layer");
      layers[layers.length - 1] = { ...foldAfter(last, combine(waiting, width, "after")), activation: step.activation };
      waiting = [];
    } else if (step.kind === "reshape") {
      // At the very end it only lays the outputs out: skl2onnx puts them in one column, however many there are.
      if (step.rowLength !== width && k < steps.length - 1) throw nodeError(step.node, `must keep rows of ${width}`);
    } else if (step.kind === "encoding") {
      ends[step.side] = encodedColumns(step, step.side === "inputs" ? steps.slice(0, k) : steps.slice(k + 1), width);
    } else if (last && step.kind === "Add" && steps[k - 1].kind === "dense") {
      const biases = perColumn(step, width).map((bias, i) => bias + (last.biases?.[i] ?? 0));
      layers[layers.length - 1] = { ...last, biases };
    } else waiting.push(step);
  }
  const output = combine(waiting, width, "after");
  const scaling = input && {
    inputMean: input.mean,
    inputScale: input.scale,
    outputMean: output.mean,
    outputScale: output.scale,
  };
  const network = networkOf(layers, isScaled || waiting.length > 0 ? scaling : undefined);
  if (!ends.inputs && !ends.outputs) return network;
  return withEncoding(network, {
    inputs: columnsOf(network, "inputs"),
    outputs: columnsOf(network, "outputs"),
    ...ends,
  });
}
