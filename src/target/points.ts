// Where a function is sampled: points to train on, denser ones that are never trained on, and a reserve.
// Unless they say otherwise, these functions work in the encoded domain.

import { decoded, encodeValue } from "../engine/encode.ts";
import { portableMath } from "../engine/math.ts";
import { Random } from "../engine/random.ts";
import { encodedColumns, type Encoding, hasLevels, levelsOf } from "../model/encoding.ts";
import { type Matrix, stacked } from "../model/matrix.ts";
import type { Range } from "../model/statistics.ts";

function pointsAt(ranges: readonly Range[], rows: number, fraction: (row: number, input: number) => number): Matrix {
  const columns = ranges.length;
  const data = new Float64Array(rows * columns);
  for (let i = 0; i < rows; i++) {
    for (let k = 0; k < columns; k++) {
      const share = fraction(i, k);
      data[i * columns + k] = share === 1 ? ranges[k][1] : ranges[k][0] + share * (ranges[k][1] - ranges[k][0]);
    }
  }
  return { rows, columns, data };
}

export function defaultSampleCount(inputs: number): number {
  return inputs === 1 ? 256 : Math.min(256 * inputs, 2048);
}

/** An even grid with both ends for one input. For more, an additive recurrence that fills the box evenly. */
export function trainingPoints(ranges: readonly Range[], count: number): Matrix {
  if (ranges.length === 1) return pointsAt(ranges, count, (i) => i / (count - 1));
  // The steps are powers of 1/g, where g^(inputs + 1) = g + 1: the golden ratio's kin in higher dimensions.
  const { pow } = portableMath();
  let g = 2;
  for (let i = 0; i < 50; i++) g = pow(1 + g, 1 / (ranges.length + 1));
  const steps = ranges.map((_, k) => pow(g, -(k + 1)));
  return pointsAt(ranges, count, (i, k) => (0.5 + (i + 1) * steps[k]) % 1);
}

/** For one input, the midpoints of equal cells. For more, random points. */
export function scatteredPoints(ranges: readonly Range[], count: number): Matrix {
  if (ranges.length === 1) return pointsAt(ranges, count, (i) => (i + 0.5) / count);
  const random = new Random("holdout");
  return pointsAt(ranges, count, () => random.uniform());
}

export function holdoutCount(inputs: number, trained: number): number {
  let count = inputs === 1 ? 2048 : 4096;
  while (count < trained) count *= 2;
  return count;
}

/** A power of two of them, so that for one input no coarser grid shares a point. */
export function holdoutPoints(ranges: readonly Range[], trained: number): Matrix {
  return scatteredPoints(ranges, holdoutCount(ranges.length, trained));
}

const CHEBYSHEV_POINTS = 1536;
/** Each end is approached by halving, from the first of these powers of two to the second. */
const END_HALVINGS = [10, 40];
const BOX_POINTS = 4096;
const MOST_CORNERS = 1024;
/** The box is widened by this share on each side, and points beyond it fall onto its faces and edges. */
const OVERHANG = 0.125;

/** Denser towards the boundary, where a fit is worst. For one input they are in order. */
export function reservePoints(ranges: readonly Range[]): Matrix {
  if (ranges.length === 1) {
    const { cos, pow } = portableMath();
    const [first, last] = END_HALVINGS;
    const ends = Array.from({ length: last - first + 1 }, (_, k) => pow(2, -first - k));
    const inner = Array.from(
      { length: CHEBYSHEV_POINTS },
      (_, i) => (1 - cos((Math.PI * (i + 0.5)) / CHEBYSHEV_POINTS)) / 2,
    );
    const shares = Float64Array.of(0, 1, ...inner, ...ends, ...ends.map((share) => 1 - share)).sort();
    return pointsAt(ranges, shares.length, (i) => shares[i]);
  }
  const random = new Random("reserve");
  const hasFewCorners = ranges.length <= Math.log2(MOST_CORNERS);
  return stacked([
    pointsAt(ranges, hasFewCorners ? 1 << ranges.length : MOST_CORNERS, (i, k) =>
      hasFewCorners ? (i >> k) & 1 : random.integer(2),
    ),
    pointsAt(ranges, BOX_POINTS, () => Math.min(1, Math.max(0, random.uniform(-OVERHANG, 1 + OVERHANG)))),
  ]);
}

export function encodedDomain(
  domain: readonly Range[],
  encoding: Pick<Encoding, "inputs"> | undefined,
): readonly Range[] {
  if (!encoding) return domain;
  return encodedColumns(encoding.inputs).map(({ source, column, level }): Range => {
    if (level) return [0, 1];
    const [a, b] = domain[source].map((end) => encodeValue(column, end));
    return [Math.min(a, b), Math.max(a, b)];
  });
}

/** Encoded points in the user's units. Rounding takes none outside the domain. */
export function userPoints(
  points: Matrix,
  domain: readonly Range[],
  encoding: Pick<Encoding, "inputs"> | undefined,
): Matrix {
  if (!encoding) return points;
  const inUserUnits = decoded(encoding.inputs, points);
  const data = inUserUnits.data.map((value, i) => {
    const [low, high] = domain[i % domain.length];
    return Math.min(high, Math.max(low, value));
  });
  return { ...inUserUnits, data };
}

/** Points of the user's domain, with each categorical input moved to a level. Each level takes an equal stretch. */
export function onLevels(points: Matrix, encoding: Pick<Encoding, "inputs"> | undefined): Matrix {
  if (!encoding || !hasLevels(encoding.inputs)) return points;
  const data = points.data.map((value, i) => {
    const count = levelsOf(encoding.inputs[i % points.columns])?.length;
    return count ? Math.min(count - 1, Math.floor((value * count) / (count - 1))) : value;
  });
  return { ...points, data };
}

const MOST_SLICES = 6;

/**
 * For each of the first few inputs, a line along it through the middle of the domain, in the user's units. A categorical
 * input takes each level once along its own line, and its first level on the others.
 */
export function slicePoints(domain: readonly Range[], encoding?: Pick<Encoding, "inputs">): Matrix[] {
  const box = encodedDomain(domain, encoding);
  const parts = encoding && encodedColumns(encoding.inputs);
  return domain.slice(0, MOST_SLICES).map(([low], along) => {
    const column = encoding?.inputs[along];
    const count = levelsOf(column)?.length ?? (domain.length === 1 ? 321 : 61);
    const isReversed = column?.kind === "log" && low < 0;
    const line = pointsAt(box, count, (i, k) => {
      const { source = k, level } = parts?.[k] ?? {};
      if (level) return Number(source === along && i === level);
      return source === along ? (isReversed ? count - 1 - i : i) / (count - 1) : 0.5;
    });
    return userPoints(line, domain, encoding);
  });
}
