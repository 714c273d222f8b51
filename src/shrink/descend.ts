// The way down from one network: units and layers first, then single weights, with a refit after each move.

import { curvatureOf } from "../engine/passes.ts";
import type { Random } from "../engine/random.ts";
import { flatten, hiddenWidths, type Network, parameterCount, withParameters } from "../model/network.ts";
import type { Candidate, ShrinkStep } from "./goal.ts";
import { withFewerUnits, withoutIdleUnits, withoutLayer } from "./structure.ts";
import { Surgeon } from "./surgeon.ts";
import type { Refitter } from "./refitter.ts";

/** Above this, the curvature of single weights costs too much, and only units are removed. */
const MOST_FOR_WEIGHTS = 600;
const WEIGHTS_TRIED = 4;

/** The first of the trials that is smaller and still within the tolerance. The others are undone by being dropped. */
function firstSuccess(
  refitter: Refitter,
  from: Candidate,
  move: ShrinkStep["move"],
  trials: Iterable<Network>,
): Candidate | null {
  for (const trial of trials) {
    const next = refitter.refit(withoutIdleUnits(trial), move, from.steps);
    if (next && next.size < from.size) return next;
    if (refitter.exhausted) break;
  }
  return null;
}

/** Half of a layer at once if that works, and otherwise ever fewer. */
function* unitTrials({ data }: Refitter, network: Network, removalFraction: number): Generator<Network> {
  const widths = hiddenWidths(network);
  const widest = [...widths.keys()].sort((a, b) => widths[b] - widths[a]);
  for (let count = Math.max(1, Math.floor(removalFraction * widths[widest[0]])); count > 0; count >>= 1) {
    for (const l of widest)
      if (widths[l] > count) yield* withFewerUnits(network, l, count, data.x).slice(0, widths.length > 1 ? 1 : 2);
  }
}

function* layerTrials({ data }: Refitter, network: Network): Generator<Network> {
  for (let l = network.layers.length - 2; l >= 0; l--) yield withoutLayer(network, l, data.x);
}

function* biasTrials(network: Network): Generator<Network> {
  for (const [l, layer] of network.layers.entries()) {
    if (layer.biases!.some((bias) => bias !== 0))
      yield { ...network, layers: network.layers.with(l, { ...layer, biases: layer.biases!.map(() => 0) }) };
  }
}

/** The cheapest weights by their curvature; a little chance in the order sends repeated descents down other ways. */
function* weightTrials(refitter: Refitter, network: Network, random: Random): Generator<Network> {
  const parameters = flatten(network);
  const free = [...parameters.keys()].filter((p) => parameters[p] !== 0);
  if (free.length < 2 || free.length > MOST_FOR_WEIGHTS || parameters.length > 4 * MOST_FOR_WEIGHTS) return;
  refitter.spend(free.length * free.length * (30 * free.length + refitter.data.y.data.length));
  const surgeon = new Surgeon(curvatureOf("gaussNewton", network, refitter.data), free, [
    free.map((p) => parameters[p]),
  ]);
  const rebuilt = ([values]: readonly number[][]): Network => {
    const whole = new Float64Array(parameters.length);
    free.forEach((p, k) => (whole[p] = values[k]));
    return withParameters(network, whole);
  };
  const scores = free.map((_, k) => surgeon.cost(k) * random.uniform(0.3, 1));
  const singles = [...free.keys()]
    .sort((a, b) => scores[a] - scores[b])
    .slice(0, WEIGHTS_TRIED)
    .map((k) => surgeon.without(k));
  if (free.length > 40) {
    surgeon.removeCheapest([...free.keys()], free.length >> 4);
    yield rebuilt(surgeon.vectors);
  }
  for (const single of singles) yield rebuilt(single);
}

/** Every size reached on the way down, largest first. `keepUnits` goes straight to single weights, which finds sparser forms. */
export function descend(refitter: Refitter, start: Candidate, random: Random, keepUnits = false): Candidate[] {
  const path = [start];
  const repeat = (move: ShrinkStep["move"], trials: (network: Network) => Iterable<Network>): boolean => {
    const before = path.length;
    while (!refitter.exhausted) {
      const next = firstSuccess(refitter, path.at(-1)!, move, trials(path.at(-1)!.network));
      if (!next) break;
      path.push(next);
    }
    return path.length > before;
  };
  const removalFraction = (network: Network): number => (parameterCount(network) > 60 ? 0.5 : 0);
  do {
    if (!keepUnits) repeat("remove units", (network) => unitTrials(refitter, network, removalFraction(network)));
  } while (!keepUnits && repeat("drop layer", (network) => layerTrials(refitter, network)));
  repeat("remove weights", (network) =>
    refitter.goal.dense ? biasTrials(network) : weightTrials(refitter, network, random),
  );
  return path;
}
