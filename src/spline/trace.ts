// Samples of a curve, dense where it bends.

import { InputError } from "../model/errors.ts";
import { LIMITS } from "../model/limits.ts";
import { brief, grouped } from "../model/text.ts";
import { heightAt, type Point, type Polyline } from "./polyline.ts";

/** Gives a curve's points at the given inputs. */
export type Sampler = (inputs: readonly number[]) => Promise<Point[]>;

/** The samples follow the curve to this share of the tolerance. */
export const TRACING_SHARE = 0.01;
/** At that share, a segment of the spline spans 14 to 28 samples. */
const MOST_SAMPLES = 30 * LIMITS.segments;

/** Halves each stretch until its middle is close to its chord. */
export async function traced(sample: Sampler, start: Polyline, tolerance: number): Promise<Polyline> {
  const points = [...start];
  let open = start.slice(1).map((end, k) => [start[k], end]);
  while (open.length > 0) {
    const middles = await sample(open.map(([a, b]) => a[0] / 2 + b[0] / 2));
    open = open.flatMap(([a, b], k) => {
      const middle = middles[k];
      if (middle[0] <= a[0] || middle[0] >= b[0]) {
        if (Math.abs(b[1] - a[1]) <= tolerance) return [];
        throw new InputError(
          `The target jumps by more than the tolerance near ${brief(a[0], 6)}, and a spline is continuous. Raise --tolerance, or choose a domain without the jump.`,
        );
      }
      if (Math.abs(middle[1] - heightAt(a, b, middle[0])) <= TRACING_SHARE * tolerance) return [];
      points.push(middle);
      return [
        [a, middle],
        [middle, b],
      ];
    });
    if (points.length > MOST_SAMPLES) {
      throw new InputError(
        `At a tolerance of ${brief(tolerance)} the target bends too much for the limit of ${grouped(LIMITS.segments)} segments, or has a pole. Raise --tolerance, or narrow the domain.`,
      );
    }
  }
  return points.toSorted((a, b) => a[0] - b[0]);
}
