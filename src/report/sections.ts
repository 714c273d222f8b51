// What each kind of report says and shows, in order.

import type { FlatDirections } from "../fibre/flat.ts";
import type { History } from "../judge/measure.ts";
import { isNearMinimum } from "../fit/minimum.ts";
import type { Redundancy } from "../fit/redundancy.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { AnalysedSpectrum } from "../geometry/spectra.ts";
import { determinedDirections, type Spectrum } from "../geometry/spectrum.ts";
import type { Trace } from "../geometry/traces.ts";
import { isReluLike } from "../model/activation.ts";
import { type Network, parameterCount } from "../model/network.ts";
import { brief, counted, grouped, roundedUp } from "../model/text.ts";
import type { Shrunk } from "../search/shrunk.ts";
import { isGrown, type Study } from "../study/result.ts";
import { bandFigures } from "./figures/band.ts";
import { causeFigure } from "./figures/causes.ts";
import { choiceFigures } from "./figures/choice.ts";
import { fitFigures, type Scene, undrawn } from "./figures/curves.ts";
import { densityFigures } from "./figures/density.ts";
import { directionFigures } from "./figures/directions.ts";
import { COLOURS, type Figure, WINNER } from "./figures/figure.ts";
import { groupBy } from "./figures/grouping.ts";
import { growthFigures } from "./figures/growth.ts";
import { importanceFigure } from "./figures/importance.ts";
import { disagreementFigures } from "./figures/labels.ts";
import { classSizeFigure, modelSpaceFigures } from "./figures/model-space.ts";
import { redundancyFigures } from "./figures/redundancy.ts";
import { type Series, studySeries } from "./figures/series.ts";
import { descentFigure, diagramFigure, MOST_EDGES } from "./figures/shrinking.ts";
import { spectrumFigure } from "./figures/spectra.ts";
import { historyFigure, weightFigure } from "./figures/training.ts";
import { ENDINGS, ROUNDING, shapeLabel, showNumber, showRatio } from "./labels.ts";
import { redundancySentences } from "./redundancy-wording.ts";

export interface Section {
  readonly heading: string;
  readonly text: readonly string[];
  readonly figures: readonly Figure[];
}

/** One network with what `fit` or `analyze` found of it. */
export interface NetworkResult extends Scene, Geometry {
  readonly hessian: Spectrum & Partial<AnalysedSpectrum>;
  readonly gaussNewton: Spectrum & Partial<AnalysedSpectrum>;
  readonly network: Network;
  readonly parameters: number;
  readonly nrmse: number | null;
  readonly tolerance: number;
  readonly threshold: number;
  readonly determinedDirections: number | null;
  readonly flatDirections?: FlatDirections;
  readonly redundancy?: Redundancy;
  readonly history?: History;
  readonly layers?: readonly Trace[];
  readonly settings?: Scene["settings"] & { readonly batchSize?: number };
}

/** How widely the first network's eigenvalues spread, and what follows for its directions. */
function spreadSentences([first]: readonly Series[], determined: number | null | undefined): string[] {
  const resolved = first?.gaussNewton.eigenvalues.filter((value) => value > 0) ?? [];
  const count = first && parameterCount(first.network);
  if (typeof determined !== "number" || resolved.length === 0) return [];
  const decades = Math.floor(Math.log10(resolved[0] / resolved.at(-1)!));
  const span =
    decades < 1
      ? "lie within a decade"
      : `span ${resolved.length < count ? "at least " : ""}${counted(decades, "decade")}`;
  const spare = count - determined;
  const verdict =
    spare === 0
      ? "every direction matters"
      : `${2 * spare > count ? "most directions" : "some directions"} hardly matter: ${grouped(spare)} of ${grouped(count)}`;
  return [
    `For ${first.tick === "winner" ? "the winner" : first.tick}, those of the Gauss–Newton matrix that are resolved ${span}, and ${verdict}.`,
  ];
}

function spectraSection(
  series: readonly Series[],
  tolerance: number | undefined,
  determined: number | null | undefined,
): Section {
  const kinked = series.some(({ network }) => network.layers.some(({ activation }) => isReluLike(activation)));
  const isPartial = series.some(({ network, hessian }) => hessian.eigenvalues.length < parameterCount(network));
  return {
    heading: "Stiff and sloppy",
    text: [
      [
        "Each eigenvalue says how sharply the loss curves along one direction in parameter space.",
        ...spreadSentences(series, determined),
      ].join(" "),
      ...(isPartial
        ? [`Of a spectrum that is not complete, only the ${series[0].hessian.eigenvalues.length} largest are drawn.`]
        : []),
      ...(kinked ? ["A ReLU network's Hessian leaves out the curvature at its kinks, as PyTorch's does."] : []),
    ],
    figures:
      series.length > 0
        ? (["hessian", "gaussNewton"] as const)
            .filter((kind) => series[0][kind].eigenvalues.length > 0)
            .map((kind) => spectrumFigure(kind, series, tolerance))
        : [],
  };
}

