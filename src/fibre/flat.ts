import { isReluLike } from "../model/activation.ts";
import type { Network } from "../model/network.ts";
import { isTanhLike } from "./groups.ts";
import { reduceNetwork } from "./reduce.ts";

/** Lower bounds on the directions in parameter space along which the function does not change at all. */
export interface FlatDirections {
  /** From rescaling ReLU-like and linear units. */
  readonly symmetries: number;
  /** From silent, constant, matching and opposite units. */
  readonly reducible: number;
}

export function flatDirections(network: Network): FlatDirections {
  const { layers } = network;
  const spares = reduceNetwork(network).units;
  let symmetries = 0;
  let reducible = 0;
  layers.slice(0, -1).forEach(({ weights, biases, activation }, l) => {
    const next = layers[l + 1];
    const scales = isReluLike(activation) || activation === "identity";
    let idle = 0;
    for (const { kind } of spares.filter(({ layer }) => layer === l)) {
      if (kind === "silent" || kind === "constant") idle++;
      if (kind === "silent") reducible += weights[0].length + Number(biases !== null);
      // What the next biases can make up for is free, as is weight passed to a twin.
      else if (kind === "constant") reducible += next.biases ? next.weights.length + Number(biases !== null) : 0;
      else if (kind === "matching" || isTanhLike(activation) || (activation === "sigmoid" && next.biases))
        reducible += next.weights.length;
    }
    if (scales) symmetries += weights.length - idle;
  });
  return { symmetries, reducible };
}
