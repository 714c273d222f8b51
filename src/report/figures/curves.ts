// The target, the data and the fitted networks, as functions.

import * as Plot from "@observablehq/plot";
import type { Bound } from "../../bound/prove.ts";
import { asTargets, encoded } from "../../engine/encode.ts";
import { outputsOf } from "../../engine/passes.ts";
import type { ToleranceOptions } from "../../judge/criterion.ts";
import { hasLogScale, levelsOf } from "../../model/encoding.ts";
import { columnOf, type Matrix, toMatrix } from "../../model/matrix.ts";
import type { Network } from "../../model/network.ts";
import { largestMagnitude } from "../../model/statistics.ts";
import { brief, quoted, roundedUp } from "../../model/text.ts";
import { slicePoints } from "../../target/points.ts";
import type { Preview } from "../../target/preview.ts";
import type { TargetSummary } from "../../target/summary.ts";
import { axis, COLOURS, columnAxis, type Figure, heldLevels, INK, type LegendEntry, shortened } from "./figure.ts";
import { confusionFigure } from "./labels.ts";

export interface Scene {
  readonly target: TargetSummary;
  readonly preview: Preview;
  /** A study's, if its tolerance is on a largest error, which the residuals then show. */
  readonly settings?: object & Pick<ToleranceOptions, "maxError" | "relativeError">;
}

export interface Curve extends LegendEntry {
  readonly network: Network;
  readonly strokeWidth?: number;
  readonly bound?: Pick<Bound, "upper"> | null;
}

type Point = [number, number];

const MOST_OUTPUTS = 6;
const MOST_CLASSIFIER_SLICES = 3;
const DATA = { label: "data", colour: COLOURS.grey, glyph: "●" };
const TARGET = { label: "target", colour: INK, glyph: "╍" };

export function points(x: ArrayLike<number>, y: ArrayLike<number | null>): Point[] {
  return Array.from(x, (value, i) => [value, y[i] ?? NaN]);
}

function predicted(network: Network, x: Matrix, output: number): Float64Array {
  const { encoding } = network;
  return columnOf(asTargets(encoding, outputsOf(network, encoded(encoding?.inputs, x))), output);
}

/** The first curve is drawn last, on top. */
function lines(curves: readonly Curve[], paths: readonly Point[][]): Plot.Markish[] {
  return curves
    .map(({ colour, strokeWidth = 1.8 }, k) => Plot.line(paths[k], { stroke: colour, strokeWidth }))
    .reverse();
}

/** Nothing lies between two levels, so no line joins them. The curves' marks stand side by side. */
function levelMarks(curves: readonly Curve[], paths: readonly Point[][]): Plot.Markish[] {
  const gap = Math.min(0.1, 0.6 / curves.length);
  return curves.map(({ colour }, k) =>
    Plot.dot(
      paths[k].map(([level, y]) => [level + gap * (k - (curves.length - 1) / 2), y]),
      { r: 4, symbol: "diamond", fill: colour },
    ),
  );
}

function coordinates(sets: readonly Point[][], k: 0 | 1): number[] {
  return sets.flat().map((point) => point[k]);
}

/** Differences within the rounding of the values themselves are shown as 0. */
function residuals(fitted: Float64Array, wanted: readonly (number | null)[], relative: boolean): number[] {
  const rounding = 1e-13 * (relative ? 1 : largestMagnitude(fitted));
  return wanted.map((value, i) => {
    if (value === null) return NaN;
    const residual = (fitted[i] - value) / (relative ? Math.abs(value) : 1);
    return Math.abs(residual) > rounding ? residual : 0;
  });
}

