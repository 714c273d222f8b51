import type { Network } from "../model/network.ts";
import { isTable } from "../target/problem.ts";
import { DomainJudge } from "./domain.ts";
import { roundingMargin } from "./float32.ts";
import type { Judge } from "./judge.ts";
import { TableJudge } from "./table.ts";
import { TaughtJudge } from "./taught.ts";
import { perNoise, type Workload } from "./workload.ts";

export const judgeOf = perNoise((workload, noise): Judge => {
  if (!isTable(workload.problem)) return new DomainJudge(workload, noise);
  return workload.teachers ? new TaughtJudge(workload, noise) : new TableJudge(workload, noise);
});

/** The judge, if it decides by refits on the folds of a table. They say nothing of a largest error. */
export function foldsJudgeOf(workload: Workload, noise: number): TableJudge | undefined {
  const judge = judgeOf(workload, noise);
  return judge instanceof TableJudge && workload.metric === "nrmse" ? judge : undefined;
}

/** The judge's estimate, with what float32 adds if that counts. Infinite if there is none. */
export function classErrorOf(
  network: Network,
  workload: Workload,
  noise: number,
  known?: Parameters<Judge["estimate"]>[1],
): number {
  const error = judgeOf(workload, noise).estimate(network, known);
  return error < Infinity ? error + roundingMargin(network, workload) : Infinity;
}
