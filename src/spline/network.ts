// The network that draws a polyline. It is handed out only if float64 evaluates it to that line.

import { outputsOf } from "../engine/passes.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { fromColumns } from "../model/matrix.ts";
import { type Network, networkOf } from "../model/network.ts";
import { largestMagnitude, lowest } from "../model/statistics.ts";
import { brief } from "../model/text.ts";
import { heightsAt, type Polyline, roundingAllowances, slopesOf } from "./polyline.ts";

/** Rounding may move the network by this share of the line's rise and fall. */
const LARGEST_DRIFT = 1e-6;
/** A unit's rounding shows in all later segments, so a sample of them is enough. */
const TRIED_SEGMENTS = 512;
/** Uneven, since round inputs can be evaluated exactly by luck. */
const SHARES = [0.137, 0.382, 0.618, 0.771, 0.913];

/** The largest distance found between the network and the line. */
function driftOf(network: Network, line: Polyline): number {
  const stride = Math.ceil((line.length - 1) / TRIED_SEGMENTS);
  const inputs = line.slice(1).flatMap(([end], k) => {
    const [start] = line[k];
    return (line.length - 2 - k) % stride === 0 ? [...SHARES.map((share) => start + share * (end - start)), end] : [];
  });
  const { data } = outputsOf(network, fromColumns([inputs]));
  // At a knot the height is given, so a slope that underflows shows too.
  return largestMagnitude(heightsAt(line, inputs).map((height, i) => height - data[i]));
}

/** One unit turns on at the start of each segment, and adds the change of slope. `slack` is an error already accepted. */
export function networkThrough(line: Polyline, slack = 0): Network {
  checkLimit("units", line.length, "knots", "Use fewer points, or give --segments or --tolerance.");
  const slopes = slopesOf(line);
  const changes = slopes.map((slope, k) => slope - (slopes[k - 1] ?? 0));
  const overflow = roundingAllowances(line).findIndex((allowance) => !Number.isFinite(allowance));
  if (overflow >= 0)
    throw new InputError(`The slope or step after x = ${line[overflow][0]} is too large for float64. Rescale x or y.`);
  const network = networkOf([
    { weights: slopes.map(() => [1]), biases: slopes.map((_, k) => 0 - line[k][0]), activation: "relu" },
    { weights: [changes], biases: [line[0][1]], activation: "identity" },
  ]);
  const heights = line.map(([, y]) => y);
  const rise = largestMagnitude(heights.map((y) => y - heights[0]));
  const lastPlaces = Math.sqrt(line.length) * Number.EPSILON * largestMagnitude(heights);
  const drift = driftOf(network, line);
  if (drift <= slack + LARGEST_DRIFT * rise + lastPlaces) return network;
  const k = lowest(slopes.keys(), (i) => -Math.abs(slopes[i]))!;
  throw new InputError(
    `In float64 the network would miss the line through these points by ${brief(drift)}: the slope from x = ${line[k][0]} to ${line[k + 1][0]} is ${brief(slopes[k])}, and its rounding swamps the rest. ` +
      "Remove one of those two points, move them apart, or rescale x or y.",
  );
}
