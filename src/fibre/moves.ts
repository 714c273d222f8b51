// Changes to a network's weights that leave its function as it is. `layer` counts hidden layers from 0.

import { Random } from "../engine/random.ts";
import { portableMath } from "../engine/math.ts";
import { type Activation, isReluLike } from "../model/activation.ts";
import { InputError } from "../model/errors.ts";
import type { Layer, Network } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { sum } from "../model/statistics.ts";

/** A hidden unit: its incoming weights followed by its bias, if it has one, and its outgoing weights. */
export interface Unit {
  readonly incoming: readonly number[];
  readonly outgoing: readonly number[];
}

export function unitsOf({ layers }: Network, layer: number): Unit[] {
  const { weights, biases } = layers[layer];
  return weights.map((row, i) => ({
    incoming: biases ? [...row, biases[i]] : row,
    outgoing: layers[layer + 1].weights.map((out) => out[i]),
  }));
}

/** `shift` is added to the next layer's biases, which it gets if it needs them. */
export function withUnits(
  network: Network,
  layer: number,
  units: readonly Unit[],
  shift: readonly number[] = [],
): Network {
  const [own, next] = network.layers.slice(layer);
  const inputs = own.weights[0].length;
  const shifted = shift.some((value) => value !== 0)
    ? shift.map((value, k) => value + (next.biases?.[k] ?? 0))
    : next.biases;
  const layers: Layer[] = [
    {
      ...own,
      weights: units.map(({ incoming }) => incoming.slice(0, inputs)),
      biases: own.biases && units.map(({ incoming }) => incoming[inputs]),
    },
    { ...next, weights: next.weights.map((_, k) => units.map(({ outgoing }) => outgoing[k])), biases: shifted },
  ];
  return { ...network, layers: network.layers.toSpliced(layer, 2, ...layers) };
}

export function times(values: readonly number[], factor: number): number[] {
  return values.map((value) => value * factor + 0);
}

function open(
  given: Network,
  layer: number,
  ...places: number[]
): { network: Network; units: Unit[]; activation: Activation } {
  const network = checkNetwork(given);
  if (!network.layers[layer] || !network.layers[layer + 1])
    throw new InputError(`The network has no hidden layer ${layer}; they count from 0.`);
  const units = unitsOf(network, layer);
  const missing = places.findIndex((place) => !units[place]);
  if (missing >= 0) throw new InputError(`Hidden layer ${layer} has no unit ${places[missing]}; they count from 0.`);
  return { network, units, activation: network.layers[layer].activation };
}

function checkLength(values: readonly number[], length: number, what: string): void {
  if (!Array.isArray(values) || values.length !== length || !values.every(Number.isFinite))
    throw new InputError(`Give ${length} finite numbers: ${what}.`);
}

/** The constant c in f(−z) = c − f(z), for the activations that have one. */
export const MIRROR_SUM: Partial<Record<Activation, number>> = {
  identity: 0,
  tanh: 0,
  sin: 0,
  rational: 0,
  sigmoid: 1,
};

/** Negates a unit's incoming and outgoing weights. For a sigmoid unit, the next biases make up the difference. */
export function flipUnit(given: Network, unit: number, layer = 0): Network {
  const { network, units, activation } = open(given, layer, unit);
  const mirror = MIRROR_SUM[activation];
  if (mirror === undefined)
    throw new InputError(`A ${activation} unit cannot be flipped without changing the function.`);
  const { incoming, outgoing } = units[unit];
  return withUnits(
    network,
    layer,
    units.with(unit, { incoming: times(incoming, -1), outgoing: times(outgoing, -1) }),
    times(outgoing, mirror),
  );
}

export function swapUnits(given: Network, first: number, second: number, layer = 0): Network {
  const { network, units } = open(given, layer, first, second);
  return withUnits(network, layer, units.with(first, units[second]).with(second, units[first]));
}

/** Gives a unit whose outgoing weights are all 0 other incoming weights, followed by its bias if it has one. */
export function shiftSilentUnit(given: Network, unit: number, incoming: readonly number[], layer = 0): Network {
  const { network, units } = open(given, layer, unit);
  if (units[unit].outgoing.some((weight) => weight !== 0))
    throw new InputError(`Unit ${unit} is not silent: it has an outgoing weight.`);
  checkLength(incoming, units[unit].incoming.length, "the unit's incoming weights, and its bias if it has one");
  return withUnits(network, layer, units.with(unit, { ...units[unit], incoming }));
}

