import type { Command } from "commander";

type Implementation = () => Promise<{ run(...args: never[]): Promise<void> }>;

/** Adds a command whose work is loaded only when it runs. `run` gets the arguments, and then the flags. */
export function define(program: Command, name: string, summary: string, load: Implementation): Command {
  const command = program.command(name).description(summary);
  return command.action(async () => (await load()).run(...([...command.processedArgs, command.opts()] as never[])));
}
