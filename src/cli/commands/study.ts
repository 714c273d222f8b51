import { availableParallelism } from "node:os";
import type { Command } from "commander";
import { InputError, study, type StudyOptions, studyShard, type StudyStart } from "../../index.ts";
import { brief, counted } from "../../model/text.ts";
import { examples, LOG_FLAG, outputFlags, recipeFlags, shrinkFlags, TARGET_HELP, targetFlags } from "../flags.ts";
import { checkOwnJournal, journalOf, journalPath } from "../journal-file.ts";
import { loadTarget, withoutReading, type TableFlags } from "../read.ts";
import { probe } from "../save.ts";
import { type StudyFolder, takeFolder, takeShardFolder } from "../study-folder.ts";
import { type PresentationFlags, present } from "../study-output.ts";
import { printJson, withProgress } from "../terminal.ts";
import { number, numbers, shardOf, wholeNumbers, words } from "../values.ts";

export function define(command: Command): void {
  targetFlags(command.argument("<target>", TARGET_HELP))
    .option(...LOG_FLAG)
    .optionsGroup("Sweep:")
    .option("--depths <list>", "numbers of hidden layers (default: 1,2)", wholeNumbers)
    .option("--widths <list>", "units per layer, as 1..10 or 2,4,8; every combination is tried", wholeNumbers)
    .option(
      "--activations <list>",
      "default: tanh,sigmoid,relu; also leaky-relu, elu, softplus, gelu, silu, sin, rational, identity",
      words,
    )
    .option("--seeds <n>", "random starts for each network (default: 3, or fewer for a large table)", number)
    .option("--noise <list>", "noise levels, as fractions of the target's deviation (default: 0)", numbers)
    .option(
      "--tolerance <error>",
      "the largest NRMSE in the class, or log loss for labels (default: 0.01, or more for noisy data)",
      number,
    )
    .option(
      "--grow",
      "grow networks if the sweep has no winner (default: unless you give its shapes, samples or training)",
    )
    .option("--no-grow", "run the sweep alone")
    .option("--shard <i/n>", "make only this share of the fits, counting from 1; see merge", shardOf)
    .option("--top <k>", "members that get their full geometry (default: 5)", number);
  shrinkFlags(command).option("--no-shrink", "do not search for a network smaller than the winner");
  outputFlags(recipeFlags(command), [
    "dir",
    "where to save the results (default: a new sloppynet-study folder; none with --json)",
  ]).option("--no-report", "do not write report.html");
  examples(
    command,
    'study "sin(x)" --domain=-pi:pi',
    'study "exp(-x^2)" --domain=-3:3 --depths 1 --widths 1..10 --noise 0,0.05 --out bell',
    "study data.csv --inputs speed,load --outputs wear",
  );
}

type Flags = StudyOptions & TableFlags & PresentationFlags & { readonly shard?: [number, number] };

const LONG_SECONDS = 15;

function announce(seconds: number): void {
  if (seconds < LONG_SECONDS) return;
  const [size, unit] = seconds < 120 ? [1, "seconds"] : seconds < 7200 ? [60, "minutes"] : [3600, "hours"];
  console.error(`From the start, these fits should take roughly ${brief(seconds / size, 1)} ${unit}.`);
}

export async function run(target: string, flags: Flags): Promise<void> {
  const { json, out, force, report: _, shard, ...options } = withoutReading(flags);
  if (shard && !out) throw new InputError("A shard needs --out, a folder of its own to keep its fits in.");
  if (out) {
    probe(journalPath(out));
    await checkOwnJournal(out);
  }
  const journal = out === undefined ? undefined : journalOf(out, force);
  const loaded = await loadTarget(target, flags);
  let folder: StudyFolder | undefined;
  // Nothing is touched until the study has accepted its input.
  const onStart = async (start: StudyStart, coreSeconds: number): Promise<void> => {
    if (shard) takeShardFolder(out!, force);
    else if (out !== undefined) folder = await takeFolder(out, flags, start);
    announce(
      coreSeconds / (shard?.[1] ?? 1) / Math.max(1, Math.min(options.workers ?? Infinity, availableParallelism())),
    );
  };
  if (!shard)
    return present(
      async (onProgress) => [await study(loaded, { ...options, journal, onStart, onProgress }), folder],
      flags,
    );
  const fits = await withProgress((onProgress) =>
    studyShard(loaded, shard, { ...options, journal: journal!, onStart, onProgress }),
  );
  if (json) await printJson({ shard, fits });
  else
    console.log(
      `Shard ${shard.join("/")} has its ${counted(fits, "fit")} in ${out}. Join the shards with sloppynet merge.`,
    );
}
