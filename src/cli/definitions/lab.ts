import type { Command } from "commander";
import { examples } from "../flags.ts";
import { number } from "../values.ts";
import { define } from "./define.ts";

export function defineLab(program: Command): void {
  const command = define(
    program,
    "lab",
    "explore studies, games and splines in a browser",
    () => import("../commands/lab.ts"),
  )
    .option("--port <n>", "the port on this machine's loopback address (default: any that is free)", number)
    .option("--out <file>", "write the lab as one HTML file, instead of serving it")
    .option("--force", "replace an earlier file");
  examples(command, "lab", "lab --out lab.html");
}
