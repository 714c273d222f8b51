import type { Command } from "commander";
import { examples, NETWORK_HELP, outputFlags, recipeFlags, TARGET_HELP, tableFlags, targetFlags } from "../flags.ts";
import { hiddenWidths, number, words } from "../values.ts";
import { define } from "./define.ts";

const REPORT_FLAG = ["--report <file>", "where to save a report with the network's figures"] as const;

export function defineFit(program: Command): void {
  const command = define(program, "fit", "fit one network", () => import("../commands/fit.ts"));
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

export function defineAnalyze(program: Command): void {
  const command = define(
    program,
    "analyze",
    "show the spectrum of a network's exact Hessian",
    () => import("../commands/analyze.ts"),
  );
  targetFlags(command.argument("<network>", NETWORK_HELP).argument("<target>", TARGET_HELP)).option(
    "--tolerance <error>",
    "the error at which a direction counts as determined (default: 0.01)",
    number,
  );
  outputFlags(command, ["path", "a folder for analysis.json and report.html"]).option(...REPORT_FLAG);
  examples(command, 'analyze best.json "sin(x)"', "analyze network.json data.csv --json");
}

export function definePredict(program: Command): void {
  const command = define(
    program,
    "predict",
    "print a network's outputs for a table, as CSV",
    () => import("../commands/predict.ts"),
  );
  tableFlags(
    command.argument("<network>", NETWORK_HELP).argument("<table>", "a table of inputs (- for standard input)"),
  );
  examples(
    outputFlags(command, ["file", "where to save the CSV, instead of printing it"]),
    "predict best.json new-rows.csv",
  );
}
