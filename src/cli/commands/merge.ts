import { join } from "node:path";
import type { Command } from "commander";
import { merge } from "../../index.ts";
import { examples, outputFlags, workersFlag } from "../flags.ts";
import { checkWritable } from "../save.ts";
import { journalOf, RESULT_FILES } from "../study-folder.ts";
import { type PresentationFlags, present } from "../study-output.ts";

export function define(command: Command): void {
  command.argument("<folders...>", "each shard's --out").addOption(workersFlag());
  outputFlags(command, ["dir", "where to save the results"]).option("--no-report", "do not write report.html");
  examples(command, "merge shards/* --out results");
}

export async function run(
  folders: readonly string[],
  flags: PresentationFlags & { readonly workers?: number },
): Promise<void> {
  const { out, force, workers } = flags;
  for (const name of RESULT_FILES) checkWritable(out && join(out, name), force);
  const shards = folders.map((folder) => [folder, journalOf(folder)] as const);
  await present((callbacks) => merge(shards, { workers, ...callbacks }), flags);
}
