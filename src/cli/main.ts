#!/usr/bin/env node
// Only flags are defined at start-up. Each command loads the library when it runs, so that --help is instant.

import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { isInputError } from "../model/errors.ts";
import { defineCommands } from "./definitions.ts";

const BAD_INPUT = 2;

const program = new Command("sloppynet")
  .description(manifest.description)
  .version(manifest.version)
  .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, "sloppynet:")) })
  .exitOverride();
defineCommands(program);

/** A formula such as -x^2 would be read as short options, of which there are only -h and -V. */
function protectMinus(argument: string): string {
  return /^-[^-]/.test(argument) && !/^-[hV]$/.test(argument) ? ` ${argument}` : argument;
}

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // The reader, such as `head`, has seen enough.
  if (error.code === "EPIPE") process.exit();
  console.error(`sloppynet: cannot write the output: ${error.message}`);
  process.exit(BAD_INPUT);
});

try {
  await program.parseAsync(process.argv.slice(2).map(protectMinus), { from: "user" });
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode && BAD_INPUT;
  else {
    console.error(`sloppynet: ${error instanceof Error ? error.message : String(error)}`);
    process.exitCode = isInputError(error) ? BAD_INPUT : 1;
  }
}
