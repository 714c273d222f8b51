// Which labels a classifier gives.

import * as Plot from "@observablehq/plot";
import { encoded } from "../../engine/encode.ts";
import { outputsOf } from "../../engine/passes.ts";
import { meanAndSpread } from "../../judge/band.ts";
import { classCount, labelOf, likeliest } from "../../model/classes.ts";
import { hasLevels } from "../../model/encoding.ts";
import { toMatrix } from "../../model/matrix.ts";
import type { Network } from "../../model/network.ts";
import { encodedDomain, userPoints } from "../../target/points.ts";
import type { Preview } from "../../target/preview.ts";
import type { TargetSummary } from "../../target/summary.ts";
import { COLOURS, columnAxis, type Figure, INK, seriesColour, shortened } from "./figure.ts";
import { groupBy } from "./grouping.ts";

interface Sampled {
  readonly target: TargetSummary;
  readonly preview: Preview;
}

export function confusionFigure(
  { target, preview }: Sampled,
  { network, label }: { readonly network: Network; readonly label: string },
): Figure {
  const link = target.encoding!.link!;
  const count = classCount(target.outputs.length);
  const given = likeliest(outputsOf(network, encoded(network.encoding?.inputs, toMatrix(preview.x, "x"))), 0);
  const pairs = Array.from(likeliest(toMatrix(preview.y, "y"), 0.5), (observed, row) => ({
    observed,
    given: given[row],
  }));
  const cells = groupBy(pairs, (pair) => `${pair.observed} ${pair.given}`).map((group) => ({
    ...group[0],
    rows: group.length,
  }));
  const levels = Array.from({ length: count }, (_, k) => String(labelOf(link, k)));
  const column = { kind: "categorical", levels } as const;
  const place = { x: "observed", y: "given" };
  return {
    name: "confusion",
    title: "Predicted against observed labels",
    caption: `Counts of ${preview.x.length < target.samples ? `${preview.x.length} of ` : ""}the table's rows (${label}); those off the diagonal are wrong.`,
    plot: {
      marginLeft: 110,
      x: columnAxis(`observed ${link.column}`, column, []),
      y: {
        ...columnAxis(`predicted ${link.column}`, column, []),
        tickRotate: 0,
        tickFormat: (k: number) => shortened(levels[k], 11),
      },
      color: { type: "identity" },
      marks: [
        Plot.rect(cells, {
          x1: ({ observed }) => observed - 0.5,
          x2: ({ observed }) => observed + 0.5,
          y1: (cell) => cell.given - 0.5,
          y2: (cell) => cell.given + 0.5,
          fill: (cell) => (cell.observed === cell.given ? COLOURS.blue : COLOURS.orange),
          fillOpacity: 0.35,
          inset: 1,
        }),
        Plot.text(cells, { ...place, text: "rows", fontSize: Math.min(13, 180 / count) }),
      ],
    },
  };
}

const CELLS = 48;
const MOST_IN_LEGEND = 6;

/** For a classifier of two numbers. `members` predict together. */
export function disagreementFigures({ target, preview }: Sampled, members: readonly Network[]): Figure[] {
  const { encoding, inputs, domain } = target;
  if (!encoding?.link || inputs.length !== 2 || hasLevels(encoding.inputs) || members.length < 2) return [];
  const box = encodedDomain(domain, encoding);
  const at = (cell: readonly number[]): number[] => box.map(([low, high], k) => low + ((high - low) * cell[k]) / CELLS);
  const corner = (...cell: number[]): Float64Array => userPoints(toMatrix([at(cell)], "x"), domain, encoding).data;
  const centres = Array.from({ length: CELLS * CELLS }, (_, i) => at([(i % CELLS) + 0.5, Math.floor(i / CELLS) + 0.5]));
  const logits = members.map((member) => outputsOf(member, toMatrix(centres, "x")));
  const [together, ...alone] = [meanAndSpread(logits).mean, ...logits].map((one) => likeliest(one, 0));
  const colourOf = (i: number): string =>
    alone.some((labels) => labels[i] !== together[i]) ? INK : seriesColour(together[i]);
  // Equal neighbours in a row are one rectangle, which keeps the file small.
  const starts = [...centres.keys()].filter((i) => i % CELLS === 0 || colourOf(i) !== colourOf(i - 1));
  const runs = starts.map((start, k) => {
    const row = Math.floor(start / CELLS);
    const [[x1, y1], [x2, y2]] = [
      corner(start % CELLS, row),
      corner((starts[k + 1] ?? centres.length) - row * CELLS, row + 1),
    ];
    return { x1, y1, x2, y2, fill: colourOf(start) };
  });
  const observed = likeliest(toMatrix(preview.y, "y"), 0.5);
  const shown = Math.min(MOST_IN_LEGEND, classCount(target.outputs.length));
  return [
    {
      name: "disagreement",
      title: "Where the members disagree",
      caption: `Dots are rows. The tint is the label that all ${members.length} members give there; in the grey, they give different ones.`,
      legend: [
        ...Array.from({ length: shown }, (_, k) => ({
          label: shortened(String(labelOf(encoding.link!, k)), 16),
          colour: seriesColour(k),
          glyph: "●",
        })),
        { label: "they disagree", colour: COLOURS.grey, glyph: "■" },
      ],
      plot: {
        x: columnAxis(inputs[0], encoding.inputs[0], domain[0]),
        y: columnAxis(inputs[1], encoding.inputs[1], domain[1]),
        color: { type: "identity" },
        marks: [
          Plot.rect(runs, {
            x1: "x1",
            x2: "x2",
            y1: "y1",
            y2: "y2",
            fill: "fill",
            fillOpacity: 0.28,
            shapeRendering: "crispEdges",
          }),
          Plot.dot(preview.x, { r: 2.4, fill: (_, row: number) => seriesColour(observed[row]) }),
        ],
      },
    },
  ];
}
