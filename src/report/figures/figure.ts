// A figure is a description that can be drawn into any document: the report's, or a live page's.

import * as Plot from "@observablehq/plot";
import { signOf } from "../../fibre/encoded.ts";
import { type ColumnEncoding, levelsOf, LINEAR } from "../../model/encoding.ts";
import { brief, listed, quoted } from "../../model/text.ts";

export interface LegendEntry {
  readonly label: string;
  readonly colour: string;
  /** A character that looks like the mark; a line by default. */
  readonly glyph?: string;
}

export interface Figure {
  /** Names the saved file. */
  readonly name: string;
  readonly title: string;
  /** How to read it, in one sentence. */
  readonly caption: string;
  readonly legend?: readonly LegendEntry[];
  readonly plot: Plot.PlotOptions;
}

/** Okabe and Ito's colours, which colour-blind readers can tell apart, chosen to show on white and on black. */
export const COLOURS = {
  blue: "#2a86c8",
  orange: "#e69f00",
  green: "#009e73",
  red: "#d55e00",
  pink: "#cc79a7",
  sky: "#56b4e9",
  grey: "#8c8c8c",
};
const SERIES = [COLOURS.blue, COLOURS.orange, COLOURS.green, COLOURS.pink, COLOURS.sky, COLOURS.grey];
export const WINNER = COLOURS.red;
export const INK = "currentColor";

export function seriesColour(index: number): string {
  return SERIES[index % SERIES.length];
}

const FONT_SIZE = 13;
const LEGEND_ROW = 17;
const SLANT_ROOM = 50;
const MARGIN_LEFT = 72;
/** Narrow enough that the text can still be read when a phone scales it down. */
const WIDTH = 440;

/** Short enough for an axis. */
export function shortened(label: string, most = 34): string {
  return label.length > most ? `${label.slice(0, most - 1)}…` : label;
}

/** An axis. Plot's own tick labels depend on the reader's locale, and grow long for very large or small values. */
export function axis(label: string, options: Plot.ScaleOptions = {}): Plot.ScaleOptions {
  return {
    label: shortened(label),
    labelAnchor: "center",
    labelArrow: "none",
    ticks: 5,
    tickFormat: (value: number) => brief(value, 12),
    ...options,
  };
}

/**
 * A logarithmic axis that covers the `values` of one sign, with ticks at 1, 2 and 5 if it is short, and otherwise at
 * powers of ten.
 */
export function logAxis(label: string, values: readonly number[], sign = 1): Plot.ScaleOptions {
  const shown = values.map((value) => sign * value).filter((value) => value > 0 && value < Infinity);
  const low = shown.reduce((a, b) => Math.min(a, b), shown[0] ?? 1) / 1.3;
  const high = shown.reduce((a, b) => Math.max(a, b), shown[0] ?? 1) * 1.3;
  const decades = Math.log10(high / low);
  const step = Math.ceil(decades / 6);
  const ticks: number[] = [];
  for (let power = step * Math.floor(Math.log10(low) / step); power <= Math.log10(high); power += step) {
    for (const digit of decades < 0.8 ? [1, 1.5, 2, 3, 4, 5, 7] : decades < 2.2 ? [1, 2, 5] : [1])
      ticks.push(Number(`${digit}e${power}`));
  }
  return axis(label, {
    type: "log",
    domain: sign < 0 ? [-high, -low] : [low, high],
    ticks: ticks.filter((tick) => tick >= low && tick <= high).map((tick) => sign * tick),
    grid: true,
  });
}

/** More levels than this do not fit side by side, so their names are slanted. */
const MOST_UPRIGHT = 5;
const MOST_LEVEL_TICKS = 24;

/** An axis of the levels' indexes that shows their names. */
function levelAxis(label: string, levels: readonly string[]): Plot.ScaleOptions {
  const slanted = levels.length > MOST_UPRIGHT;
  return axis(label, {
    domain: [-0.5, levels.length - 0.5],
    ticks: [...levels.keys()].filter((k) => k % Math.ceil(levels.length / MOST_LEVEL_TICKS) === 0),
    tickFormat: (k: number) => shortened(levels[k].replace(/\s+/g, " "), slanted ? 10 : Math.floor(48 / levels.length)),
    ...(slanted && { tickRotate: -50 }),
  });
}

/** An axis for a column's `values`: its levels if it has any, logarithmic on a log scale, and otherwise linear, with `options`. */
export function columnAxis(
  label: string,
  column: ColumnEncoding | undefined,
  values: readonly number[],
  options: Plot.ScaleOptions = {},
): Plot.ScaleOptions {
  const levels = levelsOf(column);
  if (levels) return levelAxis(label, levels);
  const sign = signOf(column ?? LINEAR);
  return sign === 0 ? axis(label, options) : logAxis(label, values, sign);
}

