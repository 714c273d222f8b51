// Usage: node examples/paper.js [folder]
// Both experiments of the functional-equivalence paper, with a test of each claim. See docs/paper.md.

import { analyze, shrink, study } from "sloppynet";
import {
  causeFigure,
  classSizeFigure,
  modelSpaceFigures,
  redundancyFigures,
  spectrumFigure,
  studySeries,
} from "sloppynet/figures";
import { printTable, saveFigure, short } from "./output.js";
import { groupBy, median, rankCorrelation, sum } from "./statistics.js";

const FUNCTIONS = { "sin(x)": "-pi:pi", "exp(x)": "-2:2", "x^2": "-1:1", "ln(x)": "0.1:3", "exp(-x^2)": "-3:3" };
const EXPERIMENTS = {
  shallow: { depths: [1], widths: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 16], seeds: 5 },
  deep: { depths: [2, 3], widths: [2, 4, 6], seeds: 3 },
};
const WIDTHS = [2, 4, 8, 12, 16];
const NOISE = 0.05;
const TOLERANCE = 0.025;
const TIGHT = 0.005;
/** Lets the Top-K train on for up to 20,000 steps. */
const EFFORT = 200;

const all = (items, field) => items.map((item) => item[field]);
const span = (values) =>
  values.length > 0 ? [...new Set([Math.min(...values), Math.max(...values)].map(short))].join("–") : "–";
const relativeRange = (values) => (Math.max(...values) - Math.min(...values)) / median(values);
const percent = (share) => `${Math.round(100 * share)}%`;
const shapeOf = (fit) => `${fit.hidden} ${fit.activation}`;
const within = (fits, noise, tolerance) =>
  fits.filter((fit) => fit.noise === noise && !fit.failed && fit.nrmse <= tolerance);

function classRow({ fits }) {
  const [clean, noisy] = [0, NOISE].map((noise) => within(fits, noise, TOLERANCE));
  const pair = (field) => [clean, noisy].map((members) => short(median(all(members, field)))).join(" → ");
  const seeds = groupBy(clean, shapeOf).filter((group) => group.length > 2);
  return {
    [`class at ε = ${TOLERANCE}`]: `${clean.length} → ${noisy.length}`,
    [`at ${TIGHT}`]: [0, NOISE].map((noise) => within(fits, noise, TIGHT).length).join(" → "),
    "near a minimum": [clean, noisy]
      .map((members) => percent(members.filter((fit) => fit.decrement <= 0.01).length / members.length))
      .join(" → "),
    "effective rank": pair("effectiveRank"),
    untrained: short(median(all(clean, "untrainedEffectiveRank"))),
    determined: pair("determinedDirections"),
    "its span": span(all(clean, "determinedDirections")),
    "over seeds: rank, determined": ["effectiveRank", "determinedDirections"]
      .map((field) => percent(median(seeds.map((group) => relativeRange(all(group, field))))))
      .join(", "),
  };
}

const determinedAt = ({ gaussNewton }) => gaussNewton.eigenvalues.filter((value) => value > 2 * TOLERANCE ** 2).length;

/** Of the winner and the Top-K, each trained on to a minimum. */
function minimumRow({ best, classes }, smallest) {
  const [clean, noisy] = classes.map(({ top }) => all(top, "minimum").filter(Boolean));
  const both = (show) => [clean, noisy].map(show).join(" → ");
  const ratios = (minima) =>
    all(minima, "hessian").flatMap(({ unresolved, singularValueRatio }) =>
      unresolved ? [] : Math.log10(singularValueRatio),
    );
  return {
    "Top-5's parameters": classes.map(({ top }) => span(all(top, "parameters"))).join(" → "),
    "reach a minimum": both((minima) => minima.length),
    "their NRMSE": both((minima) => span(all(minima, "nrmse"))),
    "effective rank": both((minima) => span(minima.map(({ hessian }) => hessian.effectiveRank))),
    determined: both((minima) => span(minima.map(determinedAt))),
    "log₁₀ ratio, if resolved": both((minima) => span(ratios(minima))),
    "winner: determined": best.minimum ? `${determinedAt(best.minimum)} of ${best.parameters}` : "no minimum",
    smallest: smallest.nonzero,
  };
}

