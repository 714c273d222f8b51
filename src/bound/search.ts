// Looks for the largest errors in a box of any number of inputs, by many local ascents at once. It proves nothing.

import { portableMath } from "../engine/math.ts";
import { Random } from "../engine/random.ts";
import { type Matrix, toRows } from "../model/matrix.ts";
import type { Range } from "../model/statistics.ts";

export interface Peak {
  at: number[];
  error: number;
}

type ErrorsAt = (x: Matrix) => Float64Array | Promise<Float64Array>;

/** `place` is the point in the unit cube, where the search works. */
interface Sample extends Peak {
  readonly place: readonly number[];
}

interface Climber {
  readonly best: Sample;
  /** How far it looks along each axis. */
  readonly steps: readonly number[];
}

type Sampler = (places: readonly (readonly number[])[]) => Promise<Sample[]>;

const MOST_CORNERS = 1024;
const STARTS_PER_INPUT = 1024;
const MOST_STARTS = 8192;
/** How many climbers take part in each round: many begin, and the highest finish. */
const CLIMBERS = [384, 320, 256, 192, 128, 96, 64, 64, 64, 64, 64, 64, 64, 64];
/** With more inputs than this there are fewer climbers, so that a round costs no more. */
const MOST_INPUTS_AT_FULL_STRENGTH = 16;
const MOST_PEAKS = 64;
const SHORTEST_STEP = 1e-7;
/** Climbers that are this close along every axis are on one peak. */
const SAME_PEAK = 2e-3;
/** A range whose ends differ by this factor is searched on a log scale. */
const WIDE_RATIO = 100;

const clamped = (share: number): number => Math.min(1, Math.max(0, share));
const highestFirst = (a: Peak, b: Peak): number => (a.error > b.error ? -1 : a.error < b.error ? 1 : 0);

/** Between 0:1 and a range. Like Chebyshev's points it is denser near the ends, where a fit's error turns fastest. */
function axisOf([low, high]: Range): { valueAt(place: number): number; placeOf(value: number): number } {
  const { acos, cos, exp, log } = portableMath();
  const isWide = Math.max(high / low, low / high) >= WIDE_RATIO && Number.isFinite(high / low + low / high);
  const span = isWide ? log(high / low) : high - low;
  return {
    valueAt(place) {
      if (place === 0 || place === 1) return place ? high : low;
      const way = (span * (1 - cos(Math.PI * place))) / 2;
      return Math.min(high, isWide ? low * exp(way) : low + way);
    },
    placeOf: (value) => acos(1 - 2 * clamped((isWide ? log(value / low) : value - low) / span || 0)) / Math.PI,
  };
}

/** Corners, and then random points, of which half are moved to a face or an edge. */
function startingPlaces(inputs: number, count: number): number[][] {
  const random = new Random("peaks", inputs);
  const place = (along: (k: number) => number): number[] => Array.from({ length: inputs }, (_, k) => along(k));
  const hasFewCorners = inputs < 31 && 1 << inputs <= MOST_CORNERS;
  const corners = Array.from({ length: hasFewCorners ? 1 << inputs : MOST_CORNERS }, (_, i) =>
    place((k) => (hasFewCorners ? (i >> k) & 1 : random.integer(2))),
  );
  const others = Array.from({ length: count }, (_, i) => {
    const [shareAtEnds, free] = [i % 2 ? random.uniform() : 0, random.integer(inputs)];
    return place((k) => (k !== free && random.uniform() < shareAtEnds ? random.integer(2) : random.uniform()));
  });
  return [...corners, ...others];
}

function areWithin(a: Sample, b: Sample, distance: number): boolean {
  for (let k = 0; k < a.place.length; k++) if (Math.abs(a.place[k] - b.place[k]) > distance) return false;
  return true;
}

/** The highest samples that have no higher one within `distance`. */
function summits(samples: readonly Sample[], distance: number, most: number): Sample[] {
  const sorted = samples.filter(({ error }) => error >= 0).sort(highestFirst);
  const found: Sample[] = [];
  for (let i = 0; i < sorted.length && found.length < most; i++) {
    let higher = i - 1;
    while (higher >= 0 && !areWithin(sorted[i], sorted[higher], distance)) higher--;
    if (higher < 0) found.push(sorted[i]);
  }
  return found;
}

