// A fitted network as it is handed back.

import { outputsOf } from "../engine/passes.ts";
import { withAccuracy } from "../model/accuracy.ts";
import { type Network, withEncoding } from "../model/network.ts";
import { isTable, type Problem } from "../target/problem.ts";
import { calibrationOf } from "./band.ts";
import type { Confirmation } from "./confirm.ts";
import type { Criterion } from "./criterion.ts";
import type { Findings } from "./cross-validate.ts";
import { judgedNrmse, judgedSamples, truthOf } from "./error.ts";
import { scoresOf } from "./scores.ts";

/** Where each metric stands in a network's `accuracy`. */
export const ACCURACY_FIELDS = { nrmse: "nrmse", largest: "maxError", relative: "relativeError" } as const;

/** Ready for the user's own values. */
export function usable(network: Network, { encoding, fittedTo }: Problem): Network {
  return { ...withEncoding(network, encoding), fittedTo };
}

/** With its errors too, and the tolerance if it meets it. */
export function labelled(
  network: Network,
  problem: Problem,
  { metric, tolerance }: Criterion,
  {
    maxError,
    relativeError,
    crossValidated,
    residuals,
    heldOutScores,
  }: Findings & Pick<Confirmation, "maxError" | "relativeError">,
): Network {
  const errors = {
    nrmse: judgedNrmse(network, problem),
    maxError,
    ...(relativeError !== undefined && { relativeError }),
  };
  if (!Object.values(errors).every(Number.isFinite)) return usable(network, problem);
  const { data } = problem;
  return withAccuracy(usable(network, problem), {
    ...errors,
    deviations: truthOf(judgedSamples(problem), problem.encoding).deviations,
    ...(errors[ACCURACY_FIELDS[metric]]! <= tolerance &&
      !data.labelled && { tolerance: { [ACCURACY_FIELDS[metric]]: tolerance } }),
    measuredOn: isTable(problem) ? "training rows" : "unseen points",
    ...(crossValidated !== null && { crossValidated }),
    ...(residuals && { calibration: calibrationOf(data, residuals) }),
    ...(data.labelled && { scores: scoresOf(outputsOf(network, data.x), data) }),
    ...(heldOutScores && { heldOutScores }),
  });
}
