// A study's findings in plain words, for the terminal, the report and the lab alike.

import type { Bound } from "../bound/prove.ts";
import { flatCount, type FlatDirections } from "../fibre/flat.ts";
import type { Chebyshev } from "../judge/chebyshev.ts";
import { metricOf } from "../judge/criterion.ts";
import { type Minimality, NEGLIGIBLE_GAIN } from "../fit/minimum.ts";
import { determinedThreshold } from "../geometry/spectrum.ts";
import { isLinear } from "../model/encoding.ts";
import type { Network } from "../model/network.ts";
import { brief, counted, grouped, listed, quoted, roundedUp } from "../model/text.ts";
import type { Shrunk } from "../search/shrunk.ts";
import { type Importance, isGrown, type Study } from "../study/result.ts";
import { whyNoWinner } from "./advice.ts";
import { errorName, ROUNDING, shapePhrase, showError, showFit, showShare, whereMeasured } from "./labels.ts";
import type { NetworkResult } from "./sections.ts";

/** What is known of a network's largest error. */
function boundSentences(bound: Bound | null, { accuracy }: Network): string[] {
  if (accuracy?.scores) return [];
  const kind = accuracy?.relativeError === undefined ? "absolute" : "relative";
  const found = accuracy?.relativeError ?? accuracy?.maxError ?? bound?.lower ?? 0;
  const limit = accuracy?.tolerance?.maxError ?? accuracy?.tolerance?.relativeError;
  if (bound && bound.upper !== null && (bound.problem === null || bound.upper <= (limit ?? 2 * found)))
    return [`Its ${kind} error is proven to be at most ${roundedUp(bound.upper)} everywhere on the domain.`];
  if (!bound)
    return found < ROUNDING
      ? []
      : [`Its largest ${kind} error on the samples is ${roundedUp(found)}; that is sampled, not proven.`];
  const proof = bound.upper === null ? "" : `, and a proof reached only ${roundedUp(bound.upper)}`;
  const searched =
    found < ROUNDING
      ? "A search found no error above rounding"
      : `The largest ${kind} error that a search found is ${roundedUp(found)}`;
  return [`${searched}${proof}. That is not proven: ${bound.problem}.`];
}

function heldOutPhrase({ accuracy }: Pick<Network, "accuracy">, nrmse: number): string {
  const scores = accuracy?.heldOutScores;
  return scores
    ? `On held-out rows it has ${showFit(null, scores)}`
    : `Its cross-validated NRMSE is ${showError(nrmse)}`;
}

export function chebyshevSentences(series: Chebyshev | null | undefined, nonzero: number): string[] {
  if (!series) return series === null ? ["No Chebyshev series that was tried reaches the same tolerance."] : [];
  const count = counted(series.coefficients, "coefficient");
  return [
    series.coefficients < nonzero
      ? `A Chebyshev series reaches the same tolerance with ${count}, which is fewer than this network's ${counted(nonzero, "parameter")}.`
      : `A Chebyshev series needs ${count} for the same tolerance.`,
  ];
}

export function smallestSentences({
  network,
  hidden,
  nonzero,
  parameters,
  nrmse,
  bound,
  crossValidated,
  chebyshev,
}: Shrunk): string[] {
  const size = `${counted(nonzero, "nonzero parameter")}${parameters > nonzero ? ` of ${grouped(parameters)}` : ""}`;
  const onRows = network.accuracy?.measuredOn === "training rows" || crossValidated !== null;
  return [
    `The smallest found is ${shapePhrase({ hidden, activation: network.layers[0].activation })}, with ${size}${network.accuracy?.scores ? "," : " and"} ${showFit(nrmse, network.accuracy?.scores)} ${whereMeasured({ kind: onRows ? "table" : "formula" })}.`,
    ...(crossValidated === null ? [] : [`${heldOutPhrase(network, crossValidated)}.`]),
    ...boundSentences(bound, network),
    ...chebyshevSentences(chebyshev, nonzero),
  ];
}

const ORIGINS = {
  grow: "by adding units to a fit where it was worst",
  refit: "by training a fit further",
  restart: "from a new start",
};

