import type { Command } from "commander";
import { predictBlocks, type PredictedRows } from "../../index.ts";
import { isClass } from "../../model/network-class.ts";
import { quoted } from "../../model/text.ts";
import { csvPieces, type CsvRow } from "../../target/table/write.ts";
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

function* csvRowsOf(blocks: Iterable<PredictedRows>): Generator<CsvRow> {
  for (const { outputs, lower, upper, labels } of blocks) {
    for (const [i, row] of outputs.entries())
      yield lower ? row.flatMap((value, k) => [value, lower[i][k], upper![i][k]]) : labels ? [labels[i], ...row] : row;
  }
}

function* listOf(blocks: Iterable<PredictedRows>, key: keyof PredictedRows): Generator {
  for (const block of blocks) yield* block[key]!;
}

export async function run(
  network: string,
  table: string,
  flags: NetworkFlags & TableFlags & OutputFlags & { readonly inputs?: string; readonly band?: number },
): Promise<void> {
  const { json, out, force, inputs, band } = flags;
  const destination = reserve(out, force);
  const model = await loadModel(network, flags);
  const { blocks, ...result } = predictBlocks(model, await loadTable(table, flags), { inputs, band });
  const link = (isClass(model) ? model.members[0] : model).encoding?.link;
  const names = result.outputNames.flatMap((name) => (band ? [name, `${name} lower`, `${name} upper`] : name));
  const csv = (): Iterable<string> => csvPieces(link ? [link.column ?? "label", ...names] : names, csvRowsOf(blocks()));
  // Most faults show in the first block, before anything is printed.
  const keys = Object.keys(blocks().next().value as PredictedRows) as (keyof PredictedRows)[];
  await saveFile(destination, csv());
  console.error(`Inputs: ${result.inputs.map(quoted).join(", ")}`);
  printNotes(result.notes);
  if (json) {
    await printJson({ ...result, ...Object.fromEntries(keys.map((key) => [key, listOf(blocks(), key)])) });
  } else if (out === undefined) await printPieces(csv());
}
