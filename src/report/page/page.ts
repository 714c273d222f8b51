// A result as one HTML file that needs nothing else. Import it lazily: it brings the plotting library.

import notices from "#embedded/report-notices";
import { metricOf } from "../../judge/criterion.ts";
import { brief, counted } from "../../model/text.ts";
import type { Study } from "../../study/result.ts";
import { STANDARD_INPUT } from "../../target/problem.ts";
import type { TargetSummary } from "../../target/summary.ts";
import { studyCommand } from "../command.ts";
import type { Figure } from "../figures/figure.ts";
import { type NetworkResult, networkSections, type Section, studySections } from "../sections.ts";
import { figureToSvg } from "../svg.ts";
import { layersPhrase, targetDetails } from "../labels.ts";
import { classSentences, ensembleSentences, networkSentences, smallestSentences, winnerSentences } from "../wording.ts";
import { attachHandlers } from "./behaviour.ts";
import { fitList, PAGE_SIZE } from "./fit-list.ts";
import { Html, inertText, markup } from "./html.ts";
import { sealed } from "./seal.ts";
import { STYLE } from "./style.ts";

function figureHtml(figure: Figure): Html {
  return markup`<figure data-name="${figure.name}"><header><h3>${figure.title}</h3><button>Save SVG</button></header>
${new Html(figureToSvg(figure))}<figcaption>${figure.caption}</figcaption></figure>\n`;
}

function paragraphs(text: readonly string[]): Html[] {
  // A flag is kept on one line.
  const flagged = (part: string, k: number): Html | string => (k % 2 ? markup`<code>${part}</code>` : part);
  return text.map((sentence) => markup`<p>${sentence.split(/(--[a-z-]+)/).map(flagged)}</p>`);
}

function sectionHtml({ heading, text, figures }: Section): Html {
  return markup`<section><h2>${heading}</h2>${paragraphs(text)}<div class="figures">${figures.map(figureHtml)}</div></section>\n`;
}

function page(kind: string, target: TargetSummary, answer: readonly string[], body: readonly Html[]): string {
  const title = target.kind === "table" ? target.name.replace(/^.*[/\\]/, "") : target.name;
  return sealed(
    markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,"><title>${title}: sloppynet ${kind}</title><style>${new Html(STYLE)}</style></head>
<body><main><p class="kind">sloppynet ${kind}</p><h1>${title}</h1><p class="target">${targetDetails(target)}</p>
<div class="answer">${paragraphs(answer)}</div>${paragraphs(target.notes.map((note) => `Note: ${note}`))}
${body}</main>
<script>(${new Html(attachHandlers.toString())})(${PAGE_SIZE})</script>
${inertText("third-party-notices", notices)}</body></html>
`.text,
  );
}

function method(study: Study): Html {
  const command = studyCommand(study);
  const error = {
    largest: "The largest absolute error on the samples and at the worst points found, in the target's units.",
    relative: "The largest |error|/|target| on the samples and at the worst points found.",
    nrmse:
      study.target.kind === "table"
        ? "An estimate of the NRMSE on new rows: that on the table, raised by what refits of that shape lost on held-out rows. For a shape without refits it is divided by 1 − effective parameters/values, and scaled by what they found for those nearest in size."
        : "NRMSE against the clean target, on dense points that were not trained on.",
  }[metricOf(study.settings)];
  const terms = [
    [
      "Class error",
      study.settings.loss === "cross-entropy"
        ? "An estimate of the log loss on new rows: that on the table, plus what refits of that shape lost on held-out rows. For a shape without refits, effective parameters/rows is added, and the sum scaled by what they found for others. NRMSE is the root of the log loss over that of guessing by the labels' frequencies."
        : `${error} NRMSE is the root mean square error over the target's standard deviation.`,
    ],
    ["Tolerance", `ε = ${brief(study.tolerance)}. The rule: ${study.toleranceRule}.`],
    ["Model index", `${study.indexRule}. The lowest that passes its check wins.`],
    [
      "Effective rank",
      "The exponential of the entropy of the Hessian's eigenvalue magnitudes, as shares of their sum.",
    ],
    [
      "Determined directions",
      "Those where, to first order, a unit step changes the function by more than ε: Gauss–Newton eigenvalues over 2ε². A real step that long often does otherwise.",
    ],
    [
      "Sweep",
      `${counted(study.fits.filter(({ round }) => !round).length, "fit")} by ${study.settings.optimizer}, on ${counted(study.target.samples, "sample")}. Geometry is in the networks' scaled units, with ReLU units balanced.`,
    ],
  ];
  const repeat = command
    ? markup`<pre>${command.split(/(?<= )(?=--)/).map((part) => markup`<span>${part}</span>`)}</pre>`
    : markup`Call <code>study</code> on the same target with <pre>${JSON.stringify(study.settings)}</pre>`;
  return markup`<section><h2>Method</h2><dl>${terms.map(([term, meaning]) => markup`<dt>${term}</dt><dd>${meaning}</dd>`)}
<dt>To repeat this study</dt><dd>${repeat}${study.target.name === STANDARD_INPUT && "The data came from standard input, and must be given there again."}</dd></dl></section>`;
}

export function studyPage(study: Study): string {
  const answer = [
    winnerSentences(study).join(" "),
    classSentences(study).join(" "),
    ...(study.smallest ? [smallestSentences(study.smallest).join(" ")] : []),
    ...(study.ensemble ? [ensembleSentences(study).join(" ")] : []),
    ...(study.notes ?? []),
  ];
  return page("study", study.target, answer, [...studySections(study).map(sectionHtml), fitList(study), method(study)]);
}

export function networkPage(result: NetworkResult): string {
  return page(
    "network",
    result.target,
    [`A network of ${layersPhrase(result.network)}.`, ...networkSentences(result)],
    networkSections(result).map(sectionHtml),
  );
}
