import { availableParallelism } from "node:os";
import { InputError, study, type StudyOptions, studyShard, type StudyStart } from "../../index.ts";
import { brief, counted } from "../../model/text.ts";
import { loadTarget, type TableFlags } from "../read.ts";
import { journalIn } from "../study-folder.ts";
import { type PresentationFlags, present } from "../study-output.ts";
import { printJson, withProgress } from "../terminal.ts";

type Flags = StudyOptions & TableFlags & PresentationFlags & { readonly shard?: [number, number] };

const LONG_SECONDS = 15;

function announce(seconds: number): void {
  if (seconds < LONG_SECONDS) return;
  const [size, unit] = seconds < 120 ? [1, "seconds"] : seconds < 7200 ? [60, "minutes"] : [3600, "hours"];
  console.error(`From the start, these fits should take roughly ${brief(seconds / size, 1)} ${unit}.`);
}

export async function run(target: string, flags: Flags): Promise<void> {
  const { json, out, force, decimal, sheet, report, shard, ...options } = flags;
  const keeping = out === undefined ? undefined : journalIn(out, force);
  const loaded = await loadTarget(target, { decimal, sheet });
  const onStart = async (start: StudyStart, coreSeconds: number): Promise<void> => {
    await keeping?.onStart(start);
    announce(
      coreSeconds / (shard?.[1] ?? 1) / Math.max(1, Math.min(options.workers ?? Infinity, availableParallelism())),
    );
  };
  const kept = { ...options, onStart, journal: keeping?.journal };
  if (!shard) return present((callbacks) => study(loaded, { ...kept, ...callbacks }), { json, out, report });
  if (!keeping) throw new InputError("A shard needs --out, a folder of its own to keep its fits in.");
  const fits = await withProgress((onProgress) =>
    studyShard(loaded, shard, { ...kept, journal: keeping.journal, onProgress }),
  );
  if (json) await printJson({ shard, fits });
  else
    console.log(
      `Shard ${shard.join("/")} has its ${counted(fits, "fit")} in ${out}. Join the shards with sloppynet merge.`,
    );
}
