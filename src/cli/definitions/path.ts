import type { Command } from "commander";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { define } from "./define.ts";

export function definePath(program: Command): void {
  const command = define(
    program,
    "path",
    "join two equivalent tanh networks by straight segments that keep the function",
    () => import("../commands/path.ts"),
  )
    .argument("<a>", NETWORK_HELP)
    .argument("<b>", "another, with as many units");
  examples(outputFlags(command, ["file", "where to save the waypoints"]), "path a.json b.json --json");
}
