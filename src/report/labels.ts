// Single figures, shapes and targets as they are shown.

import { metricOf, type ToleranceOptions } from "../judge/criterion.ts";
import { ROUNDING } from "../fit/error.ts";
import type { Fit } from "../judge/fit.ts";
import { classCount, type Loss } from "../model/classes.ts";
import { logColumns } from "../model/encoding.ts";
import { type Network, type Scores, userInputCount } from "../model/network.ts";
import { brief, counted, listed, quoted } from "../model/text.ts";
import type { TargetSummary } from "../target/summary.ts";

export { ROUNDING };

export function showError(error: number | null | undefined): string {
  if (error === null || error === undefined) return "–";
  return error < ROUNDING ? `< ${ROUNDING}` : brief(error);
}

export function showShare(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** "NRMSE 0.02", or for a classifier "log loss 0.1 and accuracy 97.0%". */
export function showFit(nrmse: number | null | undefined, scores: Scores | undefined): string {
  return scores
    ? `log loss ${showError(scores.logLoss)} and accuracy ${showShare(scores.accuracy)}`
    : `NRMSE ${showError(nrmse)}`;
}

export function showNumber(value: number | null | undefined): string {
  return value === null || value === undefined ? "–" : brief(value);
}

export function showRatio(ratio: number | null, isLowerBound: boolean): string {
  return isLowerBound && ratio !== null ? "not resolved" : showNumber(ratio);
}

/** "tanh 2,3" */
export function shapeLabel({ hidden, activation }: Pick<Fit, "hidden" | "activation">): string {
  return hidden.length > 0 ? `${activation} ${hidden.join(",")}` : "linear";
}

/** "a network of 3 tanh units" */
export function shapePhrase({ hidden, activation }: Pick<Fit, "hidden" | "activation">): string {
  if (hidden.length === 0) return "a network without hidden layers";
  if (hidden.length === 1) return `a network of ${counted(hidden[0], `${activation} unit`)}`;
  return `a network with ${activation} layers of ${hidden.slice(0, -1).join(", ")} and ${hidden.at(-1)} units`;
}

/** The samples on which a target's NRMSE is measured. */
export function whereMeasured({ kind }: Pick<TargetSummary, "kind">): string {
  return kind === "table" ? "on the table" : "on points it never saw";
}

/** What a study's class error is. */
export function errorName(settings: ToleranceOptions & { readonly loss?: Loss }): string {
  if (settings.loss === "cross-entropy") return "log loss";
  return { nrmse: "NRMSE", largest: "largest error", relative: "relative error" }[metricOf(settings)];
}

/** The same, where it labels the fits' own figures, which for a table are estimates. */
export function classErrorName({
  target,
  settings,
}: {
  readonly target: TargetSummary;
  readonly settings: Parameters<typeof errorName>[0];
}): string {
  return `${target.kind === "table" && metricOf(settings) === "nrmse" ? "est. " : ""}${errorName(settings)}`;
}

/** "2 inputs, 8 tanh units and 1 output" */
export function layersPhrase(network: Network): string {
  const parts = network.layers.map(({ weights, activation }, l) =>
    counted(
      weights.length,
      `${activation === "identity" ? "linear" : activation} ${l === network.layers.length - 1 ? "output" : "unit"}`,
    ),
  );
  const link = network.encoding?.link;
  return `${listed([counted(userInputCount(network), "input"), ...parts.slice(0, -1)], 12)} and ${parts.at(-1)}${link ? `, under a ${link.kind}` : ""}`;
}

export const ENDINGS = {
  steps: "reached the limit on steps",
  converged: "converged",
  stalled: "stopped improving",
  target: "met the target error",
  diverged: "diverged",
};

/** How a formula was understood, unless that is how it was typed. */
export function reading(typed: string, understood = typed): string[] {
  return understood.replaceAll(" ", "") === typed.replaceAll(" ", "") ? [] : [`read as ${understood}`];
}

/** What follows a target's name: how it was read and its domain, or the rows and columns that were used. */
export function targetDetails(target: TargetSummary): string {
  const { kind, name, understood, inputs, outputs, domain, samples, encoding } = target;
  const list = (names: readonly string[]): string => listed(names.map(quoted), 20);
  const described = (input: string, k: number): string => {
    const column = encoding?.inputs[k];
    return quoted(input) + (column?.kind === "categorical" ? ` (${counted(column.levels.length, "level")})` : "");
  };
  const logs = logColumns(encoding, target);
  const scales = logs.length > 0 ? `; on a log scale: ${kind === "table" ? list(logs) : logs.join(", ")}` : "";
  const link = encoding?.link;
  const wanted = link ? `${quoted(link.column!)} (${classCount(outputs.length)} classes)` : list(outputs);
  if (kind === "table")
    return `${counted(samples, "row")}, ${wanted} from ${listed(inputs.map(described), 20)}${scales}`;
  const ranges = domain.map(([low, high], k) => `${inputs[k]} from ${brief(low, 6)} to ${brief(high, 6)}`);
  return [...reading(name, understood), ...ranges].join(", ") + scales;
}
