import * as Plot from "@observablehq/plot";
import type { Importance } from "../../study/result.ts";
import { axis, COLOURS, type Figure, shortened } from "./figure.ts";

const MOST_INPUTS = 20;

export function importanceFigure(importance: readonly Importance[]): Figure {
  const shown = importance.toSorted((a, b) => b.low + b.high - a.low - a.high).slice(0, MOST_INPUTS);
  const colourOf = ({ standIn }: Importance): string => (standIn === undefined ? COLOURS.blue : COLOURS.orange);
  const row = (_: Importance, k: number): number => k;
  const which = shown.length < importance.length ? ` These are the ${MOST_INPUTS} that matter most.` : "";
  return {
    name: "importance",
    title: "Which inputs matter",
    caption: `Each bar runs from the member that leans least on an input to the one that leans most.${which}`,
    legend: shown.some(({ standIn }) => standIn !== undefined)
      ? [{ label: "others can stand in for it", colour: COLOURS.orange }]
      : [],
    plot: {
      height: 60 + 22 * shown.length,
      marginLeft: 124,
      x: axis("move when shuffled, in deviations", { zero: true, grid: true }),
      y: { type: "point", label: null, tickFormat: (k: number) => shortened(shown[k].input, 16) },
      marks: [
        Plot.ruleY(shown, { y: row, x1: "low", x2: "high", stroke: colourOf, strokeWidth: 4 }),
        ...["low", "high"].map((x) => Plot.dot(shown, { y: row, x, fill: colourOf })),
      ],
    },
  };
}
