import * as Plot from "@observablehq/plot";
import type { Redundancy } from "../../fit/redundancy.ts";
import { CAUSES } from "../redundancy-wording.ts";
import { axis, COLOURS, type Figure, shortened } from "./figure.ts";

export interface Explained {
  readonly label: string;
  readonly determinedDirections: number;
  readonly redundancy: Pick<Redundancy, keyof typeof CAUSES>;
}

const PARTS = [
  { key: "determinedDirections", label: "they matter", colour: COLOURS.red },
  { key: "exact", label: CAUSES.exact, colour: COLOURS.pink },
  { key: "fromUnits", label: CAUSES.fromUnits, colour: COLOURS.blue },
  { key: "fromSmoothness", label: CAUSES.fromSmoothness, colour: COLOURS.green },
  { key: "fromFewRows", label: CAUSES.fromFewRows, colour: COLOURS.sky },
  { key: "unexplained", label: CAUSES.unexplained, colour: COLOURS.grey },
] as const;

/** A bar for each network. */
export function causeFigure(networks: readonly Explained[]): Figure {
  const pieces = networks.flatMap(({ determinedDirections, redundancy }, row) =>
    PARTS.map(({ key, colour }) => ({ row, colour, count: { determinedDirections, ...redundancy }[key] })),
  );
  return {
    name: "causes",
    title: "Where the redundancy comes from",
    caption:
      "A bar is all of a network's directions: those that matter, and then the spare ones, each under the first cause that covers it.",
    legend: PARTS.filter(({ colour }) => pieces.some((piece) => piece.colour === colour && piece.count > 0)).map(
      ({ label, colour }) => ({ label, colour, glyph: "■" }),
    ),
    plot: {
      height: 50 + 26 * networks.length,
      marginLeft: 100,
      x: axis("directions"),
      y: { type: "band", label: null, tickFormat: (row: number) => shortened(networks[row].label, 12) },
      color: { type: "identity" },
      marks: [Plot.barX(pieces, { y: "row", x: "count", fill: "colour" })],
    },
  };
}
