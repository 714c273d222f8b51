import type { Network } from "../model/network.ts";
import { checkMatches } from "../model/parse-network.ts";
import type { Problem, Target, TargetOptions } from "./problem.ts";
import { sampleProblem } from "./sampled.ts";
import { tableProblem } from "./tabulated.ts";

/** Samples or selects a target. A `network` supplies defaults, and must match the result. */
export async function toProblem(
  target: Target,
  options: TargetOptions,
  network?: Network,
  poles?: "allow poles",
): Promise<Problem> {
  const sampled = typeof target === "string" || typeof target === "function";
  const problem = sampled
    ? await sampleProblem(target, options, network, poles !== undefined)
    : tableProblem(target, options, network);
  if (network) checkMatches(network, problem.data);
  return problem;
}