/** The top of the parabola through three samples along axis `k`, or the highest of them if it has none between them. */
function topAlong(k: number, before: Sample, middle: Sample, after: Sample): number {
  const [back, on] = [middle.place[k] - before.place[k], after.place[k] - middle.place[k]];
  const [rise, fall] = [(middle.error - before.error) / back, (middle.error - after.error) / on];
  const top = middle.place[k] + (rise * on - fall * back) / (2 * (rise + fall));
  if (rise + fall > 0 && top > before.place[k] && top < after.place[k]) return top;
  return [middle, before, after].sort(highestFirst)[0].place[k];
}

/** One round: each climber looks both ways along every axis, and then along the sum of the best moves. */
async function climb(climbers: readonly Climber[], sample: Sampler): Promise<Climber[]> {
  const around = climbers.map(({ best: { place }, steps }) =>
    steps.flatMap((step, k) =>
      [-step, step]
        .map((move) => clamped(place[k] + move))
        .map((to) => (to === place[k] || step < SHORTEST_STEP ? null : place.with(k, to))),
    ),
  );
  const sampled = (await sample(around.flat().filter((place) => place !== null))).values();
  const neighbours = around.map((places, i) =>
    places.map((place) => (place ? sampled.next().value! : climbers[i].best)),
  );
  const strides = [0.5, 1, 2];
  const ahead = await sample(
    climbers.flatMap(({ best }, i) => {
      const tops = best.place.map((_, k) => topAlong(k, neighbours[i][2 * k], best, neighbours[i][2 * k + 1]));
      return strides.map((stride) => best.place.map((from, k) => clamped(from + stride * (tops[k] - from))));
    }),
  );
  return climbers.map(({ best: from, steps }, i) => {
    const tried = [...neighbours[i], ...ahead.slice(i * strides.length, (i + 1) * strides.length)];
    const best = tried.reduce((a, b) => (b.error > a.error ? b : a), from);
    return { best, steps: steps.map((step, k) => Math.max(step / 2.5, Math.abs(best.place[k] - from.place[k]))) };
  });
}

/**
 * Distinct local maxima of an error, largest first. `errorsAt` gives one for each row: NaN where there is none, and
 * Infinity counts. `candidates` are more points to start from. The same arguments give the same peaks.
 */
export async function searchPeaks(errorsAt: ErrorsAt, domain: readonly Range[], candidates?: Matrix): Promise<Peak[]> {
  const inputs = domain.length;
  const axes = domain.map(axisOf);
  const measure = async (points: number[][], places: readonly (readonly number[])[]): Promise<Sample[]> => {
    if (points.length === 0) return [];
    const data = new Float64Array(points.length * inputs);
    points.forEach((point, i) => data.set(point, i * inputs));
    const errors = await errorsAt({ rows: points.length, columns: inputs, data });
    return points.map((at, i) => ({ at, place: places[i], error: errors[i] >= 0 ? errors[i] : -Infinity }));
  };
  const sample: Sampler = (places) =>
    measure(
      places.map((place) => place.map((share, k) => axes[k].valueAt(share))),
      places,
    );
  const given = (candidates ? toRows(candidates) : []).filter((point) =>
    point.every((value, k) => value >= domain[k][0] && value <= domain[k][1]),
  );
  const count = Math.min(MOST_STARTS, STARTS_PER_INPUT * inputs);
  const starts = (await sample(startingPlaces(inputs, count))).concat(
    await measure(
      given,
      given.map((point) => point.map((value, k) => axes[k].placeOf(value))),
    ),
  );
  // A cube of this half-width holds a few starts.
  const spacing = portableMath().pow(4 / count, 1 / inputs) / 2;
  const strength = Math.min(1, MOST_INPUTS_AT_FULL_STRENGTH / inputs);
  let climbers = summits(starts, spacing / 2, CLIMBERS[0]).map((best): Climber => ({
    best,
    steps: domain.map(() => spacing / 2),
  }));
  const leaders = (most: number): Sample[] =>
    summits(
      climbers.map(({ best }) => best),
      SAME_PEAK,
      most,
    );
  for (const most of CLIMBERS) {
    const kept = new Set(leaders(Math.ceil(strength * most)));
    climbers = await climb(
      climbers.filter(({ best }) => kept.has(best)),
      sample,
    );
  }
  return leaders(MOST_PEAKS).map(({ at, error }) => ({ at, error }));
}
