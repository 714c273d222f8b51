// How many of a class's members are one solution, once flips, swaps, rescalings and spare units are set aside.

import { converted } from "../fibre/moves.ts";
import { reduceNetwork } from "../fibre/reduce.ts";
import { flatten, type Network, withParameters } from "../model/network.ts";
import { norm } from "../model/statistics.ts";
import type { FitStore } from "./fit-store.ts";
import { byIndex, membersAt } from "./ranking.ts";
import type { Solutions } from "./result.ts";

const MOST_EXAMINED = 2000;
/** Separate fits stop at slightly different places in one minimum. */
const SAME = 0.01;

/** Decay leaves a dead unit with weights so near 0 that scaling it to unit length would overflow. */
function withoutTraces(network: Network): Network {
  return withParameters(
    network,
    flatten(network).map((value) => (Math.abs(value) < 1e-50 ? 0 : value)),
  );
}

/** The canonical form's shape, and each layer's weights and biases sorted, since near ties could order units either way. */
function signature(network: Network): { shape: string; values: number[] } {
  const { layers } = reduceNetwork(withoutTraces(converted(network, "tanh"))).network;
  const sorted = (values: readonly number[]): number[] => values.toSorted((a, b) => a - b);
  return {
    shape: layers.map(({ weights, biases, activation }) => `${weights.length} ${activation} ${biases?.length}`).join(),
    values: layers.flatMap(({ weights, biases }) => [...sorted(weights.flat()), ...sorted(biases ?? [])]),
  };
}

export async function countSolutions(store: FitStore, noise: number): Promise<Solutions> {
  const { fits } = store;
  const members = await store.loadNetworks(byIndex(fits, membersAt(fits, noise)).slice(0, MOST_EXAMINED));
  const groups: { shape: string; values: number[]; count: number }[] = [];
  for (const { shape, values } of members.map(({ network }) => signature(network))) {
    const reach = SAME * norm(values);
    const group = groups.find(
      (other) => other.shape === shape && other.values.every((value, p) => Math.abs(value - values[p]) <= reach),
    );
    if (group) group.count++;
    else groups.push({ shape, values, count: 1 });
  }
  return {
    examined: members.length,
    distinct: groups.length,
    largestGroup: Math.max(0, ...groups.map(({ count }) => count)),
  };
}
