// Hidden units that a network can do without, and why. Each explanation predicts, to first order, how far acting on it moves
// the outputs. It is then acted on, and kept only if they moved no further.

import { gramOf, outputsOf, signalsOf } from "../engine/passes.ts";
import { inverseOf } from "../engine/eigen.ts";
import type { Dataset } from "../model/dataset.ts";
import { columnOf, type Matrix, rowOf } from "../model/matrix.ts";
import { type Layer, type Network, networkOf, parameterCount, withAffine, withoutClaims } from "../model/network.ts";
import { columnMoments, norm, sum } from "../model/statistics.ts";
import { normalisedDistance, ROUNDING } from "./error.ts";
import { meanDivergence } from "./scores.ts";

/** A change in the outputs, as a root mean square in units of their deviations, or for labels as a divergence in nats. */
export interface Cost {
  readonly predicted: number;
  readonly measured: number;
}

export interface SpareUnit extends Cost {
  /** Both count from 0, in the network as it was given. */
  readonly layer: number;
  readonly unit: number;
  /** Flat on the data; of too little weight to matter; nearly a multiple of another; or nearly a straight line. */
  readonly kind: "saturated" | "faint" | "alike" | "linear";
  /** The units that took its work over. A linear one without any was replaced by its line, and stays in the network. */
  readonly takers: number[];
}

export function stays({ kind, takers }: Pick<SpareUnit, "kind" | "takers">): boolean {
  return kind === "linear" && takers.length === 0;
}

/** A unit is nearly some function if that leaves under this share of its deviation. */
const NEARLY = 0.1;
/** It is saturated if it varies by under this share of what its input does. */
const FLAT = 0.02;
/** A prediction allows this much for the terms of second order. */
const MARGIN = 1.1;
const NUDGE = 1e-4;
/** Multiplications in all the trials together. In a large network, only the likeliest units are tried. */
const WORK = 4e9;

/** What a unit's signal is replaced by: a constant, and multiples of other signals. */
interface StandIn extends Pick<SpareUnit, "kind" | "takers"> {
  readonly shares: readonly number[];
  readonly signals: readonly Float64Array[];
}

/** One hidden layer's signals about their means, which do not change as its units are taken out. */
class Signals {
  readonly means: number[];
  readonly centred: Float64Array[];
  private readonly covariance: Matrix;
  private readonly inputs: Float64Array[];
  private readonly slopes: number[];
  private readonly isLinear: boolean[];

  constructor(sums: Matrix, values: Matrix) {
    const centre = (matrix: Matrix): [number[], Matrix] => {
      const means = columnMoments(matrix).map(({ mean }) => mean);
      return [means, { ...matrix, data: matrix.data.map((value, i) => value - means[i % matrix.columns]) }];
    };
    const [[, z], [means, a]] = [centre(sums), centre(values)];
    this.means = means;
    this.centred = means.map((_, unit) => columnOf(a, unit));
    this.inputs = means.map((_, unit) => columnOf(z, unit));
    this.covariance = gramOf(a);
    const dot = (one: Float64Array, other: Float64Array): number =>
      sum(one.map((value, n) => value * other[n])) / a.rows;
    const moments = this.inputs.map((input, unit) => [dot(input, this.centred[unit]), dot(input, input)]);
    this.slopes = moments.map(([both, own]) => both / own || 0);
    this.isLinear = moments.map(([both], unit) => this.isNearly(unit, this.slopes[unit] * both));
  }

  variance(unit: number, other = unit): number {
    return rowOf(this.covariance, unit)[other];
  }

  /** Each explanation that fits the unit's shape, simplest first. `others` are the units that are left. */
  *standIns(unit: number, others: readonly number[]): Generator<StandIn> {
    const isFlat = norm(this.centred[unit]) <= FLAT * norm(this.inputs[unit]);
    yield { kind: isFlat ? "saturated" : "faint", takers: [], shares: [], signals: [] };
    const explained = (other: number): number =>
      (this.variance(unit, other) * this.variance(unit, other)) / this.variance(other) || 0;
    const [twin] = others.toSorted((a, b) => explained(b) - explained(a));
    if (twin !== undefined && this.isNearly(unit, explained(twin)))
      yield this.byOthers(unit, [twin], this.isLinear[unit] ? "linear" : "alike");
    if (!this.isLinear[unit]) return;
    const linear = others.filter((other) => this.isLinear[other]);
    if (linear.length > 1) yield this.byOthers(unit, linear, "linear");
    yield { kind: "linear", takers: [], shares: [this.slopes[unit]], signals: [this.inputs[unit]] };
  }

  private isNearly(unit: number, explained: number): boolean {
    return explained > (1 - NEARLY * NEARLY) * this.variance(unit);
  }

