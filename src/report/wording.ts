// A study's findings in plain words, for the terminal, the report and the lab alike.

import type { Bound } from "../bound/prove.ts";
import type { FlatDirections } from "../fibre/flat.ts";
import { type Minimality, NEGLIGIBLE_GAIN } from "../fit/minimum.ts";
import { hasReluLikeUnits } from "../model/balance.ts";
import { brief, counted, grouped } from "../model/text.ts";
import type { Shrunk } from "../shrink/search.ts";
import type { Study } from "../study/result.ts";
import { errorName, roundedUp, ROUNDING, shapePhrase, showError, whereMeasured } from "./labels.ts";
import type { NetworkResult } from "./sections.ts";

function boundSentences(bound: Bound | null): string[] {
  if (!bound) return [];
  return [
    bound.upper === null
      ? `Its largest error is not proven: ${bound.problem}.`
      : `Its absolute error is proven to be at most ${roundedUp(bound.upper)} everywhere on the domain.`,
  ];
}

export function smallestSentences({
  network,
  hidden,
  nonzero,
  parameters,
  nrmse,
  bound,
  maxError,
  crossValidated,
}: Shrunk): string[] {
  const size = `${counted(nonzero, "nonzero parameter")}${parameters > nonzero ? ` of ${grouped(parameters)}` : ""}`;
  const sampled =
    maxError < ROUNDING
      ? []
      : [`Its largest absolute error on the samples is ${brief(maxError)}; that is sampled, not proven.`];
  const onRows = network.accuracy?.measuredOn === "training rows" || crossValidated !== null;
  return [
    `The smallest found is ${shapePhrase({ hidden, activation: network.layers[0].activation })}, with ${size} and NRMSE ${showError(nrmse)} ${whereMeasured({ kind: onRows ? "table" : "formula" })}.`,
    ...(crossValidated === null ? [] : [`Its cross-validated NRMSE is ${showError(crossValidated)}.`]),
    ...(bound ? boundSentences(bound) : sampled),
  ];
}

export function classSentences({ classes, fits, tolerance, settings }: Study): string[] {
  const tried = counted(fits.length / classes.length, "fit");
  const failed = fits.filter((fit) => fit.failed).length;
  const sizes = classes.map(({ noise, size }) => {
    const level = classes.length > 1 || noise > 0 ? ` at noise ${noise}` : "";
    return `${grouped(size)} of ${tried}${level} ${size === 1 ? "is" : "are"} within the tolerance, ${errorName(settings)} ${brief(tolerance)}.`;
  });
  return failed > 0 ? [...sizes, `${counted(failed, "fit")} diverged.`] : sizes;
}

function whyNoWinner({ classes: [{ size, top }], settings, target, fits }: Study): string {
  if (fits.every((fit) => fit.failed))
    return "Every fit diverged. Lower --learning-rate, or use the default optimizer.";
  if (top.length === 0) {
    const needed = Math.ceil(
      (2 * fits.reduce((least, fit) => Math.min(least, fit.parameters), Infinity)) / target.outputs.length,
    );
    return `With ${counted(target.samples, "row")}, no fit's error can be estimated: the smallest network needs ${needed}. Add rows, or fit one network with \`sloppynet fit\`.`;
  }
  if (size > 0 && settings.maxError)
    return "No member's error could be proven to be within --max-error. Raise it, or try more --samples.";
  if (size > 0)
    return "No member stayed within the tolerance on rows that were held out. Raise --tolerance, or leave it out.";
  const closest = top[0].classError!;
  if (!settings.maxError && target.kind !== "table" && top[0].noise === 0 && top[0].trainingNrmse! < closest / 3) {
    return `No network is within the tolerance; the closest reaches ${showError(closest)}, far more than on its own samples. Try more of them (--samples ${4 * target.samples}).`;
  }
  const lastResort =
    closest < 0.3 || target.kind === "table" || settings.maxError
      ? `--${settings.maxError ? "max-error" : "tolerance"} ${brief(1.06 * closest, 2)}`
      : "a narrower --domain";
  const widest = fits.reduce((most, fit) => Math.max(most, ...fit.hidden), 2);
  return (
    `No network is within the tolerance; the closest reaches ${showError(top[0].classError)}. ` +
    `Try wider layers (--widths ${widest},${2 * widest}), longer fits (--steps ${5 * settings.steps || 100}), ` +
    `more starts (--seeds ${3 * settings.seeds}), other --activations, or ${lastResort}.`
  );
}

