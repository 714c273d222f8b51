import type { Command } from "commander";
import { predictTable } from "../../index.ts";
import { quoted } from "../../model/text.ts";
import { csvPieces } from "../../target/table/write.ts";
import { examples, NETWORK_HELP, outputFlags, tableFlags } from "../flags.ts";
import { loadNetwork, loadTable, type NetworkFlags, type TableFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { printJson, printNotes, printPieces } from "../terminal.ts";

export function define(command: Command): void {
  tableFlags(
    command.argument("<network>", NETWORK_HELP).argument("<table>", "a table of inputs (- for standard input)"),
  );
  examples(
    outputFlags(command, ["file", "where to save the CSV, instead of printing it"]),
    "predict best.json new-rows.csv",
  );
}

export async function run(
  network: string,
  table: string,
  flags: NetworkFlags & TableFlags & OutputFlags & { readonly inputs?: string },
): Promise<void> {
  const { json, out, force, inputs } = flags;
  const destination = reserve(out, force);
  const result = predictTable(await loadNetwork(network, flags), await loadTable(table, flags), { inputs });
  const csv = csvPieces(result.outputNames, result.outputs);
  await saveFile(destination, csv);
  console.error(`Inputs: ${result.inputs.map(quoted).join(", ")}`);
  printNotes(result.notes);
  if (json) await printJson(result);
  else if (out === undefined) await printPieces(csv);
}
