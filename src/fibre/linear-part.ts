// Where f(z) − f(−z) is linear, merging opposite units leaves a linear map. This finds the fewest units that supply it.

import { Random } from "../engine/random.ts";
import { lowest, sum } from "../model/statistics.ts";
import {
  accumulate,
  type Affine,
  exactly,
  indexOfLargest,
  isZero,
  minus,
  negated,
  ONE,
  over,
  plus,
  type Rounded,
  scaled,
  ZERO,
  zeros,
} from "./rounded.ts";

/** Up to this many distinct units, every choice of which ones to reverse is tried. */
const SEARCHED_UNITS = 20;

type Row = readonly Rounded[];

export interface Unit {
  readonly row: Affine;
  /** Its weight in each unit of the next layer. */
  readonly outgoing: Row;
}

/** outgoing·f(z) − backward·(f(z) − f(−z)): the units on one hyperplane, `backward` being the reversed ones' share. */
export interface Hyperplane extends Unit {
  readonly backward: Row;
}

interface Arrangement {
  readonly units: readonly Unit[];
  /** Terms outgoing·(f(z) − f(−z)) whose linear parts cancel. Their constants are for the next layer's biases. */
  readonly leftOver: readonly Unit[];
}

const vanishes = (row: Row): boolean => row.every((entry) => isZero(entry));

/** Each target's coefficients on the first independent candidates that span them all, by Gaussian elimination. */
function express(targets: readonly Row[], candidates: readonly Row[]): Map<number, Row> | undefined {
  const width = targets[0].length;
  const room = Math.min(width, candidates.length);
  // Each row is followed by the combination of candidates that has been added to it.
  const rest = targets.map((row) => [...row, ...zeros(room)]);
  const pivots: { row: Row; column: number; index: number }[] = [];
  const eliminate = (row: Rounded[], pivot: (typeof pivots)[number]): void =>
    accumulate(row, negated(over(row[pivot.column], pivot.row[pivot.column])), pivot.row);
  const done = (): boolean => rest.every((row) => vanishes(row.slice(0, width)));
  for (let index = 0; index < candidates.length && pivots.length < room && !done(); index++) {
    const row = [...candidates[index], ...zeros(room)];
    row[width + pivots.length] = ONE;
    for (const pivot of pivots) eliminate(row, pivot);
    const column = indexOfLargest(row.slice(0, width));
    if (isZero(row[column])) continue;
    pivots.push({ row, column, index });
    for (const target of rest) eliminate(target, pivots.at(-1)!);
  }
  if (!done()) return undefined;
  return new Map(pivots.map(({ index }, i) => [index, rest.map((row) => negated(row[width + i]))]));
}

/** The units of each hyperplane, when the reversed one has the given share. */
function arranged(planes: readonly Hyperplane[], shares: readonly Row[], pairs: readonly Unit[] = []): Arrangement {
  const split = ({ row, outgoing }: Unit, share: Row): Unit[] => [
    { row, outgoing: outgoing.map((weight, j) => minus(weight, share[j])) },
    { row: scaled(row, exactly(-1)), outgoing: share },
  ];
  const units = [
    ...planes.flatMap((plane, g) => split(plane, shares[g])),
    ...pairs.flatMap(({ row, outgoing }) => split({ row, outgoing: zeros(outgoing.length) }, outgoing)),
  ];
  const leftOver = planes.flatMap(({ row, backward }, g) =>
    shares[g] === backward ? [] : [{ row, outgoing: backward.map((weight, j) => minus(shares[g][j], weight)) }],
  );
  return { units: units.filter((unit) => !vanishes(unit.outgoing)), leftOver };
}

/** The linear map, over β, that further reversed units must supply. It has a row per output. */
function shortfall(planes: readonly Hyperplane[], shares: readonly Row[]): Row[] {
  return planes[0].outgoing.map((_, j) => {
    const total = zeros(planes[0].row.weights.length);
    planes.forEach(({ row, backward }, g) => {
      if (shares[g] !== backward) accumulate(total, minus(backward[j], shares[g][j]), row.weights);
    });
    return total;
  });
}

