// Usage: node examples/nine-functions.js [folder]
// The recipe of "How Expressive Are Simple Neural Networks?", beside sloppynet's default fit. See docs/nine-functions.md.

import { fit, study } from "sloppynet";
import { COLOURS, historyFigure, sliceFigure } from "sloppynet/figures";
import { printTable, saveFigure, short } from "./output.js";

const FUNCTIONS = {
  sine: Math.sin,
  cosine: Math.cos,
  tan: Math.tan,
  exponential: Math.exp,
  linear: (x) => 2 * x + 3,
  quadratic: (x) => x ** 2,
  cubic: (x) => x ** 3,
  quartic: (x) => x ** 4,
  abs: Math.abs,
};
const SAMPLING = { domain: [-10, 10], samples: 10_000 };
const RECIPE = {
  depths: [1],
  widths: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
  activations: ["sigmoid"],
  seeds: 1,
  optimizer: "adam",
  learningRate: 0.001,
  batchSize: 32,
  epochs: 100,
  initialization: "glorot",
  standardize: "none",
};
/** Viridis, from narrow to wide. */
const SHADES = [
  "#b5de2b",
  "#6ece58",
  "#35b779",
  "#1f9e89",
  "#26828e",
  "#31688e",
  "#3e4989",
  "#482878",
  "#440154",
  "#1a0020",
];

/** The recipe divides by the variance, not by the standard deviation. */
function normalised(f) {
  const values = Array.from({ length: SAMPLING.samples }, (_, i) => f((20 * i) / (SAMPLING.samples - 1) - 10));
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
  return (x) => (f(x) - mean) / variance;
}

const rows = [];
for (const [name, f] of Object.entries(FUNCTIONS)) {
  const target = normalised(f);
  // A tolerance that nothing misses puts every width among the top fits, with its network and history.
  const recipe = await study(target, { ...SAMPLING, ...RECIPE, tolerance: 1e9, top: 10, shrink: false });
  const widths = recipe.classes[0].top.toSorted((a, b) => a.parameters - b.parameters);
  const curves = widths.map((one, k) => ({ ...one, label: String(one.hidden), colour: SHADES[k] }));
  const ours = await fit(target, { ...SAMPLING, hidden: [10], activation: "sigmoid", geometry: false });

  const scene = {
    target: { ...recipe.target, outputs: [`${name}, normalised`] },
    preview: { ...recipe.preview, x: [] },
  };
  const defaultCurve = { network: ours.network, label: "default fit", colour: COLOURS.red };
  saveFigure("nine-functions", `${name}-history`, historyFigure(curves, "epoch"));
  saveFigure("nine-functions", `${name}-fit`, sliceFigure(scene, [defaultCurve, ...curves]));
  const widest = widths.at(-1);
  rows.push({
    function: name,
    "recipe's loss, width 10": short(widest.history.at(-1)[1]),
    "its NRMSE": short(widest.trainingNrmse),
    "best NRMSE of any width": short(Math.min(...widths.map((one) => one.trainingNrmse))),
    "default fit, width 10": short(ours.trainingNrmse),
  });
}
printTable(rows);
