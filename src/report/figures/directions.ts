// A network's stiffest and sloppiest directions: which parameters they move, and what that does to the function.

import * as Plot from "@observablehq/plot";
import { flatten, layerParameterCount, type Network, withParameters } from "../../model/network.ts";
import { brief } from "../../model/text.ts";
import { type Curve, type Scene, sliceFigure } from "./curves.ts";
import { axis, COLOURS, type Figure, heldLevels, INK } from "./figure.ts";
import type { Series } from "./series.ts";

const STIFF = { label: "stiffest", colour: COLOURS.orange };
const SLOPPY = { label: "sloppiest", colour: COLOURS.blue };

/** The network after a step of `length` along a direction in parameter space. */
export function stepAlong(network: Network, direction: ArrayLike<number>, length: number): Network {
  return withParameters(
    network,
    flatten(network).map((value, p) => value + length * direction[p]),
  );
}

function componentFigure(network: Network, stiff: readonly number[], sloppy: readonly number[]): Figure {
  let end = 0;
  const layers = network.layers.map((layer, l) => {
    const start = end;
    end += layerParameterCount(layer);
    return {
      start,
      end,
      name: network.layers.length > 4 ? `${l + 1}` : l === network.layers.length - 1 ? "output" : `layer ${l + 1}`,
    };
  });
  const bars = (vector: readonly number[], offset: number, fill: string): Plot.Markish =>
    Plot.rectY(vector, { x1: (_, p) => p + offset, x2: (_, p) => p + offset + 0.4, y: (value: number) => value, fill });
  return {
    name: "directions",
    title: "Stiffest and sloppiest directions",
    caption: "Each pair of bars is a parameter; within a layer the weights come first, then the biases.",
    legend: [STIFF, SLOPPY].map((entry) => ({ ...entry, glyph: "■" })),
    plot: {
      x: axis("parameter", {
        domain: [0.5, end + 0.5],
        tickFormat: (value: number) => (Number.isInteger(value) ? String(value) : ""),
      }),
      y: axis("share of the direction", { domain: [-1, 1.2], ticks: [-1, -0.5, 0, 0.5, 1], grid: true }),
      marks: [
        Plot.ruleX(layers.slice(1), { x: ({ start }) => start + 0.5, strokeOpacity: 0.35 }),
        Plot.text(layers, { x: (layer) => (layer.start + layer.end + 1) / 2, y: 1.12, text: "name", fontSize: 11 }),
        bars(stiff, 0.6, STIFF.colour),
        bars(sloppy, 1, SLOPPY.colour),
        Plot.ruleY([0]),
      ],
    },
  };
}

export function directionFigures(scene: Scene, { network, stiffest, sloppiest }: Series): Figure[] {
  if (!stiffest || !sloppiest || stiffest.eigenvalue === 0) return [];
  // To first order, a step this long along the stiffest direction moves the function by half a scaled unit.
  const length = Number(Math.sqrt(0.5 / stiffest.eigenvalue).toPrecision(1));
  const curves: Curve[] = [
    { label: "as fitted", colour: INK, glyph: "─", strokeWidth: 1, network },
    { ...SLOPPY, strokeWidth: 4, network: stepAlong(network, sloppiest.vector, length) },
    { ...STIFF, network: stepAlong(network, stiffest.vector, length) },
  ];
  const slice = sliceFigure({ ...scene, preview: { x: [], y: [], slices: null } }, curves);
  const effect = {
    ...slice,
    name: "steps",
    title: "What a step along each does",
    caption: `The parameters move the same distance, ${brief(length)}, in both cases; compare how far the function moves.${heldLevels(scene.target.inputs, scene.target.encoding?.inputs, 0)}`,
  };
  return [componentFigure(network, stiffest.vector, sloppiest.vector), effect];
}