function estimateSentences({ hessian: { effectiveRankRange: range, lowest } }: NetworkResult): string[] {
  if (!range || !lowest) return [];
  return [
    `These are estimates. The Hessian's effective rank is from ${brief(range[0], 2)} to ${roundedUp(range[1], 2)}, and its lowest eigenvalue is about ${brief(lowest.value)} ± ${roundedUp(lowest.error, 2)}.`,
  ];
}

function epochsOrSteps({ settings, target }: Pick<NetworkResult, "settings" | "target">): "step" | "epoch" {
  return (settings?.batchSize ?? Infinity) < target.samples ? "epoch" : "step";
}

function agreement({ classes: [{ top, size, distances }], target }: Study): string[] {
  if (top.length === 0) return [];
  const which = size > 0 ? "members with the lowest error" : "closest fits";
  const widest = Math.max(ROUNDING, ...distances.map((row) => Math.max(...row)));
  const apart =
    top.length > 1
      ? ` ${target.kind === "table" ? "On the table's rows" : "On dense points of the domain"}, they are at most ${brief(widest)} apart in NRMSE.`
      : "";
  return [`#1, #2, … are the ${which}.${apart}`];
}

function solutionSentences({ solutions: { examined, distinct, largestGroup }, classes: [{ size }] }: Study): string[] {
  if (examined < 2) return [];
  const who = `The ${grouped(examined)} ${examined < size ? "simplest " : ""}members`;
  const rule = "up to swapping, flipping and rescaling units, with weights compared to 1%";
  if (distinct === 1) return [`${who} are all one solution, ${rule}.`];
  if (distinct === examined) return [`${who} are all different solutions, even ${rule}.`];
  return [
    `${who} are ${counted(distinct, "different solution")} ${rule}. The commonest was found ${counted(largestGroup, "time")}.`,
  ];
}

/** Why the winner won, from the members that came before it in index or in size. */
function choiceSentences({ best, fits, straightLine }: Study): string[] {
  if (!best) return [];
  const members = fits.filter((fit) => fit.inClass && fit.noise === best.noise);
  const ahead = members.filter((fit) => fit.modelIndex! < best.modelIndex!);
  const untried =
    straightLine === null ? 0 : ahead.filter((fit) => fit.crossValidated === undefined && !isGrown(fit)).length;
  const reasons = [
    ...(untried > 0 ? [`${grouped(untried)} had only an estimate, and no cross-validation`] : []),
    ...(ahead.length > untried ? [`${grouped(ahead.length - untried)} did not pass the final check`] : []),
  ];
  const smaller = members.filter((fit) => fit.parameters < best.parameters && fit.modelIndex! >= best.modelIndex!);
  const isSmallest = members.every((fit) => fit.parameters >= best.parameters);
  return [
    [
      ahead.length === 0
        ? `The winner has the lowest index of ${counted(members.length, "member")}.`
        : `${counted(ahead.length, "member has", "members have")} a lower index than the winner, but ${reasons.join(", and ")}.`,
      ...(isSmallest
        ? [`It is simply one of the smallest: none has fewer than its ${counted(best.parameters, "parameter")}.`]
        : []),
      ...(smaller.length > 0
        ? [
            `${counted(smaller.length, "member has", "members have")} fewer parameters than its ${best.parameters}, but a higher index.`,
          ]
        : []),
    ].join(" "),
  ];
}

/** Away from a minimum, a Hessian's ratio mostly measures the error that is left. */
function nearnessSentences({ fits, best, settings }: Study): string[] {
  const members = fits.filter(
    (fit) => fit.inClass && fit.noise === settings.noise[0] && typeof fit.decrement === "number",
  );
  if (members.length === 0) return [];
  const near = members.filter(isNearMinimum).length;
  const { hessian } = best?.minimum ?? {};
  const winner = hessian
    ? ` Trained on to one, the winner's ratio is ${showRatio(hessian.singularValueRatio, hessian.unresolved > 0)}.`
    : "";
  return [
    `${grouped(near)} of ${counted(members.length, "member")} ${near === 1 ? "is" : "are"} near a minimum.${winner}`,
  ];
}

function stopSentences({ fits, best }: Study): string[] {
  const counts = groupBy(fits, (fit) => fit.stopReason).map(
    (group) => `${grouped(group.length)} ${ENDINGS[group[0].stopReason]}`,
  );
  const winner =
    best &&
    `The winner, ${shapeLabel(best)}, ${ENDINGS[best.stopReason]} after ${counted(best.steps, "step")}, and its largest weight is ${showNumber(best.largestWeight)}.`;
  return [`Of the fits, ${counts.join(", ")}.`, ...(winner ? [winner] : [])];
}

