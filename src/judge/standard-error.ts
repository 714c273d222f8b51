// The one-standard-error rule, with paired differences. A model's losses are one for each independent unit of held-out
// rows, and add up to its mean loss.

import { median, norm, sum } from "../model/statistics.ts";

type Losses = Float64Array;

const RIVALS = 5;

/** The standard error of the difference between two models' mean losses. */
export function pairedError(a: Losses, b: Losses): number {
  const differences = a.map((loss, unit) => loss - b[unit]);
  const mean = sum(differences) / a.length;
  return a.length < 2 ? 0 : norm(differences.map((one) => one - mean)) * Math.sqrt(a.length / (a.length - 1));
}

/**
 * The largest loss that the data cannot tell from the best model's. One limit must serve all, so the
 * standard error is the median over the best model's closest rivals.
 */
export function oneStandardErrorLimit(models: readonly Losses[]): number {
  const [best, ...rivals] = models.toSorted((a, b) => sum(a) - sum(b));
  const errors = rivals.slice(0, RIVALS).map((rival) => pairedError(best, rival));
  // A rival that is far off differs widely too, which says nothing of the best one's own error.
  const own = pairedError(best, new Float64Array(best.length));
  return sum(best) + Math.min(own, errors.length > 0 ? median(errors) : own);
}

/** Whether a model is better than another by over two standard errors, or by far: a few large values can widen that error. */
export function beats(model: Losses, other: Losses): boolean {
  return sum(other) - sum(model) > Math.min(2 * pairedError(model, other), (2 / 3) * sum(other));
}
