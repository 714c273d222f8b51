import type { Command } from "commander";
import { bound } from "../../index.ts";
import { brief } from "../../model/text.ts";
import { reading, roundedUp } from "../../report/labels.ts";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { isFileName, loadNetwork, type NetworkFlags } from "../read.ts";
import { printJson } from "../terminal.ts";

export function define(command: Command): void {
  command
    .argument("<network>", NETWORK_HELP)
    .argument("<other>", "a formula, or another network")
    .option("--domain <range>", "as in --domain=-pi:pi (default: the one that the network was fitted on)");
  examples(outputFlags(command), 'bound smallest.json "sin(x)" --domain=-pi:pi', "bound smallest.json best.json");
}

export async function run(
  network: string,
  other: string,
  { json, domain, activations }: NetworkFlags & { readonly json?: boolean; readonly domain?: string },
): Promise<void> {
  const result = await bound(
    await loadNetwork(network, { activations }),
    isFileName(other) ? await loadNetwork(other, { activations }) : other.trim(),
    {
      domain,
    },
  );
  const { lower, upper, witness, problem } = result;
  if (upper === null) process.exitCode = 1;
  if (json) return printJson(result);
  for (const how of reading(other.trim(), result.understood)) console.log(`${other.trim()}: ${how}`);
  if (upper === null) return console.log(`No bound was proven: ${problem}.`);
  console.log(`Proven: the gap is at most ${roundedUp(upper, 4)} everywhere, as an absolute error.`);
  console.log(
    lower > 0 ? `It reaches ${brief(lower, 4)} at ${brief(witness[0], 10)}.` : "No gap larger than rounding was found.",
  );
  if (problem) console.log(`The true largest gap lies between the two, which are not within 1%: ${problem}.`);
}
