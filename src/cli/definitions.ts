// Each command's arguments, flags and help. What it does is in commands/, loaded when it runs.

import type { Command } from "commander";
import {
  examples,
  NETWORK_HELP,
  outputFlags,
  recipeFlags,
  shrinkFlags,
  TARGET_HELP,
  tableFlags,
  targetFlags,
} from "./flags.ts";
import { hiddenWidths, number, numbers, wholeNumbers, words } from "./values.ts";

type Implementation = () => Promise<{ run(...args: never[]): Promise<void> }>;

const REPORT_FLAG = ["--report <file>", "where to save a report with the network's figures"] as const;

function define(program: Command, name: string, summary: string, load: Implementation): Command {
  const command = program.command(name).description(summary);
  return command.action(async () => (await load()).run(...([...command.processedArgs, command.opts()] as never[])));
}

function defineStudy(program: Command): void {
  const command = define(
    program,
    "study",
    "fit many small networks, find those that fit equally well, and keep the best",
    () => import("./commands/study.ts"),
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

function defineFit(program: Command): void {
  const command = define(program, "fit", "fit one network", () => import("./commands/fit.ts"));
  targetFlags(command.argument("<target>", TARGET_HELP))
    .option("--noise <level>", "noise to add, as a fraction of the target's deviation", number)
    .optionsGroup("Network:")
    .option("--hidden <widths>", "the hidden layers' widths, or none (default: 8)", hiddenWidths)
    .option("--activation <names>", "one for all hidden layers, or one each (default: tanh)", words)
    .option("--output-activation <name>", "default: identity")
    .option("--no-hidden-bias", "leave out the hidden layers' biases")
    .option("--no-output-bias", "leave out the output layer's biases")
    .option("--start <network>", "carry on from this network instead of from random weights")
    .option("--tolerance <nrmse>", "the error at which a direction counts as determined (default: 0.01)", number)
    .option("--no-geometry", "skip the Hessian and its spectrum");
  outputFlags(recipeFlags(command), [
    "path",
    "a folder for network.json and report.html, or a .json file for the network alone",
  ]).option(...REPORT_FLAG);
  examples(
    command,
    'fit "tanh(3x)*cos(x)" --domain=-3:3 --hidden 8,8 --activation tanh --out network.json',
    "fit data.csv --hidden 1 --activation sigmoid --no-output-bias",
  );
}

function defineAnalyze(program: Command): void {
  const command = define(
    program,
    "analyze",
    "show the spectrum of a network's exact Hessian",
    () => import("./commands/analyze.ts"),
  );
  targetFlags(command.argument("<network>", NETWORK_HELP).argument("<target>", TARGET_HELP)).option(
    "--tolerance <error>",
    "the error at which a direction counts as determined (default: 0.01)",
    number,
  );
  outputFlags(command, ["path", "a folder for analysis.json and report.html"]).option(...REPORT_FLAG);
  examples(command, 'analyze best.json "sin(x)"', "analyze network.json data.csv --json");
}

function definePredict(program: Command): void {
  const command = define(
    program,
    "predict",
    "print a network's outputs for a table, as CSV",
    () => import("./commands/predict.ts"),
  );
  tableFlags(
    command.argument("<network>", NETWORK_HELP).argument("<table>", "a table of inputs (- for standard input)"),
  );
  examples(
    outputFlags(command, ["file", "where to save the CSV, instead of printing it"]),
    "predict best.json new-rows.csv",
  );
}

function defineReport(program: Command): void {
  const command = define(
    program,
    "report",
    "draw a saved study's report again, without fitting",
    () => import("./commands/report.ts"),
  )
    .argument("<study>", "a study.json, or its folder")
    .option("--out <file>", "where to save the report (default: report.html beside the study)")
    .option("--force", "replace an earlier report");
  examples(command, "report results --force");
}

function defineShrink(program: Command): void {
  const command = define(
    program,
    "shrink",
    "search for a smaller network within a tolerance",
    () => import("./commands/shrink.ts"),
  );
  shrinkFlags(targetFlags(command.argument("<network>", NETWORK_HELP).argument("<target>", TARGET_HELP)))
    .option(
      "--tolerance <nrmse>",
      "the largest error (default: 0.01, or for a table a little over the network's own)",
      number,
    )
    .option("--seed <n>", "default: 0", number);
  examples(
    outputFlags(command, ["file", "where to save the network"]),
    'shrink network.json "sin(x)" --domain=-pi:pi --tolerance 0.01 --out small.json',
  );
}

function defineBound(program: Command): void {
  const command = define(
    program,
    "bound",
    "prove the largest gap between a one-input network and a formula or network",
    () => import("./commands/bound.ts"),
  )
    .argument("<network>", NETWORK_HELP)
    .argument("<other>", "a formula, or another network")
    .option("--domain <range>", "as in --domain=-pi:pi (default: the one that the network was fitted on)");
  examples(outputFlags(command), 'bound smallest.json "sin(x)" --domain=-pi:pi', "bound smallest.json best.json");
}

export function defineCommands(program: Command): void {
  for (const defineCommand of [
    defineStudy,
    defineFit,
    defineAnalyze,
    definePredict,
    defineShrink,
    defineBound,
    defineReport,
  ])
    defineCommand(program);
  examples(program, 'study "sin(x)" --domain=-pi:pi', "study data.csv --out results", "study --help");
}
