import type { Command } from "commander";
import { predictTable } from "../../index.ts";
import { isClass } from "../../model/network-class.ts";
import { quoted } from "../../model/text.ts";
import { csvPieces } from "../../target/table/write.ts";
import { examples, NETWORK_HELP, outputFlags, tableFlags } from "../flags.ts";
import { loadModel, loadTable, type NetworkFlags, type TableFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { printJson, printNotes, printPieces } from "../terminal.ts";
import { number } from "../values.ts";

export function define(command: Command): void {
  tableFlags(
    command.argument("<network>", NETWORK_HELP).argument("<table>", "a table of inputs (- for standard input)"),
  ).option("--band <level>", "add the interval that should hold this share of new observations, such as 0.95", number);
  examples(
    outputFlags(command, ["file", "where to save the CSV, instead of printing it"]),
    "predict best.json new-rows.csv",
    "predict class.json new-rows.csv --band 0.95",
  );
}

export async function run(
  network: string,
  table: string,
  flags: NetworkFlags & TableFlags & OutputFlags & { readonly inputs?: string; readonly band?: number },
): Promise<void> {
  const { json, out, force, inputs, band } = flags;
  const destination = reserve(out, force);
  const model = await loadModel(network, flags);
  const result = predictTable(model, await loadTable(table, flags), { inputs, band });
  const { outputNames, outputs, lower, upper, labels } = result;
  const column = (isClass(model) ? model.members[0] : model).encoding?.link?.column ?? "label";
  const csv = lower
    ? csvPieces(
        outputNames.flatMap((name) => [name, `${name} lower`, `${name} upper`]),
        outputs.map((row, i) => row.flatMap((value, k) => [value, lower[i][k], upper![i][k]])),
      )
    : labels
      ? csvPieces(
          [column, ...outputNames],
          outputs.map((row, i) => [labels[i], ...row]),
        )
      : csvPieces(outputNames, outputs);
  await saveFile(destination, csv);
  console.error(`Inputs: ${result.inputs.map(quoted).join(", ")}`);
  printNotes(result.notes);
  if (json) await printJson(result);
  else if (out === undefined) await printPieces(csv);
}
