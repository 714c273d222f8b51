// The way down from one network: units and layers first, then single weights, with a refit after each move.

import { curvatureOf } from "../engine/passes.ts";
import type { Random } from "../engine/random.ts";
import { portableMath } from "../engine/math.ts";
import { roomForUnits } from "../fit/architecture.ts";
import { flatten, freeCount, hiddenWidths, type Network, parameterCount, withParameters } from "../model/network.ts";
import { subsample } from "../fit/proxies.ts";
import { LIMITS } from "../model/limits.ts";
import type { Candidate, ShrinkStep } from "./goal.ts";
import { withFewerUnits, withoutIdleUnits, withoutLayer } from "./structure.ts";
import { Surgeon } from "./surgeon.ts";
import type { Refitter } from "./refitter.ts";

/** The curvature of single weights costs too much above this many, unless that would leave only a few units. */
const MOST_FOR_WEIGHTS = 600;
/** More than this would hardly change the curvature. */
const MOST_VALUES = 6000;
const WEIGHTS_TRIED = 4;
/** The largest share of the weights that goes at once. */
const MOST_SHARE = 1 / 8;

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

/** For each parameter, how many go with it: a unit's last outgoing weight takes the unit along. */
function savingsOf({ layers }: Network): number[] {
  return layers.flatMap(({ weights, biases }, l) => {
    const below = weights[0].map((_, unit) =>
      l > 0 && weights.filter((row) => row[unit] !== 0).length === 1
        ? 1 + layers[l - 1].weights[unit].filter((weight) => weight !== 0).length
        : 0,
    );
    return [...weights.flatMap((row) => row.map((_, unit) => 1 + below[unit])), ...biases!.map(() => 1)];
  });
}

/**
 * Without the `count` cheapest weights by their curvature, then ever fewer, and then single ones. A little chance in the
 * ridge and the order sends repeated descents down other ways.
 */
function* weightTrials(refitter: Refitter, network: Network, count: number, random: Random): Generator<Network> {
  const parameters = flatten(network);
  const free = [...parameters.keys()].filter((p) => parameters[p] !== 0);
  const all = refitter.nodes.weightedFor(network).data;
  const most = roomForUnits(MOST_FOR_WEIGHTS, all);
  if (free.length < 2 || free.length > most || parameters.length > Math.min(4 * most, LIMITS.matrixOrder)) return;
  const data = all.y.data.length > MOST_VALUES ? subsample(all, Math.ceil(MOST_VALUES / all.y.columns)) : all;
  refitter.spend(free.length * free.length * (free.length + data.y.data.length));
  const ridge = refitter.roomFor(network) * portableMath().pow(10, random.uniform(-5, -1));
  const surgeon = new Surgeon(curvatureOf("gaussNewton", network, data), free, [free.map((p) => parameters[p])], ridge);
  const rebuilt = ([values]: readonly number[][]): Network => {
    const whole = new Float64Array(parameters.length);
    free.forEach((p, k) => (whole[p] = values[k]));
    return withParameters(network, whole);
  };
  const saved = savingsOf(network);
  const savings = free.map((p) => saved[p] * random.uniform(1, 2));
  const scores = free.map((_, k) => surgeon.cost(k) / savings[k]);
  const singles = [...free.keys()]
    .sort((a, b) => scores[a] - scores[b])
    .slice(0, WEIGHTS_TRIED)
    .map((k) => surgeon.without(k));
  const batches: number[][][] = [];
  for (let left = [...free.keys()], size = 2; size <= Math.min(count, MOST_SHARE * free.length); size *= 2) {
    left = surgeon.removeCheapest(left, size - (free.length - left.length), savings);
    batches.unshift([...surgeon.vectors]);
  }
  for (const vectors of [...batches, ...singles]) yield rebuilt(vectors);
}

/** Repeats a move for as long as it succeeds, and gives the start and every size that it reached. */
function repeated(
  refitter: Refitter,
  start: Candidate,
  move: ShrinkStep["move"],
  trials: (network: Network, lastGain: number) => Iterable<Network>,
): Candidate[] {
  const path = [start];
  while (!refitter.exhausted) {
    const [{ network, size }, before] = [path.at(-1)!, path.at(-2)];
    const next = firstSuccess(refitter, path.at(-1)!, move, trials(network, (before?.size ?? Infinity) - size));
    if (!next) break;
    path.push(next);
  }
  return path;
}

/** The way down by whole units and layers, largest first. */
export function withoutUnits(refitter: Refitter, start: Candidate): Candidate[] {
  const narrowed = repeated(refitter, start, "remove units", (network, lastGain) =>
    unitTrials(
      refitter,
      network,
      Math.min(1 / 2, parameterCount(network) > 60 ? (2 * lastGain) / freeCount(network) : 0),
    ),
  );
  const dropped = repeated(refitter, narrowed.at(-1)!, "drop layer", (network) => layerTrials(refitter, network));
  return dropped.length > 1 ? [...narrowed, ...withoutUnits(refitter, dropped.at(-1)!)] : narrowed;
}

/** The way down by single weights, or in a dense network by whole layers' biases. */
export function withoutWeights(refitter: Refitter, start: Candidate, random: Random): Candidate[] {
  return repeated(refitter, start, "remove weights", (network, lastGain) =>
    refitter.goal.dense ? biasTrials(network) : weightTrials(refitter, network, 2 * lastGain, random),
  );
}

/** Units go first only for a dense goal, since weights alone find sparser forms. */
export function descend(refitter: Refitter, start: Candidate, random: Random): Candidate[] {
  const path = refitter.goal.dense ? withoutUnits(refitter, start) : [start];
  return [...path, ...withoutWeights(refitter, path.at(-1)!, random)];
}
