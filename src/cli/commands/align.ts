import type { Command } from "commander";
import { align, type AlignOptions } from "../../index.ts";
import { brief, readableJson } from "../../model/text.ts";
import { showError } from "../../report/labels.ts";
import { examples, NETWORK_HELP, outputFlags, TARGET_HELP, targetFlags } from "../flags.ts";
import { loadNetwork, loadTarget, type NetworkFlags, withoutReading, type TableFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { describeTarget, printJson, printNotes, textTable, withProgress } from "../terminal.ts";

export function define(command: Command): void {
  command.argument("<a>", NETWORK_HELP).argument("<b>", "another network of the same shape");
  examples(
    outputFlags(targetFlags(command.argument("<target>", TARGET_HELP)), [
      "file",
      "where to save b, with its units matched to a's",
    ]),
    "align seed1.onnx seed2.onnx digits.csv --loss cross-entropy --out aligned.json",
  );
}

export async function run(
  a: string,
  b: string,
  target: string,
  flags: AlignOptions & NetworkFlags & TableFlags & OutputFlags,
): Promise<void> {
  const { json, out, force, activations, ...options } = withoutReading(flags);
  const destination = reserve(out, force);
  const [first, second] = [await loadNetwork(a, { activations }), await loadNetwork(b, { activations })];
  const loaded = await loadTarget(target, flags);
  const result = await withProgress((onProgress) => align(first, second, loaded, { ...options, onProgress }));
  const saved = await saveFile(destination, readableJson(result.network));
  printNotes(result.target.notes);
  if (json) return printJson(result);
  const { losses, lossName, barrier, parameterDistance, distance } = result;
  const rows = [
    ["loss barrier", brief(barrier.before), brief(barrier.after)],
    ["distance in parameters", showError(parameterDistance.before), showError(parameterDistance.after)],
  ];
  console.log(
    [
      describeTarget(result.target),
      `Their ${lossName === "mse" ? "mean squared errors" : "cross-entropies"} are ${brief(losses[0])} and ${brief(losses[1])}. ` +
        `Their ${lossName === "mse" ? "outputs" : "probabilities"} differ by ${brief(distance)}, as a root mean square.`,
      "",
      textTable(["", "before", "after"], rows),
      "",
      out === undefined ? "Add --out aligned.json to save the second, with its units matched." : `Saved as ${saved}`,
    ].join("\n"),
  );
}
