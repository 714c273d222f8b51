import * as Plot from "@observablehq/plot";
import type { Bin } from "../../geometry/density.ts";
import type { Trace } from "../../geometry/traces.ts";
import { brief } from "../../model/text.ts";
import { axis, COLOURS, type Figure, logAxis } from "./figure.ts";

interface Estimated {
  readonly density?: readonly Bin[];
  readonly complete?: boolean;
}

function densityFigure(name: string, title: string, bins: readonly Bin[]): Figure {
  const shown = bins.map((bin, k) => ({ ...bin, k })).filter(({ count }) => count >= 0.5);
  const y = logAxis("eigenvalues", [1, ...shown.map(({ count, error }) => count + error)]);
  const [bottom] = y.domain as number[];
  const edges = [bins[0].from, ...bins.map(({ to }) => to)];
  const step = Math.ceil(edges.length / 6);
  return {
    name: `${name}-density`,
    title: `${title} density, estimated`,
    caption:
      "Each bar counts the eigenvalues in half a decade, with its error. The grey one holds all that are too near 0 to tell apart.",
    plot: {
      x: axis("eigenvalue", {
        domain: [0, bins.length],
        ticks: [...edges.keys()].filter((k) => k % step === 0),
        tickFormat: (k: number) => brief(edges[k], 1),
      }),
      y,
      color: { type: "identity" },
      marks: [
        Plot.rect(shown, {
          x1: "k",
          x2: ({ k }) => k + 1,
          y1: bottom,
          y2: ({ count }) => Math.max(bottom, count),
          fill: ({ from, to }) => (from < 0 && to > 0 ? COLOURS.grey : COLOURS.blue),
          insetLeft: 1,
        }),
        Plot.ruleX(shown, {
          x: ({ k }) => k + 0.5,
          y1: ({ count, error }) => Math.max(bottom, count - error),
          y2: ({ count, error }) => Math.max(bottom, count + error),
        }),
      ],
    },
  };
}

function traceFigure(layers: readonly Trace[]): Figure {
  const rows = layers.map(({ trace, traceError = 0 }, l) => ({
    layer: l + 1,
    trace,
    low: trace - traceError,
    high: trace + traceError,
  }));
  const isEstimated = layers.some(({ traceError }) => traceError !== undefined);
  return {
    name: "layer-traces",
    title: `The Hessian's trace in each layer${isEstimated ? ", estimated" : ""}`,
    caption: `The sum of the curvatures along each of a layer's parameters${isEstimated ? ", with its 95% interval" : ""}.`,
    plot: {
      x: axis("layer", { type: "band", ticks: undefined, tickFormat: String }),
      y: axis("trace", { grid: true }),
      marks: [
        Plot.barY(rows, { x: "layer", y: "trace", fill: COLOURS.blue }),
        Plot.ruleX(rows, { x: "layer", y1: "low", y2: "high" }),
        Plot.ruleY([0]),
      ],
    },
  };
}

/** What stands in for a spectrum that is not complete. */
export function densityFigures({
  hessian,
  gaussNewton,
  layers,
}: {
  hessian: Estimated;
  gaussNewton: Estimated;
  layers?: readonly Trace[];
}): Figure[] {
  return [
    ...(hessian.density ? [densityFigure("hessian", "Hessian", hessian.density)] : []),
    ...(gaussNewton.density ? [densityFigure("gauss-newton", "Gauss–Newton", gaussNewton.density)] : []),
    ...(layers && hessian.complete === false ? [traceFigure(layers)] : []),
  ];
}
