import type { Criterion } from "../fit/criterion.ts";
import { TABLE_MARGIN } from "../fit/verdict.ts";
import type { JobOptions } from "../model/job.ts";
import { withoutClaims } from "../model/network.ts";
import { searchSmallest, type Shrunk } from "../shrink/search.ts";
import type { FitStore } from "./fit-store.ts";
import { byIndex, distinct, membersAt } from "./ranking.ts";
import type { Study } from "./result.ts";

const SIMPLEST_STARTS = 6;
const CLOSEST_STARTS = 2;

/** Shrinks the winner, the next simplest members, and the closest ones, which are often deeper or wider. */
export async function shrinkClass(
  store: FitStore,
  { best, settings }: Study,
  criterion: Criterion,
  { onProgress }: JobOptions,
): Promise<Shrunk | null> {
  if (!best || settings.shrink === false) return null;
  const { fits } = store;
  const { pool, workload } = store.run;
  const shapes = distinct(fits, membersAt(fits, best.noise));
  const others = new Set([...byIndex(fits, shapes).slice(0, SIMPLEST_STARTS), ...shapes.slice(0, CLOSEST_STARTS)]);
  others.delete(best.index);
  const starts = [best, ...(await store.loadNetworks([...others]))].map(({ network }) => withoutClaims(network));
  const heldOutLimit = Math.max(criterion.tolerance, settings.tolerance ?? TABLE_MARGIN * (best.crossValidated ?? 0));
  const goal = {
    criterion: { ...criterion, heldOutLimit },
    dense: settings.dense ?? false,
    noise: best.noise,
  };
  const smallest = await searchSmallest({ pool, workload, goal, effort: settings.effort ?? 1, onProgress }, starts);
  // If the winner itself came back, so does the figure that it was chosen by.
  return smallest.network.layers === best.network.layers
    ? { ...smallest, crossValidated: best.crossValidated ?? smallest.crossValidated }
    : smallest;
}
