import type { Command } from "commander";
import { examples, NETWORK_HELP, outputFlags, shrinkFlags, TARGET_HELP, targetFlags } from "../flags.ts";
import { number } from "../values.ts";
import { define } from "./define.ts";

export function defineShrink(program: Command): void {
  const command = define(
    program,
    "shrink",
    "search for a smaller network within a tolerance",
    () => import("../commands/shrink.ts"),
  );
  shrinkFlags(targetFlags(command.argument("<network>", NETWORK_HELP).argument("<target>", TARGET_HELP)))
    .option(
      "--tolerance <nrmse>",
      "the largest error (default: 0.01, or for a table a little over the network's own)",
      number,
    )
    .option("--seed <n>", "default: 0", number);
  examples(
    outputFlags(command, ["file", "where to save the network"]),
    'shrink network.json "sin(x)" --domain=-pi:pi --tolerance 0.01 --out small.json',
  );
}

export function defineBound(program: Command): void {
  const command = define(
    program,
    "bound",
    "prove the largest gap between a one-input network and a formula or network",
    () => import("../commands/bound.ts"),
  )
    .argument("<network>", NETWORK_HELP)
    .argument("<other>", "a formula, or another network")
    .option("--domain <range>", "as in --domain=-pi:pi (default: the one that the network was fitted on)");
  examples(outputFlags(command), 'bound smallest.json "sin(x)" --domain=-pi:pi', "bound smallest.json best.json");
}
