// The one way of cross-validating: a network is refitted without each fold's rows, and the refits predict them.

import { lossOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { finish } from "../engine/training.ts";
import { initialNetwork, summarise } from "../fit/architecture.ts";
import { ROUNDING } from "../fit/error.ts";
import type { Recipe } from "../fit/recipe.ts";
import { stepCost, train } from "../fit/train.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Matrix } from "../model/matrix.ts";
import { flatten, freeCount, hiddenWidths, type Network, parameterCount, withParameters } from "../model/network.ts";
import { withScaling } from "../model/scaling.ts";
import { lowest } from "../model/statistics.ts";
import { meanAndSpread } from "./band.ts";

/** Encoded outputs on the folds' rows: from the refit that held each out, and from one that saw it. */
export type Refits = Readonly<Record<"held" | "seen", Matrix>>;

/** Small networks miss their best fit most often, and can afford to try again: this often, for this work in a step. */
const STARTS = { most: 3, stepWork: 2e6 };
/** With a lower share of a parameter for each unit, a network has nothing to memorise. */
const NEGLIGIBLE_SHARE = 0.01;

const SHAKE = 0.1;

/** A start of the same form that knows nothing of the rows. A sparse network seldom finds any fit without its signs. */
function afresh(network: Network, kept: Dataset, recipe: Recipe, seed: number): Network {
  const { layers, scaling } = network;
  if (freeCount(network) === parameterCount(network) && layers.every(({ biases }) => biases)) {
    const activations = layers.map(({ activation }) => activation);
    const shape = { hidden: hiddenWidths(network), activation: activations, outputActivation: activations.at(-1) };
    const start = initialNetwork(shape, summarise(kept), recipe, seed);
    return scaling ? withScaling(start, scaling) : start;
  }
  const random = new Random("refits", seed);
  return withParameters(
    network,
    flatten(network).map((value) => Math.sign(value) * random.uniform(0.2, 2)),
  );
}

/**
 * The network's refit on the `kept` rows. It starts afresh, so as to know nothing of the others. If that ends further behind the
 * network than memorising could explain, it is the fit of some other valley, and the refit starts near the network, so as to
 * forget at least what these rows do not determine. Only if that is behind too does it start from the network itself.
 * `share` is that of a parameter for each independent unit of those rows.
 */
export function refitOn(kept: Dataset, network: Network, share: number, recipe: Recipe, seed: number): Network {
  const free = freeCount(network);
  const trained = (start: Network, k = 0): { network: Network; loss: number } =>
    finish(train(start, kept, { ...recipe, seed: seed + k, keepZeros: free < parameterCount(network) }));
  if (share < NEGLIGIBLE_SHARE) return trained(network).network;
  const length = Math.max(1, Math.min(STARTS.most, STARTS.stepWork / stepCost("lm", free, kept.y.data.length)));
  const best = lowest(
    Array.from({ length }, (_, k) => trained(afresh(network, kept, recipe, seed + k), k)),
    ({ loss }) => loss,
  )!;
  const own = Math.max(lossOf(network, kept), ROUNDING * ROUNDING);
  const keepsUp = ({ loss }: { loss: number }): boolean => loss * (1 - 2 * share) <= own * (1 + 2 * share);
  if (keepsUp(best)) return best.network;
  const random = new Random("shaken", seed);
  const shaken = trained(
    withParameters(
      network,
      flatten(network).map((value) => value * (1 + SHAKE * random.normal())),
    ),
  );
  return (keepsUp(shaken) ? shaken : trained(network)).network;
}

export function meanRefits(all: readonly Refits[]): Refits {
  const [held, seen] = (["held", "seen"] as const).map((name) => meanAndSpread(all.map((one) => one[name])).mean);
  return { held, seen };
}
