import type { Layer } from "../../model/network.ts";
import type { Precision } from "../../model/precision.ts";

export interface Tensor {
  readonly name: string;
  readonly shape: readonly number[];
  /** Row by row. */
  readonly bytes: Uint8Array<ArrayBuffer>;
}

export function tensorOf(name: string, shape: number[], values: readonly number[], precision: Precision): Tensor {
  return {
    name,
    shape,
    bytes: new Uint8Array(new (precision === "float32" ? Float32Array : Float64Array)(values).buffer),
  };
}

/** A layer's weights and biases, named as in an nn.Sequential of alternating Linear and activation modules. */
export function layerTensors({ weights, biases }: Layer, index: number, precision: Precision): Tensor[] {
  const tensor = (kind: string, shape: number[], values: readonly number[]): Tensor =>
    tensorOf(`${2 * index}.${kind}`, shape, values, precision);
  const weight = tensor("weight", [weights.length, weights[0].length], weights.flat());
  return biases ? [weight, tensor("bias", [biases.length], biases)] : [weight];
}
