import { isAvailable, type Result, type Rival, runOurs, runRival } from "./contestants.ts";
import type { Job } from "./job.ts";

/** One size of one row of the results. */
export interface Comparison {
  readonly row: string;
  readonly size: string;
  readonly ours: Result;
  /** The fastest; undefined if none is installed. */
  readonly rival: Result | undefined;
}

/** Whether a rival's check shows that it did the same work as we did. */
export type Agreement = (ours: number, theirs: number) => boolean;

export const within =
  (fraction: number): Agreement =>
  (ours, theirs) =>
    Math.abs(ours - theirs) <= fraction * Math.abs(ours);

export function fastest(results: readonly Result[]): Result | undefined {
  return results.toSorted((a, b) => a.seconds - b.seconds)[0];
}

/** Every way that the installed rivals have of doing a job. Throws if one did other work than we did. */
export function rivalResults(job: Job, rivals: readonly Rival[], ours: Result, agrees: Agreement): Result[] {
  const results = rivals.filter(isAvailable).flatMap((rival) => runRival(rival, job));
  const odd = results.find(({ check }) => !agrees(ours.check, check));
  if (odd) throw new Error(`${job.workload}: ${odd.method} gave ${odd.check}, but sloppynet gave ${ours.check}.`);
  for (const [name, count] of Object.entries(ours.counts ?? {})) {
    const other = results.find(({ counts }) => counts?.[name] !== count);
    if (other)
      throw new Error(`${job.workload}: ${other.method} made ${other.counts?.[name]} ${name}, but sloppynet ${count}.`);
  }
  return results;
}

export function compare(row: string, size: string, job: Job, rivals: readonly Rival[], agrees: Agreement): Comparison {
  const ours = runOurs(job);
  return { row, size, ours, rival: fastest(rivalResults(job, rivals, ours, agrees)) };
}