/** The points of a slice, in order, with any detail. The target's values there are known unless it is a table. */
function sliceOf({ target, preview }: Scene, input: number, output: number): { x: Matrix; wanted?: (number | null)[] } {
  const x = slicePoints(target.domain, target.encoding)[input];
  const wanted = preview.slices?.[input].map((row) => row[output]);
  if (!wanted || !preview.detail) return { x, wanted };
  const along = [...x.data, ...preview.detail.x];
  const values = [...wanted, ...preview.detail.y.map((row) => row[output])];
  const order = [...along.keys()].sort((a, b) => along[a] - along[b]);
  return {
    x: toMatrix(
      order.map((k) => along[k]),
      "x",
    ),
    wanted: order.map((k) => values[k]),
  };
}

/** The networks along one input, with the others in the middle of their ranges, or at their first levels. */
export function sliceFigure({ target, preview }: Scene, curves: readonly Curve[], input = 0, output = 0): Figure {
  const { encoding } = target;
  const { x, wanted } = sliceOf({ target, preview }, input, output);
  const along = columnOf(x, input);
  const truth = wanted && points(along, wanted);
  const alone = target.inputs.length === 1;
  const data = alone ? preview.x.map((row, i): Point => [row[0], preview.y[i][output]]) : [];
  const paths = curves.map(({ network }) => points(along, predicted(network, x, output)));
  const heights = coordinates([data, truth ?? [], ...paths], 1);
  const middle = hasLogScale(encoding?.inputs) ? " (geometric, on a log scale)" : "";
  const categorical = levelsOf(encoding?.inputs[input]) !== undefined;
  const held = heldLevels(target.inputs, encoding?.inputs, input);
  return {
    name: `fit-${input + 1}-${output + 1}`,
    title: alone ? "Networks and data" : `Slice along ${shortened(target.inputs[input], 28)}`,
    caption: alone
      ? categorical
        ? "Each diamond is a network's value at a level."
        : "Lines that agree hide one another, so you may see fewer than the legend lists."
      : `One input varies while ${held ? "any other numbers" : "the others"} stay in the middle${middle} of their ranges, where there may be no data.${held}`,
    legend: [
      ...(data.length > 0 ? [DATA] : []),
      ...(truth ? [TARGET] : []),
      ...curves.map((curve) => (categorical ? { ...curve, glyph: "◆" } : curve)),
    ],
    plot: {
      x: columnAxis(target.inputs[input], encoding?.inputs[input], target.domain[input]),
      y: columnAxis(target.outputs[output], encoding?.outputs[output], heights, { grid: true, inset: 6 }),
      marks: [
        Plot.dot(data, { r: 2.2, fill: DATA.colour, fillOpacity: 0.55 }),
        ...(categorical ? levelMarks : lines)(curves, paths),
        truth && Plot.line(truth, { strokeDasharray: "5 5", strokeWidth: 1.2 }),
      ],
    },
  };
}

function residualFigure({ target, preview, settings }: Scene, curves: readonly Curve[], output: number): Figure {
  const { encoding } = target;
  const alone = target.inputs.length === 1;
  const tolerance = settings?.maxError ?? settings?.relativeError;
  const relative = tolerance ? tolerance === settings?.relativeError : encoding?.outputs[output].kind === "log";
  const slice = sliceOf({ target, preview }, 0, output);
  const truth = alone ? slice.wanted : undefined;
  const x = truth ? slice.x : toMatrix(preview.x, "x");
  const wanted = truth ?? preview.y.map((row) => row[output]);
  const [first] = curves;
  const paths = (truth ? curves : [first]).map(({ network }) => {
    const fitted = predicted(network, x, output);
    return points(alone ? x.data : fitted, residuals(fitted, wanted, relative));
  });
  const proven = tolerance && first.bound?.upper;
  const limits = [
    ...(tolerance ? [{ at: tolerance, label: `tolerance, ±${brief(tolerance)}`, colour: INK, glyph: "╍" }] : []),
    ...(proven && proven <= tolerance
      ? [{ at: proven, label: `proven, ±${roundedUp(proven)}`, colour: first.colour, glyph: "┄" }]
      : []),
  ];
  const share = relative ? ", as a share of its size" : "";
  return {
    name: `residuals-${output + 1}`,
    title: relative ? "Relative residuals" : "Residuals",
    caption: truth
      ? `Each network minus the clean target${share}: equivalent networks are wrong in different places.`
      : `Prediction minus data${share}: a pattern, rather than an even band, is something the network missed.`,
    legend: [...(truth ? curves : [{ ...first, glyph: "●" }]), ...limits],
    plot: {
      x: alone
        ? columnAxis(target.inputs[0], encoding?.inputs[0], target.domain[0])
        : columnAxis(`predicted ${target.outputs[output]}`, encoding?.outputs[output], coordinates(paths, 0)),
      y: axis(`${relative ? "relative " : ""}error in ${target.outputs[output]}`, { grid: true }),
      marks: [
        Plot.ruleY([0], { strokeOpacity: 0.4 }),
        limits.map(({ at, colour }, k) =>
          Plot.ruleY([-at, at], { stroke: colour, strokeDasharray: k ? "2 3" : "6 4" }),
        ),
        truth ? lines(curves, paths) : Plot.dot(paths[0], { r: 2.2, fill: first.colour, fillOpacity: 0.7 }),
      ],
    },
  };
}

