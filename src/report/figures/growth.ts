import * as Plot from "@observablehq/plot";
import { isGrown, type Study, type StudyFit } from "../../study/result.ts";
import { classErrorName } from "../labels.ts";
import { plottedError, scatter } from "./choice.ts";
import { COLOURS, type Figure, logAxis } from "./figure.ts";

/** Only for a study that grew networks beyond its sweep. */
export function growthFigures(study: Study): Figure[] {
  const { fits, tolerance } = study;
  const place = (fit: StudyFit): [number, number] | null =>
    fit.classError === null ? null : [fit.parameters, plottedError(fit)!];
  const grown = fits.filter((fit) => isGrown(fit) && place(fit));
  if (grown.length === 0) return [];
  const steps = grown.flatMap((fit) => {
    const from = typeof fit.parent === "number" && place(fits[fit.parent]);
    return from ? [[...from, ...place(fit)!]] : [];
  });
  const { points, legend = [], marks } = scatter(study, place);
  return [
    {
      name: "growth",
      title: "Growing beyond the sweep",
      caption:
        "Each arrow runs from a fit to the network that was grown from it, by adding units where it was worst, or by more training alone; the dashed line is the tolerance.",
      legend: [...legend, { label: "grown", colour: COLOURS.pink, glyph: "△" }],
      plot: {
        x: logAxis(
          "parameters",
          points.map(([x]) => x),
        ),
        y: logAxis(classErrorName(study), [tolerance, ...points.map(([, y]) => y)]),
        marks: [
          Plot.ruleY([tolerance], { strokeDasharray: "5 5" }),
          Plot.arrow(steps, { x1: "0", y1: "1", x2: "2", y2: "3", stroke: COLOURS.pink, inset: 4 }),
          Plot.dot(grown.map(place), { symbol: "triangle", stroke: COLOURS.pink, r: 6 }),
          ...marks,
        ],
      },
    },
  ];
}
