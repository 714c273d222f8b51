// Where an exported network's largest error is sought.

import { Random } from "../engine/random.ts";
import { clamped, patchesOf } from "../fibre/bends.ts";
import { decodedPoint, encodedDomain } from "../fibre/encoded.ts";
import { hasLogScale } from "../model/encoding.ts";
import { type Matrix, toMatrix, toRows } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { onLevels, trainingPoints } from "../target/points.ts";

const EVEN_POINTS = 4096;
/** With more inputs than this, the corners are a random choice. */
const MOST_CORNER_INPUTS = 8;
/** What finding the units' bends may cost, in multiplications. */
const BEND_WORK = 1e8;

function corners(domain: readonly Range[]): number[][] {
  const random = new Random("corners");
  const all = domain.length <= MOST_CORNER_INPUTS;
  return Array.from({ length: 1 << Math.min(domain.length, MOST_CORNER_INPUTS) }, (_, corner) =>
    domain.map((ends, k) => ends[all ? (corner >> k) & 1 : Number(random.uniform() < 0.5)]),
  );
}

/** The corners, points that are even in the user's units and in encoded ones, and the places where units bend. */
export function checkPoints(network: Network, domain: readonly Range[]): Matrix {
  const inner = encodedDomain(network, domain);
  const evenInLog = hasLogScale(network.encoding?.inputs) ? toRows(trainingPoints(inner, EVEN_POINTS)) : [];
  // A steep unit magnifies the rounding of its input, on a stretch that even points can miss.
  const bends = patchesOf([network, network], BEND_WORK, inner).flatMap(({ points }) => points);
  return toMatrix(
    [
      ...corners(domain),
      ...toRows(onLevels(trainingPoints(domain, EVEN_POINTS), network.encoding)),
      ...[...evenInLog, ...bends].map((point) => clamped(decodedPoint(network, point), domain)),
    ],
    "the points on which the export is checked",
  );
}
