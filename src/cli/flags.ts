// Groups of flags that several commands share. Their names are the library's option names.

import { availableParallelism } from "node:os";
import { type Command, Option } from "commander";
import { lowerCase, number, numberOrName, words } from "./values.ts";

export const TARGET_HELP = 'a formula, such as "sin(x)" or "x1*exp(-x2)", or a table file (- for standard input)';
export const NETWORK_HELP = "a network: a .json, .onnx or .safetensors file";
export const REPORT_FLAG = ["--report <file>", "where to save a report with the network's figures"] as const;

export const LOG_FLAG = [
  "--log <columns>",
  "inputs and outputs to put on a log scale, or none (default: inputs that span three decades)",
] as const;

export function tableFlags(command: Command): Command {
  return command
    .option("--inputs <columns>", "a table's input columns, by name or number (default: all but the outputs)")
    .option("--sheet <name>", "a workbook's sheet, by name or number (default: the first with numbers)")
    .option("--skip <n>", "rows to ignore at the top of a table's file", number)
    .option("--header <row>", "the row that holds a table's names, or none (default: found)", numberOrName)
    .option("--footer <n>", "rows to ignore at the end (default: summaries and remarks)", number)
    .option("--missing <words>", "more words or numbers that stand for a missing value, as in -9999,err")
    .addOption(
      new Option("--decimal <mark>", "a table's decimal mark, if the file leaves it open").choices([".", ","]),
    );
}

export function targetFlags(command: Command): Command {
  command
    .optionsGroup("Target:")
    .option("--domain <ranges>", "a formula's range for each input, as in --domain=-pi:pi or --domain=0:1,0:5")
    .option("--samples <n>", "points to sample a formula at (default: 256 per input)", number);
  return tableFlags(command)
    .option("--outputs <columns>", "a table's output columns (default: the last)")
    .option("--weights <column>", "a table's column of row weights")
    .option(
      "--loss <name>",
      "mse or cross-entropy (default: cross-entropy for labels that are words, or after a softmax)",
    );
}

export function recipeFlags(command: Command): Command {
  return command
    .optionsGroup("Training:")
    .option(
      "--optimizer <name>",
      "lm (Levenberg–Marquardt, the default), adam or lbfgs (the default for labels)",
      lowerCase,
    )
    .option("--steps <n>", "the most steps for a fit", number)
    .option("--stop-at <nrmse>", "stop a fit once its training error is this low", number)
    .option("--learning-rate <rate>", "for adam (default: 0.01)", number)
    .option("--batch-size <n>", "for adam (default: all samples)", number)
    .option("--epochs <n>", "for adam, in place of --steps", number)
    .option(
      "--weight-decay <d>",
      "adds d·|parameters|² to the loss (default: auto for a formula, evidence for a table, 0 for adam)",
      numberOrName,
    )
    .option("--initialization <name>", "spread (the default), glorot or lecun", lowerCase)
    .option("--standardize <what>", "both (the default), inputs, outputs or none", lowerCase)
    .option("--seed <n>", "the same seed gives the same bits on any machine (default: 0)", number);
}

/** On a single core, a worker would only add its start-up. */
export function workersFlag(): Option {
  const flag = new Option("--workers <n>", "default: one per core").argParser(number);
  return availableParallelism() > 1 ? flag : flag.default(0, "none, on this one core");
}

export function shrinkFlags(command: Command): Command {
  return command
    .optionsGroup("Shrinking:")
    .option("--max-error <e>", "make the largest absolute error, in the target's units, the tolerance", number)
    .option("--relative-error <e>", "make the largest |error|/|target| the tolerance", number)
    .option(
      "--float32",
      "make the tolerance hold for exported float32 code, by default with units that need no maths library",
    )
    .option("--groups <column>", "keep a table's rows of one group in one fold; none deals rows out singly")
    .option("--time <column>", "predict each fold of a table from earlier rows only")
    .option("--dense", "seek the fewest parameters in dense layers, not the fewest nonzero ones")
    .option("--effort <factor>", "multiplies the work of the search (default: 1)", number)
    .addOption(workersFlag());
}

/** `out` is the flag's value name and its description. */
export function outputFlags(command: Command, out?: readonly [string, string]): Command {
  command.optionsGroup("Output:").option("--json", "print the result as one JSON document");
  if (out) command.option(`--out <${out[0]}>`, out[1]).option("--force", "replace earlier results at --out");
  return command;
}

export function examples(command: Command, ...lines: readonly string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${lines.map((line) => `  sloppynet ${line}`).join("\n")}`);
}

/** Gives a command that reads a network the flag that safetensors files need. */
export function networkFlags(command: Command): void {
  const hasFlag = (name: string): boolean => command.options.some(({ long }) => long === name);
  const readsNetwork =
    hasFlag("--start") || command.registeredArguments.some(({ description }) => description === NETWORK_HELP);
  if (!readsNetwork || hasFlag("--activations")) return;
  command
    .optionsGroup("Reading safetensors:")
    .option("--activations <names>", "one per layer, as in tanh,tanh,identity", words);
}
