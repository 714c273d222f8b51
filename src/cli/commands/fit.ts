import { fit, type FitOptions, type FitResult } from "../../index.ts";
import { counted } from "../../model/text.ts";
import { ENDINGS, shapePhrase, showError, showNumber, showRatio } from "../../report/wording.ts";
import { destinations, saveResult } from "../one-network.ts";
import { loadNetwork, loadTarget, type NetworkFlags, type TableFlags } from "../read.ts";
import type { OutputFlags } from "../save.ts";
import { describeTarget, printJson, printNotes, textTable, withProgress } from "../terminal.ts";

type Flags = Omit<FitOptions, "start"> &
  NetworkFlags &
  TableFlags &
  OutputFlags & { readonly start?: string; readonly report?: string };

function summary(result: FitResult): string {
  const { target, parameters, steps, stopReason } = result;
  const rows = [
    [target.kind === "table" ? "NRMSE on the table" : "NRMSE on points it never saw", showError(result.nrmse)],
    ["R²", result.r2!.toFixed(6)],
    ["effective rank", showNumber(result.effectiveRank)],
    ["determined directions", showNumber(result.determinedDirections)],
    ["singular value ratio", showRatio(result.singularValueRatio, result.ratioIsLowerBound)],
    ["largest weight", showNumber(result.largestWeight)],
  ];
  const opening = `Fitted ${shapePhrase(result)}, with ${counted(parameters, "parameter")}. It ${ENDINGS[stopReason]} after ${counted(steps, "step")}.`;
  return [describeTarget(target), opening, "", textTable([], rows)].join("\n");
}

export async function run(target: string, flags: Flags): Promise<void> {
  const { json, out, force, report, decimal, sheet, activations, start, hiddenBias, outputBias, ...options } = flags;
  const paths = destinations({ out, force, report }, "network.json", options.geometry);
  const loaded = await loadTarget(target, { decimal, sheet });
  // The parser reports a bias that was not mentioned as true, which would count as a change to --start's shape.
  const shape = {
    ...(!hiddenBias && { hiddenBias }),
    ...(!outputBias && { outputBias }),
    ...(start && { start: await loadNetwork(start, { activations }) }),
  };
  const result = await withProgress((onProgress) => fit(loaded, { ...options, ...shape, onProgress }));
  printNotes(result.target.notes);
  const saved = await saveResult(paths, result.network, result);
  if (json) await printJson(result);
  else
    console.log(
      `${summary(result)}\n\n${saved.length > 0 ? `Saved as ${saved.join(" and ")}` : "Add --out FOLDER to save it, with a report."}`,
    );
}
