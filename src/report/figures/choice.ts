// Why the winner won.

import * as Plot from "@observablehq/plot";
import type { Study, StudyFit } from "../../study/result.ts";
import { classErrorName, ROUNDING } from "../labels.ts";
import { axis, COLOURS, type Figure, INK, logAxis, WINNER } from "./figure.ts";
import { thinned } from "./grouping.ts";

type Point = [number, number];

const MEMBER = { label: "in the class", colour: COLOURS.blue, glyph: "●" };
const OUTSIDER = { label: "outside it", colour: COLOURS.grey, glyph: "○" };
const STAR = { label: "winner", colour: WINNER, glyph: "★" };

/** The fits at the first noise level as dots, with the winner starred. */
export function scatter(
  { fits, best, settings }: Study,
  place: (fit: StudyFit) => Point | null,
): Pick<Figure, "legend"> & { marks: Plot.Markish[]; points: Point[] } {
  const placed = (inClass: boolean): Point[] =>
    fits
      .filter((fit) => fit.noise === settings.noise[0] && fit.inClass === inClass)
      .map(place)
      .filter((point) => point !== null);
  const [members, outsiders] = [placed(true), placed(false)];
  return {
    points: [...members, ...outsiders],
    legend: [
      ...(members.length > 0 ? [MEMBER] : []),
      ...(outsiders.length > 0 ? [OUTSIDER] : []),
      ...(best ? [STAR] : []),
    ],
    marks: [
      Plot.dot(thinned(outsiders), { stroke: OUTSIDER.colour, strokeWidth: 1, r: 2.2 }),
      Plot.dot(thinned(members), { fill: MEMBER.colour, fillOpacity: 0.6, r: 2.6 }),
      best && Plot.dot([place(best)], { fill: WINNER, symbol: "star", r: 7 }),
    ],
  };
}

export function plottedError({ classError }: Pick<StudyFit, "classError">): number | null {
  return classError === null ? null : Math.max(classError, ROUNDING);
}

function paretoFigure(study: Study): Figure {
  const place = (fit: StudyFit): Point | null =>
    fit.classError === null ? null : [fit.parameters, plottedError(fit)!];
  const { points, legend = [], marks } = scatter(study, place);
  const front = study.classes[0].pareto.map((index) => place(study.fits[index]));
  return {
    name: "pareto",
    title: "Error against size",
    caption: "The Pareto front joins the fits that no smaller one matches; the dashed line is the tolerance.",
    legend: [...legend, { label: "front", colour: INK }],
    plot: {
      x: logAxis(
        "parameters",
        points.map(([x]) => x),
      ),
      y: logAxis(classErrorName(study), [study.tolerance, ...points.map(([, y]) => y)]),
      marks: [
        Plot.ruleY([study.tolerance], { strokeDasharray: "5 5" }),
        Plot.line(front, { curve: "step-after", strokeWidth: 1.2 }),
        ...marks,
      ],
    },
  };
}

function indexFigure(study: Study): Figure {
  const { points, legend, marks } = scatter(study, (fit) => (fit.inClass ? [fit.parameters, fit.modelIndex!] : null));
  const indexes = points.map(([, y]) => y);
  return {
    name: "model-index",
    title: "Model index of each member",
    caption: "The winner is the member with the lowest index that passed its check.",
    legend,
    plot: {
      x: logAxis(
        "parameters",
        points.map(([x]) => x),
      ),
      y: indexes.every((index) => index > 0) ? logAxis("model index", indexes) : axis("model index", { grid: true }),
      marks,
    },
  };
}

export function choiceFigures(study: Study): Figure[] {
  const [{ size, pareto }] = study.classes;
  return [...(size > 0 ? [indexFigure(study)] : []), ...(pareto.length > 0 ? [paretoFigure(study)] : [])];
}