/** Makes up the shortfall by using both directions of some of the `allowed` hyperplanes. */
function doubled(
  planes: readonly Hyperplane[],
  shares: readonly Row[],
  allowed: readonly number[],
): Arrangement | undefined {
  const found = express(
    shortfall(planes, shares),
    allowed.map((g) => planes[g].row.weights),
  );
  if (!found) return undefined;
  const changed = [...shares];
  for (const [i, extra] of found) changed[allowed[i]] = extra.map((weight, j) => plus(weight, shares[allowed[i]][j]));
  return arranged(planes, changed);
}

/** Makes up the shortfall with a new pair of opposite units for each of its dimensions. */
function paired(planes: readonly Hyperplane[], shares: readonly Row[]): Arrangement | undefined {
  const missing = shortfall(planes, shares);
  const found = express(missing, missing);
  if (!found) return undefined;
  const pairs = [...found].map(([j, outgoing]) => {
    const size = exactly(Math.abs(missing[j][indexOfLargest(missing[j])].value));
    return {
      row: scaled({ weights: missing[j], bias: ZERO }, over(ONE, size)),
      outgoing: scaled({ weights: outgoing, bias: ZERO }, size).weights,
    };
  });
  return arranged(planes, shares, pairs);
}

/** Tries every set of the `real` hyperplanes reversed, screening each by one random projection of its shortfall. */
function search(planes: readonly Hyperplane[], real: readonly number[], twice?: number): Arrangement | undefined {
  const random = new Random("reversal");
  const project = (row: Row, onto: readonly number[]): number => sum(row.map(({ value }, i) => value * onto[i]));
  const size = (row: Row, onto: readonly number[]): number =>
    sum(row.map(({ value, error }, i) => (1e-12 * Math.abs(value) + error) * Math.abs(onto[i])));
  const left = planes[0].outgoing.map(() => random.uniform(1, 2));
  const right = planes[0].row.weights.map(() => random.uniform(1, 2));
  if (twice !== undefined) {
    // The projection must not see what the doubled hyperplane can supply.
    const { weights } = planes[twice].row;
    const k = indexOfLargest(weights);
    right[k] = 0;
    right[k] = -project(weights, right) / weights[k].value;
  }
  const term = (outgoing: Row, { weights }: Affine): number => project(outgoing, left) * project(weights, right);
  const slack =
    4e12 * sum(planes.map((p) => (size(p.outgoing, left) + size(p.backward, left)) * size(p.row.weights, right)));
  const steps = real.map((g) => term(planes[g].outgoing, planes[g].row));
  const totals = new Float64Array(1 << real.length);
  totals[0] = sum(planes.map(({ backward, row }) => term(backward, row)));
  for (let set = 0, tried = 0; set < totals.length && tried < 1000; set++) {
    const bit = 31 - Math.clz32(set);
    if (set > 0) totals[set] = totals[set - (1 << bit)] - steps[bit];
    if (Math.abs(totals[set]) > slack) continue;
    tried++;
    const shares = planes.map((plane, g): Row =>
      real.includes(g) && (set >> real.indexOf(g)) & 1 ? plane.outgoing : zeros(left.length),
    );
    const found = doubled(planes, shares, twice === undefined ? [] : [twice]);
    if (found) return found;
  }
  return undefined;
}

/** With `keepDirections`, units are reversed only if that saves one, since reversing changes the next biases. */
export function arrange(planes: readonly Hyperplane[], keepDirections: boolean): Arrangement & { fewest: boolean } {
  const given = arranged(
    planes,
    planes.map((plane) => plane.backward),
  );
  const real = planes.flatMap((plane, g) => (vanishes(plane.outgoing) ? [] : [g]));
  const searched = real.length <= SEARCHED_UNITS;
  if (planes.length === 0 || (given.units.length === real.length && (keepDirections || !searched))) {
    return { ...given, fewest: true };
  }
  let found = searched ? search(planes, real) : undefined;
  for (const twice of searched ? real : []) found ??= search(planes, real, twice);
  const shares = planes.map(({ outgoing, backward }) => {
    const oneWay = vanishes(backward) || outgoing.every((weight, j) => isZero(minus(weight, backward[j])));
    return !searched && oneWay ? backward : zeros(outgoing.length);
  });
  const others = found ? [found] : [doubled(planes, shares, real), paired(planes, shares)];
  const choices = (keepDirections ? [given, ...others] : [...others, given]).filter((choice) => choice !== undefined);
  const best = lowest(choices, (choice) => choice.units.length)!;
  return { ...best, fewest: best.units.length - real.length <= (searched ? 2 : 0) };
}
