// Usage: node examples/paper.js [folder]
// Both experiments of the functional-equivalence paper, with a test of each claim. See docs/paper.md.

import { study } from "sloppynet";
import { classSizeFigure, modelSpaceFigures, redundancyFigures, spectrumFigure, studySeries } from "sloppynet/figures";
import { printTable, saveFigure, short } from "./output.js";

const FUNCTIONS = { "sin(x)": "-pi:pi", "exp(x)": "-2:2", "x^2": "-1:1", "ln(x)": "0.1:3", "exp(-x^2)": "-3:3" };
const EXPERIMENTS = {
  shallow: { depths: [1], widths: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16], seeds: 5 },
  deep: { depths: [2, 3], widths: [2, 4, 6], seeds: 3 },
};
const NOISE = 0.05;
const TOLERANCE = 0.025;
const TIGHT = 0.005;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
const medianOf = (fits, field) => median(fits.map((fit) => fit[field]));
const span = (values) => `${short(Math.min(...values))}–${short(Math.max(...values))}`;
const decades = (values) => Math.log10(Math.max(...values) / Math.min(...values));

/** The median, over shapes with several members, of how much a measure varies between seeds. */
function overSeeds(members, field, variation) {
  const shapes = [...new Set(members.map((fit) => `${fit.hidden} ${fit.activation}`))];
  const groups = shapes.map((shape) =>
    members.filter((fit) => `${fit.hidden} ${fit.activation}` === shape).map((fit) => fit[field]),
  );
  return median(groups.filter((values) => values.length > 2).map(variation));
}

function relativeRange(values) {
  return (Math.max(...values) - Math.min(...values)) / median(values);
}

function claims(name, { fits, best }) {
  const within = (noise, tolerance) =>
    fits.filter((fit) => fit.noise === noise && !fit.failed && fit.nrmse <= tolerance);
  const [clean, noisy] = [within(0, TOLERANCE), within(NOISE, TOLERANCE)];
  const percent = (field) => `${Math.round(100 * overSeeds(clean, field, relativeRange))}%`;
  const pair = (field) => `${short(medianOf(clean, field))} → ${short(medianOf(noisy, field))}`;
  return {
    size: {
      study: name,
      fits: fits.length / 2,
      [`class at ε = ${TOLERANCE}, clean → noisy`]: `${clean.length} → ${noisy.length}`,
      [`at ε = ${TIGHT}`]: `${within(0, TIGHT).length} → ${within(NOISE, TIGHT).length}`,
      "effective rank": pair("effectiveRank"),
      "determined directions": pair("determinedDirections"),
    },
    geometry: {
      study: name,
      parameters: `${Math.min(...clean.map((fit) => fit.parameters))}–${Math.max(...clean.map((fit) => fit.parameters))}`,
      "effective rank": span(clean.map((fit) => fit.effectiveRank)),
      "untrained, median": short(medianOf(clean, "untrainedEffectiveRank")),
      "ratio's range, decades": short(decades(clean.map((fit) => fit.singularValueRatio))),
      "over seeds: rank": percent("effectiveRank"),
      determined: percent("determinedDirections"),
      "ratio, decades": short(overSeeds(clean, "singularValueRatio", decades)),
      "winner: determined of all": `${best.determinedDirections} of ${best.parameters}`,
    },
  };
}

const results = [];
for (const [experiment, sweep] of Object.entries(EXPERIMENTS)) {
  for (const [formula, domain] of Object.entries(FUNCTIONS)) {
    const result = await study(formula, { domain, ...sweep, noise: [0, NOISE], tolerance: TOLERANCE, shrink: false });
    results.push(claims(`${formula}, ${experiment}`, result));
    if (formula !== "sin(x)") continue;
    const [rank, determined] = redundancyFigures(result);
    const figures =
      experiment === "shallow"
        ? [modelSpaceFigures(result)[0], classSizeFigure(result), rank, determined]
        : [modelSpaceFigures(result)[1], spectrumFigure("hessian", studySeries(result), TOLERANCE)];
    for (const figure of figures) saveFigure("paper", `${experiment}-${figure.name}`, figure);
  }
}
printTable(results.map(({ size }) => size));
printTable(results.map(({ geometry }) => geometry));