/** The scaled tolerance, if the study's spectra are in the units that it is for. */
function countedAt({ scaledTolerance, settings, target }: Study): number | undefined {
  return /both|outputs/.test(settings.standardize) || target.encoding?.link ? scaledTolerance : undefined;
}

function smallestSection(study: Study, winner: Series): Section {
  const { smallest, settings, tolerance } = study;
  const heading = "The smallest found";
  if (!smallest) return { heading, text: [], figures: [] };
  const series = {
    ...(smallest as Shrunk & Geometry),
    tick: "smallest",
    label: "smallest found",
    colour: COLOURS.green,
  };
  const spectra = spectrumFigure("gaussNewton", [winner, series], countedAt(study));
  const [confusion, residuals] = fitFigures(study, [series, winner]);
  return {
    heading,
    text: [
      "The search removes units, layers and single weights, refits after each move, and also starts afresh at smaller sizes. A smaller network may still exist.",
    ],
    figures: [
      descentFigure(smallest.steps, tolerance, settings.dense),
      ...(smallest.nonzero <= MOST_EDGES ? [diagramFigure(smallest.network, "What is left")] : []),
      { ...spectra, name: "smallest-spectrum", title: "Its spectrum, and the winner's" },
      study.target.encoding?.link
        ? { ...confusion, name: "smallest-labels", title: "Its labels" }
        : { ...residuals, name: "smallest-residuals", title: "Its residuals" },
    ],
  };
}

/** For a study of observations: what its members say together. */
export function predictorFigures(study: Study): Figure[] {
  return [
    ...bandFigures(study),
    ...disagreementFigures(study, study.ensemble?.members ?? []),
    ...(study.importance ? [importanceFigure(study.importance)] : []),
  ];
}

export function studySections(study: Study): Section[] {
  const series = studySeries(study);
  const { noise } = study.settings;
  const level =
    noise.length > 1 ? [`The maps, and all figures that do not compare noise levels, are at noise ${noise[0]}.`] : [];
  const sections: Section[] = [
    { heading: "The fits", text: [...agreement(study), ...undrawn(study)], figures: fitFigures(study, series) },
    { heading: "The class as a predictor", text: [], figures: predictorFigures(study) },
    smallestSection(study, series[0]),
    {
      heading: "The class",
      text: [
        `A fit is in the class if its error is at most ε = ${brief(study.tolerance)}.`,
        ...solutionSentences(study),
        ...level,
      ],
      figures: [...modelSpaceFigures(study), classSizeFigure(study)],
    },
    spectraSection(series, countedAt(study), (study.best ?? study.classes[0].top[0])?.determinedDirections),
    { heading: "Redundancy", text: nearnessSentences(study), figures: redundancyFigures(study) },
    {
      heading: "Inside the winner",
      text: [redundancySentences(study.best?.redundancy).join(" ")].filter(Boolean),
      figures: study.best ? directionFigures(study, series[0]) : [],
    },
    {
      heading: "The choice",
      text: choiceSentences(study),
      figures: [...choiceFigures(study), ...growthFigures(study)],
    },
    {
      heading: "Training",
      text: stopSentences(study),
      figures: series.length > 0 ? [historyFigure(series, epochsOrSteps(study)), weightFigure(study)] : [],
    },
  ];
  return sections.filter(({ figures }) => figures.length > 0);
}

export function networkSections(result: NetworkResult): Section[] {
  const series: Series = { ...result, tick: "this network", label: "network", colour: WINNER };
  const { redundancy } = result;
  // Directions are counted in the standard form, whose spectrum may have another number of rungs over the threshold.
  const scaled = Math.sqrt(result.threshold / 2);
  const isCounted = determinedDirections(result.gaussNewton.eigenvalues, scaled) === result.determinedDirections;
  const sections: Section[] = [
    { heading: "The fit", text: undrawn(result), figures: fitFigures(result, [series]) },
    spectraSection([series], isCounted ? scaled : undefined, result.determinedDirections),
    {
      heading: "The spare directions",
      text: [redundancySentences(redundancy).join(" ")],
      figures: redundancy
        ? [causeFigure([{ label: "this network", determinedDirections: result.determinedDirections!, redundancy }])]
        : [],
    },
    { heading: "The rest of the spectrum", text: estimateSentences(result), figures: densityFigures(result) },
    {
      heading: "Inside the network",
      text: [],
      figures: [
        ...(result.parameters <= MOST_EDGES ? [diagramFigure(result.network)] : []),
        ...directionFigures(result, series),
      ],
    },
    {
      heading: "Training",
      text: [],
      figures: result.history?.length ? [historyFigure([series], epochsOrSteps(result))] : [],
    },
  ];
  return sections.filter(({ figures }) => figures.length > 0);
}
