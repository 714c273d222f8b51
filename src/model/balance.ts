import { isReluLike } from "./activation.ts";
import { type Network, withoutClaims } from "./network.ts";
import { norm } from "./statistics.ts";

const SWEEPS = 200;

export function hasReluLikeUnits(network: Network): boolean {
  return network.layers.slice(0, -1).some((layer) => isReluLike(layer.activation));
}

/**
 * Rescales each ReLU-like unit until its incoming and outgoing norms agree. The function stays the same, and the
 * spectrum no longer depends on an arbitrary choice of scale. Where one of the two is 0, the other becomes 1.
 */
export function balanced(network: Network): Network {
  if (!hasReluLikeUnits(network)) return network;
  const layers = network.layers.map((layer) => ({
    ...layer,
    weights: layer.weights.map((row) => [...row]),
    biases: layer.biases && [...layer.biases],
  }));
  // Balancing one layer unsettles its neighbours, less with each sweep.
  for (let sweep = 0, change = 1; sweep < SWEEPS && change > 1e-13; sweep++) {
    change = 0;
    for (let l = 0; l < layers.length - 1; l++) {
      const { weights, biases, activation } = layers[l];
      if (!isReluLike(activation)) continue;
      const above = layers[l + 1].weights;
      for (let unit = 0; unit < weights.length; unit++) {
        const row = weights[unit];
        const incoming = norm(biases ? row.concat(biases[unit]) : row);
        const outgoing = norm(above.map((out) => out[unit]));
        const factor = incoming === 0 ? outgoing : outgoing === 0 ? 1 / incoming : Math.sqrt(outgoing / incoming);
        if (!(factor > 0 && factor < Infinity)) continue;
        for (let k = 0; k < row.length; k++) row[k] *= factor;
        if (biases) biases[unit] *= factor;
        for (let i = 0; i < above.length; i++) above[i][unit] /= factor;
        change = Math.max(change, Math.abs(factor - 1));
      }
    }
  }
  return { ...withoutClaims(network), layers };
}