function observedFigure({ target, preview }: Scene, curves: readonly Curve[], output: number): Figure {
  const x = toMatrix(preview.x, "x");
  const column = target.encoding?.outputs[output];
  const observed = preview.y.map((row) => row[output]);
  const ends = [Math.min(...observed), Math.max(...observed)];
  const clouds = curves.map(({ network }) => points(observed, predicted(network, x, output)));
  const dots = curves.map(({ colour }, k) => Plot.dot(clouds[k], { r: 2.2, fill: colour, fillOpacity: 0.7 }));
  return {
    name: `predicted-${output + 1}`,
    title: "Predicted against observed",
    caption: "Each dot is a sample; a perfect fit lies on the dashed line.",
    legend: curves.map((curve) => ({ ...curve, glyph: "●" })),
    plot: {
      x: columnAxis(`observed ${target.outputs[output]}`, column, ends),
      y: columnAxis(`predicted ${target.outputs[output]}`, column, [...ends, ...coordinates(clouds, 1)], {
        grid: true,
      }),
      marks: [...dots.reverse(), Plot.line(points(ends, ends), { strokeDasharray: "5 5", strokeWidth: 1.2 })],
    },
  };
}

/** How the networks meet the target, for its first few outputs. */
export function fitFigures(scene: Scene, curves: readonly Curve[]): Figure[] {
  const { inputs, outputs, domain } = scene.target;
  if (curves.length === 0) return [];
  const varying = [...slicePoints(domain).keys()].filter((input) => domain[input][0] < domain[input][1]);
  const slices = varying.map((input) => sliceFigure(scene, curves, input));
  if (scene.target.encoding?.link)
    return [confusionFigure(scene, curves[0]), ...slices.slice(0, MOST_CLASSIFIER_SLICES)];
  const overall = outputs
    .slice(0, MOST_OUTPUTS)
    .flatMap((_, output) => [
      inputs.length === 1 ? sliceFigure(scene, curves, 0, output) : observedFigure(scene, curves, output),
      residualFigure(scene, curves, output),
    ]);
  return inputs.length === 1 ? overall : [...overall, ...slices];
}

/** What `fitFigures` leaves out, as sentences. */
export function undrawn({ target: { inputs, outputs, domain, encoding } }: Scene): string[] {
  const sliced = Math.min(slicePoints(domain).length, encoding?.link ? MOST_CLASSIFIER_SLICES : Infinity);
  return [
    ...(outputs.length > MOST_OUTPUTS && !encoding?.link
      ? [`Only the first ${MOST_OUTPUTS} of the ${outputs.length} outputs are drawn.`]
      : []),
    ...(inputs.length > sliced ? [`Slices run along only the first few of the ${inputs.length} inputs.`] : []),
    ...(inputs.length > 1 && outputs.length > 1 ? [`The slices show only ${quoted(outputs[0])}.`] : []),
  ];
}
