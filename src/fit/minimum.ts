// Whether a network is at a minimum of its loss. In a sloppy model a small gradient does not tell, since a long flat
// valley may lead much further down. So this tries: it takes a few more steps, and looks at the curvature.

import { lossOf } from "../engine/passes.ts";
import { finish } from "../engine/training.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Network, parameterCount } from "../model/network.ts";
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
/** Negative curvature of this share of the largest marks a saddle. Less is left by any fit that stops at a kink. */
const SADDLE_CURVATURE = 1e-2;

/** `eigenvalues` are the Hessian's, descending. */
export function minimalityOf(network: Network, data: Dataset, eigenvalues: ArrayLike<number>): Minimality {
  const parameters = parameterCount(network);
  const trial = TRIAL[parameters <= MOST_FOR_LM && !data.labelled ? "small" : "large"];
  const proxies = [...sampleProxies(data, parameters, false)].filter(
    (proxy) => proxy.data.x.rows >= ROWS_PER_PARAMETER * parameters,
  );
  const trained = finish(trainOnProxies(network, data, { ...trial, damping: 1e-4 }, proxies));
  const removableLoss = Math.max(0, 1 - trained.loss / lossOf(network, data)) || 0;
  const isSaddle = eigenvalues[eigenvalues.length - 1] < -SADDLE_CURVATURE * eigenvalues[0];
  return { atMinimum: removableLoss <= NEGLIGIBLE_GAIN && !isSaddle, removableLoss };
}

export function isNearMinimum({ decrement }: { readonly decrement?: number | null }): boolean {
  return (decrement ?? 1) <= NEGLIGIBLE_GAIN;
}
