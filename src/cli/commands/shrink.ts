import type { Command } from "commander";
import { metricOf } from "../../judge/criterion.ts";
import { shrink, type ShrinkOptions } from "../../index.ts";
import { parseActivation } from "../../model/activation.ts";
import { brief, counted, readableJson } from "../../model/text.ts";
import { growthAdvice } from "../../report/advice.ts";
import { errorName, showFit, whereMeasured } from "../../report/labels.ts";
import { smallestSentences } from "../../report/wording.ts";
import { examples, NETWORK_HELP, outputFlags, shrinkFlags, TARGET_HELP, targetFlags } from "../flags.ts";
import { loadNetwork, loadTarget, type NetworkFlags, withoutReading, type TableFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { describeTarget, printJson, printNotes, withProgress } from "../terminal.ts";
import { number, words } from "../values.ts";

export function define(command: Command): void {
  shrinkFlags(targetFlags(command.argument("<network>", NETWORK_HELP).argument("<target>", TARGET_HELP)))
    .option(
      "--tolerance <error>",
      "the largest NRMSE, or log loss for labels (default: 0.01, or for a table what the network can be expected to reach on new rows)",
      number,
    )
    .option(
      "--activations <names>",
      "for safetensors, one per layer; with --float32, also the units to use (default: rational,relu)",
      words,
    )
    .option("--seed <n>", "default: 0", number);
  examples(
    outputFlags(command, ["file", "where to save the network"]),
    'shrink network.json "sin(x)" --domain=-pi:pi --tolerance 0.01 --out small.json',
  );
}

export async function run(
  network: string,
  target: string,
  flags: ShrinkOptions & NetworkFlags & TableFlags & OutputFlags,
): Promise<void> {
  const { json, out, force, activations, ...options } = withoutReading(flags);
  const destination = reserve(out, force);
  const [start, loaded] = [await loadNetwork(network, { activations }), await loadTarget(target, flags)];
  const result = await withProgress((onProgress) =>
    shrink(start, loaded, {
      ...options,
      ...(options.float32 && { activations: activations?.map(parseActivation) }),
      onProgress,
    }),
  );
  const saved = result.withinTolerance && (await saveFile(destination, readableJson(result.network)));
  printNotes([...result.target.notes, ...(result.notes ?? [])]);
  if (!result.withinTolerance) process.exitCode = 1;
  if (json) return printJson(result);
  const [{ growth }, [given]] = [result, result.steps];
  const outcome = result.withinTolerance
    ? [...smallestSentences(result), out === undefined ? "Add --out smallest.json to save it." : `Saved as ${saved}`]
    : [
        growth
          ? growthAdvice(growth, result.target, metricOf(options), options.effort)
          : "No network stays within the tolerance on held-out rows. Raise --tolerance, or leave it out.",
      ];
  const grew =
    growth?.ending === "met"
      ? [`It is outside the tolerance, so networks were grown first, in ${counted(growth.rounds, "round")}.`]
      : [];
  console.log(
    [
      describeTarget(result.target),
      `The given network has ${counted(given.nonzero, "nonzero parameter")}${result.givenScores ? "," : " and"} ${showFit(result.givenNrmse, result.givenScores)} ${whereMeasured(result.target)}.`,
      `The tolerance is ${errorName({ ...options, loss: result.givenScores && "cross-entropy" })} ${brief(result.tolerance)}.`,
      ...grew,
      ...outcome,
    ].join("\n"),
  );
}
