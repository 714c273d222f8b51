import { STANDARD_RECIPE } from "../../src/fit/recipe.ts";
import { toProblem } from "../../src/target/to-problem.ts";

/** What a judge, a refitter and the pool's tasks are made from. */
export async function workloadOf(target, { metric = "nrmse", log, ...options } = {}) {
  return { problem: await toProblem(target, options, undefined, { log }), recipe: STANDARD_RECIPE, seed: 0, metric };
}
