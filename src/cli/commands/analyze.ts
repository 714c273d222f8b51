import { type Analysis, analyze, type AnalyzeOptions, type Spectrum } from "../../index.ts";
import { brief, counted } from "../../model/text.ts";
import { showError, showNumber, showRatio } from "../../report/wording.ts";
import { loadNetwork, loadTarget, type TableFlags } from "../read.ts";
import type { OutputFlags } from "../save.ts";
import { describeTarget, printJson, printNotes, textTable } from "../terminal.ts";

const LEADING = 5;

const FIGURES: readonly (readonly [string, (spectrum: Spectrum) => string | number])[] = [
  ["effective rank", (spectrum) => showNumber(spectrum.effectiveRank)],
  ["singular value ratio", (spectrum) => showRatio(spectrum.singularValueRatio, spectrum.unresolved > 0)],
  ["negative eigenvalues", (spectrum) => spectrum.eigenvalues.filter((value) => value < 0).length],
  ["under the noise floor", (spectrum) => spectrum.unresolved],
  ["noise floor", (spectrum) => brief(spectrum.noiseFloor, 2)],
];

function summary({
  target,
  parameters,
  nrmse,
  tolerance,
  determinedDirections,
  hessian,
  gaussNewton,
}: Analysis): string {
  const spectra = [hessian, gaussNewton];
  const leading = Array.from({ length: Math.min(LEADING, parameters) }, (_, k) => [
    `eigenvalue ${k + 1}`,
    ...spectra.map(({ eigenvalues }) => (eigenvalues[k] === 0 ? "under the floor" : brief(eigenvalues[k], 4))),
  ]);
  const figures = FIGURES.map(([label, show]) => [label, ...spectra.map(show)]);
  return [
    describeTarget(target),
    `The network has ${counted(parameters, "parameter")}${nrmse === null ? "" : ` and NRMSE ${showError(nrmse)}`}.`,
    "",
    textTable(["", "Hessian", "Gauss–Newton"], [...leading, ...figures]),
    "",
    `${determinedDirections} of its ${parameters} directions matter at tolerance ${brief(tolerance)}. --json lists every eigenvalue.`,
  ].join("\n");
}

export async function run(
  network: string,
  target: string,
  flags: AnalyzeOptions & TableFlags & OutputFlags,
): Promise<void> {
  const { json, decimal, ...options } = flags;
  const result = await analyze(await loadNetwork(network), await loadTarget(target, { decimal }), options);
  printNotes(result.target.notes);
  if (json) printJson(result);
  else console.log(summary(result));
}
