import * as Plot from "@observablehq/plot";
import { linearPieces, isPiecewiseLinear } from "../../fibre/knots.ts";
import { InputError } from "../../model/errors.ts";
import { type Network, networkOf, outputCount } from "../../model/network.ts";
import { checkNetwork } from "../../model/parse-network.ts";
import { foldScaling } from "../../model/scaling.ts";
import type { Range } from "../../model/statistics.ts";
import { axis, type Figure, INK, seriesColour } from "./figure.ts";

/** As many as there are colours. */
const MOST_NAMED = 6;

/** The network's graph over the domain: its two ends, and the knots between them. */
function corners(network: Network, [low, high]: Range): [number, number][] {
  const { knots, values, slopes, at0 } = linearPieces(network);
  const end = (x: number): [number, number] => {
    const k = knots.findLastIndex((knot) => knot <= x);
    const [from, height] = knots.length > 0 ? [knots[Math.max(k, 0)], values[Math.max(k, 0)][0]] : [0, at0[0]];
    return [x, height + slopes[k + 1][0] * (x - from)];
  };
  const inner = knots.map((x, k): [number, number] => [x, values[k][0]]).filter(([x]) => x > low && x < high);
  return [end(low), ...inner, end(high)];
}

/** Each hidden unit's weighted ray, and their sum with the output's bias. */
export function splineFigure(network: Network, domain: Range): Figure {
  const plain = foldScaling(checkNetwork(network));
  const [hidden, output] = plain.layers;
  if (
    !isPiecewiseLinear(plain) ||
    plain.layers.length !== 2 ||
    output.activation !== "identity" ||
    outputCount(plain) > 1
  )
    throw new InputError("A spline figure needs one input, one hidden layer of ReLU units and one linear output.");
  const rays = hidden.weights.flatMap((row, unit) => {
    const alone = networkOf([
      { ...hidden, weights: [row], biases: [hidden.biases?.[unit] ?? 0] },
      { ...output, weights: [[output.weights[0][unit]]], biases: null },
    ]);
    return corners(alone, domain).map(([x, y]) => ({ x, y, unit }));
  });
  const total = corners(plain, domain);
  const named = hidden.weights.length <= MOST_NAMED ? hidden.weights : [];
  return {
    name: "spline",
    title: "A spline as a sum of rays",
    caption: "Each unit turns on at a knot, and adds its output weight to the slope from there on.",
    legend: [
      { label: "sum + bias", colour: INK },
      ...named.map((_, unit) => ({ label: `unit ${unit + 1}`, colour: seriesColour(unit) })),
    ],
    plot: {
      x: axis(network.fittedTo?.inputs[0] ?? "x", { domain }),
      y: axis(network.fittedTo?.outputs[0] ?? "y", { grid: true, nice: true }),
      color: { type: "identity" },
      marks: [
        Plot.line(rays, { x: "x", y: "y", z: "unit", stroke: ({ unit }: { unit: number }) => seriesColour(unit) }),
        Plot.line(total, { stroke: INK, strokeWidth: 2.5 }),
        Plot.dot(total, { fill: INK, r: 3.5 }),
      ],
    },
  };
}
