import type { Command } from "commander";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { number } from "../values.ts";
import { define } from "./define.ts";

export function defineReduce(program: Command): void {
  const command = define(
    program,
    "reduce",
    "find the same function with the fewest units",
    () => import("../commands/reduce.ts"),
  )
    .argument("<network>", NETWORK_HELP)
    .option("--tolerance <distance>", "treat weights this close as equal (default: only rounding)", number);
  examples(
    outputFlags(command, ["file", "where to save the network"]),
    "reduce network.json --out reduced.json",
    "reduce network.json --tolerance 1e-3",
  );
}

export function defineCompare(program: Command): void {
  const command = define(
    program,
    "compare",
    "decide whether two networks are the same function",
    () => import("../commands/compare.ts"),
  )
    .argument("<a>", NETWORK_HELP)
    .argument("<b>", "another network")
    .option("--domain <ranges>", "where they must agree, as in --domain=-1:1,0:5 (default: everywhere)");
  examples(outputFlags(command), "compare network.json reduced.json", "compare a.json b.json --domain=-1:1");
}
