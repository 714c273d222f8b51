import type { Command } from "commander";
import { compare } from "../../index.ts";
import { hasLogScale, levelsOf } from "../../model/encoding.ts";
import { quoted } from "../../model/text.ts";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { loadNetwork, type NetworkFlags } from "../read.ts";
import { printJson } from "../terminal.ts";

export function define(command: Command): void {
  command
    .argument("<a>", NETWORK_HELP)
    .argument("<b>", "another network")
    .option("--domain <ranges>", "where they must agree, as in --domain=-1:1,0:5 (default: everywhere)");
  examples(outputFlags(command), "compare network.json reduced.json", "compare a.json b.json --domain=-1:1");
}

export async function run(
  a: string,
  b: string,
  { json, domain, activations }: NetworkFlags & { readonly json?: boolean; readonly domain?: string },
): Promise<void> {
  const first = await loadNetwork(a, { activations });
  const result = await compare(first, await loadNetwork(b, { activations }), { domain });
  if (result.verdict !== "equivalent") process.exitCode = 1;
  if (json) return printJson(result);
  if (result.verdict === "unknown") return console.log(`Unknown. ${result.reason}`);
  if (result.verdict === "different") {
    const place = result.witness.map((value, k) => levelsOf(first.encoding?.inputs[k])?.map(quoted)[value] ?? value);
    return console.log(
      `Different. At ${place.join(", ")}:\n  ${a} gives ${result.a.join(", ")}\n  ${b} gives ${result.b.join(", ")}`,
    );
  }
  const everywhere = hasLogScale(first.encoding?.inputs)
    ? "for every input that the log scales take"
    : "for every input";
  const claim = `Equivalent ${domain === undefined ? everywhere : "on the domain"}, up to rounding`;
  console.log(result.moves.length > 0 ? [`${claim}, by these moves:`, ...result.moves].join("\n  ") : `${claim}.`);
}
