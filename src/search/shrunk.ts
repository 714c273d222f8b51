// The result of a search, written from the judge's verdict on its network.

import type { Bound } from "../bound/prove.ts";
import type { Geometry } from "../geometry/geometry.ts";
import { type Chebyshev, chebyshevFor } from "../judge/chebyshev.ts";
import { usable } from "../judge/judge.ts";
import { LIMITS } from "../model/limits.ts";
import { hiddenWidths, type Network, parameterCount } from "../model/network.ts";
import { nonzeroCount } from "../model/scaling.ts";
import type { ShrinkStep } from "./goal.ts";
import type { Confirmed, Search } from "./search.ts";

/** The smallest network found. The spectra are left out if it is too large for them. */
export interface Shrunk extends Partial<Geometry> {
  readonly network: Network;
  readonly hidden: number[];
  /** In its dense layers. */
  readonly parameters: number;
  /** With the scaling folded in, as an exported network has them. */
  readonly nonzero: number;
  readonly nrmse: number;
  /** The largest absolute error that was found, in the target's units. */
  readonly maxError: number;
  /** The largest error anywhere, relative if the tolerance is: proven, or else searched for. Null for a table. */
  readonly bound: Bound | null;
  /** For a table: its NRMSE or log loss on new rows, by cross-validation. */
  readonly crossValidated: number | null;
  /** For one input: the Chebyshev series that reaches the same tolerance, or null if none does. */
  readonly chebyshev?: Chebyshev | null;
  /** False only if the given network was outside the tolerance and nothing inside it was found. */
  readonly withinTolerance: boolean;
  /** The given network, and then the moves that led to this one. */
  readonly steps: ShrinkStep[];
}

/** `first` is the step with which the way to the chosen network begins. */
export async function describeShrunk(
  { pool, evidence: { workload, sampler }, goal }: Search,
  { network, bound, crossValidated, holds, steps }: Confirmed,
  first: ShrinkStep,
): Promise<Shrunk> {
  const chebyshev = goal.noise > 0 ? undefined : await chebyshevFor(workload, sampler, goal.tolerance);
  const isWhole = steps[0].move === "start" && steps[0].nonzero === first.nonzero;
  return {
    network,
    hidden: hiddenWidths(network),
    parameters: parameterCount(network),
    nonzero: nonzeroCount(network),
    nrmse: network.accuracy!.nrmse,
    maxError: network.accuracy!.maxError,
    bound,
    crossValidated,
    ...(chebyshev !== undefined && { chebyshev }),
    withinTolerance: holds,
    steps: (isWhole ? steps : [first, ...steps]).map((step) =>
      step.network ? { ...step, network: usable(step.network, workload.problem) } : step,
    ),
    ...(parameterCount(network) <= LIMITS.matrixOrder && (await pool.run("geometry", { network, noise: goal.noise }))),
  };
}
