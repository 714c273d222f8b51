import { flatten, type Network, path } from "../../index.ts";
import { brief, counted, readableJson } from "../../model/text.ts";
import { loadNetwork, type NetworkFlags } from "../read.ts";
import { checkWritable, type OutputFlags, saveFile } from "../save.ts";
import { printJson } from "../terminal.ts";

const MOST_SHOWN = 12;

function describe(waypoint: Network, place: number): string {
  const parameters = Array.from(flatten(waypoint), (value) => brief(value));
  return `  ${place}: ${parameters.slice(0, MOST_SHOWN).join(" ")}${parameters.length > MOST_SHOWN ? " …" : ""}`;
}

export async function run(
  a: string,
  b: string,
  { json, out, force, activations }: NetworkFlags & OutputFlags,
): Promise<void> {
  checkWritable(out, force);
  const result = await path(await loadNetwork(a, { activations }), await loadNetwork(b, { activations }));
  const { waypoints, reason } = result;
  if (reason) process.exitCode = 1;
  else if (out !== undefined) await saveFile(out, readableJson({ format: "sloppynet/path", version: 1, waypoints }));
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
