import type { Command } from "commander";
import { flatten, type Network, path } from "../../index.ts";
import { brief, counted, listed, readableJson } from "../../model/text.ts";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { loadNetwork, type NetworkFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { printJson } from "../terminal.ts";

export function define(command: Command): void {
  command.argument("<a>", NETWORK_HELP).argument("<b>", "another, with as many units");
  examples(outputFlags(command, ["file", "where to save the waypoints"]), "path a.json b.json --json");
}

const MOST_SHOWN = 12;

function describe(waypoint: Network, place: number): string {
  const parameters = Array.from(flatten(waypoint).subarray(0, MOST_SHOWN + 1), (value) => brief(value));
  return `  ${place}: ${listed(parameters, MOST_SHOWN, " ")}`;
}

export async function run(
  a: string,
  b: string,
  { json, out, force, activations }: NetworkFlags & OutputFlags,
): Promise<void> {
  const destination = reserve(out, force);
  const result = await path(await loadNetwork(a, { activations }), await loadNetwork(b, { activations }));
  const { waypoints, reason } = result;
  if (reason) process.exitCode = 1;
  else await saveFile(destination, readableJson({ format: "sloppynet/path", version: 1, waypoints }));
  if (json) await printJson(result);
  else if (reason) console.log(`There is no path. ${reason}`);
  else
    console.log(
      [
        `A path of ${counted(waypoints.length - 1, "straight segment")} keeps the function. Its waypoints' parameters:`,
        ...waypoints.map(describe),
      ].join("\n"),
    );
}
