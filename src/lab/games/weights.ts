// The games' networks, f(x) = Σ aᵢ·tanh(bᵢ·x), as lists of weights.

import { type Network, predict } from "../../index.ts";

/** a₁, b₁, a₂, b₂, … */
export type Weights = readonly number[];
export type Segment = readonly [Weights, Weights];

export const STEP = 0.25;
/** No weight is larger than this. */
export const EDGE = 2.25;
export const INPUTS = Array.from({ length: 61 }, (_, k) => (k - 30) / 10);
const ROUNDING = 1e-9;

export function unitsIn(weights: Weights): number[] {
  return Array.from({ length: weights.length / 2 }, (_, unit) => unit);
}

export function toNetwork(weights: Weights): Network {
  const units = unitsIn(weights);
  return {
    format: "sloppynet/network",
    version: 1,
    layers: [
      { weights: units.map((unit) => [weights[2 * unit + 1]]), biases: null, activation: "tanh" },
      { weights: [units.map((unit) => weights[2 * unit])], biases: null, activation: "identity" },
    ],
  };
}

export function toWeights({ layers: [hidden, output] }: Network): Weights {
  return hidden.weights.flatMap(([incoming], unit) => [output.weights[0][unit], incoming]);
}

export function curveOf(weights: Weights): number[] {
  const rows = INPUTS.map((x) => [x]);
  return predict(toNetwork(weights), rows).flat();
}

export function distance(from: readonly number[], to: readonly number[]): number {
  return Math.hypot(...from.map((value, k) => value - to[k]));
}

export function same(first: readonly number[], second: readonly number[]): boolean {
  return distance(first, second) < ROUNDING;
}

export function along([from, to]: Segment, fraction: number): Weights {
  return from.map((value, k) => value + fraction * (to[k] - value));
}

export function liesOn([from, to]: Segment, weights: Weights): boolean {
  return distance(from, weights) + distance(weights, to) - distance(from, to) < ROUNDING;
}

export function segmentsOf(route: readonly Weights[]): Segment[] {
  return route.slice(1).map((to, k) => [route[k], to]);
}

/** Whether the function is `curve` all along a segment. The inner fractions avoid the grid, where it could match by luck. */
export function keeps(curve: readonly number[], segment: Segment): boolean {
  return [1, 0.13, 0.47, 0.79, 0].every((fraction) => same(curveOf(along(segment, fraction)), curve));
}
