// The way down to the smallest network found, and what is left of it.

import * as Plot from "@observablehq/plot";
import { columnsOf } from "../../fibre/encoded.ts";
import { type ColumnEncoding, encodedColumns, encodedNames, levelsOf } from "../../model/encoding.ts";
import type { Network } from "../../model/network.ts";
import { foldScaling } from "../../model/scaling.ts";
import type { ShrinkStep } from "../../search/goal.ts";
import { plottedError } from "./choice.ts";
import { COLOURS, encodedName, type Figure, INK, logAxis, shortened } from "./figure.ts";

const MOVES = {
  start: { label: "a member", colour: COLOURS.red, glyph: "★", symbol: "star" },
  restart: { label: "fresh start", colour: COLOURS.orange, glyph: "◆", symbol: "diamond" },
  grow: { label: "regrown", colour: COLOURS.pink, glyph: "▲", symbol: "triangle" },
  "remove units": { label: "units removed", colour: COLOURS.green, glyph: "■", symbol: "square" },
  "drop layer": { label: "layer dropped", colour: COLOURS.sky, glyph: "✚", symbol: "cross" },
  "remove weights": { label: "weights removed", colour: COLOURS.blue, glyph: "●", symbol: "circle" },
} as const;

export function descentFigure(steps: readonly ShrinkStep[], tolerance: number, dense = false): Figure {
  const points = steps.map((step) => ({
    move: step.move,
    size: Math.max(1, dense ? step.parameters : step.nonzero),
    error: plottedError(step)!,
  }));
  const used = Object.entries(MOVES).filter(([move]) => steps.some((step) => step.move === move));
  return {
    name: "way-down",
    title: "The way down",
    caption: "Each mark is a network after a move and its refit, ending at the left; the dashed line is the tolerance.",
    legend: used.map(([, entry]) => entry),
    plot: {
      x: logAxis(
        dense ? "parameters" : "nonzero parameters",
        points.map(({ size }) => size),
      ),
      y: logAxis("class error", [tolerance, ...points.map(({ error }) => error)]),
      marks: [
        Plot.ruleY([tolerance], { strokeDasharray: "5 5" }),
        Plot.line(points, { x: "size", y: "error", strokeOpacity: 0.4, strokeWidth: 1 }),
        used.map(([move, { colour, symbol }]) =>
          Plot.dot(
            points.filter((point) => point.move === move),
            { x: "size", y: "error", fill: colour, symbol, r: 4.5 },
          ),
        ),
      ],
    },
  };
}

/** A larger network's diagram would be a smudge, or leave weights out. */
export const MOST_EDGES = 1500;
const MOST_LABELS_BESIDE = 40;
const LOG_SCALE = { label: "log scale", colour: COLOURS.green, glyph: "◯" };

/** Units as circles, and each weight that is not 0 as a line. */
export function diagramFigure(network: Network, title = "The network"): Figure {
  const { layers, encoding } = foldScaling(network);
  const names = network.fittedTo;
  const widths = [layers[0].weights[0].length, ...layers.map(({ weights }) => weights.length)];
  const widest = Math.max(...widths);
  const height = (l: number, unit: number): number => (widths[l] - 1) / 2 - unit;
  const edges = layers.flatMap(({ weights }, l) =>
    weights.flatMap((row, unit) =>
      row.flatMap((weight, k) => (weight === 0 ? [] : { l, from: height(l, k), to: height(l + 1, unit), weight })),
    ),
  );
  const userColumns = columnsOf(network, "inputs");
  const inputColumns = encodedColumns(userColumns).map(({ column }) => column);
  const short = (name: string): string => shortened(name, 12);
  const shortLevels = userColumns.map((column) =>
    column.kind === "categorical" ? { ...column, levels: column.levels.map(short) } : column,
  );
  const inputNames = names && encodedNames(names.inputs.map(short), shortLevels);
  const columnsAt = (l: number): readonly ColumnEncoding[] | undefined =>
    l === 0 ? inputColumns : l === layers.length ? encoding?.outputs : undefined;
  const nodes = widths.flatMap((width, l) =>
    Array.from({ length: width }, (_, unit) => ({
      l,
      y: height(l, unit),
      biased: Boolean(layers[l - 1]?.biases?.[unit]),
      logarithmic: columnsAt(l)?.[unit].kind === "log",
    })),
  );
  const r = Math.max(1, Math.min(9, 90 / widest));
  const lines = (sign: number, stroke: string): Plot.Markish =>
    Plot.link(
      edges.slice(0, MOST_EDGES).filter(({ weight }) => sign * weight > 0),
      { x1: "l", x2: ({ l }) => l + 1, y1: "from", y2: "to", stroke, strokeWidth: edges.length > 60 ? 0.6 : 2 },
    );
  // Labels stand to the left where there is no room between the inputs, and for indicators, which are long.
  const isBeside = (l: number): boolean =>
    l === 0 &&
    Boolean(names) &&
    (inputColumns.some(levelsOf) || (widths[0] > 1 && widest > 6 && widths[0] <= MOST_LABELS_BESIDE));
  const labels = (l: number, list: readonly string[] = []): Plot.Markish =>
    widths[l] <= (isBeside(l) ? MOST_LABELS_BESIDE : 10)
      ? Plot.text(list, {
          x: l,
          y: (_, unit: number) => height(l, unit),
          text: (name: string, unit: number) => encodedName(name, columnsAt(l)?.[unit]),
          ...(isBeside(l) ? { dx: -r - 7, textAnchor: "end" } : { dy: -r - (encoding ? 11 : 8) }),
          fontSize: 11,
        })
      : null;
  return {
    name: "diagram",
    title,
    caption: "Signals run from left to right; each line is a weight that is not zero, and each filled unit has a bias.",
    legend: [
      { label: "positive", colour: COLOURS.blue },
      { label: "negative", colour: COLOURS.orange },
      { label: "with bias", colour: INK, glyph: "●" },
      ...(nodes.some(({ logarithmic }) => logarithmic) ? [LOG_SCALE] : []),
    ],
    plot: {
      marginLeft: isBeside(0) ? (inputColumns.some(levelsOf) ? 140 : 70) : 18,
      ...(isBeside(0) && { height: Math.max(270, 60 + 13 * Math.min(widest, MOST_LABELS_BESIDE)) }),
      x: {
        domain: [-0.3, layers.length + 0.3],
        ticks: [...widths.keys()],
        tickSize: 0,
        label: null,
        tickFormat: (l: number) => (l === 0 ? "input" : layers[l - 1].activation),
      },
      y: { axis: null, domain: [-widest / 2 - 0.2, widest / 2 + 0.2] },
      marks: [
        lines(1, COLOURS.blue),
        lines(-1, COLOURS.orange),
        Plot.dot(
          nodes.filter(({ biased }) => !biased),
          { x: "l", y: "y", r, stroke: INK, fill: "var(--page, white)" },
        ),
        Plot.dot(
          nodes.filter(({ biased }) => biased),
          { x: "l", y: "y", r, fill: INK },
        ),
        Plot.dot(
          nodes.filter(({ logarithmic }) => logarithmic),
          { x: "l", y: "y", r: 1.4 * r, stroke: LOG_SCALE.colour, strokeWidth: 2 },
        ),
        labels(0, inputNames),
        labels(layers.length, names?.outputs.map(short)),
      ],
    },
  };
}
