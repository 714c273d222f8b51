// All that a job knows of its target. It begins as the samples, and grows by the worst points that confirming finds.

import { type Dataset, joinSamples } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import type { Problem, Sampler } from "../target/problem.ts";
import { MOST_FEATURES, samplesAt, withPatches, withReserve } from "../target/refine.ts";
import { samplerOf } from "../target/sampled.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import type { Claim, Verdict } from "./judge.ts";
import { judgeOf } from "./judge-of.ts";
import type { Workload } from "./workload.ts";

/** Workers that confirm claims, and that must be told of new samples. */
interface Workers {
  run(name: "confirm", claim: Claim): Promise<Verdict>;
  setContext(workload: Workload): void;
}

export class Evidence {
  workload: Workload;
  /** Null for a table, and for a function that is no longer at hand. */
  readonly sampler: Sampler | null;
  /** The worst points that became samples, batch by batch. */
  readonly added: Dataset[] = [];
  /** How many features got samples of their own, which changes every NRMSE. */
  features = 0;
  /** The lowest error over its tolerance that a check has found. */
  nearestMiss = Infinity;
  private readonly workers: Workers | undefined;

  constructor(workload: Workload, sampler: Sampler | null, workers?: Workers) {
    this.workload = workload;
    this.sampler = sampler;
    this.workers = workers;
  }

  get problem(): Problem {
    return this.workload.problem;
  }

  /** Confirms a claim, and keeps what that finds. The answer rests on all the evidence that there is by then. */
  async confirm(claim: Claim): Promise<Verdict> {
    const { problem, sampler, workers } = this;
    // A function cannot be sent to a worker.
    const isPortable = workers && (problem.formula || !sampler);
    const found = await (isPortable
      ? workers.run("confirm", claim)
      : judgeOf(this.workload, claim.noise).confirm(claim, sampler));
    if (found.error > claim.tolerance) this.nearestMiss = Math.min(this.nearestMiss, found.error);
    if (!sampler) return found;
    if (found.counterexamples?.length) this.add([await samplesAt(problem, sampler, found.counterexamples)]);
    if (!found.feature) return found;
    if (this.features === MOST_FEATURES) return { ...found, holds: false };
    const patched = await withPatches(this.problem, sampler, found.feature);
    if (patched === this.problem) return { ...found, holds: false };
    this.features++;
    this.update({ problem: patched });
    return found.holds || claim.brief ? this.confirm(claim) : found;
  }

  add(batches: readonly (Dataset | null)[]): void {
    const filled = batches.filter((batch): batch is Dataset => batch !== null && batch.x.rows > 0);
    if (filled.length === 0) return;
    this.added.push(joinSamples(...filled));
    this.update({ problem: withReserve(this.problem, this.added.at(-1)!) });
  }

  update(changes: Partial<Workload>): void {
    this.workload = { ...this.workload, ...changes };
    this.workers?.setContext(this.workload);
  }
}

/** A network's NRMSE, and the problem with samples of its own for each narrow feature on which that depends. */
export async function measureClosely(
  network: Network,
  problem: Problem,
  tolerance: number,
): Promise<{ problem: Problem; nrmse?: number }> {
  if (!problem.formula) return { problem };
  const evidence = new Evidence(
    { problem, recipe: STANDARD_RECIPE, seed: 0, metric: "nrmse" },
    samplerOf(problem.formula),
  );
  const verdict = await evidence.confirm({ network, tolerance, noise: 0, brief: true });
  return { problem: evidence.problem, nrmse: verdict.network.accuracy?.nrmse };
}
