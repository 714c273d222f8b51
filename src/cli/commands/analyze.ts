import type { Command } from "commander";
import { type Analysis, analyze, type AnalyzeOptions, type AnalysedSpectrum } from "../../index.ts";
import { brief, roundedUp } from "../../model/text.ts";
import { showRatio } from "../../report/labels.ts";
import { redundancySentences } from "../../report/redundancy-wording.ts";
import { networkSentences } from "../../report/wording.ts";
import { examples, NETWORK_HELP, outputFlags, REPORT_FLAG, TARGET_HELP, targetFlags } from "../flags.ts";
import { destinations, saveResult } from "../one-network.ts";
import { loadNetwork, loadTarget, type NetworkFlags, withoutReading, type TableFlags } from "../read.ts";
import type { OutputFlags } from "../save.ts";
import { describeTarget, printJson, printNotes, textTable, withProgress } from "../terminal.ts";
import { number } from "../values.ts";

export function define(command: Command): void {
  targetFlags(command.argument("<network>", NETWORK_HELP).argument("<target>", TARGET_HELP))
    .option("--tolerance <error>", "the error at which a direction counts as determined (default: 0.01)", number)
    .option("--top <k>", "only the k largest eigenvalues (default: all, or 10 over 8,000 parameters)", number)
    .option("--density", "with --top, also estimate the density, the effective rank and the lowest eigenvalue")
    .option("--no-density", "leave those estimates out")
    .option("--no-gauss-newton", "for a large network, take only the Hessian's eigenvalues")
    .option("--eigenvectors", "with --top and --json, also give the eigenvectors");
  outputFlags(command, ["path", "a folder for analysis.json and report.html"]).option(...REPORT_FLAG);
  examples(
    command,
    'analyze best.json "sin(x)"',
    "analyze network.json data.csv --json",
    "analyze model.onnx digits.csv --loss cross-entropy --top 10",
  );
}

const LEADING = 5;

function within(value: number, error: number | undefined): string {
  return error === undefined ? brief(value, 4) : `about ${brief(value, 4)} ± ${roundedUp(error, 2)}`;
}

function showEigenvalue(value: number, error?: number): string {
  return value === 0
    ? "under the floor"
    : within(value, error !== undefined && error > 1e-5 * Math.abs(value) ? error : undefined);
}

/** A figure that is not known is undefined. */
const FIGURES: readonly (readonly [string, (spectrum: AnalysedSpectrum) => string | number | undefined])[] = [
  ["lowest eigenvalue", ({ lowest }) => lowest && showEigenvalue(lowest.value, lowest.error)],
  ["trace", ({ trace, traceError }) => within(trace, traceError)],
  [
    "effective rank",
    ({ effectiveRank, effectiveRankRange: range }) =>
      range
        ? `from ${brief(range[0], 2)} to ${roundedUp(range[1], 2)}`
        : effectiveRank === null
          ? undefined
          : brief(effectiveRank),
  ],
  [
    "singular value ratio",
    ({ singularValueRatio: ratio, unresolved }) => (ratio === null ? undefined : showRatio(ratio, unresolved > 0)),
  ],
  [
    "negative eigenvalues",
    ({ complete, eigenvalues }) => (complete ? eigenvalues.filter((value) => value < 0).length : undefined),
  ],
  ["under the noise floor", ({ complete, unresolved }) => (complete ? unresolved : undefined)],
  ["noise floor", ({ eigenvalues, noiseFloor }) => (eigenvalues.length > 0 ? brief(noiseFloor, 2) : undefined)],
];

function summary(result: Analysis): string {
  const { target, hessian, gaussNewton, layers } = result;
  const spectra = [hessian, gaussNewton];
  const leading = hessian.eigenvalues
    .slice(0, hessian.complete ? LEADING : undefined)
    .map((_, k) => [
      `eigenvalue ${k + 1}`,
      ...spectra.map(({ eigenvalues, errors }) =>
        k < eigenvalues.length ? showEigenvalue(eigenvalues[k], errors?.[k]) : "–",
      ),
    ]);
  const figures = FIGURES.flatMap(([label, show]) =>
    spectra.some((spectrum) => show(spectrum) !== undefined)
      ? [[label, ...spectra.map((spectrum) => show(spectrum) ?? "–")]]
      : [],
  );
  const traces = layers.map(({ trace, traceError }, l) => [`trace in layer ${l + 1}`, within(trace, traceError), ""]);
  return [
    describeTarget(target),
    ...networkSentences(result),
    ...redundancySentences(result.redundancy),
    "",
    textTable(["", "Hessian", "Gauss–Newton"], [...leading, ...figures, ...(layers.length > 1 ? traces : [])]),
  ].join("\n");
}

export async function run(
  network: string,
  target: string,
  flags: AnalyzeOptions & NetworkFlags & TableFlags & OutputFlags & { readonly report?: string },
): Promise<void> {
  const { json, out, force, report, activations, ...options } = withoutReading(flags);
  const paths = destinations({ out, force, report }, "analysis.json");
  const [model, loaded] = [await loadNetwork(network, { activations }), await loadTarget(target, flags)];
  const result = await withProgress((onProgress) => analyze(model, loaded, { ...options, onProgress }));
  const saved = await saveResult(paths, result, result);
  printNotes(result.target.notes);
  const closing =
    saved.length > 0 ? `Saved as ${saved.join(" and ")}` : "Add --json for every figure, or --out FOLDER for a report.";
  if (json) await printJson(result);
  else console.log(`${summary(result)}\n\n${closing}`);
}
