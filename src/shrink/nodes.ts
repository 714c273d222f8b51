// The samples that a refit trains on. They begin as the job's own, and gain points from the reserve wherever a network
// turns out to be worse than they show.

import { type Metric, rowErrors, truthOf } from "../fit/error.ts";
import { subsample } from "../fit/proxies.ts";
import { REFIT } from "../fit/tuning.ts";
import { type Weighted, weightedFor } from "../fit/weighting.ts";
import { domainSamples, type Workload } from "../fit/workload.ts";
import { type Dataset, joinSamples, pickSamples } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import { largestMagnitude, sum } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import { withQuadrature } from "../target/quadrature.ts";
import type { Goal } from "./goal.ts";

const MOST_ADDED_AT_ONCE = 96;
const MOST_PASSES = 12;
const MOST_TO_RESOLVE = 768;

/** For one input: the rows of the reserve without which a cubic through the nearest nodes would miss the target. */
function unresolvedRows(
  base: Dataset,
  reserve: Dataset,
  misses: (row: number, k: number, value: number) => number,
): number[] {
  const { columns } = base.y;
  let nodes = Array.from(base.x.data, (x, row) => ({ x, y: base.y.data.subarray(row * columns) }));
  const picked: number[] = [];
  for (
    let pass = 0, count = -1;
    pass < MOST_PASSES && count < picked.length && picked.length < MOST_TO_RESOLVE;
    pass++
  ) {
    count = picked.length;
    nodes = nodes.toSorted((a, b) => a.x - b.x).filter(({ x }, i, all) => x !== all[i - 1]?.x);
    const worst = new Map<number, { row: number; miss: number }>();
    for (let row = 0, gap = 0; row < reserve.x.rows; row++) {
      const x = reserve.x.data[row];
      while (nodes[gap]?.x < x) gap++;
      const first = Math.max(0, Math.min(gap - 2, nodes.length - 4));
      const near = nodes.slice(first, first + 4);
      const shares = near.map((a) =>
        near.reduce((share, b) => (a === b ? share : (share * (x - b.x)) / (a.x - b.x)), 1),
      );
      for (let k = 0; k < columns; k++) {
        const miss = misses(row, k, sum(near.map(({ y }, i) => shares[i] * y[k])));
        if (miss > (worst.get(gap)?.miss ?? 1)) worst.set(gap, { row, miss });
      }
    }
    // The middle of a gap serves better than its worst point, which may lie against a node.
    for (const gap of worst.keys()) {
      const [low, high] = [nodes[gap - 1]?.x ?? -Infinity, nodes[gap]?.x ?? Infinity];
      const from = reserve.x.data.findIndex((x) => x > low);
      const row = (from + reserve.x.data.findLastIndex((x) => x < high)) >> 1;
      if (row >= from && from >= 0) picked.push(row);
    }
    nodes.push(
      ...picked.slice(count).map((row) => ({ x: reserve.x.data[row], y: reserve.y.data.subarray(row * columns) })),
    );
  }
  return picked;
}

const resolved = new WeakMap<Problem, Map<number, number[]>>();

export class Nodes {
  private readonly problem: Problem;
  private readonly metric: Metric;
  private base: Dataset;
  /** Null if there is nothing to draw on: noisy training data may not be mixed with clean. */
  private readonly reserve: Dataset | null;
  private readonly picked = new Set<number>();
  private current: Dataset | undefined;
  private weighted: (Weighted & { readonly scales: string; readonly of: Dataset }) | undefined;

  constructor(workload: Workload, { criterion: { metric, tolerance, validation }, noise }: Goal) {
    const { problem } = workload;
    const all = domainSamples(workload, noise);
    this.problem = problem;
    this.metric = metric;
    this.base = all.x.rows > 2 * REFIT.mostTableRows ? subsample(all, REFIT.mostTableRows) : all;
    this.reserve = noise > 0 ? null : (problem.reserve ?? (validation === "rows" && this.base !== all ? all : null));
    if (this.reserve === problem.reserve && problem.reserve?.x.columns === 1)
      for (const row of this.rowsToResolve(problem.reserve, tolerance)) this.picked.add(row);
  }

  /** Whether they are every one of a table's rows, or clean samples, so that a loss on them tells the class error. */
  get areTelling(): boolean {
    return this.reserve !== null || this.base === this.problem.data;
  }

  /** With weights that stand for the whole domain. */
  get samples(): Dataset {
    const { base, reserve, picked, problem } = this;
    if (!reserve || (picked.size === 0 && !this.current)) return base;
    this.current ??= withQuadrature(
      joinSamples(base, pickSamples(reserve, [...picked])),
      problem,
      problem.patched?.patches,
      "uneven",
    );
    return this.current;
  }

  /** With the weights that a network trains under. */
  weightedFor({ scaling }: Network): Weighted {
    const [of, scales] = [this.samples, scaling!.outputScale];
    if (this.weighted?.of !== of || this.weighted.scales !== String(scales))
      this.weighted = { ...weightedFor(this.metric, of, this.problem, scales), of, scales: String(scales) };
    return this.weighted;
  }

  /** With several inputs, a larger network needs more samples everywhere. */
  provideFor(parameters: number): void {
    const { base, reserve, picked } = this;
    if (!reserve || reserve.x.columns === 1) return;
    const wanted = REFIT.samplesPerParameter * parameters - base.x.rows;
    for (let row = 0; row < Math.min(wanted, reserve.x.rows); row++) if (!picked.has(row)) this.pick(row);
  }

  /** Adds the points of the reserve where the network is worse than `share` of its worst at any node. False if there are none. */
  addWorst(network: Network, share = 1): boolean {
    const { reserve, problem, metric } = this;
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

  private rowsToResolve(reserve: Dataset, tolerance: number): number[] {
    const { problem, metric } = this;
    const known = resolved.get(problem) ?? new Map<number, number[]>();
    resolved.set(problem, known);
    if (!known.has(tolerance)) {
      const { y } = truthOf(reserve, problem.encoding);
      const { deviations } = truthOf(problem.holdout!, problem.encoding);
      const misses = (row: number, k: number, value: number): number => {
        const i = row * y.columns + k;
        const gap = Math.abs(
          (value - reserve.y.data[i]) * (problem.encoding?.outputs[k].kind === "log" ? y.data[i] : 1),
        );
        return (
          gap /
          (tolerance * (metric === "nrmse" ? deviations[k] : metric === "relative" ? Math.abs(y.data[i]) / 4 : 1 / 4))
        );
      };
      known.set(tolerance, unresolvedRows(this.base, reserve, misses));
    }
    return known.get(tolerance)!;
  }
}