/** 1 if two units have the same incoming weights and bias, −1 if opposite ones, and otherwise 0. */
function orientation(a: Unit, b: Unit): number {
  return [1, -1].find((sign) => a.incoming.every((weight, k) => weight === sign * b.incoming[k])) ?? 0;
}

/** Moves `amounts` of outgoing weight, one for each unit of the next layer, to a matching or opposite unit. */
export function passWeight(given: Network, from: number, to: number, amounts: readonly number[], layer = 0): Network {
  const { network, units, activation } = open(given, layer, from, to);
  const sign = from === to ? 0 : orientation(units[from], units[to]);
  const mirror = sign < 0 ? MIRROR_SUM[activation] : 0;
  if (sign === 0 || mirror === undefined)
    throw new InputError(`Weight cannot pass from unit ${from} to unit ${to}: they do not compute the same thing.`);
  checkLength(amounts, units[from].outgoing.length, "the amount of each outgoing weight");
  const plus = (unit: Unit, factor: number): Unit => ({
    ...unit,
    outgoing: unit.outgoing.map((weight, k) => weight + factor * amounts[k]),
  });
  return withUnits(
    network,
    layer,
    units.with(from, plus(units[from], -1)).with(to, plus(units[to], sign)),
    times(amounts, mirror),
  );
}

export function rescaled({ incoming, outgoing }: Unit, factor: number): Unit {
  return { incoming: times(incoming, factor), outgoing: times(outgoing, 1 / factor) };
}

/** Multiplies a ReLU or leaky ReLU unit's incoming weights by a positive factor, and divides its outgoing ones. */
export function rescaleUnit(given: Network, unit: number, factor: number, layer = 0): Network {
  const { network, units, activation } = open(given, layer, unit);
  if (!isReluLike(activation))
    throw new InputError(`A ${activation} unit cannot be rescaled without changing the function.`);
  if (!(factor > 0 && factor < Infinity))
    throw new InputError(`A unit can be rescaled only by a positive factor, not ${factor}.`);
  return withUnits(network, layer, units.with(unit, rescaled(units[unit], factor)));
}

/** Rewrites every hidden tanh or sigmoid layer as the other kind, by σ(z) = ½ + ½ tanh(z/2). */
export function convertActivation(given: Network, to: "tanh" | "sigmoid"): Network {
  if (to !== "tanh" && to !== "sigmoid")
    throw new InputError("Networks can be converted only between tanh and sigmoid.");
  return converted(checkNetwork(given), to);
}

/** As `convertActivation`, for a network that is known to be sound. */
export function converted(checked: Network, to: "tanh" | "sigmoid"): Network {
  const [from, factor, offset] = to === "tanh" ? ["sigmoid", 0.5, 0.5] : ["tanh", 2, -1];
  return checked.layers.slice(0, -1).reduce((network, { activation }, layer) => {
    if (activation !== from) return network;
    const units = unitsOf(network, layer);
    const shift = network.layers[layer + 1].weights.map((row) => offset * sum(row));
    const { layers } = withUnits(
      network,
      layer,
      units.map(({ incoming, outgoing }) => ({ incoming: times(incoming, factor), outgoing: times(outgoing, factor) })),
      shift,
    );
    return { ...network, layers: layers.with(layer, { ...layers[layer], activation: to }) };
  }, checked);
}

/** A random member of a network's fibre: its units shuffled, flipped and rescaled, and spare ones moved or sharing weight. */
export function randomEquivalent(given: Network, seed = 0): Network {
  const random = new Random("fibre", seed);
  const checked = checkNetwork(given);
  return checked.layers.slice(0, -1).reduce((network, { activation }, layer) => {
    const units = unitsOf(network, layer);
    const twins = new Map<string, number>();
    for (const [i, unit] of units.entries()) {
      const twin = twins.get(unit.incoming.join());
      const share = times(unit.outgoing, random.uniform());
      if (unit.outgoing.every((weight) => weight === 0))
        units[i] = { ...unit, incoming: unit.incoming.map(() => random.normal()) };
      else if (twin === undefined) twins.set(unit.incoming.join(), i);
      else
        [units[i], units[twin]] = [
          { ...unit, outgoing: unit.outgoing.map((weight, k) => weight - share[k]) },
          { ...unit, outgoing: units[twin].outgoing.map((weight, k) => weight + share[k]) },
        ];
    }
    const moved = Array.from(random.permutation(units.length), (i) => {
      if (isReluLike(activation)) return rescaled(units[i], portableMath().exp(random.uniform(-1, 1)));
      return MIRROR_SUM[activation] === 0 && random.uniform() < 0.5 ? rescaled(units[i], -1) : units[i];
    });
    return withUnits(network, layer, moved);
  }, checked);
}
