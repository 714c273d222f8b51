import type { Command } from "commander";
import { describePlace } from "../../bound/refusals.ts";
import { bound, type BoundOptions } from "../../index.ts";
import { brief, roundedUp } from "../../model/text.ts";
import { reading } from "../../report/labels.ts";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { isFileName, loadNetwork, type NetworkFlags } from "../read.ts";
import { printJson, withProgress } from "../terminal.ts";

type Flags = NetworkFlags & Pick<BoundOptions, "domain" | "relative" | "effort"> & { readonly json?: boolean };

export function define(command: Command): void {
  command
    .argument("<network>", NETWORK_HELP)
    .argument("<other>", "a formula, or another network")
    .option("--domain <ranges>", "as in --domain=-pi:pi or 0:1,0:5 (default: the one that the network was fitted on)")
    .option("--relative", "divide the gap by |other| (default: if the network was saved with a relative tolerance)")
    .option("--no-relative", "bound the absolute gap")
    .option("--effort <factor>", "multiplies the proof's budget (default: 1)", Number);
  examples(outputFlags(command), 'bound smallest.json "sin(x)" --domain=-pi:pi', "bound smallest.json best.json");
}

export async function run(network: string, other: string, { json, activations, ...flags }: Flags): Promise<void> {
  const first = await loadNetwork(network, { activations });
  const second = isFileName(other, flags.domain) ? await loadNetwork(other, { activations }) : other.trim();
  const { domain, relative, effort } = flags;
  const result = await withProgress((onProgress) => bound(first, second, { domain, relative, effort, onProgress }));
  const { lower, upper, witness, problem, searched } = result;
  if (upper === null) process.exitCode = 1;
  if (json) return printJson(result);
  for (const how of reading(other.trim(), result.understood)) console.log(`${other.trim()}: ${how}`);
  const kind = result.relative ? "a relative error" : "an absolute error";
  const reach = `reaches ${brief(lower, 4)} at ${describePlace(witness, result.domain, witness.length > 1 ? 6 : 10)}`;
  if (searched) {
    console.log(`Searched, not proven: ${problem}.`);
    if (lower > 0) console.log(`The gap ${reach}, as ${kind}. It may be larger elsewhere.`);
    return;
  }
  if (upper === null) return console.log(`No bound was proven: ${problem}.`);
  console.log(`Proven: the gap is at most ${roundedUp(upper, 4)} everywhere, as ${kind}.`);
  console.log(lower > 0 ? `It ${reach}.` : "No gap larger than rounding was found.");
  if (problem) console.log(`The true largest gap lies between the two, which are not within 1%: ${problem}.`);
}