/** `timed` is the same sweep, with each fit stopped as soon as it is within ε. */
function indexRow({ fits, best }, timed) {
  const members = within(fits, 0, TOLERANCE);
  const against = (items, value) => rankCorrelation(all(items, "modelIndex"), items.map(value)).toFixed(2);
  const stepsOf = (fit) => timed.fits[fits.indexOf(fit)].steps;
  const shapes = groupBy(members, shapeOf).map((group) => ({
    modelIndex: median(all(group, "modelIndex")),
    successes: group.length,
  }));
  const bySize = (fit) => fit.parameters ** 2 * fit.flops;
  const choices = [0, NOISE]
    .flatMap((noise) => [0.1, TOLERANCE, 0.01, TIGHT, 0.001].map((tolerance) => within(fits, noise, tolerance)))
    .filter((some) => some.length > 0);
  const changed = choices.filter(
    (some) => bySize(some.toSorted((a, b) => a.modelIndex - b.modelIndex)[0]) > Math.min(...some.map(bySize)),
  );
  return {
    parameters: against(members, (fit) => fit.parameters),
    FLOPs: against(members, (fit) => fit.flops),
    "effective rank": against(members, (fit) => fit.effectiveRank),
    "steps to ε": against(members, stepsOf),
    "seeds that succeed": against(shapes, (shape) => shape.successes),
    "winner's rank in error": `${members.filter((fit) => fit.nrmse <= best.nrmse).length} of ${members.length}`,
    "curvature changes the size": `${changed.length} of ${choices.length}`,
  };
}

function causeRow(analyses) {
  const found = all(analyses, "redundancy");
  const share = (cause) => percent(sum(all(found, cause)) / sum(all(found, "spare")));
  const capped = analyses.filter(({ redundancy }) => redundancy.smoothnessCap !== null);
  return {
    members: analyses.length,
    spare: percent(sum(all(found, "spare")) / sum(all(analyses, "parameters"))),
    exact: share("exact"),
    units: share("fromUnits"),
    smoothness: share("fromSmoothness"),
    unexplained: share("unexplained"),
    "cost/predicted, at most": short(Math.max(...found.map(({ measured, predicted }) => measured / predicted || 0))),
    "has a cap": percent(capped.length / analyses.length),
    "cap/determined":
      capped.length > 0
        ? short(median(capped.map((one) => one.redundancy.smoothnessCap / one.determinedDirections)))
        : "–",
  };
}

/** Shallow tanh networks on all the functions, from one kind of random start. */
async function startRow(initialization) {
  const fits = [];
  for (const [formula, domain] of Object.entries(FUNCTIONS)) {
    const sweep = { depths: [1], widths: WIDTHS, activations: ["tanh"], seeds: 5, initialization };
    fits.push(...(await study(formula, { domain, ...sweep, tolerance: TOLERANCE, shrink: false, workers: 0 })).fits);
  }
  const members = within(fits, 0, TOLERANCE);
  const byWidth = (field) =>
    WIDTHS.map((width) =>
      short(
        median(
          all(
            members.filter((fit) => fit.hidden[0] === width),
            field,
          ),
        ),
      ),
    ).join(", ");
  return {
    start: initialization,
    "in the class": percent(members.length / fits.length),
    "effective rank, untrained": byWidth("untrainedEffectiveRank"),
    trained: byWidth("effectiveRank"),
    "determined directions": byWidth("determinedDirections"),
  };
}

function saveFigures(experiment, result, analyses) {
  const [rank, determined] = redundancyFigures(result);
  const examples = ["tanh", "relu"].flatMap((activation) =>
    WIDTHS.flatMap((width) => {
      const one = analyses.find(({ fit }) => shapeOf(fit) === `${width} ${activation}`);
      return one ? { ...one, label: `${activation} ${width}` } : [];
    }),
  );
  const figures =
    experiment === "shallow"
      ? [modelSpaceFigures(result)[0], classSizeFigure(result), rank, determined, causeFigure(examples)]
      : [modelSpaceFigures(result)[1], spectrumFigure("hessian", studySeries(result), TOLERANCE)];
  for (const figure of figures) saveFigure("paper", `${experiment}-${figure.name}`, figure);
}

const tables = [[], [], []];
const explained = [];
for (const [experiment, sweep] of Object.entries(EXPERIMENTS)) {
  for (const [formula, domain] of Object.entries(FUNCTIONS)) {
    const options = { domain, ...sweep, tolerance: TOLERANCE, shrink: false };
    const finished = [];
    const result = await study(formula, {
      ...options,
      noise: [0, NOISE],
      effort: EFFORT,
      onFit: (fit) => void (finished[fit.index] = fit),
    });
    const timed = await study(formula, { ...options, stopAt: TOLERANCE });
    const smallest = await shrink(result.best.network, formula, { tolerance: TOLERANCE });
    const rows = [classRow(result), minimumRow(result, smallest), indexRow(result, timed)];
    rows.forEach((row, k) => tables[k].push({ study: `${formula}, ${experiment}`, ...row }));
    const analyses = [];
    for (const fit of within(finished, 0, TOLERANCE))
      analyses.push({
        fit,
        kind: `${fit.activation}, ${experiment}`,
        ...(await analyze(fit.network, formula, { tolerance: TOLERANCE })),
      });
    explained.push(...analyses);
    if (formula === "sin(x)") saveFigures(experiment, result, analyses);
  }
}
for (const table of tables) printTable(table);
printTable(groupBy(explained, ({ kind }) => kind).map((group) => ({ networks: group[0].kind, ...causeRow(group) })));
printTable(await Promise.all(["spread", "lecun", "glorot"].map(startRow)));
