// The samples that a refit trains on. They begin as the judge's own, and gain points from the reserve wherever a network
// turns out to be worse than they show.

import { rowErrors } from "../fit/error.ts";
import { subsample } from "../fit/proxies.ts";
import { type Weighted, weightedFor } from "../fit/weighting.ts";
import type { Judge } from "../judge/judge.ts";
import type { Workload } from "../judge/workload.ts";
import { type Dataset, joinSamples, pickSamples } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import { largestMagnitude } from "../model/statistics.ts";
import { withQuadrature } from "../target/quadrature.ts";

const MOST_SAMPLES = 4096;
const MOST_ADDED_AT_ONCE = 96;
/** With several inputs, a larger network needs more samples everywhere. */
const SAMPLES_PER_PARAMETER = 6;

export class Nodes {
  /** Whether a loss on them tells the error on all of the judge's samples, or can be made to. */
  readonly representative: boolean;
  private readonly workload: Workload;
  private base: Dataset;
  private readonly reserve: Dataset | null;
  private readonly picked = new Set<number>();
  private current: Dataset | undefined;
  private weighted: (Weighted & { readonly scales: string; readonly of: Dataset }) | undefined;

  constructor(workload: Workload, { samples, reserve }: Pick<Judge, "samples" | "reserve">) {
    this.workload = workload;
    this.base = samples.x.rows > MOST_SAMPLES ? subsample(samples, MOST_SAMPLES / 2) : samples;
    this.reserve = reserve === this.base ? null : reserve;
    this.representative = reserve !== null || this.base === samples;
  }

  /** With weights that stand for the whole domain. */
  get samples(): Dataset {
    const { base, reserve, picked } = this;
    const { problem } = this.workload;
    if (!reserve || picked.size === 0) return base;
    const patches = problem.patched?.patches;
    return (this.current ??= withQuadrature(
      joinSamples(base, pickSamples(reserve, [...picked])),
      problem,
      patches,
      "uneven",
    ));
  }

  /** With the weights that a network trains under. */
  weightedFor({ scaling }: Network): Weighted {
    const [of, scales] = [this.samples, scaling!.outputScale];
    const { metric, problem } = this.workload;
    if (this.weighted?.of !== of || this.weighted.scales !== String(scales))
      this.weighted = { ...weightedFor(metric, of, problem, scales), of, scales: String(scales) };
    return this.weighted;
  }

  provideFor(parameters: number): void {
    const { base, reserve, picked } = this;
    if (!reserve || reserve.x.columns === 1) return;
    const wanted = SAMPLES_PER_PARAMETER * parameters - base.x.rows;
    for (let row = 0; row < Math.min(wanted, reserve.x.rows); row++) if (!picked.has(row)) this.pick(row);
  }

  /** Adds the points of the reserve where the network is worse than `share` of its worst at any node. False if there are none. */
  addWorst(network: Network, share = 1): boolean {
    const { reserve } = this;
    const { problem, metric } = this.workload;
    if (!reserve) return false;
    const errors = rowErrors(network, reserve, problem.encoding, metric);
    const seen = share * largestMagnitude(rowErrors(network, this.samples, problem.encoding, metric));
    const isOrdered = reserve === problem.reserve && reserve.x.columns === 1;
    const worst: number[] = [];
    for (let row = 0; row < errors.length; row++) {
      const isPeak = !isOrdered || !(errors[row - 1] > errors[row] || errors[row + 1] > errors[row]);
      if (errors[row] > seen && isPeak && !this.picked.has(row)) worst.push(row);
    }
    for (const row of worst.sort((a, b) => errors[b] - errors[a]).slice(0, MOST_ADDED_AT_ONCE)) this.pick(row);
    return worst.length > 0;
  }

  add(samples: Dataset): void {
    this.base = joinSamples(this.base, samples);
    this.current = undefined;
  }

  private pick(row: number): void {
    this.picked.add(row);
    this.current = undefined;
  }
}
