import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";

export const ROOT = resolve(import.meta.dirname, "../../..");

/** A new folder outside the project, so that nothing resolves to the project's own packages. */
export const scratchFolder = () => mkdtempSync(join(tmpdir(), "sloppynet-"));

export function writeFiles(folder: string, files: Record<string, string>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** A program's standard output. If it fails, the error holds all that it printed. */
export async function run(cwd: string, program: string, ...args: string[]) {
  try {
    return (await promisify(execFile)(program, args, { cwd, maxBuffer: 1 << 28 })).stdout;
  } catch (error) {
    const { message, stdout } = error as Error & { stdout: string };
    throw new Error(`${message}\n${stdout}`, { cause: error });
  }
}

/** Runs the built command. */
export const sloppynet = (cwd: string, ...args: string[]) =>
  run(cwd, process.execPath, join(ROOT, "dist/node/cli.js"), ...args);
