import * as Plot from "@observablehq/plot";
import type { Bin } from "../../geometry/density.ts";
import { brief } from "../../model/text.ts";
import { axis, COLOURS, type Figure, logAxis } from "./figure.ts";

interface Estimated {
  readonly density?: readonly Bin[];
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

export function densityFigures({ hessian, gaussNewton }: { hessian: Estimated; gaussNewton: Estimated }): Figure[] {
  return [
    ...(hessian.density ? [densityFigure("hessian", "Hessian", hessian.density)] : []),
    ...(gaussNewton.density ? [densityFigure("gauss-newton", "Gauss–Newton", gaussNewton.density)] : []),
  ];
}
