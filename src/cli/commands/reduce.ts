import type { Command } from "commander";
import { reduce, type ReduceOptions } from "../../index.ts";
import { hiddenWidths } from "../../model/network.ts";
import { counted, grouped, readableJson } from "../../model/text.ts";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { loadNetwork, type NetworkFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { printJson } from "../terminal.ts";
import { number } from "../values.ts";

export function define(command: Command): void {
  command
    .argument("<network>", NETWORK_HELP)
    .option("--tolerance <distance>", "treat weights this close as equal (default: only rounding)", number);
  examples(
    outputFlags(command, ["file", "where to save the network"]),
    "reduce network.json --out reduced.json",
    "reduce network.json --tolerance 1e-3",
  );
}

const LISTED_UNITS = 20;

export async function run(
  path: string,
  { json, out, force, tolerance, activations }: ReduceOptions & NetworkFlags & OutputFlags,
): Promise<void> {
  const destination = reserve(out, force);
  const given = await loadNetwork(path, { activations });
  const result = reduce(given, { tolerance });
  const saved = await saveFile(destination, readableJson(result.network));
  if (json) return printJson(result);
  const { hidden, exact, units, fibreSize } = result;
  const widths = (counts: readonly number[]): string => counts.map(grouped).join(" + ") || "0";
  const lines = [
    `Hidden units: ${widths(hiddenWidths(given))} given, ${exact ? "" : "at most "}${widths(hidden)} needed.`,
  ];
  for (const { layer, unit, kind, of } of units.slice(0, LISTED_UNITS)) {
    const relation =
      of === undefined ? `is ${kind}` : `${kind === "matching" ? "matches" : "is opposite to"} unit ${of}`;
    lines.push(`  Layer ${layer}, unit ${unit} ${relation}.`);
  }
  if (units.length > LISTED_UNITS) lines.push(`  --json lists ${counted(units.length - LISTED_UNITS, "more unit")}.`);
  if (result.problem) lines.push(result.problem);
  if (fibreSize !== null) {
    const digits = fibreSize.length <= 30 ? ` = ${fibreSize}` : "";
    lines.push(`It is irreducible: ${hidden[0]}!·2^${hidden[0]}${digits} networks of this width compute its function.`);
  }
  if (tolerance) lines.push("With a tolerance, the reduced network's function may differ from the given one.");
  if (saved) lines.push(`Saved as ${saved}`);
  else if (!result.problem) lines.push("Add --out reduced.json to save the canonical form.");
  console.log(lines.join("\n"));
}
