import * as Plot from "@observablehq/plot";
import { determinedThreshold } from "../../geometry/spectrum.ts";
import { brief, grouped } from "../../model/text.ts";
import { axis, COLOURS, type Figure, INK, logAxis } from "./figure.ts";
import type { Series } from "./series.ts";

const NEGATIVE = { label: "negative, by magnitude", colour: INK, glyph: "×" };
const FLOOR = { label: "noise floor", colour: COLOURS.grey, glyph: "■" };

/** Each network's eigenvalues as the rungs of a ladder. Those under the noise floor are counted, never drawn. */
export function spectrumFigure(kind: "hessian" | "gaussNewton", series: readonly Series[], tolerance?: number): Figure {
  const ladders = series.map((one) => ({ tick: one.tick, colour: one.colour, ...one[kind] }));
  const rungs = ladders.flatMap(({ tick, colour, eigenvalues }) =>
    eigenvalues
      .filter((value) => value !== 0)
      .map((value) => ({ tick, colour, size: Math.abs(value), negative: value < 0 })),
  );
  const floors = ladders.filter(({ noiseFloor }) => noiseFloor > 0);
  const threshold = kind === "gaussNewton" && tolerance ? [determinedThreshold(tolerance)] : [];
  const ends = [...rungs.map(({ size }) => size), ...floors.map(({ noiseFloor }) => noiseFloor), ...threshold];
  const [low, high] = logAxis("", ends).domain as number[];
  // Room under the lowest floor for its count.
  const y = logAxis("|eigenvalue|", [low * Math.pow(low / high, 0.09), high]);
  const [bottom] = y.domain as number[];
  const negatives = rungs.filter(({ negative }) => negative);
  return {
    name: kind === "hessian" ? "hessian-spectrum" : "gauss-newton-spectrum",
    title: kind === "hessian" ? "Hessian spectra" : "Gauss–Newton spectra",
    caption: `Each rung is a direction in parameter space, stiff at the top and sloppy below${threshold.length > 0 ? "; those over the dashed line matter at this tolerance, to first order" : ""}.`,
    legend: [
      ...(negatives.length > 0 ? [NEGATIVE] : []),
      ...threshold.map((level) => ({ label: `threshold, ${brief(level, 2)}`, colour: INK, glyph: "╍" })),
      FLOOR,
    ],
    plot: {
      height: 340,
      x: axis("network", {
        type: "band",
        domain: series.map(({ tick }) => tick),
        ticks: undefined,
        tickFormat: String,
        padding: series.length > 2 ? 0.2 : 0.5,
      }),
      y,
      color: { type: "identity" },
      marks: [
        Plot.barY(floors, { x: "tick", y1: bottom, y2: "noiseFloor", fill: FLOOR.colour, fillOpacity: 0.3 }),
        Plot.text(
          ladders.filter(({ unresolved }) => unresolved > 0),
          {
            x: "tick",
            frameAnchor: "bottom",
            dy: -4,
            fontSize: 11,
            text: ({ unresolved }) => `${grouped(unresolved)} here`,
          },
        ),
        Plot.tickY(
          rungs.filter(({ negative }) => !negative),
          { x: "tick", y: "size", stroke: "colour", strokeWidth: 1.6 },
        ),
        Plot.dot(negatives, { x: "tick", y: "size", symbol: "times", r: 3.5, strokeWidth: 1 }),
        Plot.ruleY(threshold, { strokeDasharray: "5 5" }),
      ],
    },
  };
}
