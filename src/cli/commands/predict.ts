import { predictTable } from "../../index.ts";
import { quoted } from "../../model/text.ts";
import { csvPieces } from "../../target/table/write.ts";
import { loadNetwork, loadTable, type NetworkFlags, type TableFlags } from "../read.ts";
import { checkWritable, type OutputFlags, saveFile } from "../save.ts";
import { printJson, printNotes, printPieces } from "../terminal.ts";

export async function run(
  network: string,
  table: string,
  flags: NetworkFlags & TableFlags & OutputFlags & { readonly inputs?: string },
): Promise<void> {
  const { json, out, force, inputs } = flags;
  checkWritable(out, force);
  const result = predictTable(await loadNetwork(network, flags), await loadTable(table, flags), { inputs });
  console.error(`Inputs: ${result.inputs.map(quoted).join(", ")}`);
  printNotes(result.notes);
  const csv = csvPieces(result.outputNames, result.outputs);
  if (out !== undefined) await saveFile(out, csv);
  if (json) await printJson(result);
  else if (out === undefined) await printPieces(csv);
}
