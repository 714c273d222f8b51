// Follows the rows from a graph's input to its output, and so turns steps on tensors into steps on one sample.
// A file does not say which axes hold the rows. The first choice under which every step keeps them apart is taken.

import type { NodeProto } from "onnx-buf";
import type { ColumnEncoding } from "../../model/encoding.ts";
import { InputError } from "../../model/errors.ts";
import { sum } from "../../model/statistics.ts";
import { counted, quoted } from "../../model/text.ts";
import { checkRank, reshaped } from "./onnx-axes.ts";
import type { Graph } from "./onnx-graph.ts";
import {
  afterConvolution,
  afterProduct,
  afterTranspose,
  broadcast,
  byFeature,
  checkFeatureAxis,
  checkOutput,
  inOrder,
  type Layout,
} from "./onnx-layout.ts";
import { attribute, nodeError } from "./onnx-node.ts";
import type { Arithmetic, Link, Step } from "./onnx-steps.ts";
import { checkNumberCount, checkWork, productOf, rowsOf } from "./tensor.ts";

/** Every list is in the order of the features. */
export type SampleStep = { readonly node: NodeProto } & (
  | { readonly kind: "dense"; readonly weights: number[][] }
  | { readonly kind: Arithmetic; readonly values: number[] }
  | Extract<Step, { kind: "activation" | "link" | "norm" }>
  | { readonly kind: "encoding"; readonly side: "inputs" | "outputs"; readonly columns: ColumnEncoding[] }
);

export interface SampleChain {
  readonly inputs: number;
  readonly steps: readonly SampleStep[];
  /** Which of the last step's features each output is. */
  readonly outputOrder: readonly number[];
}

/** An axis of any length is `undefined`. A file that declares no axes is taken to mean a matrix. */
export type DeclaredShape = readonly (number | undefined)[];

/** Primes stand for lengths that are left open. The first is above any width, so it is never taken for one. */
const [ANY_BATCH, ANY_LENGTH] = [1_000_003, 1_009];

/** The ranges of axes that may hold the rows: the first few, or else the last. A list may be one sample. */
function rowSpans(declared: DeclaredShape): [from: number, to: number][] {
  const rank = declared.length;
  if (rank === 1)
    return [
      [0, 0],
      [0, 1],
    ];
  const spans = inOrder(rank - 1).map((k): [number, number] => [0, k + 1]);
  // An open first axis, or one of length 1, is the batch, unless the last is open too.
  const mayBeLast = declared[rank - 1] === undefined || (declared[0] ?? 1) > 1;
  return mayBeLast ? [...spans, [rank - 1, rank]] : spans;
}

function inputLayouts(declared: DeclaredShape, firstWidth: number): Layout[] {
  return rowSpans(declared).flatMap(([from, to]) => {
    const isRows = (k: number): boolean => k >= from && k < to;
    const others = declared.filter((_, k) => !isRows(k));
    if (others.length > 1 && others.includes(undefined)) return [];
    const batch = declared.indexOf(undefined, from);
    const shape = declared.map(
      (length, k) => length ?? (isRows(k) ? (k === batch ? ANY_BATCH : ANY_LENGTH) : firstWidth),
    );
    const [rows, width] = [productOf(shape.slice(from, to)), productOf(shape.filter((_, k) => !isRows(k)))];
    // No step before the first layer changes the width, so a wider choice cannot succeed.
    if (width > Math.max(firstWidth, ANY_LENGTH) || !Number.isSafeInteger(rows * ANY_BATCH)) return [];
    return { shape, rows, rowStride: productOf(shape.slice(to)), features: inOrder(width) };
  });
}