export function growthSentences({ growth, fits }: Study): string[] {
  const grown = fits.filter(isGrown);
  if (!growth || grown.length === 0) return [];
  const largest = Math.max(...grown.map(({ parameters }) => parameters));
  const origins = Object.entries(ORIGINS).flatMap(([move, words]) => {
    const count = grown.filter((fit) => fit.move === move).length;
    return count > 0 ? `${grouped(count)} ${words}` : [];
  });
  return [
    `The sweep had no winner, so the study grew ${counted(grown.length, "more network")} in ${counted(growth.rounds, "round")}, ` +
      `of up to ${counted(largest, "parameter")}: ${origins.join(", ")}.`,
  ];
}

export function classSentences(study: Study): string[] {
  const { classes, fits, tolerance, settings } = study;
  const failed = fits.filter((fit) => fit.failed).length;
  const sizes = classes.map(({ noise, size }) => {
    const tried = counted(fits.filter((fit) => fit.noise === noise).length, "fit");
    const level = classes.length > 1 || noise > 0 ? ` at noise ${noise}` : "";
    return `${grouped(size)} of ${tried}${level} ${size === 1 ? "is" : "are"} within the tolerance, ${errorName(settings)} ${brief(tolerance)}.`;
  });
  return [...growthSentences(study), ...sizes, ...(failed > 0 ? [`${counted(failed, "fit")} diverged.`] : [])];
}

export function winnerSentences(study: Study): string[] {
  const { best, straightLine } = study;
  if (!best) return [whyNoWinner(study)];
  const scores = best.network.accuracy?.scores;
  const winner =
    `The winner is ${shapePhrase(best)}, with ${counted(best.parameters, "parameter")}${scores ? "," : " and"} ${showFit(best.nrmse, scores)} ${whereMeasured(study.target)}; ` +
    `${directionsThatMatter(best.determinedDirections, best.parameters)}: ${thresholdPhrase(determinedThreshold(study.scaledTolerance), scores !== undefined)}.`;
  if (typeof best.crossValidated !== "number" || straightLine === null)
    return [
      winner,
      ...(study.target.kind === "table" && metricOf(study.settings) === "nrmse"
        ? []
        : boundSentences(best.bound, best.network)),
    ];
  const compared = `${heldOutPhrase(best.network, best.crossValidated)}, against ${scores ? `a log loss of ${showError(straightLine)} for logistic regression` : `${showError(straightLine)} for a straight line`}`;
  return [
    winner,
    straightLine <= Math.max(best.crossValidated, study.tolerance)
      ? `${compared}: ${scores ? "that" : "the line"} does as well, so no network is needed.`
      : `${compared}.`,
  ];
}

/** An input that moves the output by less than this share of its deviation is hardly used. */
const USED = 0.05;

function importanceSentences(importance: readonly Importance[]): string[] {
  const ranked = importance.toSorted((a, b) => b.low + b.high - a.low - a.high);
  const about = (lead: string, test: (one: Importance) => boolean): string[] => {
    const items = ranked.filter(test).map(({ input, low, high }) => {
      const ends = new Set([low, high].map((end) => end.toFixed(2)));
      return `${quoted(input)} (${[...ends].join("–")})`;
    });
    return items.length > 0 ? [`${lead} ${listed(items, 12)}.`] : [];
  };
  const replaceable = ranked.flatMap(({ input, high, standIn }) =>
    standIn !== undefined && high >= USED ? [`${quoted(input)} (chiefly from ${quoted(standIn)})`] : [],
  );
  return [
    ...about("Every member uses", ({ low, high }) => high >= USED && low >= Math.min(USED, high / 2)),
    ...about("Only some members use", ({ low, high }) => high >= USED && low < Math.min(USED, high / 2)),
    ...about("No member makes much use of", ({ high }) => high < USED),
    "In brackets is how far shuffling an input moves their output, as a share of the target's deviation.",
    ...(replaceable.length > 0
      ? [
          `Any one of these nearly follows from the other inputs, which can stand in for it: ${listed(replaceable, 12)}.`,
        ]
      : []),
  ];
}

export function ensembleSentences({ ensemble, importance, target }: Study): string[] {
  if (!ensemble?.accuracy) return [];
  const { crossValidated, nrmse, heldOutScores } = ensemble.accuracy;
  const error = heldOutScores
    ? `${showFit(null, heldOutScores)} on held-out rows`
    : crossValidated === undefined
      ? `NRMSE ${showError(nrmse)} ${whereMeasured(target)}`
      : `a cross-validated NRMSE of ${showError(crossValidated)}`;
  return [
    `class.json predicts with the mean of ${counted(ensemble.members.length, "network")}, and has ${error}.`,
    ...(importance ? importanceSentences(importance) : []),
  ];
}

