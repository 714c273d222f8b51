// Whether a network is at a minimum of its loss. In a sloppy model a small gradient does not tell, since a long flat
// valley may lead much further down. So this tries: it takes a few more steps, and looks at the curvature.

import { eigensystemOf } from "../engine/eigen.ts";
import { curvatureOf, lossOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { finish } from "../engine/training.ts";
import type { Dataset } from "../model/dataset.ts";
import { columnOf } from "../model/matrix.ts";
import { flatten, type Network, parameterCount, withParameters } from "../model/network.ts";
import { norm } from "../model/statistics.ts";
import { sampleProxies, trainOnProxies } from "./proxies.ts";

export interface Minimality {
  readonly atMinimum: boolean;
  /** The share of the loss that a few more training steps remove. */
  readonly removableLoss: number;
}

const TRIAL = { small: { optimizer: "lm", steps: 20 }, large: { optimizer: "lbfgs", steps: 100 } } as const;
const MOST_FOR_LM = 300;
/** Steps on a subsample this large leave the whole loss about 0.25% over what steps on all the rows would. */
const ROWS_PER_PARAMETER = 400;
export const NEGLIGIBLE_GAIN = 0.01;
/** Negative curvature of this share of the largest marks a saddle, however little lies below it. */
const SADDLE_CURVATURE = 1e-2;
/** The length of the step off a saddle, and how many times the usual steps follow it. */
const PUSH = { length: 0.01, patience: 5 };
const MOST_FOR_EIGENVECTOR = 1000;

/** The direction in which the loss curves down most. Where that costs too much, a random one has some of it. */
function downwardDirection(network: Network, data: Dataset): Float64Array {
  const count = parameterCount(network);
  if (count <= MOST_FOR_EIGENVECTOR)
    return columnOf(eigensystemOf(curvatureOf("hessian", network, data)).vectors, count - 1);
  const random = new Random("saddle");
  const direction = new Float64Array(count).map(() => random.normal());
  const length = norm(direction);
  return direction.map((value) => value / length);
}

/** `eigenvalues` are the Hessian's, descending, with 0 for those that are only rounding. */
export function minimalityOf(network: Network, data: Dataset, eigenvalues: readonly number[]): Minimality {
  const parameters = parameterCount(network);
  const trial = TRIAL[parameters <= MOST_FOR_LM && !data.labelled ? "small" : "large"];
  const proxies = [...sampleProxies(data, parameters, false)].filter(
    (proxy) => proxy.data.x.rows >= ROWS_PER_PARAMETER * parameters,
  );
  const loss = lossOf(network, data);
  const gainFrom = (start: Network, steps: number): number =>
    Math.max(0, 1 - finish(trainOnProxies(start, data, { ...trial, steps, damping: 1e-4 }, proxies)).loss / loss) || 0;
  const gain = gainFrom(network, trial.steps);
  if (gain > NEGLIGIBLE_GAIN || eigenvalues.at(-1)! >= 0)
    return { atMinimum: gain <= NEGLIGIBLE_GAIN, removableLoss: gain };

  // No step leaves a saddle by itself.
  const direction = downwardDirection(network, data);
  const pushed = [PUSH.length, -PUSH.length].map((length) =>
    withParameters(
      network,
      flatten(network).map((value, p) => value + length * direction[p]),
    ),
  );
  const removableLoss = Math.max(gain, ...pushed.map((start) => gainFrom(start, PUSH.patience * trial.steps)));
  const isSteep = eigenvalues.at(-1)! < -SADDLE_CURVATURE * eigenvalues[0];
  // At a kink the loss can rise both ways, whatever the Hessian says.
  const isSaddle = isSteep && (parameters > MOST_FOR_EIGENVECTOR || pushed.some((start) => lossOf(start, data) < loss));
  return { atMinimum: removableLoss <= NEGLIGIBLE_GAIN && !isSaddle, removableLoss };
}

export function isNearMinimum({ decrement }: { readonly decrement?: number | null }): boolean {
  return (decrement ?? 1) <= NEGLIGIBLE_GAIN;
}
