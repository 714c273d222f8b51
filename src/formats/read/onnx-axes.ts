// What ONNX's operators that only move numbers do to a shape, for constants and for the data alike.

import type { NodeProto } from "onnx-buf";
import { attribute, integers, nodeError } from "./onnx-node.ts";
import { productOf, shapeText, stridesOf } from "./tensor.ts";

/** These change the shape, and leave the numbers in their order. */
export const RESHAPES = new Set(["Reshape", "Flatten", "Squeeze", "Unsqueeze"]);

const MOST_AXES = 32;

export function checkRank(node: NodeProto, rank: number): void {
  if (rank > MOST_AXES) throw nodeError(node, `has more than ${MOST_AXES} axes`);
}

function axesOf(node: NodeProto, axes: readonly number[], rank: number): number[] {
  checkRank(node, rank);
  const counted = axes.map((axis) => (axis < 0 ? axis + rank : axis));
  if (
    new Set(counted).size < axes.length ||
    counted.some((axis) => !Number.isInteger(axis) || axis < 0 || axis >= rank)
  )
    throw nodeError(node, `cannot take axes ${shapeText(axes)} of ${rank}`);
  return counted;
}

function reshapeTo(node: NodeProto, shape: readonly number[], target: readonly number[]): number[] {
  checkRank(node, target.length);
  const given = target.map((length, k) => (length === 0 && !attribute(node, "allowzero")?.i ? shape[k] : length));
  const free = given.indexOf(-1);
  if (free >= 0) given[free] = productOf(shape) / -productOf(given);
  if (!given.every((length) => Number.isInteger(length) && length > 0) || productOf(given) !== productOf(shape))
    throw nodeError(node, "mixes rows, or has a shape that does not fit its input");
  return given;
}

/** The shape after one of `RESHAPES`. `operand` is the node's second input, if it has one. */
export function reshaped(node: NodeProto, shape: readonly number[], operand?: readonly number[]): number[] {
  const axes = operand ?? integers(node, "axes");
  if (node.opType === "Flatten") {
    const axis = Number(attribute(node, "axis")?.i ?? 1);
    if (Math.abs(axis) > shape.length) throw nodeError(node, `cannot take axis ${axis} of ${shape.length}`);
    return [productOf(shape.slice(0, axis)), productOf(shape.slice(axis))];
  }
  if (node.opType === "Squeeze") {
    if (!axes?.length) return shape.filter((length) => length !== 1);
    const dropped = axesOf(node, axes, shape.length);
    if (dropped.some((axis) => shape[axis] !== 1)) throw nodeError(node, "drops an axis whose length is not 1");
    return shape.filter((_, axis) => !dropped.includes(axis));
  }
  if (!axes) throw nodeError(node, "lacks its second input");
  if (node.opType === "Reshape") return reshapeTo(node, shape, axes);
  const added = axesOf(node, axes, shape.length + axes.length).toSorted((a, b) => a - b);
  return added.reduce((longer, axis) => longer.toSpliced(axis, 0, 1), [...shape]);
}

/** For each axis after a Transpose, the one that it was before. */
export function permutationOf(node: NodeProto, rank: number): number[] {
  const order = integers(node, "perm") ?? Array.from({ length: rank }, (_, k) => rank - 1 - k);
  if (order.length !== rank) throw nodeError(node, `must name each of ${rank} axes`);
  return axesOf(node, order, rank);
}

/** The numbers of a view of `values` with this shape and these strides, row by row. */
export function strided(values: readonly number[], shape: readonly number[], strides: readonly number[]): number[] {
  let places = [0];
  shape.forEach((length, axis) => {
    if (length > 1) places = places.flatMap((place) => Array.from({ length }, (_, k) => place + k * strides[axis]));
  });
  return places.map((place) => values[place]);
}

export function transposed(values: readonly number[], shape: readonly number[], order: readonly number[]): number[] {
  const strides = stridesOf(shape);
  return strided(
    values,
    order.map((axis) => shape[axis]),
    order.map((axis) => strides[axis]),
  );
}
