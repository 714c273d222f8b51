#!/usr/bin/env node
// Only the command that is named is loaded, so that start-up is quick.

import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../model/errors.ts";
import { flagOf } from "../model/text.ts";
import { COMMANDS } from "./command-list.ts";
import { examples, networkFlags } from "./flags.ts";

const BAD_INPUT = 2;

function explainUsage(text: string): string {
  const advice = text.includes("too many arguments")
    ? " Put quotes around a formula, and write a range as --domain=-3:3."
    : "";
  return `${text.replace(/^error:/, "sloppynet:").trimEnd()}${advice}\n`;
}

/** The library names a bad option as learningRate or widths[2]; here it was typed as a flag. */
function inTermsOfFlags(message: string): string {
  return message.replace(/^Bad option: (\w+)\S*/, (_, name: string) => flagOf(name));
}

const program = new Command("sloppynet")
  .description(manifest.description)
  .version(manifest.version)
  .configureOutput({ outputError: (text, write) => write(explainUsage(text)) })
  .exitOverride();
examples(program, 'study "sin(x)" --domain=-pi:pi', "study data.csv --out results", "study --help");

const words = process.argv.slice(2);
const named = words.find((word) => Object.hasOwn(COMMANDS, word));
for (const [name, [summary, load]] of Object.entries(COMMANDS)) {
  const command = program.command(name).description(summary);
  if (name !== named) continue;
  const implementation = await load();
  implementation.define(command);
  networkFlags(command);
  command.action(() => implementation.run(...([...command.processedArgs, command.opts()] as never[])));
}

const flags = program.commands.flatMap((command) => command.options);

/** A formula such as -x^2 would be read as short options. Flags' values, and attempts at flags, are left alone. */
function protectMinus(argument: string, place: number, all: readonly string[]): string {
  const isValue = flags.some(({ long, required }) => required && long === all[place - 1]);
  const isFlag = /^-[^xyzt\d]$/.test(argument) || flags.some(({ long }) => long === `-${argument.split("=")[0]}`);
  return /^-[^-]/.test(argument) && !isValue && !isFlag ? ` ${argument}` : argument;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // The reader, such as `head`, has seen enough. Every command saves before it prints.
  if (error.code === "EPIPE") process.exit();
  console.error(`sloppynet: cannot write the output: ${error.message}`);
  process.exit(BAD_INPUT);
});

try {
  await program.parseAsync(words.map(protectMinus), { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && BAD_INPUT;
  else {
    console.error(`sloppynet: ${error instanceof Error ? inTermsOfFlags(error.message) : String(error)}`);
    process.exitCode = error instanceof InputError ? BAD_INPUT : 1;
  }
}
