import { InputError, study, type StudyOptions, studyShard } from "../../index.ts";
import { counted } from "../../model/text.ts";
import { loadTarget, type TableFlags } from "../read.ts";
import { journalIn } from "../study-folder.ts";
import { type PresentationFlags, present } from "../study-output.ts";
import { printJson, withProgress } from "../terminal.ts";

type Flags = StudyOptions & TableFlags & PresentationFlags & { readonly shard?: [number, number] };

export async function run(target: string, flags: Flags): Promise<void> {
  const { json, out, force, decimal, sheet, report, shard, ...options } = flags;
  const keeping = out === undefined ? undefined : journalIn(out, force);
  const loaded = await loadTarget(target, { decimal, sheet });
  if (!shard)
    return present((callbacks) => study(loaded, { ...options, ...keeping, ...callbacks }), { json, out, report });
  if (!keeping) throw new InputError("A shard needs --out, a folder of its own to keep its fits in.");
  const fits = await withProgress((onProgress) => studyShard(loaded, shard, { ...options, ...keeping, onProgress }));
  if (json) printJson({ shard, fits });
  else
    console.log(
      `Shard ${shard.join("/")} has its ${counted(fits, "fit")} in ${out}. Join the shards with sloppynet merge.`,
    );
}
