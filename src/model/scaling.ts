// The same function under another scaling, and its size once the scaling is folded into the weights.

import { foldFactors } from "./factors.ts";
import { freeCount, type Network, noScaling, type Scaling, withAffine, withoutClaims } from "./network.ts";
import { sum } from "./statistics.ts";

/** The same function, with the layers changed to suit `to`. After an output activation that may take one more layer. */
export function withScaling(network: Network, to: Scaling): Network {
  const from = network.scaling ?? noScaling(network);
  const layers = [...network.layers];
  const [first] = layers;
  layers[0] = withAffine(
    first,
    first.weights.map((row) => row.map((weight, k) => weight * (to.inputScale[k] / from.inputScale[k]))),
    first.weights.map(
      (row, i) =>
        (first.biases?.[i] ?? 0) +
        sum(row.map((weight, k) => (weight * (to.inputMean[k] - from.inputMean[k])) / from.inputScale[k])),
    ),
  );
  const gains = from.outputScale.map((scale, i) => scale / to.outputScale[i]);
  const offsets = from.outputMean.map((mean, i) => (mean - to.outputMean[i]) / to.outputScale[i]);
  if (gains.some((gain, i) => gain !== 1 || offsets[i] !== 0)) {
    if (layers.at(-1)!.activation !== "identity") {
      layers.push({
        weights: gains.map((_, i) => gains.map((__, k) => Number(i === k))),
        biases: null,
        activation: "identity",
      });
    }
    const last = layers.pop()!;
    const weights = last.weights.map((row, i) => row.map((weight) => weight * gains[i]));
    layers.push(
      withAffine(
        last,
        weights,
        gains.map((gain, i) => (last.biases?.[i] ?? 0) * gain + offsets[i]),
      ),
    );
  }
  return { ...withoutClaims(network), layers, scaling: to };
}

/** The same function in plain layers, without a scaling. An encoding stays, since no layer can take a logarithm or tell levels apart. */
export function foldScaling(given: Network): Network {
  if (!given.scaling) return given;
  const network = foldFactors(given);
  const { scaling: _, ...plain } = withScaling(network, noScaling(network));
  return plain;
}

/** The parameters that an exported network needs: those that are not 0 once the scaling is folded in. */
export function nonzeroCount(network: Network): number {
  return freeCount(foldScaling(network));
}

/** The mean over the outputs of their squared errors, as the layers see them; 0 if there are none. */
export function scaledMean(squares: readonly number[], scaling: Scaling | undefined): number {
  const scales = scaling?.outputScale;
  return sum(squares.map((square, k) => (scales ? square / scales[k] / scales[k] : square) / squares.length));
}
