import { asClassifier, lossFor } from "../model/classes.ts";
import { InputError } from "../model/errors.ts";
import { type Network, refuseLevels } from "../model/network.ts";
import { checkMatches } from "../model/parse-network.ts";
import type { Problem, Target, TargetOptions } from "./problem.ts";
import { sampleProblem } from "./sampled.ts";
import type { ScaleRequest } from "./scales.ts";
import { tableProblem } from "./tabulated.ts";

/** Samples or selects a target. A `network` supplies defaults, its encoding among them, and must match the result. */
export async function toProblem(
  target: Target,
  options: TargetOptions,
  network?: Network,
  how: ScaleRequest | "allow poles" = { encoding: network?.encoding },
): Promise<Problem> {
  const scales = how === "allow poles" ? {} : how;
  if (typeof target !== "string" && typeof target !== "function") return tableProblem(target, options, network, scales);
  if (lossFor(network, options.loss) === "cross-entropy")
    throw new InputError(
      "A classifier, or cross-entropy, needs a table with a column of labels, not a formula or function.",
    );
  if (network) refuseLevels(network, "which no formula or function can take. Give a table as the target.");
  const problem = await sampleProblem(target, options, network, scales, how === "allow poles");
  if (network) checkMatches(network, problem.data);
  return problem;
}

/** The network as the problem's loss reads it. */
export function suitedTo({ encoding }: Problem, network: Network): Network {
  return encoding?.link ? asClassifier(network, encoding.link) : network;
}
