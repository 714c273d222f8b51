// Decides whether a gap between two networks can be seen, from their outputs in float64 where their units bend.
//
// Weights that agree to rounding do not settle that: beside a bias of 1e15, or between weights that cancel, rounding
// is as large as the function. So every claim that two networks are one function is held to this check as well.

import { type Network, noScaling, outputCount } from "../model/network.ts";
import { sum } from "../model/statistics.ts";
import { outputsAt, type Pair, type Patch } from "./bends.ts";
import { ORDINARY_NOISE, stored, VISIBLE } from "./rounded.ts";

/** What one check may cost, in multiplications. */
export const CHECK_WORK = 5e8;
/** A gap in an output's last place passes if the function changes by this many times as much. */
const LAST_PLACES = 1000;

function spread(values: readonly number[]): number {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) if (Number.isFinite(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return Math.max(0, high - low);
}

/** What is left of an output whose terms, of ordinary size, cancel. */
function residue(network: Network, output: number): number {
  const { weights, biases } = network.layers.at(-1)!;
  const { outputScale } = network.scaling ?? noScaling(network);
  const terms = sum([...weights[output], biases?.[output] ?? 0].map(Math.abs));
  return Math.min(ORDINARY_NOISE, stored(terms * outputScale[output]).error);
}

/** How much the function changes over a stretch as wide as each patch. A wider patch counts only in proportion. */
function changesAt(patches: readonly Patch[], spreads: readonly number[]): number[] {
  const radii = patches.map(({ radius }) => radius);
  return radii.map((radius) =>
    spreads.reduce((most, change, p) => Math.max(most, radii[p] > radius ? change * (radius / radii[p]) : change), 0),
  );
}

/** The points where a gap is over `share` of the function's own changes. */
export function visibleGaps(networks: Pair, patches: readonly Patch[], share = VISIBLE): number[][] {
  const outputs = outputCount(networks[0]);
  const points = patches.flatMap((patch) => patch.points);
  const results = networks.map((network) => outputsAt(network, points));
  const owners = patches.flatMap((patch, p) => patch.points.map(() => p));
  const passes = Array.from({ length: outputs }, (_, output) => {
    const [a, b] = results.map((all) => points.map((__, i) => all[i * outputs + output]));
    let end = 0;
    const spreads = patches.map(({ points: { length } }) => {
      end += length;
      return Math.min(spread(a.slice(end - length, end)), spread(b.slice(end - length, end)));
    });
    const changes = changesAt(patches, spreads);
    const floor = Math.max(...networks.map((network) => residue(network, output)));
    const constant = Math.min(spread(a), spread(b)) <= floor;
    return owners.map((p, i) => {
      if (!Number.isFinite(a[i]) || !Number.isFinite(b[i])) return Number.isFinite(a[i]) === Number.isFinite(b[i]);
      const lastPlace = 2 * Number.EPSILON * Math.abs(a[i]);
      const noise = constant ? lastPlace + floor : Math.min(lastPlace, changes[p] / LAST_PLACES);
      return Math.abs(a[i] - b[i]) <= share * changes[p] + noise;
    });
  });
  return points.filter((_, i) => passes.some((passed) => !passed[i]));
}

export function agree(networks: Pair, patches: readonly Patch[], share = VISIBLE): boolean {
  return visibleGaps(networks, patches, share).length === 0;
}
