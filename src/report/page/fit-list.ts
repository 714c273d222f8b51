import { counted } from "../../model/text.ts";
import type { Study, StudyFit } from "../../study/result.ts";
import { shapeLabel, showError, showNumber } from "../labels.ts";
import { embeddedJson, type Html, markup } from "./html.ts";

export const PAGE_SIZE = 25;
/** Keeps the report under 5 MB. */
const MOST_LISTED = 30_000;

const COLUMNS: Record<string, (fit: StudyFit) => string | number> = {
  network: shapeLabel,
  seed: (fit) => fit.seed,
  noise: (fit) => fit.noise,
  parameters: (fit) => fit.parameters,
  FLOPs: (fit) => fit.flops,
  "class error": (fit) => showError(fit.classError),
  "R²": (fit) => fit.r2?.toFixed(5) ?? "–",
  "in class": (fit) => (fit.inClass ? "yes" : "no"),
  "effective rank": (fit) => showNumber(fit.effectiveRank),
  determined: (fit) => showNumber(fit.determinedDirections),
  ratio: (fit) => `${fit.ratioIsLowerBound && fit.singularValueRatio ? "≥ " : ""}${showNumber(fit.singularValueRatio)}`,
  index: (fit) => showNumber(fit.modelIndex),
  "largest weight": (fit) => showNumber(fit.largestWeight),
  stop: (fit) => fit.stopReason,
};

/** The numbers behind the columns that are shown rounded. */
const ROUNDED: Record<string, (fit: StudyFit) => number | null> = {
  "class error": (fit) => fit.classError,
  "R²": (fit) => fit.nrmse && -fit.nrmse,
  "effective rank": (fit) => fit.effectiveRank,
  ratio: (fit) => fit.singularValueRatio,
  index: (fit) => fit.modelIndex,
  "largest weight": (fit) => fit.largestWeight,
};

/** Each value's place in ascending order, which is shorter to write than the value. */
function ranks(values: readonly (number | null)[]): number[] {
  const order = [...values.keys()].sort((a, b) => (values[a] ?? 0) - (values[b] ?? 0));
  const places = values.map(() => 0);
  order.forEach((row, place) => (places[row] = place));
  return places;
}

function membersFirst(a: StudyFit, b: StudyFit): number {
  const score = (fit: StudyFit): number => (fit.inClass ? fit.modelIndex : fit.classError) ?? Number.MAX_VALUE;
  return Number(b.inClass) - Number(a.inClass) || score(a) - score(b);
}

/** A table of every fit. The page holds the rows as data, and shows a few at a time. */
export function fitList({ fits }: Study): Html {
  const shown = fits.toSorted(membersFirst).slice(0, MOST_LISTED);
  const rows = shown.map((fit) => Object.values(COLUMNS).map((show) => String(show(fit))));
  const orders = Object.keys(COLUMNS).map((name) => (name in ROUNDED ? ranks(shown.map(ROUNDED[name])) : null));
  const cut =
    fits.length > rows.length && ` Only the first ${counted(rows.length, "fit")} are here; fits.csv has them all.`;
  return markup`<section><h2>Every fit</h2>
<p>Members come first, by index. Choose a heading to sort by it.${cut}</p>
<div class="scroll" tabindex="0" role="region" aria-label="Every fit"><table>
<thead><tr>${Object.keys(COLUMNS).map((name) => markup`<th><button>${name}</button></th>`)}</tr></thead>
<tbody>${rows.slice(0, PAGE_SIZE).map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`)}</tbody>
</table></div>
<p class="pager"><button>Previous</button><span></span><button>Next</button></p>
${fits.length > PAGE_SIZE && markup`<p class="printed">Only ${PAGE_SIZE} of ${counted(fits.length, "fit")} are printed. This page on a screen has the rest, as does the study's fits.csv.</p>`}
<script type="application/json" id="fits">${embeddedJson(rows)}</script><script type="application/json" id="orders">${embeddedJson(orders)}</script></section>`;
}
