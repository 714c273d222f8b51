import type { Command } from "commander";
import { knots } from "../../index.ts";
import { brief, counted, readableJson } from "../../model/text.ts";
import { genericNames } from "../../target/problem.ts";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { knotTable } from "../knot-table.ts";
import { loadNetwork, type NetworkFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { printJson } from "../terminal.ts";

export function define(command: Command): void {
  command.argument("<network>", NETWORK_HELP);
  examples(outputFlags(command, ["file", "where to save them, as JSON"]), "knots sqrt.json");
}

function listed(values: readonly number[]): string {
  return values.map((value) => brief(value, 8)).join(", ");
}

export async function run(path: string, { json, out, force, activations }: NetworkFlags & OutputFlags): Promise<void> {
  const destination = reserve(out, force);
  const network = await loadNetwork(path, { activations });
  const pieces = knots(network);
  const saved = await saveFile(destination, readableJson(pieces));
  if (json) return printJson(pieces);
  const [first, ...slopes] = pieces.slopes;
  if (slopes.length === 0) {
    console.log(`No knots: a straight line with slope ${listed(first)} and value ${listed(pieces.at0)} at 0.`);
  } else {
    const names = network.fittedTo ?? { inputs: ["x"], outputs: genericNames("y", first.length) };
    console.log(`${counted(slopes.length, "knot")}. Before the first, the slope is ${listed(first)}.`);
    console.log(knotTable(pieces.knots, pieces.values, slopes, names));
  }
  if (out !== undefined) console.log(`Saved as ${saved}`);
}
