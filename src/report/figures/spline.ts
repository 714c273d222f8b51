import * as Plot from "@observablehq/plot";
import { decodedPoint, encodedDomain, withinEncoding } from "../../fibre/encoded.ts";
import { linearPieces, isPiecewiseLinear } from "../../fibre/knots.ts";
import { InputError } from "../../model/errors.ts";
import { type Network, networkOf, outputCount, refuseLevels } from "../../model/network.ts";
import { checkNetwork } from "../../model/parse-network.ts";
import { foldScaling } from "../../model/scaling.ts";
import type { Range } from "../../model/statistics.ts";
import { axis, columnAxis, encodedName, type Figure, INK, seriesColour } from "./figure.ts";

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

/** Each hidden unit's weighted ray, and their sum with the output's bias. On a log scale, the rays add up to the logarithm. */
export function splineFigure(network: Network, domain: Range): Figure {
  const checked = checkNetwork(network);
  refuseLevels(checked, "so the network is not a spline. Draw its slices with fitFigures instead.");
  const { encoding, fittedTo } = checked;
  const plain = foldScaling(withinEncoding(checked));
  const [hidden, output] = plain.layers;
  if (
    !isPiecewiseLinear(plain) ||
    plain.layers.length !== 2 ||
    output.activation !== "identity" ||
    outputCount(plain) > 1
  )
    throw new InputError("A spline figure needs one input, one hidden layer of ReLU units and one linear output.");
  const [range] = encodedDomain(checked, [domain]);
  const graphOf = (part: Network): [number, number][] =>
    corners(part, range).map(([x, y]) => [decodedPoint(checked, [x])[0], y]);
  const rays = hidden.weights.flatMap((row, unit) => {
    const alone = networkOf([
      { ...hidden, weights: [row], biases: [hidden.biases?.[unit] ?? 0] },
      { ...output, weights: [[output.weights[0][unit]]], biases: null },
    ]);
    return graphOf(alone).map(([x, y]) => ({ x, y, unit }));
  });
  const total = graphOf(plain);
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
      x: columnAxis(fittedTo?.inputs[0] ?? "x", encoding?.inputs[0], domain, { domain }),
      y: axis(encodedName(fittedTo?.outputs[0] ?? "y", encoding?.outputs[0]), { grid: true, nice: true }),
      color: { type: "identity" },
      marks: [
        Plot.line(rays, { x: "x", y: "y", z: "unit", stroke: ({ unit }: { unit: number }) => seriesColour(unit) }),
        Plot.line(total, { stroke: INK, strokeWidth: 2.5 }),
        Plot.dot(total, { fill: INK, r: 3.5 }),
      ],
    },
  };
}
