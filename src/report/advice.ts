// Why there is no winner, and what would help. It names nothing that would not.

import { metricOf, TOLERANCE_NAMES } from "../judge/criterion.ts";
import type { Metric } from "../fit/error.ts";
import { brief, counted, flagOf, roundedUp } from "../model/text.ts";
import type { Growth } from "../search/growth.ts";
import type { Study } from "../study/result.ts";
import { describePoint } from "../target/domain.ts";
import type { TargetSummary } from "../target/summary.ts";
import { errorName, showError } from "./labels.ts";

/** An NRMSE over this is no fit to speak of. */
const USEFUL_NRMSE = 0.3;

/** A tolerance that the closest fit meets, with room for what a search may add, if that fit is of any use. */
function lastResort(metric: Metric, closest: Growth["closest"], { inputs, kind }: TargetSummary): string {
  const isTable = kind === "table";
  if (!closest || closest.nrmse > (isTable ? 0.9 : USEFUL_NRMSE))
    return isTable ? "other --inputs" : "a narrower --domain";
  const room = isTable || inputs.length === 1 ? 1.06 : 1.3;
  return `${flagOf(TOLERANCE_NAMES[metric])} ${roundedUp(room * closest.classError, 2)}`;
}

export function growthAdvice(growth: Growth, target: TargetSummary, metric: Metric, effort = 1): string {
  const where = growth.place && describePoint(growth.place, target.inputs, target.domain);
  if (growth.ending === "pole")
    return `The target seems to have a pole near ${where}, which no network can follow. Choose a --domain without it.`;
  if (growth.ending === "jump") {
    return (
      `The target jumps by ${metric === "relative" ? "a share of " : ""}${brief(growth.jump!)} at ${where}, and a network is continuous, so it must ` +
      "be off by half of that. Fit each side with its own --domain, or give a --tolerance on the NRMSE instead."
    );
  }
  const resort = lastResort(metric, growth.closest, target);
  const reached = growth.closest
    ? `No network is within the tolerance; the closest reaches ${showError(growth.closest.classError)}.`
    : "No network could be shown to be within the tolerance.";
  return growth.ending === "budget"
    ? `${reached} It was still improving when the budget ended. Try --effort ${brief(4 * effort)}, or ${resort}.`
    : `${reached} More units help too little to get there. Try ${resort}.`;
}

export function whyNoWinner({
  classes: [{ size, top }],
  settings,
  target,
  fits,
  growth,
  noBetterThanMean,
}: Study): string {
  const metric = metricOf(settings);
  if (fits.every((fit) => fit.failed))
    return "Every fit diverged. Lower --learning-rate, or use the default optimizer.";
  if (top.length === 0) {
    const fewest = fits.reduce((least, fit) => Math.min(least, fit.parameters), Infinity);
    return `With ${counted(target.samples, "row")}, no fit's error can be estimated: the smallest network needs ${Math.ceil((2 * fewest) / target.outputs.length)}. Add rows, or fit one network with \`sloppynet fit\`.`;
  }
  if (noBetterThanMean)
    return `No fit predicts held-out rows clearly better than their ${settings.loss === "cross-entropy" ? "frequencies" : "mean"}: the closest reaches ${errorName(settings)} ${showError(top[0].classError)}. Try other --inputs, or more rows.`;
  const closest = { classError: top[0].classError!, nrmse: top[0].nrmse! };
  if (growth?.place) return growthAdvice(growth, target, metric);
  if (size > 0 && target.kind === "table")
    return "No member stayed within the tolerance on rows that were held out. Raise --tolerance, or leave it out.";
  if (size > 0 && metric !== "nrmse")
    return `No member's error could be proven to be within the tolerance. Raise ${flagOf(TOLERANCE_NAMES[metric])} a little.`;
  if (size > 0) return "The target has more narrow features than the study could sample. Try a narrower --domain.";
  if (growth) return growthAdvice(growth, target, metric, settings.effort);
  const ways =
    target.kind === "table"
      ? "Try "
      : "The sweep was run as given. Add --grow to go beyond its --widths and --samples, or try ";
  return `No network is within the tolerance; the closest reaches ${showError(closest.classError)}. ${ways}${lastResort(metric, closest, target)}.`;
}
