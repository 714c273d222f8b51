// How the geometry changes with a network's size.

import * as Plot from "@observablehq/plot";
import { isNearMinimum } from "../../fit/minimum.ts";
import { median } from "../../model/statistics.ts";
import type { Study, StudyFit } from "../../study/result.ts";
import { axis, COLOURS, type Figure, INK, logAxis, seriesColour } from "./figure.ts";
import { groupBy, noiseLabel, thinned } from "./grouping.ts";

type Measure = "effectiveRank" | "untrainedEffectiveRank" | "determinedDirections";

interface Spread {
  readonly parameters: number;
  readonly low: number;
  readonly middle: number;
  readonly high: number;
}

/** The members; or, if the class is empty, every fit that did not diverge. */
function subjects({ fits }: Study): { shown: StudyFit[]; who: string } {
  const members = fits.filter((fit) => fit.inClass);
  return members.length > 0
    ? { shown: members, who: "members" }
    : { shown: fits.filter((fit) => !fit.failed), who: "fits" };
}

function spreads(fits: readonly StudyFit[], measure: Measure): Spread[] {
  const groups = groupBy(
    fits.filter((fit) => fit[measure] !== null),
    (fit) => fit.parameters,
  ).map((group) => {
    const values = group.map((fit) => fit[measure]!).sort((a, b) => a - b);
    return { parameters: group[0].parameters, low: values[0], middle: median(values), high: values.at(-1)! };
  });
  return groups.sort((a, b) => a.parameters - b.parameters);
}

function spreadFigure(study: Study, measure: Measure, label: string, lesson: string): Figure {
  const { shown, who } = subjects(study);
  const levels = study.settings.noise;
  const marks = levels.flatMap((noise, k) => {
    const rows = spreads(
      shown.filter((fit) => fit.noise === noise),
      measure,
    );
    const place = { x: "parameters", dx: 3 * k - 1.5 * (levels.length - 1) };
    return [
      Plot.ruleX(rows, { ...place, y1: "low", y2: "high", stroke: seriesColour(k), strokeOpacity: 0.7 }),
      Plot.dot(rows, { ...place, y: "middle", fill: seriesColour(k), r: 3 }),
    ];
  });
  const untrained =
    measure === "effectiveRank"
      ? spreads(
          shown.filter((fit) => fit.noise === levels[0]),
          "untrainedEffectiveRank",
        )
      : [];
  return {
    name: label.replace(" ", "-"),
    title: `${label[0].toUpperCase()}${label.slice(1)} against size`,
    caption: `The median and range over the seeds and shapes of the ${who} of each size. ${lesson}`,
    legend: [
      ...levels.map((noise, k) => ({ label: noiseLabel(noise), colour: seriesColour(k), glyph: "●" })),
      ...(untrained.length > 0 ? [{ label: "before training", colour: INK, glyph: "□" }] : []),
    ],
    plot: {
      x: logAxis(
        "parameters",
        shown.map((fit) => fit.parameters),
      ),
      y: axis(label, { zero: true, grid: true, nice: true }),
      marks: [
        Plot.dot(untrained, {
          x: "parameters",
          y: "middle",
          symbol: "square2",
          r: 3,
          strokeWidth: 1,
          strokeOpacity: 0.7,
        }),
        ...marks,
      ],
    },
  };
}

function ratioFigure(study: Study): Figure {
  const { shown, who } = subjects(study);
  const rated = shown.filter((fit) => fit.singularValueRatio !== null && fit.noise === study.settings.noise[0]);
  const kinds = [
    { label: "near a minimum", colour: COLOURS.blue, glyph: "●", symbol: "circle" },
    { label: "elsewhere", colour: COLOURS.grey, glyph: "●", symbol: "circle" },
    { label: "at least this", colour: COLOURS.orange, glyph: "▲", symbol: "triangle" },
  ] as const;
  const kindOf = (fit: StudyFit): number => (fit.ratioIsLowerBound ? 2 : Number(!isNearMinimum(fit)));
  const dots = (kind: number): [number, number][] =>
    thinned(rated.filter((fit) => kindOf(fit) === kind).map((fit) => [fit.parameters, fit.singularValueRatio!]));
  return {
    name: "singular-value-ratio",
    title: "Singular value ratio",
    caption: `The Hessian's largest eigenvalue over its smallest, for the ${who}. Away from a minimum it mostly measures the error that is left.`,
    legend: kinds,
    plot: {
      x: logAxis(
        "parameters",
        rated.map((fit) => fit.parameters),
      ),
      y: logAxis(
        "max |λ| / min |λ|",
        rated.map((fit) => fit.singularValueRatio!),
      ),
      marks: kinds
        .map(({ colour, symbol }, kind) => Plot.dot(dots(kind), { fill: colour, fillOpacity: 0.7, r: 2.7, symbol }))
        .reverse(),
    },
  };
}

export function redundancyFigures(study: Study): Figure[] {
  if (study.fits.every((fit) => fit.failed)) return [];
  return [
    spreadFigure(
      study,
      "effectiveRank",
      "effective rank",
      "If it is as low before training, it does not show redundancy.",
    ),
    spreadFigure(study, "determinedDirections", "determined directions", "Parameters beyond this count are spare."),
    ...(subjects(study).shown.some((fit) => fit.noise === study.settings.noise[0]) ? [ratioFigure(study)] : []),
  ];
}