/** What `analyze` finds of the loss. */
export interface LossFindings extends Partial<Minimality> {
  readonly loss: number;
  readonly accuracy?: number;
  readonly foldedNorm?: true;
  readonly gradientNorm: number;
  readonly worseThanMean: boolean;
}

type NetworkFindings = NetworkResult & Partial<LossFindings>;

function lossSentences(result: NetworkFindings & LossFindings): string[] {
  const { loss, gradientNorm, atMinimum = true, removableLoss = 0, worseThanMean, nrmse, network } = result;
  const isClassifier = result.accuracy !== undefined;
  const name = isClassifier
    ? "The loss is the mean cross-entropy"
    : `The loss is the mean squared error${network.scaling ? ", in the network's scaled units" : ""}${isLinear(network.encoding?.outputs) ? "" : " of the logarithm"}`;
  const floor =
    10 *
    Number.EPSILON *
    Math.sqrt(Math.abs(result.gaussNewton.eigenvalues[0] ?? result.hessian.eigenvalues[0]) * Math.max(1, loss));
  const share = removableLoss > 0.99 ? "over 99" : brief(100 * removableLoss, 2);
  const evidence =
    removableLoss > NEGLIGIBLE_GAIN ? `a few more steps lower the loss by ${share}%` : "the loss curves downwards";
  return [
    nrmse !== null && nrmse < ROUNDING
      ? `${name}. It and its gradient are 0, up to rounding.`
      : `${name}: ${brief(loss)}, with a gradient of norm ${gradientNorm < floor ? "0, up to rounding" : brief(gradientNorm)}.`,
    ...(worseThanMean
      ? [
          `The network is worse than ${isClassifier ? "guessing by the labels' frequencies" : "the target's mean"}. Check the columns, and their units.`,
        ]
      : []),
    ...(result.foldedNorm
      ? ["Its batch norm is folded into its layers, and the spectra are those of the folded network."]
      : []),
    ...(atMinimum ? [] : [`It is not at a minimum: ${evidence}. Its Hessian is not that of a finished fit.`]),
  ];
}

export function networkSentences(result: NetworkFindings): string[] {
  const { target, network, parameters, nrmse, tolerance, determinedDirections } = result;
  const where = target.kind === "table" ? "on the table" : "on dense points of the domain";
  const accuracy = result.accuracy ?? network.accuracy?.scores?.accuracy;
  const error =
    accuracy !== undefined
      ? ` and accuracy ${showShare(accuracy)} ${where}`
      : nrmse === null
        ? ""
        : ` and NRMSE ${showError(nrmse)} ${where}`;
  const isClassifier = accuracy !== undefined;
  return [
    `The network has ${counted(parameters, "parameter")}${error}.`,
    ...(determinedDirections === null
      ? []
      : [
          `At a tolerance of ${isClassifier ? "log loss" : "NRMSE"} ${brief(tolerance)}, ${directionsThatMatter(determinedDirections, parameters)}: ${thresholdPhrase(result.threshold, isClassifier)}.`,
        ]),
    ...(result.gradientNorm === undefined ? [] : lossSentences(result as NetworkFindings & LossFindings)),
    ...flatSentences(result.flatDirections),
  ];
}

const FLAT_CAUSES: Record<keyof FlatDirections, string> = {
  symmetries: "rescaling or mixing units",
  reducible: "reducible units",
  logits: "shifting all logits",
  constantInputs: "inputs that are constant in the data",
};

function flatSentences(flat: FlatDirections | undefined): string[] {
  if (!flat || flatCount(flat) === 0) return [];
  const causes = Object.entries(FLAT_CAUSES).flatMap(([cause, words]) => {
    const count = flat[cause as keyof FlatDirections];
    return count > 0 ? `${grouped(count)} from ${words}` : [];
  });
  return [`At least ${counted(flatCount(flat), "direction is", "directions are")} exactly flat: ${causes.join(", ")}.`];
}

/** What it takes for a direction to matter. */
export function thresholdPhrase(threshold: number, isClassifier: boolean): string {
  const change = isClassifier
    ? `raises the log loss by over ${brief(threshold / 2, 2)}`
    : `moves the output by over ${brief(Math.sqrt(threshold / 2), 2)} of the target's deviation`;
  return `to first order, a unit step along each ${change}`;
}

function directionsThatMatter(determined: number | null, parameters: number): string {
  return `${determined} of its ${counted(parameters, "direction")} ${determined === 1 ? "matters" : "matter"}`;
}
