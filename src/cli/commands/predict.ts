import { predictTable, writeCsv } from "../../index.ts";
import { quoted } from "../../model/text.ts";
import { loadNetwork, loadTable, type NetworkFlags, type TableFlags } from "../read.ts";
import { checkWritable, type OutputFlags, saveFile } from "../save.ts";
import { printJson, printNotes } from "../terminal.ts";

export async function run(
  network: string,
  table: string,
  flags: NetworkFlags & TableFlags & OutputFlags & { readonly inputs?: string },
): Promise<void> {
  const { json, out, force, inputs } = flags;
  if (out !== undefined) checkWritable(out, force);
  const result = predictTable(await loadNetwork(network, flags), await loadTable(table, flags), { inputs });
  console.error(`Inputs: ${result.inputs.map(quoted).join(", ")}`);
  printNotes(result.notes);
  if (out !== undefined) saveFile(out, await writeCsv(result.outputNames, result.outputs));
  if (json) printJson(result);
  else if (out === undefined) process.stdout.write(await writeCsv(result.outputNames, result.outputs));
}
