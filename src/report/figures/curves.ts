// The target, the data and the fitted networks, as functions.

import * as Plot from "@observablehq/plot";
import { outputsOf } from "../../engine/passes.ts";
import { columnOf, type Matrix, toMatrix } from "../../model/matrix.ts";
import type { Network } from "../../model/network.ts";
import { largestMagnitude } from "../../model/statistics.ts";
import { slicePoints } from "../../target/points.ts";
import type { Preview } from "../../target/preview.ts";
import type { TargetSummary } from "../../target/summary.ts";
import { axis, COLOURS, type Figure, INK, type LegendEntry, shortened } from "./figure.ts";

export interface Scene {
  readonly target: TargetSummary;
  readonly preview: Preview;
}

export interface Curve extends LegendEntry {
  readonly network: Network;
  readonly strokeWidth?: number;
}

type Point = [number, number];

const MOST_OUTPUTS = 3;
const DATA = { label: "data", colour: COLOURS.grey, glyph: "●" };
const TARGET = { label: "target", colour: INK, glyph: "╍" };

function points(x: ArrayLike<number>, y: ArrayLike<number | null>): Point[] {
  return Array.from(x, (value, i) => [value, y[i] ?? NaN]);
}

function predicted(network: Network, x: Matrix, output: number): Float64Array {
  return columnOf(outputsOf(network, x), output);
}

/** The first curve is drawn last, on top. */
function lines(curves: readonly Curve[], pointsOf: (network: Network) => Point[]): Plot.Markish[] {
  return curves
    .map(({ network, colour, strokeWidth = 1.8 }) => Plot.line(pointsOf(network), { stroke: colour, strokeWidth }))
    .reverse();
}

/** Differences within the rounding of the values themselves are shown as 0. */
function residuals(fitted: Float64Array, wanted: readonly (number | null)[]): number[] {
  const rounding = 1e-13 * largestMagnitude(fitted);
  return wanted.map((value, i) =>
    value === null ? NaN : Math.abs(fitted[i] - value) > rounding ? fitted[i] - value : 0,
  );
}

/** The networks along one input, with the others in the middle of their ranges. */
export function sliceFigure({ target, preview }: Scene, curves: readonly Curve[], input = 0, output = 0): Figure {
  const x = slicePoints(target.domain)[input];
  const along = columnOf(x, input);
  const truth = preview.slices?.[input].map((row) => row[output]);
  const alone = target.inputs.length === 1;
  const data = alone ? preview.x.map((row, i): Point => [row[0], preview.y[i][output]]) : [];
  return {
    name: `fit-${input + 1}-${output + 1}`,
    title: alone ? "Networks and data" : `Slice along ${shortened(target.inputs[input], 28)}`,
    caption: alone
      ? "Lines that agree hide one another, so you may see fewer than the legend lists."
      : "One input varies while the others stay in the middle of their ranges, where there may be no data.",
    legend: [...(data.length > 0 ? [DATA] : []), ...(truth ? [TARGET] : []), ...curves],
    plot: {
      x: axis(target.inputs[input]),
      y: axis(target.outputs[output], { grid: true, inset: 6 }),
      marks: [
        Plot.dot(data, { r: 2.2, fill: DATA.colour, fillOpacity: 0.55 }),
        ...lines(curves, (network) => points(along, predicted(network, x, output))),
        truth && Plot.line(points(along, truth), { strokeDasharray: "5 5", strokeWidth: 1.2 }),
      ],
    },
  };
}

function residualFigure({ target, preview }: Scene, curves: readonly Curve[], output: number): Figure {
  const alone = target.inputs.length === 1;
  const truth = alone ? preview.slices?.[0].map((row) => row[output]) : undefined;
  const x = truth ? slicePoints(target.domain)[0] : toMatrix(preview.x, "x");
  const wanted = truth ?? preview.y.map((row) => row[output]);
  const pointsOf = (network: Network): Point[] => {
    const fitted = predicted(network, x, output);
    return points(alone ? x.data : fitted, residuals(fitted, wanted));
  };
  const [first] = curves;
  return {
    name: `residuals-${output + 1}`,
    title: "Residuals",
    caption: truth
      ? "Each network minus the clean target: equivalent networks are wrong in different places."
      : "Prediction minus data: a pattern, rather than an even band, is something the network missed.",
    legend: truth ? curves : [{ ...first, glyph: "●" }],
    plot: {
      x: axis(alone ? target.inputs[0] : `predicted ${target.outputs[output]}`),
      y: axis(`error in ${target.outputs[output]}`, { grid: true }),
      marks: [
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
        truth
          ? lines(curves, pointsOf)
          : Plot.dot(pointsOf(first.network), { r: 2.2, fill: first.colour, fillOpacity: 0.7 }),
      ],
    },
  };
}

function observedFigure({ target, preview }: Scene, curves: readonly Curve[], output: number): Figure {
  const x = toMatrix(preview.x, "x");
  const observed = preview.y.map((row) => row[output]);
  const ends = [Math.min(...observed), Math.max(...observed)];
  const dots = curves.map(({ network, colour }) =>
    Plot.dot(points(observed, predicted(network, x, output)), { r: 2.2, fill: colour, fillOpacity: 0.7 }),
  );
  return {
    name: `predicted-${output + 1}`,
    title: "Predicted against observed",
    caption: "Each dot is a sample; a perfect fit lies on the dashed line.",
    legend: curves.map((curve) => ({ ...curve, glyph: "●" })),
    plot: {
      x: axis(`observed ${target.outputs[output]}`),
      y: axis(`predicted ${target.outputs[output]}`, { grid: true }),
      marks: [...dots.reverse(), Plot.line(points(ends, ends), { strokeDasharray: "5 5", strokeWidth: 1.2 })],
    },
  };
}

/** How the networks meet the target, for its first few outputs. */
export function fitFigures(scene: Scene, curves: readonly Curve[]): Figure[] {
  const { inputs, outputs, domain } = scene.target;
  if (curves.length === 0) return [];
  const overall = outputs
    .slice(0, MOST_OUTPUTS)
    .flatMap((_, output) => [
      inputs.length === 1 ? sliceFigure(scene, curves, 0, output) : observedFigure(scene, curves, output),
      residualFigure(scene, curves, output),
    ]);
  return inputs.length === 1
    ? overall
    : [...overall, ...slicePoints(domain).map((_, input) => sliceFigure(scene, curves, input))];
}
