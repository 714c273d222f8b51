import type { Command } from "commander";
import { merge } from "../../index.ts";
import { examples, outputFlags, workersFlag } from "../flags.ts";
import { journalOf } from "../journal-file.ts";
import { type StudyFolder, takeFolder } from "../study-folder.ts";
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
  const { out, workers } = flags;
  const shards = folders.map((folder) => [folder, journalOf(folder)] as const);
  let taken: StudyFolder | undefined;
  const onStart = async (): Promise<void> => {
    if (out !== undefined) taken = await takeFolder(out, flags);
  };
  await present(async (onProgress) => [await merge(shards, { workers, onStart, onProgress }), taken], flags);
}
