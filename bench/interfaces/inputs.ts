// Networks and data that nothing was tuned to. They need no Node module, so that a page can make the same ones.

import type { Activation, Layer, Matrix, Network } from "../../src/index.ts";

export const FORMULA = "exp(-x/3)*cos(2x)+x/5";
export const DOMAIN = "0:4";

/** Uniform on (−1, 1), by Park and Miller's generator. */
function uniform(seed: number): () => number {
  let state = 12_345 + seed;
  return () => (2 * (state = (state * 48_271) % 2_147_483_647)) / 2_147_483_647 - 1;
}

export function times<Item>(count: number, make: (k: number) => Item): Item[] {
  return Array.from({ length: count }, (_, k) => make(k));
}

/** `sizes` runs from the inputs to the outputs. */
export function randomNetwork(sizes: readonly number[], activation: Activation, seed = 0): Network {
  const next = uniform(seed);
  const layers = sizes.slice(1).map((units, l): Layer => ({
    weights: times(units, () => times(sizes[l], () => (2 * next()) / Math.sqrt(sizes[l]))),
    biases: times(units, next),
    activation: l < sizes.length - 2 ? activation : "identity",
  }));
  return { format: "sloppynet/network", version: 1, layers };
}

/** Three inputs and two hidden layers, with about this many parameters. */
export function deepNetwork(parameters: number, activation: Activation = "silu", seed = 0): Network {
  const width = Math.round(Math.sqrt(parameters + 8) - 3);
  return randomNetwork([3, width, width, 1], activation, seed);
}

/** Half of its units are silent. */
export function spareNetwork(units: number): Network {
  const { layers, ...rest } = randomNetwork([2, units, 1], "tanh");
  const weights = [layers[1].weights[0].map((weight, unit) => weight * (unit % 2))];
  return { ...rest, layers: [layers[0], { ...layers[1], weights }] };
}

/** Three inputs and a noisy output. */
export function tableRows(count: number): number[][] {
  const next = uniform(count);
  return times(count, () => {
    const [load, speed, angle] = [40 + 30 * next(), 2 + next(), next()];
    const wear = Math.sqrt(load) * Math.exp(-speed / 2) + Math.sin(2 * angle) + 0.05 * (next() + next());
    return [load, speed, angle, wear].map((value) => Number(value.toPrecision(6)));
  });
}

export const COLUMNS = ["load", "speed", "angle", "wear"];

export function tableText(count: number): string {
  return [COLUMNS, ...tableRows(count)].join("\n");
}

export function symmetricMatrix(order: number): Matrix {
  const next = uniform(order);
  const data = new Float64Array(order * order);
  for (let i = 0; i < order; i++) for (let j = 0; j <= i; j++) data[i * order + j] = data[j * order + i] = next();
  return { rows: order, columns: order, data };
}
