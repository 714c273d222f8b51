// Gradual pruning: a small share of a network goes at a time, with a few steps after each to mend it. Unlike the
// search, it never turns back, so it reaches the small from networks of any size at a known cost.

import { curvatureOf } from "../engine/passes.ts";
import { finish, type Trained, training } from "../engine/training.ts";
import { PRUNE, roomFor } from "../fit/tuning.ts";
import type { Dataset } from "../model/dataset.ts";
import { flatten, freeCount, hiddenWidths, type Network, parameterCount, withParameters } from "../model/network.ts";
import { lowest } from "../model/statistics.ts";
import type { ShrinkStep } from "./goal.ts";
import { withFewerUnits, withoutIdleUnits } from "./structure.ts";
import { Surgeon } from "./surgeon.ts";

interface Pruned {
  readonly network: Network;
  readonly move: ShrinkStep["move"];
}

export type Measured = Pruned & { readonly distance: number };

function settingsFor({ labelled }: Dataset): typeof PRUNE.numbers {
  return PRUNE[labelled ? "labels" : "numbers"];
}

export function mended(network: Network, data: Dataset, steps: number): Trained {
  const isLarge = freeCount(network) > PRUNE.mostForWeights || data.labelled;
  return finish(
    training(network, data, {
      optimizer: isLarge ? "lbfgs" : "lm",
      steps: isLarge ? PRUNE.lbfgsStepsPerStep * steps : steps,
      damping: settingsFor(data).ridge,
      relativeDecay: 1 / (settingsFor(data).priorVariance * data.y.data.length),
      keepZeros: true,
    }),
  );
}

/** For each parameter, how many go with it: a unit's last outgoing weight takes the unit along. A bias stays. */
function savingsOf({ layers }: Network): number[] {
  return layers.flatMap(({ weights, biases }, l) => {
    const below = weights[0].map((_, unit) =>
      l > 0 && weights.filter((row) => row[unit] !== 0).length === 1
        ? 1 + layers[l - 1].weights[unit].filter((weight) => weight !== 0).length
        : 0,
    );
    return [...weights.flatMap((row) => row.map((_, unit) => 1 + below[unit])), ...(biases ?? []).map(() => 0)];
  });
}

function withFewerWeights(network: Network, data: Dataset): Network | undefined {
  const parameters = flatten(network);
  const free = [...parameters.keys()].filter((p) => parameters[p] !== 0);
  const all = savingsOf(network);
  const savings = free.map((p) => all[p]);
  const removable = [...free.keys()].filter((k) => savings[k] > 0);
  if (removable.length < 2) return undefined;
  const values = [free.map((p) => parameters[p])];
  const surgeon = new Surgeon(curvatureOf("gaussNewton", network, data), free, values, settingsFor(data).ridge);
  const share = free.length > PRUNE.many.weights ? PRUNE.many.share : PRUNE.share;
  for (let left = removable, saved = 0; saved < share * free.length && left.length > 1;) {
    const before = left;
    left = surgeon.removeCheapest(left, 1, savings);
    saved += savings[before.find((k, place) => left[place] !== k)!];
  }
  free.forEach((p, k) => (parameters[p] = surgeon.vectors[0][k]));
  return withoutIdleUnits(withParameters(network, parameters));
}

/** From the layer where that costs least for each parameter saved. */
function withNarrowerLayer({ network, loss }: Trained, data: Dataset): Trained | undefined {
  const trials = hiddenWidths(network).flatMap((width, l) =>
    width > 1
      ? withFewerUnits(
          network,
          l,
          Math.ceil((width > PRUNE.wide.units ? PRUNE.wide.share : PRUNE.unitShare) * width),
          data.x,
        ).slice(0, 1)
      : [],
  );
  return lowest(
    trials.map((trial) => mended(trial, data, PRUNE.steps)),
    (trial) => (trial.loss - loss) / (parameterCount(network) - parameterCount(trial.network)),
  );
}

/** Ever smaller networks. With `dense`, only whole units go. */
function* smallerThan(start: Trained, data: Dataset, dense: boolean): Generator<Pruned> {
  for (let current = start; ;) {
    const byUnits = dense || freeCount(current.network) > roomFor(PRUNE.mostForWeights, data);
    const sparser = byUnits ? undefined : withFewerWeights(current.network, data);
    const next = byUnits ? withNarrowerLayer(current, data) : sparser && mended(sparser, data, PRUNE.steps);
    if (!next || next.stopReason === "diverged") return;
    current = next;
    yield { network: next.network, move: byUnits ? "remove units" : "remove weights" };
  }
}

/**
 * Ways down from `start`, each of which ends soon after `distanceOf` passes `limit`. The first takes whole units. Unless
 * the result must be `dense`, others branch off it and take single weights.
 */
export function prune(
  start: Network,
  data: Dataset,
  dense: boolean,
  distanceOf: (network: Network) => number,
  limit: number,
): Measured[][] {
  const measured = ({ network, move }: Pruned): Measured => ({ network, move, distance: distanceOf(network) });
  const onFrom = (earlier: readonly Measured[], byUnits: boolean): Measured[] => {
    const path = [...earlier];
    for (const pruned of smallerThan(mended(path.at(-1)!.network, data, 0), data, byUnits)) {
      path.push(measured(pruned));
      if (!(path.at(-1)!.distance <= PRUNE.overshoot * limit)) break;
    }
    return path;
  };
  const trunk = onFrom([measured({ network: mended(start, data, PRUNE.firstSteps).network, move: "start" })], true);
  const forks = settingsFor(data).forks.map((share) =>
    Math.max(
      0,
      trunk.findLastIndex(({ distance }) => distance <= share * limit),
    ),
  );
  return [trunk, ...(dense ? [] : [...new Set(forks)].map((fork) => onFrom(trunk.slice(0, fork + 1), false)))];
}
