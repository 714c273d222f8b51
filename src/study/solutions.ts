// How many of a class's members are one solution, once flips, swaps, rescalings and spare units are set aside.

import { norm } from "../model/statistics.ts";
import type { FitStore } from "./fit-store.ts";
import { byIndex, membersAt } from "./ranking.ts";
import type { Solutions } from "./result.ts";

const MOST_EXAMINED = 2000;
const BATCH = 100;
/** Separate fits stop at slightly different places in one minimum. */
const SAME = 0.01;

export async function countSolutions(store: FitStore, noise: number): Promise<Solutions> {
  const { fits } = store;
  const members = await store.loadNetworks(byIndex(fits, membersAt(fits, noise)).slice(0, MOST_EXAMINED));
  const groups: { shape: string; values: number[]; count: number }[] = [];
  const batches = Array.from({ length: Math.ceil(members.length / BATCH) }, (_, k) =>
    store.run.pool.run(
      "signatures",
      members.slice(k * BATCH, (k + 1) * BATCH).map(({ network }) => network),
    ),
  );
  for (const { shape, values } of (await Promise.all(batches)).flat()) {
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