  /** By least squares. */
  private byOthers(unit: number, takers: number[], kind: StandIn["kind"]): StandIn {
    const data = Float64Array.from(takers.flatMap((one) => takers.map((other) => this.variance(one, other))));
    const inverse = inverseOf({ rows: takers.length, columns: takers.length, data });
    const shares = takers.map((_, i) =>
      sum(rowOf(inverse, i).map((value, k) => value * this.variance(unit, takers[k]))),
    );
    return { kind, takers, shares, signals: takers.map((taker) => this.centred[taker]) };
  }
}

/** The next layer, once the takers and its biases do the unit's work. */
function handedOver(next: Layer, unit: number, { takers, shares }: StandIn, { means }: Signals): Layer {
  const level = means[unit] - sum(takers.map((taker, k) => shares[k] * means[taker]));
  return withAffine(
    next,
    next.weights.map((row) =>
      row.map((weight, j) => (j === unit ? 0 : weight + row[unit] * (shares[takers.indexOf(j)] ?? 0))),
    ),
    next.weights.map((row, i) => (next.biases?.[i] ?? 0) + row[unit] * level),
  );
}

export interface Simplified extends Cost {
  readonly units: SpareUnit[];
  /** Without the units that were taken over. `measured` is its distance from the given one. */
  readonly network: Network;
}

/** Names units, cheapest first in each layer, for as long as their predicted costs add up to no more than the tolerance. */
export function spareUnits(given: Network, { x, weights, labelled }: Dataset, tolerance: number): Simplified {
  const units: SpareUnit[] = [];
  const layers = [...given.layers];
  const distance = (a: Matrix, b: Matrix): number => {
    const gap = labelled
      ? Math.sqrt(meanDivergence(a, b, weights))
      : normalisedDistance(a, b, Array<number>(a.columns).fill(1), weights);
    return gap < ROUNDING ? 0 : gap;
  };
  let room = tolerance;
  for (let l = 0; l + 1 < layers.length; l++) {
    if (layers[l].activation === "identity") continue;
    const before = layers.slice(0, l);
    const [sums, values] = [{ ...layers[l], activation: "identity" as const, leak: undefined }, layers[l]].map((last) =>
      signalsOf(given, [...before, last], x),
    );
    const signals = new Signals(sums, values);
    const onward = (next: Layer, inputs = values): Matrix =>
      outputsOf(networkOf([next, ...layers.slice(l + 2)]), inputs);
    const trialWork = 3 * x.rows * parameterCount(networkOf(layers.slice(l + 1)));
    const reach = (unit: number): number =>
      norm(layers[l + 1].weights.map((row) => row[unit])) * Math.sqrt(signals.variance(unit));
    let work = WORK / (layers.length - 1);
    let left = [...signals.means.keys()];
    let outputs = onward(layers[l + 1]);
    for (const unit of left.toSorted((a, b) => reach(a) - reach(b))) {
      for (const standIn of left.length > 1
        ? signals.standIns(
            unit,
            left.filter((other) => other !== unit),
          )
        : []) {
        if ((work -= trialWork) < 0) break;
        const { kind, takers, shares } = standIn;
        const change = signals.centred[unit].map(
          (value, n) => sum(shares.map((share, k) => share * standIn.signals[k][n])) - value,
        );
        const moved = (share: number): Matrix => {
          const data = values.data.slice();
          change.forEach((value, n) => (data[n * values.columns + unit] += share * value));
          return onward(layers[l + 1], { ...values, data });
        };
        const predicted = (MARGIN * distance(moved(NUDGE), outputs)) / NUDGE;
        if (predicted > room) continue;
        const next = stays(standIn) ? layers[l + 1] : handedOver(layers[l + 1], unit, standIn, signals);
        const after = stays(standIn) ? moved(1) : onward(next);
        const measured = distance(after, outputs);
        if (measured > predicted + ROUNDING / NUDGE) continue;
        units.push({ layer: l, unit, kind, takers, predicted: Math.max(predicted, measured), measured });
        room -= predicted;
        if (!stays(standIn)) [layers[l + 1], outputs, left] = [next, after, left.filter((other) => other !== unit)];
        break;
      }
    }
    const kept = <Item>(list: readonly Item[]): Item[] => left.map((unit) => list[unit]);
    layers[l] = { ...layers[l], weights: kept(layers[l].weights), biases: layers[l].biases && kept(layers[l].biases!) };
    layers[l + 1] = { ...layers[l + 1], weights: layers[l + 1].weights.map(kept) };
  }
  const [first, last] = [given.layers, layers].map((one) => signalsOf(given, one, x));
  // Under this, a cost is the rounding of the nudge that predicts it.
  const stated = (cost: number): number => (cost < ROUNDING / NUDGE ? 0 : labelled ? cost * cost : cost);
  return {
    units: units.map((one) => ({ ...one, predicted: stated(one.predicted), measured: stated(one.measured) })),
    network: { ...withoutClaims(given), layers },
    predicted: stated(sum(units.map((one) => (stays(one) ? 0 : one.predicted)))),
    measured: stated(distance(first, last)),
  };
}