/** A column's name as the layers see it, such as "log x". */
export function encodedName(name: string, column: ColumnEncoding | undefined, log = "log"): string {
  const sign = signOf(column ?? LINEAR);
  return sign === 0 ? name : sign > 0 ? `${log} ${name}` : `${log}(−${name})`;
}

/** Where a slice `along` one input holds the categorical ones, as a sentence after a space. Empty if there are none. */
export function heldLevels(
  names: readonly string[],
  columns: readonly ColumnEncoding[] | undefined,
  along: number,
): string {
  const held = names.flatMap((name, k) => {
    const levels = levelsOf(columns?.[k]);
    return levels && k !== along ? `${shortened(name)} is ${quoted(levels[0])}` : [];
  });
  return held.length > 0 ? ` Here ${listed(held, 6)}.` : "";
}

/** The legend goes inside the SVG, so that a saved figure keeps it. */
function legendMarks(entries: readonly LegendEntry[], width: number): { marks: Plot.Markish[]; rows: number } {
  let column = 0;
  let row = 0;
  const places = entries.map(({ label }) => {
    const length = 34 + 0.56 * FONT_SIZE * label.length;
    if (column > 0 && column + length > width) [column, row] = [0, row + 1];
    column += length;
    return { x: column - length, y: row * LEGEND_ROW };
  });
  const marks = entries.flatMap(({ label, colour, glyph = "━" }, k) => {
    const at = { frameAnchor: "top-left", dy: places[k].y - (row + 1) * LEGEND_ROW - 8, facet: "super" } as const;
    return [
      Plot.text([glyph], { ...at, dx: places[k].x, fill: colour }),
      Plot.text([label], { ...at, dx: places[k].x + 18 }),
    ];
  });
  return { marks, rows: entries.length > 0 ? row + 1 : 0 };
}

const CHARACTER_WIDTH = 0.6 * FONT_SIZE;

function draw({ title, legend = [], plot }: Figure, width: number, document?: Document): SVGSVGElement {
  const marginLeft = plot.marginLeft ?? MARGIN_LEFT;
  const { marks, rows } = legendMarks(legend, width - marginLeft + 12);
  const marginTop = 16 + rows * LEGEND_ROW;
  const slantRoom = plot.x?.tickRotate ? SLANT_ROOM : 0;
  return Plot.plot({
    marginBottom: 42 + slantRoom,
    marginRight: 18,
    ...plot,
    ...(document && { document }),
    width,
    height: (plot.height ?? 270) + marginTop + slantRoom,
    marginLeft,
    marginTop,
    className: "sloppynet-figure",
    ariaLabel: title,
    marks: [...(plot.marks ?? []), ...marks],
  }) as SVGSVGElement;
}

/** Options that leave room for the tick labels of a first drawing; null if it has that. */
function roomier(svg: SVGSVGElement, plot: Plot.PlotOptions, width: number): Plot.PlotOptions | null {
  const [across, up] = ["x", "y"].map((name) =>
    Array.from(
      svg.querySelectorAll(`[aria-label="${name}-axis tick label"] text`),
      (tick) => CHARACTER_WIDTH * tick.textContent.length,
    ),
  );
  const marginLeft = plot.marginLeft ?? Math.max(MARGIN_LEFT, 30 + Math.max(...up));
  const widest = Math.max(0, ...across) + 8;
  const room = Math.floor((width - marginLeft) / widest) - 1;
  const isCrowded = typeof plot.x?.ticks === "number" && across.length > room;
  if (!isCrowded && marginLeft === (plot.marginLeft ?? MARGIN_LEFT)) return null;
  return {
    ...plot,
    marginLeft,
    ...(isCrowded && { marginRight: widest / 2, x: { ...plot.x, ticks: Math.max(1, room / 1.6) } }),
  };
}

/** Draws a figure as an SVG element that scales to its container and takes its text colour from it. */
export function drawFigure(
  figure: Figure,
  { document, width = WIDTH }: { document?: Document; width?: number } = {},
): SVGSVGElement {
  const first = draw(figure, width, document);
  const plot = roomier(first, figure.plot, width);
  const svg = plot ? draw({ ...figure, plot }, width, document) : first;
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  svg.setAttribute("font-size", String(FONT_SIZE));
  svg.setAttribute("role", "img");
  // The figure is one image to a screen reader, and labels on its groups are not valid there.
  for (const group of svg.querySelectorAll("g[aria-label]")) group.removeAttribute("aria-label");
  return svg;
}
