import { join } from "node:path";
import { merge } from "../../index.ts";
import { checkWritable } from "../save.ts";
import { journalOf, RESULT_FILES } from "../study-folder.ts";
import { type PresentationFlags, present } from "../study-output.ts";

export async function run(
  folders: readonly string[],
  flags: PresentationFlags & { readonly workers?: number },
): Promise<void> {
  const { out, force, workers } = flags;
  for (const name of RESULT_FILES) checkWritable(out && join(out, name), force);
  const shards = folders.map((folder) => [folder, journalOf(folder)] as const);
  await present((callbacks) => merge(shards, { workers, ...callbacks }), flags);
}
