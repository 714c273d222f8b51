// Where in the space of architectures the class lies.

import * as Plot from "@observablehq/plot";
import { metricOf } from "../../judge/criterion.ts";
import { lowest } from "../../model/statistics.ts";
import { brief } from "../../model/text.ts";
import type { Study, StudyFit } from "../../study/result.ts";
import { classErrorName, ROUNDING } from "../labels.ts";
import { axis, type Figure, INK, logAxis, seriesColour } from "./figure.ts";
import { groupBy, noiseLabel } from "./grouping.ts";

/** Viridis, from well inside the tolerance to far outside it. */
const BANDS = [
  { upTo: 0.1, colour: "#fde725", text: "#000", label: "≤ ε/10" },
  { upTo: 1, colour: "#7ad151", text: "#000", label: "≤ ε" },
  { upTo: 2, colour: "#2a788e", text: "#fff", label: "≤ 2ε" },
  { upTo: 10, colour: "#414487", text: "#fff", label: "≤ 10ε" },
  { upTo: Infinity, colour: "#440154", text: "#fff", label: "more" },
];
const MOST_LABELLED = 16;

interface Side {
  readonly label: string;
  readonly of: (fit: StudyFit) => number | string;
}

function mapOf(
  name: string,
  title: string,
  fits: readonly StudyFit[],
  tolerance: number,
  across: Side,
  down: Side,
): Figure {
  const cells = groupBy(fits, (fit) => `${across.of(fit)} ${down.of(fit)}`).map((group) => {
    const best = lowest(group, (fit) => fit.classError ?? Infinity)!;
    const passed = group.filter((fit) => fit.inClass).length;
    const band = BANDS.find(({ upTo }) => (best.classError ?? Infinity) <= upTo * tolerance)!;
    return { x: across.of(best), y: down.of(best), ...band, passed, count: `${passed}/${group.length}` };
  });
  const columns = [...new Set(cells.map(({ x }) => x as number))].sort((a, b) => a - b);
  const rows = new Set(cells.map(({ y }) => y)).size;
  const every = Math.ceil(columns.length / MOST_LABELLED);
  const longest = cells.reduce((most, { count }) => Math.max(most, count.length), 0);
  const fontSize = Math.min(12, 540 / (columns.length * longest));
  const band = { type: "band", ticks: undefined, tickFormat: String, padding: 0.08, tickSize: 0 } as const;
  return {
    name,
    title,
    caption:
      "Colour is the lowest error in a cell; outlined cells hold members of the class, and say how many of their fits passed.",
    legend: BANDS.map(({ label, colour }) => ({ label, colour, glyph: "■" })),
    plot: {
      height: 42 + Math.min(320, 40 * rows),
      marginLeft: typeof cells[0].y === "string" ? 88 : 48,
      x: axis(across.label, { ...band, domain: columns, ticks: columns.filter((_, k) => k % every === 0) }),
      y: axis(down.label, {
        ...band,
        tickFormat: (value) => (rows > MOST_LABELLED && value % 10 !== 0 ? "" : String(value)),
      }),
      color: { type: "identity" },
      marks: [
        Plot.cell(cells, { x: "x", y: "y", fill: "colour" }),
        Plot.cell(
          cells.filter(({ passed }) => passed > 0),
          { x: "x", y: "y", stroke: INK, strokeWidth: every > 1 ? 0.3 : 1.5 },
        ),
        every === 1 && rows <= MOST_LABELLED
          ? Plot.text(cells, { x: "x", y: "y", text: "count", fill: "text", fontSize })
          : null,
      ],
    },
  };
}

/** The error over width and activation, depth and width, and both layers' widths, where the sweep varied them. */
export function modelSpaceFigures({ fits, tolerance, settings }: Study): Figure[] {
  const first = fits.filter((fit) => fit.noise === settings.noise[0]);
  const atDepth = (depth: number): StudyFit[] => first.filter((fit) => fit.hidden.length === depth);
  const widest = { label: "widest layer", of: (fit: StudyFit) => Math.max(0, ...fit.hidden) };
  const activation = { label: "activation", of: (fit: StudyFit) => fit.activation };
  const layer = (l: number): Side => ({ label: `width of layer ${l + 1}`, of: (fit) => fit.hidden[l] });
  const shallow = atDepth(1).length > 0;
  const figures = [
    shallow
      ? mapOf("width-activation", "One hidden layer", atDepth(1), tolerance, { ...widest, label: "width" }, activation)
      : mapOf("width-activation", "Width and activation", first, tolerance, widest, activation),
  ];
  if (settings.depths.length > 1) {
    figures.push(
      mapOf("depth-width", "Depth and width", first, tolerance, widest, {
        label: "depth",
        of: (fit) => fit.hidden.length,
      }),
    );
  }
  if (atDepth(2).length > 0)
    figures.push(mapOf("two-layers", "Two hidden layers", atDepth(2), tolerance, layer(0), layer(1)));
  return figures;
}

const MOST_STEPS = 400;

export function classSizeFigure({ fits, tolerance, settings, target }: Study): Figure {
  const errors = settings.noise.map((noise) =>
    fits
      .flatMap((fit) => (fit.noise === noise && fit.classError !== null ? Math.max(fit.classError, ROUNDING) : []))
      .sort((a, b) => a - b),
  );
  const x = logAxis(`tolerance ε (${classErrorName({ target, settings })})`, [
    tolerance,
    ...errors.flatMap((level) => [level[0], Math.min(metricOf(settings) === "largest" ? Infinity : 2, level.at(-1)!)]),
  ]);
  const [low, high] = x.domain as number[];
  const steps = errors.map((level, k) => {
    const every = Math.ceil(level.length / MOST_STEPS);
    const corners = level
      .map((error, i) => [error, i + 1])
      .filter(([error], i) => error < high && (level.length - 1 - i) % every === 0);
    const line = [[low, 0], ...corners, [high, corners.at(-1)?.[1] ?? 0]];
    return Plot.line(line, { curve: "step-after", stroke: seriesColour(k), strokeWidth: 2 });
  });
  return {
    name: "class-size",
    title: "Class size against tolerance",
    caption: "How many fits would be in the class at each tolerance.",
    legend: [
      ...settings.noise.map((noise, k) => ({ label: noiseLabel(noise), colour: seriesColour(k) })),
      { label: `ε = ${brief(tolerance)}`, colour: INK, glyph: "┆" },
    ],
    plot: {
      x,
      y: axis("fits in the class", { zero: true, grid: true }),
      marks: [...steps, Plot.ruleX([tolerance], { strokeDasharray: "3 4" })],
    },
  };
}
