// An imported model's constants, rewritten for the code that knows only plain layers.

import { type Layer, type Network, noScaling, versionFor } from "./network.ts";

function scaled(layer: Layer, byUnit: readonly number[] | undefined, byInput?: readonly number[]): Layer {
  if (!byUnit && !byInput) return layer;
  return {
    ...layer,
    weights: layer.weights.map((row, i) =>
      row.map((weight, j) => weight * (byUnit?.[i] ?? 1) * (byInput?.[j] ?? 1) + 0),
    ),
    biases: layer.biases && layer.biases.map((bias, i) => bias * (byUnit?.[i] ?? 1) + 0),
  };
}

/** The same function without gains or amplitudes. Its parameters, and so its curvature, are no longer the model's own. */
export function foldFactors(network: Network): Network {
  if (!network.layers.some(({ gains, amplitudes }) => gains || amplitudes)) return network;
  const layers = network.layers.map((layer, l) => {
    const { gains, amplitudes: _, ...plain } = layer;
    return scaled(plain, gains, network.layers[l - 1]?.amplitudes);
  });
  const { amplitudes, activation } = network.layers.at(-1)!;
  const folded = { ...network, layers, version: versionFor({ ...network, layers }) };
  if (!amplitudes) return folded;
  if (activation === "identity") return { ...folded, layers: layers.with(-1, scaled(layers.at(-1)!, amplitudes)) };
  const scaling = network.scaling ?? noScaling(network);
  return {
    ...folded,
    scaling: { ...scaling, outputScale: scaling.outputScale.map((scale, k) => scale * amplitudes[k]) },
  };
}

export function hasLeak({ layers }: Network): boolean {
  return layers.some(({ leak }) => leak !== undefined);
}

/** The same function, with two ReLU units for each one with a leak of its own: it is relu(z) − leak·relu(−z). */
export function withoutLeaks(network: Network): Network {
  if (!hasLeak(network)) return network;
  const last = network.layers.at(-1)!;
  const passing: Layer = {
    weights: last.weights.map((_, i) => last.weights.map((__, k) => Number(i === k))),
    biases: null,
    activation: "identity",
  };
  const given = last.leak === undefined ? network.layers : [...network.layers, passing];
  const andTimes = (values: readonly number[], factor: number): number[] => [
    ...values,
    ...values.map((value) => factor * value + 0),
  ];
  const layers = given.map(({ leak, ...layer }, l): Layer => {
    const below = given[l - 1]?.leak;
    const weights = below === undefined ? layer.weights : layer.weights.map((row) => andTimes(row, -below));
    if (leak === undefined) return { ...layer, weights };
    return {
      weights: [...weights, ...weights.map((row) => row.map((weight) => 0 - weight))],
      biases: layer.biases && andTimes(layer.biases, -1),
      activation: "relu",
    };
  });
  return { ...network, layers };
}
