// Changes to a network's shape. Here every layer has an array of biases, and a parameter that is 0 is absent.

import { activationOf, gramOf, signalsOf } from "../engine/passes.ts";
import type { Random } from "../engine/random.ts";
import { columnOf, type Matrix } from "../model/matrix.ts";
import { flatten, type Layer, type Network, noScaling, withParameters } from "../model/network.ts";
import { columnMoments, norm, sum } from "../model/statistics.ts";
import { Surgeon } from "./surgeon.ts";

/** A weight too small to change the function, which unlike 0 may be trained. */
export const FAINT = 1e-12;

function withLayers(network: Network, start: number, count: number, ...layers: Layer[]): Network {
  return { ...network, layers: network.layers.toSpliced(start, count, ...layers) };
}

/** Keeps the listed units of layer l. `rows` are the next layer's weights for all its old units, then its bias. */
function keepingUnits(
  network: Network,
  l: number,
  kept: readonly number[],
  rows: readonly (readonly number[])[],
): Network {
  const [layer, next] = network.layers.slice(l);
  return withLayers(
    network,
    l,
    2,
    { ...layer, weights: kept.map((unit) => layer.weights[unit]), biases: kept.map((unit) => layer.biases![unit]) },
    { ...next, weights: rows.map((row) => kept.map((unit) => row[unit])), biases: rows.map((row) => row.at(-1)!) },
  );
}

function outgoingRows(network: Network, l: number): number[][] {
  const { weights, biases } = network.layers[l + 1];
  return weights.map((row, i) => [...row, biases![i]]);
}

/**
 * Ways to take `count` units out of layer l, cheapest first. The units that stay take over their work by least
 * squares, which merges units that are alike.
 */
export function withFewerUnits(network: Network, l: number, count: number, x: Matrix): Network[] {
  const signals = signalsOf(network, network.layers.slice(0, l + 1), x);
  const units = [...network.layers[l].weights.keys()];
  const surgeon = new Surgeon(gramOf(signals, true), [...units, units.length], outgoingRows(network, l));
  if (count > 1) return [keepingUnits(network, l, surgeon.removeCheapest(units, count), surgeon.vectors)];
  const cheapest = units.toSorted((a, b) => surgeon.cost(a) - surgeon.cost(b)).slice(0, 3);
  return cheapest.map((unit) => keepingUnits(network, l, units.toSpliced(unit, 1), surgeon.without(unit)));
}

/** Replaces each unit of hidden layer l by the straight line that fits it best, and multiplies the layer away. */
export function withoutLayer(network: Network, l: number, x: Matrix): Network {
  const [layer, next] = network.layers.slice(l);
  const before = network.layers.slice(0, l);
  const [z, a] = [{ ...layer, activation: "identity" as const }, layer].map((last) =>
    signalsOf(network, [...before, last], x),
  );
  const levels = columnMoments(a);
  const lines = columnMoments(z).map(({ mean, deviation }, unit) => {
    const values = columnOf(a, unit);
    const covariance = sum(columnOf(z, unit).map((value, n) => (value - mean) * values[n])) / x.rows;
    const slope = deviation > 1e-9 ? covariance / (deviation * deviation) : 0;
    return { slope, offset: levels[unit].mean + slope * (layer.biases![unit] - mean) };
  });
  return withLayers(network, l, 2, {
    ...next,
    weights: next.weights.map((row) =>
      layer.weights[0].map((_, k) =>
        sum(row.map((weight, unit) => weight * lines[unit].slope * layer.weights[unit][k])),
      ),
    ),
    biases: next.weights.map((row, i) => next.biases![i] + sum(row.map((weight, unit) => weight * lines[unit].offset))),
  });
}

/** Takes out units that nothing reads, and those that read nothing, whose constant goes into the next biases. */
export function withoutIdleUnits(network: Network): Network {
  for (const [l, { weights, biases, activation }] of network.layers.slice(0, -1).entries()) {
    const rows = outgoingRows(network, l);
    const idle = weights.findIndex(
      (row, unit) => row.every((weight) => weight === 0) || rows.every((out) => out[unit] === 0),
    );
    if (idle < 0 || weights.length === 1) continue;
    const [level] = activationOf(activation, Float64Array.of(biases![idle]));
    const shifted = rows.map((row) => row.with(-1, row.at(-1)! + row[idle] * level));
    return withoutIdleUnits(keepingUnits(network, l, [...weights.keys()].toSpliced(idle, 1), shifted));
  }
  return network;
}

/** A unit to add: where it turns, in encoded inputs, and how sharply, in deviations of what it reads. */
export interface NewUnit {
  readonly centre: Float64Array;
  readonly steepness: number;
}

/** Adds units to hidden layer l that do not change the function yet. `x` are samples of the inputs. */
export function withExtraUnits(
  network: Network,
  l: number,
  units: readonly NewUnit[],
  x: Matrix,
  random: Random,
): Network {
  const [layer, next] = network.layers.slice(l);
  const { inputMean, inputScale } = network.scaling!;
  const reads = (points: Matrix): Matrix =>
    l > 0
      ? signalsOf(network, network.layers.slice(0, l), points)
      : {
          ...points,
          data: points.data.map((value, i) => (value - inputMean[i % x.columns]) / inputScale[i % x.columns]),
        };
  const deviations = columnMoments(reads(x)).map(({ deviation }) => Math.max(deviation, 1e-3));
  const added = units.map(({ centre, steepness }) => {
    const direction = deviations.map(() => random.normal());
    const weights = direction.map((value, k) => (steepness * value) / (norm(direction) * deviations[k]));
    const at = reads({ rows: 1, columns: x.columns, data: centre }).data;
    return { weights, bias: random.uniform(-0.5, 0.5) - sum(weights.map((weight, k) => weight * at[k])) };
  });
  return withLayers(
    network,
    l,
    2,
    {
      ...layer,
      weights: [...layer.weights, ...added.map(({ weights }) => weights)],
      biases: [...layer.biases!, ...added.map(({ bias }) => bias)],
    },
    { ...next, weights: next.weights.map((row) => [...row, ...added.map(() => FAINT)]) },
  );
}

/** Gives every parameter that is 0 back, without changing the function. */
export function withAllParameters(network: Network): Network {
  return withParameters(
    network,
    flatten(network).map((value) => value || FAINT),
  );
}

/** In the form that these changes need: with a scaling, and biases in every layer. */
export function withBiases(network: Network): Network {
  const layers = network.layers.map((layer) => ({ ...layer, biases: layer.biases ?? layer.weights.map(() => 0) }));
  return { ...network, layers, scaling: network.scaling ?? noScaling(network) };
}
