import type { Command } from "commander";
import { type Analysis, analyze, type AnalyzeOptions, type Spectrum } from "../../index.ts";
import { brief } from "../../model/text.ts";
import { showNumber, showRatio } from "../../report/labels.ts";
import { networkSentences } from "../../report/wording.ts";
import { examples, NETWORK_HELP, outputFlags, REPORT_FLAG, TARGET_HELP, targetFlags } from "../flags.ts";
import { destinations, saveResult } from "../one-network.ts";
import { loadNetwork, loadTarget, type NetworkFlags, splitReading, type TableFlags } from "../read.ts";
import type { OutputFlags } from "../save.ts";
import { describeTarget, printJson, printNotes, textTable, withProgress } from "../terminal.ts";
import { number } from "../values.ts";

export function define(command: Command): void {
  targetFlags(command.argument("<network>", NETWORK_HELP).argument("<target>", TARGET_HELP)).option(
    "--tolerance <error>",
    "the error at which a direction counts as determined (default: 0.01)",
    number,
  );
  outputFlags(command, ["path", "a folder for analysis.json and report.html"]).option(...REPORT_FLAG);
  examples(command, 'analyze best.json "sin(x)"', "analyze network.json data.csv --json");
}

const LEADING = 5;

const FIGURES: readonly (readonly [string, (spectrum: Spectrum) => string | number])[] = [
  ["effective rank", (spectrum) => showNumber(spectrum.effectiveRank)],
  ["singular value ratio", (spectrum) => showRatio(spectrum.singularValueRatio, spectrum.unresolved > 0)],
  ["negative eigenvalues", (spectrum) => spectrum.eigenvalues.filter((value) => value < 0).length],
  ["under the noise floor", (spectrum) => spectrum.unresolved],
  ["noise floor", (spectrum) => brief(spectrum.noiseFloor, 2)],
];

function summary(result: Analysis): string {
  const { target, parameters, hessian, gaussNewton } = result;
  const spectra = [hessian, gaussNewton];
  const leading = Array.from({ length: Math.min(LEADING, parameters) }, (_, k) => [
    `eigenvalue ${k + 1}`,
    ...spectra.map(({ eigenvalues }) => (eigenvalues[k] === 0 ? "under the floor" : brief(eigenvalues[k], 4))),
  ]);
  const figures = FIGURES.map(([label, show]) => [label, ...spectra.map(show)]);
  return [
    describeTarget(target),
    ...networkSentences(result),
    "",
    textTable(["", "Hessian", "Gauss–Newton"], [...leading, ...figures]),
  ].join("\n");
}

export async function run(
  network: string,
  target: string,
  flags: AnalyzeOptions & NetworkFlags & TableFlags & OutputFlags & { readonly report?: string },
): Promise<void> {
  const [reading, rest] = splitReading(flags);
  const { json, out, force, report, activations, ...options } = rest;
  const paths = destinations({ out, force, report }, "analysis.json");
  const [model, loaded] = [await loadNetwork(network, { activations }), await loadTarget(target, reading)];
  const result = await withProgress((onProgress) => analyze(model, loaded, { ...options, onProgress }));
  const saved = await saveResult(paths, result, result);
  printNotes(result.target.notes);
  const closing =
    saved.length > 0
      ? `Saved as ${saved.join(" and ")}`
      : "Add --json for every eigenvalue, or --out FOLDER for a report.";
  if (json) await printJson(result);
  else console.log(`${summary(result)}\n\n${closing}`);
}
