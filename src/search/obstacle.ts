import { rowErrors, rowGaps } from "../fit/error.ts";
import type { Evidence } from "../judge/evidence.ts";
import { pickRows, rowOf } from "../model/matrix.ts";
import { inputCount, type Network } from "../model/network.ts";
import { largestMagnitude } from "../model/statistics.ts";
import { encodedDomain, userPoints } from "../target/points.ts";
import { jumpsNear, suspectedPole } from "../target/poles.ts";
import type { Sampler } from "../target/problem.ts";

/** Its place is in the user's units, and a jump has its size by the metric. */
export interface Obstacle {
  readonly ending: "jump" | "pole";
  readonly place: number[];
  readonly jump?: number;
}

/** What no network can follow, near the place where this one is worst; null if nothing is found. */
export async function obstacleFor(
  network: Network,
  { problem, sampler, workload: { metric } }: Evidence,
  tolerance: number,
): Promise<Obstacle | null> {
  const { reserve, holdout, fittedTo, encoding } = problem;
  if (!sampler || !reserve || !holdout) return null;
  const box = encodedDomain(fittedTo.domain, encoding);
  const evaluate: Sampler = (x) => sampler(userPoints(x, fittedTo.domain, encoding));
  const place = (point: ArrayLike<number>): number[] =>
    Array.from(
      userPoints({ rows: 1, columns: inputCount(network), data: Float64Array.from(point) }, fittedTo.domain, encoding)
        .data,
    );
  const pole = await suspectedPole(evaluate, { x: reserve.x, y: await evaluate(reserve.x) }, box);
  if (pole) return { ending: "pole", place: place(pole) };
  // A jump costs an NRMSE nothing if a unit is steep enough.
  if (metric === "nrmse") return null;
  const errors = rowErrors(network, reserve, encoding, metric);
  const worst = Array.from(rowOf(reserve.x, Math.max(0, errors.indexOf(largestMagnitude(errors)))));
  for (const { x, y } of await jumpsNear(evaluate, worst, box)) {
    const [one, other] = [pickRows(y, [0]), pickRows(y, [1])];
    const relative = metric === "relative";
    const jump = Math.min(rowGaps(one, other, relative)[0], rowGaps(other, one, relative)[0]);
    if (jump > 2 * tolerance)
      return { ending: jump < Infinity ? "jump" : "pole", place: place(rowOf(x, 0)), ...(jump < Infinity && { jump }) };
  }
  return null;
}
