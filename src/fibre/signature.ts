import { flatten, type Network, withParameters } from "../model/network.ts";
import { converted } from "./moves.ts";
import { reduceNetwork } from "./reduce.ts";

/** Decay leaves a dead unit with weights so near 0 that scaling it to unit length would overflow. */
function withoutTraces(network: Network): Network {
  return withParameters(
    network,
    flatten(network).map((value) => (Math.abs(value) < 1e-50 ? 0 : value)),
  );
}

export interface Signature {
  readonly shape: string;
  readonly values: number[];
}

/** The canonical form's shape, and each layer's weights and biases sorted, since near ties could order units either way. */
export function signatureOf(network: Network): Signature {
  const { layers } = reduceNetwork(withoutTraces(converted(network, "tanh"))).network;
  const sorted = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);
  return {
    shape: layers.map(({ weights, biases, activation }) => `${weights.length} ${activation} ${biases?.length}`).join(),
    values: layers.flatMap(({ weights, biases }) => [...sorted(weights.flat()), ...sorted(biases ?? [])]),
  };
}
