// Where the rows and the features lie in a value of the graph, and how each operator moves them.

import type { NodeProto } from "onnx-buf";
import { counted, quoted } from "../../model/text.ts";
import { checkRank, permutationOf, strided, transposed } from "./onnx-axes.ts";
import { attribute, integers, nodeError } from "./onnx-node.ts";
import { productOf, shapeText, stridesOf, type Tensor } from "./tensor.ts";

/** A reshape moves no number, so it changes only `shape`. With one row, no axis is the rows'. */
export interface Layout {
  readonly shape: readonly number[];
  readonly rows: number;
  /** The distance from a number to the same feature in the next row. */
  readonly rowStride: number;
  /** Which feature each number of a row is, in stored order. */
  readonly features: readonly number[];
  /** The last reshape, which is to blame if the rows have no axes of their own. */
  readonly reshape?: NodeProto;
}

export function inOrder(length: number): number[] {
  return Array.from({ length }, (_, k) => k);
}

/** The axes, longer than 1, along which the rows lie. */
function rowAxes({ shape, rows, rowStride, reshape }: Layout): number[] {
  const strides = stridesOf(shape);
  const axes = inOrder(shape.length).filter(
    (k) => shape[k] > 1 && strides[k] >= rowStride && strides[k] * shape[k] <= rowStride * rows,
  );
  if (reshape && productOf(axes.map((k) => shape[k])) !== rows)
    throw nodeError(reshape, "mixes rows: it joins samples, or splits one over several rows");
  return axes;
}

function shapeOfRow(layout: Layout): number[] {
  const axes = rowAxes(layout);
  return layout.shape.map((length, k) => (axes.includes(k) ? 1 : length));
}

/** Broadcasting adds axes in front. */
function padded(shape: readonly number[], rank: number): number[] {
  return [...Array<number>(Math.max(0, rank - shape.length)).fill(1), ...shape];
}

/** Puts items that are in stored order into the features' order. */
export function byFeature<Item>({ features }: Layout, items: readonly Item[]): Item[] {
  const sorted = [...items];
  features.forEach((feature, place) => (sorted[feature] = items[place]));
  return sorted;
}

export function afterTranspose(node: NodeProto, layout: Layout): Layout {
  const order = permutationOf(node, layout.shape.length);
  const shape = order.map((axis) => layout.shape[axis]);
  const [before, long] = [rowAxes(layout), order.filter((axis) => layout.shape[axis] > 1)];
  if (before.some((axis, k) => long[long.indexOf(before[0]) + k] !== axis))
    throw nodeError(node, "mixes rows: the axes that hold them must stay together and in order");
  const rowStride = before.length > 0 ? stridesOf(shape)[order.indexOf(before[before.length - 1])] : 1;
  return { shape, rows: layout.rows, rowStride, features: transposed(layout.features, shapeOfRow(layout), order) };
}

/** The layout after arithmetic with a constant, and the constant's number for each feature. */
export function broadcast(node: NodeProto, before: Layout, { name, shape, values }: Tensor): [Layout, number[]] {
  checkRank(node, shape.length);
  const layout = { ...before, shape: padded(before.shape, shape.length) };
  if (values.length === 1) return [layout, layout.features.map(() => values[0])];
  const [row, own] = [shapeOfRow(layout), padded(shape, layout.shape.length)];
  if (own.some((length, k) => length !== 1 && length !== row[k]))
    throw nodeError(
      node,
      `needs one number, or one for each column in shape ${shapeText(row)}, but tensor ${quoted(name)} has shape ${shapeText(shape)}`,
    );
  const strides = stridesOf(own).map((stride, k) => (own[k] === 1 ? 0 : stride));
  return [layout, byFeature(layout, strided(values, row, strides))];
}

/** An operator that works along one axis sees whole samples only if that axis holds all their features. */
export function checkFeatureAxis(node: NodeProto, layout: Layout, axis: number): void {
  if (rowAxes(layout).includes(axis)) throw nodeError(node, "mixes rows: it works along the axis that holds them");
  if (layout.shape[axis] !== layout.features.length)
    throw nodeError(node, `works on only part of a sample's ${counted(layout.features.length, "value")} at a time`);
}

/** A matrix product, with the data on the given side. */
export function afterProduct(
  node: NodeProto,
  layout: Layout,
  side: "A" | "B",
  weights: Tensor,
  outputs: number,
): Layout {
  const rank = layout.shape.length;
  if (node.opType === "Gemm" ? rank !== 2 : rank === 0)
    throw nodeError(node, `cannot multiply a value of ${counted(rank, "dimension")}`);
  checkRank(node, weights.shape.length);
  const isFlipped = Boolean(attribute(node, `trans${side}`)?.i);
  const axis = (side === "A") === isFlipped ? Math.max(0, rank - 2) : rank - 1;
  checkFeatureAxis(node, layout, axis);
  const sides = new Set(rowAxes(layout).map((k) => k < axis));
  if (sides.size > 1) throw nodeError(node, "mixes rows: it puts its outputs between the axes that hold them");
  const rowStride = sides.has(true) ? outputs : 1;
  let shape = layout.shape.with(axis, outputs);
  if (isFlipped) shape = shape.toReversed();
  // A vector gives the product no axis.
  if (weights.shape.length === 1) shape = shape.toSpliced(axis, 1);
  else shape = padded(shape, weights.shape.length - (rank === 1 ? 1 : 0));
  return {
    shape,
    rows: layout.rows,
    rowStride: isFlipped ? outputs / rowStride : rowStride,
    features: inOrder(outputs),
  };
}

/** A convolution is a dense layer if its kernel fits the input in just one place. */
export function afterConvolution(node: NodeProto, layout: Layout, weights: Tensor): Layout {
  const [outputs, , ...kernel] = weights.shape;
  const refusal = (cause: string): Error => nodeError(node, `is a real convolution, not a dense layer: ${cause}`);
  const padding = new TextDecoder().decode(attribute(node, "auto_pad")?.s);
  if ((attribute(node, "group")?.i ?? 1n) !== 1n) throw refusal("its channels are in groups");
  if (integers(node, "pads")?.some((pad) => pad !== 0) || (padding.startsWith("SAME") && productOf(kernel) > 1))
    throw refusal("it pads its input");
  if (integers(node, "dilations")?.some((gap, k) => gap !== 1 && kernel[k] > 1)) throw refusal("its kernel has gaps");
  if (rowAxes(layout).some((axis) => axis > 1) || kernel.join() !== layout.shape.slice(2).join())
    throw refusal(`its kernel of ${shapeText(kernel)} slides over the input`);
  if (layout.shape[0] !== layout.rows || rowAxes(layout).includes(1))
    throw nodeError(node, "needs the rows, and nothing else, on its first axis");
  const shape = [layout.rows, outputs, ...kernel.map(() => 1)];
  return { shape, rows: layout.rows, rowStride: outputs, features: inOrder(outputs) };
}

/** The rows may end up one after another in a single list, which is how skl2onnx gives several outputs. */
export function checkOutput(layout: Layout): void {
  const isList = layout.shape.filter((length) => length > 1).length <= 1;
  if (!isList || layout.rowStride !== layout.features.length) rowAxes(layout);
}