function follow(
  step: Step,
  layout: Layout,
  listOf: (name: string) => readonly number[],
  opset: number,
): [Layout, SampleStep?] {
  const { node } = step;
  const width = layout.features.length;
  switch (step.kind) {
    case "reshape": {
      const operand = node.input[1] ? listOf(node.input[1]) : undefined;
      return [{ ...layout, shape: reshaped(node, layout.shape, operand), reshape: node }];
    }
    case "transpose":
      return [afterTranspose(node, layout)];
    case "activation":
      return [layout, step];
    case "link": {
      const rank = layout.shape.length;
      const axis = (Number(attribute(node, "axis")?.i ?? (opset < 13 ? 1 : -1)) + rank) % rank;
      if (step.link === "sigmoid") {
        checkFeatureAxis(node, layout, axis);
        if (width > 1 || axis !== rank - 1) throw nodeError(node, "may only put 1 − p beside a single probability p");
        return [layout, step];
      }
      // Before operator set 13, it works on all the axes from that one on.
      const joined = [...layout.shape.slice(0, axis), productOf(layout.shape.slice(axis))];
      checkFeatureAxis(node, opset < 13 ? { ...layout, shape: joined, reshape: node } : layout, axis);
      if (width < 2) throw nodeError(node, "has only one value, so it gives a constant");
      return [layout, step];
    }
    case "norm":
      checkFeatureAxis(node, layout, 1);
      if (step.scale.length !== width)
        throw nodeError(node, `gets ${counted(width, "value")}, but has ${step.scale.length}`);
      return [layout, { ...step, scale: byFeature(layout, step.scale), shift: byFeature(layout, step.shift) }];
    case "dense": {
      const rows = rowsOf(step.matrix, step.transposed);
      const next =
        node.opType === "Conv"
          ? afterConvolution(node, layout, step.weights)
          : afterProduct(node, layout, step.dataSide, step.weights, rows.length);
      if (rows[0].length !== width)
        throw nodeError(
          node,
          `gets ${counted(width, "value")}, but tensor ${quoted(step.weights.name)} takes ${rows[0].length}`,
        );
      const weights = rows.map((row) => byFeature(layout, row).map((weight) => weight * step.factor));
      return [next, { node, kind: "dense", weights }];
    }
    case "encoding": {
      if (node.opType === "Concat") checkFeatureAxis(node, layout, layout.shape.length - 1);
      const widths = step.runs.map((run) => run.width ?? width);
      if (sum(widths) !== width) throw nodeError(node, `must join ${counted(width, "column")}`);
      const columns = step.runs.flatMap(({ column }, k) => Array<ColumnEncoding>(widths[k]).fill(column));
      return [layout, { node, kind: "encoding", side: step.side, columns: byFeature(layout, columns) }];
    }
    default: {
      const [next, values] = broadcast(node, layout, step.operand);
      return [next, { node, kind: step.kind, values }];
    }
  }
}

export function followRows(graph: Graph, chain: readonly Link[], input: string, declared: DeclaredShape): SampleChain {
  const dense = chain.flatMap(({ steps }) => steps.filter((step) => step.kind === "dense"));
  if (dense.length === 0) throw new InputError("It has no dense layer (Gemm, MatMul or Conv).");
  checkNumberCount(sum(dense.map(({ weights }) => weights.values.length)), "all layers");
  checkRank(dense[0].node, declared.length);
  const firstWidth = dense[0].matrix.shape[dense[0].transposed ? 0 : 1];
  // The choice that gets furthest has the likeliest cause.
  let refusal = {
    reached: -1,
    error: nodeError(dense[0].node, `takes ${counted(firstWidth, "value")}, which the input's shape does not give`),
  };
  let work = 0;
  for (const start of inputLayouts(declared.length > 0 ? declared : [undefined, undefined], firstWidth)) {
    const shapes = new Map([[input, start.shape]]);
    const listOf = graph.listReader(shapes);
    const steps: SampleStep[] = [];
    let layout = start;
    try {
      for (const link of chain) {
        for (const step of link.steps) {
          work += layout.features.length;
          checkWork(work);
          const [next, made] = follow(step, layout, listOf, graph.opset);
          if (made) steps.push(made);
          layout = next;
        }
        shapes.set(link.output, layout.shape);
      }
      checkOutput(layout);
      return { inputs: start.features.length, steps, outputOrder: layout.features };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (shapes.size > refusal.reached) refusal = { reached: shapes.size, error };
    }
  }
  throw refusal.error;
}
