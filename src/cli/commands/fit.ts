import type { Command } from "commander";
import { analyze, fit, type FitOptions, type FitResult } from "../../index.ts";
import { counted } from "../../model/text.ts";
import {
  ENDINGS,
  shapePhrase,
  showError,
  showNumber,
  showRatio,
  showShare,
  whereMeasured,
} from "../../report/labels.ts";
import { examples, LOG_FLAG, outputFlags, recipeFlags, REPORT_FLAG, TARGET_HELP, targetFlags } from "../flags.ts";
import { destinations, saveResult } from "../one-network.ts";
import { loadNetwork, loadTarget, type NetworkFlags, withoutReading, type TableFlags } from "../read.ts";
import type { OutputFlags } from "../save.ts";
import { describeTarget, printJson, printNotes, textTable, withProgress } from "../terminal.ts";
import { hiddenWidths, number, words } from "../values.ts";

export function define(command: Command): void {
  targetFlags(command.argument("<target>", TARGET_HELP))
    .option(...LOG_FLAG)
    .option("--noise <level>", "noise to add, as a fraction of the target's deviation", number)
    .optionsGroup("Network:")
    .option("--hidden <widths>", "the hidden layers' widths, or none (default: 8)", hiddenWidths)
    .option("--activation <names>", "one for all hidden layers, or one each (default: tanh)", words)
    .option("--output-activation <name>", "default: identity")
    .option("--no-hidden-bias", "leave out the hidden layers' biases")
    .option("--no-output-bias", "leave out the output layer's biases")
    .option("--start <network>", "carry on from this network instead of from random weights")
    .option("--tolerance <nrmse>", "the error at which a direction counts as determined (default: 0.01)", number)
    .option("--no-geometry", "skip the Hessian and its spectrum");
  outputFlags(recipeFlags(command), [
    "path",
    "a folder for network.json and report.html, or a .json file for the network alone",
  ]).option(...REPORT_FLAG);
  examples(
    command,
    'fit "tanh(3x)*cos(x)" --domain=-3:3 --hidden 8,8 --activation tanh --out network.json',
    "fit data.csv --hidden 1 --activation sigmoid --no-output-bias",
  );
}

type Flags = Omit<FitOptions, "start"> &
  NetworkFlags &
  TableFlags &
  OutputFlags & { readonly start?: string; readonly report?: string };

function summary(result: FitResult): string {
  const { target, parameters, steps, stopReason } = result;
  const scores = result.network.accuracy?.scores;
  const rows = [
    ...(scores
      ? [
          ["log loss on the table", showError(scores.logLoss)],
          ["accuracy on the table", showShare(scores.accuracy)],
        ]
      : [
          [`NRMSE ${whereMeasured(target)}`, showError(result.nrmse)],
          ["R²", result.r2!.toFixed(6)],
        ]),
    ["effective rank", showNumber(result.effectiveRank)],
    ["determined directions", showNumber(result.determinedDirections)],
    ["singular value ratio", showRatio(result.singularValueRatio, result.ratioIsLowerBound)],
    ["largest weight", showNumber(result.largestWeight)],
  ];
  const opening = `Fitted ${shapePhrase(result)}, with ${counted(parameters, "parameter")}. It ${ENDINGS[stopReason]} after ${counted(steps, "step")}.`;
  return [describeTarget(target), opening, "", textTable([], rows)].join("\n");
}

export async function run(target: string, flags: Flags): Promise<void> {
  const { json, out, force, report, activations, start, hiddenBias, outputBias, ...options } = withoutReading(flags);
  const paths = destinations({ out, force, report }, "network.json", options.geometry);
  const loaded = await loadTarget(target, flags);
  // The parser reports a bias that was not mentioned as true, which would count as a change to --start's shape.
  const shape = {
    ...(!hiddenBias && { hiddenBias }),
    ...(!outputBias && { outputBias }),
    ...(start && { start: await loadNetwork(start, { activations }) }),
  };
  const result = await withProgress((onProgress) => fit(loaded, { ...options, ...shape, onProgress }));
  // A network that is too large for its whole geometry gets the report of its largest eigenvalues.
  const { domain, samples, inputs, outputs, weights, loss } = options;
  const how = { domain, samples, inputs, outputs, weights, loss, tolerance: result.tolerance };
  const isAnalysed = paths.report && !result.preview;
  const shown = isAnalysed
    ? await withProgress((onProgress) => analyze(result.network, loaded, { ...how, onProgress }))
    : result;
  const saved = await saveResult(paths, result.network, shown);
  printNotes(result.target.notes);
  if (json) await printJson(result);
  else
    console.log(
      `${summary(result)}\n\n${saved.length > 0 ? `Saved as ${saved.join(" and ")}` : "Add --out FOLDER to save it, with a report."}`,
    );
}
