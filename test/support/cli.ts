import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

export const CLI = join(import.meta.dirname, "../../dist/node/cli.js");

/** A scratch folder for one test file, with the command line running in it. */
export function scratch() {
  const cwd = mkdtempSync(join(tmpdir(), "sloppynet-"));
  afterAll(() => rmSync(cwd, { recursive: true }));
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  return {
    cwd,
    read,
    run: (line, input) =>
      spawnSync(process.execPath, [CLI, ...line.split(" ")], { cwd, input, encoding: "utf8", maxBuffer: 1e8 }),
    write: (name, content) => {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
    },
    /** Every file of a folder, by name. */
    contents: (folder) =>
      Object.fromEntries(readdirSync(join(cwd, folder)).map((name) => [name, read(join(folder, name))])),
  };
}
