// All that a job knows of its target. It begins as the samples, and grows by the worst points that confirming finds.

import { MOST_PROVEN_INPUTS } from "../bound/gap.ts";
import { type Dataset, joinSamples } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import type { Problem, Sampler } from "../target/problem.ts";
import { MOST_FEATURES, samplesAt, withPatches, withReserve } from "../target/refine.ts";
import { samplerOf } from "../target/sampled.ts";
import { type Claim, confirm, type Confirmation } from "./confirm.ts";
import { criterionOf } from "./criterion.ts";
import { STANDARD_RECIPE } from "./recipe.ts";
import type { Workload } from "./workload.ts";

/** Workers that confirm claims, and that must be told of new samples. */
export interface Examiners {
  run(name: "confirm", claim: Claim): Promise<Confirmation>;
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
  private readonly examiners: Examiners | undefined;

  constructor(workload: Workload, sampler: Sampler | null, examiners?: Examiners) {
    this.workload = workload;
    this.sampler = sampler;
    this.examiners = examiners;
  }

  get problem(): Problem {
    return this.workload.problem;
  }

  /** Confirms a claim, and keeps what that finds. The answer rests on all the evidence that there is by then. */
  async examine(claim: Claim): Promise<Confirmation> {
    const { problem, sampler, examiners } = this;
    // A function cannot be sent to a worker.
    const isPortable = examiners && (problem.formula || !sampler);
    const found = await (isPortable ? examiners.run("confirm", claim) : confirm(this.workload, sampler, claim));
    if (!sampler) return found;
    if (found.counterexamples.length > 0) this.add([await samplesAt(problem, sampler, found.counterexamples)]);
    if (!found.feature) return found;
    if (this.features === MOST_FEATURES) return { ...found, holds: false };
    const patched = await withPatches(this.problem, sampler, found.feature);
    if (patched === this.problem) return { ...found, holds: false };
    this.features++;
    this.update(patched);
    return found.holds || claim.brief ? this.examine(claim) : found;
  }

  add(batches: readonly (Dataset | null)[]): void {
    const filled = batches.filter((batch): batch is Dataset => batch !== null && batch.x.rows > 0);
    if (filled.length === 0) return;
    this.added.push(joinSamples(...filled));
    this.update(withReserve(this.problem, this.added.at(-1)!));
  }

  private update(problem: Problem): void {
    this.workload = { ...this.workload, problem };
    this.examiners?.setContext(this.workload);
  }
}

/** The problem, with samples of its own for each narrow feature on which this network's NRMSE depends. */
export async function withMissedFeatures(network: Network, problem: Problem, tolerance: number): Promise<Problem> {
  if (!problem.formula || problem.fittedTo.inputs.length > MOST_PROVEN_INPUTS) return problem;
  const evidence = new Evidence(
    { problem, recipe: STANDARD_RECIPE, seed: 0, metric: "nrmse" },
    samplerOf(problem.formula),
  );
  await evidence.examine({
    network,
    criterion: criterionOf(problem, evidence.workload, tolerance),
    noise: 0,
    brief: true,
  });
  return evidence.problem;
}