export function winnerSentences(study: Study): string[] {
  const { best, straightLine } = study;
  if (!best) return [whyNoWinner(study)];
  const winner =
    `The winner is ${shapePhrase(best)}, with ${counted(best.parameters, "parameter")} and NRMSE ${showError(best.nrmse)} ${whereMeasured(study.target)}; ` +
    `${directionsThatMatter(best.determinedDirections, best.parameters)} at this tolerance, to first order.`;
  if (typeof best.crossValidated !== "number" || straightLine === null) return [winner, ...boundSentences(best.bound)];
  const compared = `Its cross-validated NRMSE is ${showError(best.crossValidated)}, against ${showError(straightLine)} for a straight line`;
  return [
    winner,
    straightLine <= 1.05 * best.crossValidated
      ? `${compared}: the line does as well, so no network is needed.`
      : `${compared}.`,
  ];
}

/** What `analyze` finds of the loss. */
export interface LossFindings extends Minimality {
  readonly loss: number;
  readonly gradientNorm: number;
  readonly worseThanMean: boolean;
}

type NetworkFindings = NetworkResult & Partial<LossFindings>;

function lossSentences(result: NetworkFindings & LossFindings): string[] {
  const { loss, gradientNorm, atMinimum, removableLoss, worseThanMean, nrmse, network } = result;
  const name = `The loss is the mean squared error${network.scaling ? ", in the network's scaled units" : ""}`;
  const floor = 10 * Number.EPSILON * Math.sqrt(result.gaussNewton.eigenvalues[0] * Math.max(1, loss));
  const share = removableLoss > 0.99 ? "over 99" : brief(100 * removableLoss, 2);
  const evidence =
    removableLoss > NEGLIGIBLE_GAIN ? `a few more steps lower the loss by ${share}%` : "the loss curves downwards";
  return [
    nrmse !== null && nrmse < ROUNDING
      ? `${name}. It and its gradient are 0, up to rounding.`
      : `${name}: ${brief(loss)}, with a gradient of norm ${gradientNorm < floor ? "0, up to rounding" : brief(gradientNorm)}.`,
    ...(worseThanMean ? ["The network is worse than the target's mean. Check the columns, and their units."] : []),
    ...(atMinimum ? [] : [`It is not at a minimum: ${evidence}. Its Hessian is not that of a finished fit.`]),
  ];
}

export function networkSentences(result: NetworkFindings): string[] {
  const { target, network, parameters, nrmse, tolerance, determinedDirections } = result;
  const where = target.kind === "table" ? "on the table" : "on dense points of the domain";
  const error = nrmse === null ? "" : ` and NRMSE ${showError(nrmse)} ${where}`;
  const balance = hasReluLikeUnits(network) ? ", with its ReLU units balanced" : "";
  return [
    `The network has ${counted(parameters, "parameter")}${error}.`,
    `To first order${balance}, ${directionsThatMatter(determinedDirections, parameters)} at tolerance ${brief(tolerance)}.`,
    ...(result.gradientNorm === undefined ? [] : lossSentences(result as NetworkFindings & LossFindings)),
    ...flatSentences(result.flatDirections),
  ];
}

function flatSentences(flat: FlatDirections | undefined): string[] {
  if (!flat) return [];
  if (flat.symmetries + flat.reducible === 0)
    return ["No direction is flat because of an exact symmetry or a reducible unit."];
  return [
    `At least ${counted(flat.symmetries + flat.reducible, "direction is", "directions are")} exactly flat: ${flat.symmetries} from rescaling units, and ${flat.reducible} from reducible units.`,
  ];
}

function directionsThatMatter(determined: number | null, parameters: number): string {
  return `${determined} of its ${counted(parameters, "direction")} ${determined === 1 ? "matters" : "matter"}`;
}
