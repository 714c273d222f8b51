// Straight segments between two equivalent networks with one layer of tanh-like units, which keep the function.
//
// First each end gathers its weight on the fewest units. Then, in rounds of two segments, silent units move under
// the active ones and take their weight over, until every contribution is in the place that it has at the other end.

import { activationOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { checkLimit } from "../model/limits.ts";
import { flatten, type Network, parameterCount, withParameters } from "../model/network.ts";
import { largestMagnitude, sum } from "../model/statistics.ts";
import { agree, CHECK_WORK } from "./agreement.ts";
import { patchesOf } from "./bends.ts";
import { times, type Unit, unitsOf, withUnits } from "./moves.ts";
import type { RedundantUnit } from "./reduce.ts";

/** Weights that differ by less than this fraction count as equal. */
const SAME = 1e-12;

function silenced(unit: Unit): Unit {
  return { ...unit, outgoing: times(unit.outgoing, 0) };
}

/** The same function with every spare unit silent. Only outgoing weights change, so the way there is straight. */
function gathered(network: Network, spares: readonly RedundantUnit[]): Network {
  const units = unitsOf(network, 0);
  const sizes = units.map(({ outgoing }) => largestMagnitude(outgoing));
  const shift = times(units[0].outgoing, 0);
  const [{ activation, biases }] = network.layers;
  const levels = activationOf(
    activation,
    Float64Array.from(units, (_, unit) => biases?.[unit] ?? 0),
  );
  for (const { unit, kind, of } of spares) {
    const { outgoing } = units[unit];
    const level = levels[unit];
    // Without output biases there is nowhere to put a constant.
    if (kind === "constant" && level !== 0 && !network.layers[1].biases) continue;
    if (kind === "constant") outgoing.forEach((weight, k) => (shift[k] += weight * level));
    if (of !== undefined) {
      units[of] = {
        ...units[of],
        outgoing: units[of].outgoing.map((weight, k) => weight + (kind === "opposite" ? -1 : 1) * outgoing[k]),
      };
      sizes[of] += sizes[unit];
    }
    units[unit] = silenced(units[unit]);
  }
  return withUnits(
    network,
    0,
    units.map((unit, i) => (largestMagnitude(unit.outgoing) > SAME * sizes[i] ? unit : silenced(unit))),
    shift,
  );
}

interface Contribution {
  /** The unit that carries it now, and the one that must in the end. */
  at: number;
  readonly to: number;
  /** Its weights in the end. */
  readonly unit: Unit;
  placed: boolean;
}

/** Pairs the active units of the two ends, by sorting on a random projection that flips do not change. */
function pairUp(start: readonly Unit[], end: readonly Unit[]): Contribution[] | null {
  const random = new Random("projection");
  const direction = start[0].incoming.map(() => random.uniform(1, 2));
  const [from, to] = [start, end].map((units) => {
    const keys = units.map(({ incoming }) => sum(incoming.map((weight, k) => weight * direction[k])));
    const active = [...units.keys()].filter((i) => units[i].outgoing.some((weight) => weight !== 0));
    return active.map((place) => ({ place, key: keys[place] })).sort((a, b) => Math.abs(a.key) - Math.abs(b.key));
  });
  const signs = from.map(({ key }, k) => (key * to[k]?.key < 0 ? -1 : 1));
  const alike = (a: Unit, b: Unit, sign: number): boolean =>
    a.incoming.every((weight, k) => Math.abs(sign * weight - b.incoming[k]) <= SAME * largestMagnitude(a.incoming));
  if (from.length !== to.length || !from.every(({ place }, k) => alike(start[place], end[to[k].place], signs[k])))
    return null;
  return from.map(({ place }, k) => ({
    at: place,
    to: to[k].place,
    unit: end[to[k].place],
    placed: place === to[k].place && signs[k] > 0,
  }));
}

/** For one round: those whose own place is free go there, and those in someone's way go to a place that nobody wants. */
function nextMoves(contributions: readonly Contribution[], width: number): [Contribution, number][] {
  const taken = new Set(contributions.map(({ at }) => at));
  const wanted = new Set(contributions.map(({ to }) => to));
  const parking = Array.from({ length: width }, (_, place) => place).filter(
    (place) => !taken.has(place) && !wanted.has(place),
  );
  return contributions.flatMap((one): [Contribution, number][] => {
    if (one.placed) return [];
    if (!taken.has(one.to)) return [[one, one.to]];
    return wanted.has(one.at) && parking.length > 0 ? [[one, parking.shift()!]] : [];
  });
}

/** Whether the function stays put at each waypoint, and halfway to it. */
function keepsFunction(waypoints: readonly Network[]): boolean {
  const [start] = waypoints;
  const patches = patchesOf([start, waypoints.at(-1)!], CHECK_WORK / waypoints.length);
  return waypoints.slice(1).every((to, k) => {
    const from = flatten(waypoints[k]);
    const halfway = withParameters(
      to,
      flatten(to).map((value, p) => value / 2 + from[p] / 2),
    );
    return agree([start, to], patches) && agree([start, halfway], patches);
  });
}

/** The waypoints from `a` to `b`, both included; null if no unit can be freed, or rounding is in the way. */
export function waypointsBetween(
  a: Network,
  b: Network,
  spares: readonly [readonly RedundantUnit[], readonly RedundantUnit[]],
): Network[] | null {
  const [start, end] = [gathered(a, spares[0]), gathered(b, spares[1])];
  const units = unitsOf(start, 0);
  const contributions = pairUp(units, unitsOf(end, 0));
  if (!contributions) return null;
  const waypoints = [a, start];
  while (contributions.some(({ placed }) => !placed)) {
    const moves = nextMoves(contributions, units.length);
    if (moves.length === 0) return null;
    checkLimit(
      "values",
      10 * waypoints.length * parameterCount(a),
      "numbers for a path",
      "Give the networks more spare units.",
    );
    for (const [{ unit }, place] of moves) units[place] = silenced(unit);
    waypoints.push(withUnits(start, 0, units));
    for (const [one, place] of moves) {
      [units[one.at], units[place]] = [silenced(units[one.at]), one.unit];
      Object.assign(one, { at: place, placed: place === one.to });
    }
    waypoints.push(withUnits(start, 0, units));
  }
  const all = [...waypoints, end, b];
  const keys = all.map((waypoint) => flatten(waypoint).join());
  // The far end is kept as it was given, even if the waypoint before it has the same weights.
  const distinct = all
    .filter((_, k) => keys[k] !== keys[k + 1])
    .map((waypoint, k, kept) => (k === 0 && kept.length > 1 ? a : waypoint));
  return keepsFunction(distinct) ? distinct : null;
}
