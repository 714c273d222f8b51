import type { Command } from "commander";
import { examples, outputFlags, recipeFlags, shrinkFlags, TARGET_HELP, targetFlags, workersFlag } from "../flags.ts";
import { number, numbers, shardOf, wholeNumbers, words } from "../values.ts";
import { define } from "./define.ts";

export function defineStudy(program: Command): void {
  const command = define(
    program,
    "study",
    "fit many small networks, find those that fit equally well, and keep the best",
    () => import("../commands/study.ts"),
  );
  targetFlags(command.argument("<target>", TARGET_HELP))
    .optionsGroup("Sweep:")
    .option("--depths <list>", "numbers of hidden layers (default: 1,2)", wholeNumbers)
    .option("--widths <list>", "units per layer, as 1..10 or 2,4,8; every combination is tried", wholeNumbers)
    .option(
      "--activations <list>",
      "default: tanh,sigmoid,relu; also leaky-relu, elu, softplus, gelu, silu, sin, identity",
      words,
    )
    .option("--seeds <n>", "random starts for each network (default: 3)", number)
    .option("--noise <list>", "noise levels, as fractions of the target's deviation (default: 0)", numbers)
    .option("--tolerance <nrmse>", "the largest error in the class (default: 0.01, or more for noisy data)", number)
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

export function defineReport(program: Command): void {
  const command = define(
    program,
    "report",
    "draw a saved study's report again, without fitting",
    () => import("../commands/report.ts"),
  )
    .argument("<study>", "a study.json, or its folder")
    .option("--out <file>", "where to save the report (default: report.html beside the study)")
    .option("--force", "replace an earlier report");
  examples(command, "report results --force");
}

export function defineMerge(program: Command): void {
  const command = define(
    program,
    "merge",
    "join a study's shards into the result of a single run",
    () => import("../commands/merge.ts"),
  )
    .argument("<folders...>", "each shard's --out")
    .addOption(workersFlag());
  outputFlags(command, ["dir", "where to save the results"]).option("--no-report", "do not write report.html");
  examples(command, "merge shards/* --out results");
}
