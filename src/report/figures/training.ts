import * as Plot from "@observablehq/plot";
import type { History } from "../../judge/measure.ts";
import type { Study } from "../../study/result.ts";
import { errorName, ROUNDING } from "../labels.ts";
import { plottedError, scatter } from "./choice.ts";
import { axis, type Figure, type LegendEntry, logAxis } from "./figure.ts";

export function historyFigure(
  series: readonly (LegendEntry & { readonly history?: History })[],
  unit: "step" | "epoch",
): Figure {
  const lines = series.map(({ history = [] }) =>
    history.map(([step, loss]) => [step, Math.max(loss, ROUNDING * ROUNDING)]),
  );
  return {
    name: "history",
    title: "Training histories",
    caption:
      "A line that is still falling could go on; a step up is where a fit moved from a subsample to more of the data.",
    legend: series,
    plot: {
      x: axis(unit, { zero: true }),
      y: logAxis(
        "training loss",
        lines.flat().map(([, loss]) => loss),
      ),
      marks: lines.map((line, k) => Plot.line(line, { stroke: series[k].colour, strokeWidth: 1.8 })).reverse(),
    },
  };
}

export function weightFigure(study: Study): Figure {
  const { points, legend, marks } = scatter(study, (fit) =>
    fit.classError === null || fit.largestWeight === null
      ? null
      : [Math.max(fit.largestWeight, 0.1), plottedError(fit)!],
  );
  return {
    name: "largest-weights",
    title: "Largest weights",
    caption:
      "Very large weights usually nearly cancel, which makes a network fragile in float32. Those under 0.1 are drawn there.",
    legend,
    plot: {
      x: logAxis(
        "largest |parameter|",
        points.map(([x]) => x),
      ),
      y: logAxis(
        errorName(study.settings),
        points.map(([, y]) => y),
      ),
      marks,
    },
  };
}
