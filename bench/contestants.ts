// Runs us and the rivals, each in a process of its own, one at a time, pinned to the same core.

import { spawnSync, type SpawnSyncOptions } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Study } from "../src/index.ts";
import { median } from "../src/model/statistics.ts";
import { type Job, jobToJson, type Timing } from "./job.ts";

export const PYTHON_RIVALS = ["jax", "torch", "numpy"] as const;
export const JAVASCRIPT_RIVALS = ["jax-js", "tfjs", "ml-matrix"] as const;
export type Rival = (typeof PYTHON_RIVALS)[number] | (typeof JAVASCRIPT_RIVALS)[number];

export interface Result extends Timing {
  readonly seconds: number;
  /** For our single calls: the float64 operations in SIMD lanes. */
  readonly operations?: number;
}

export const here = (path: string): string => join(import.meta.dirname, path);
const succeeds = (program: string, ...args: string[]): boolean => spawnSync(program, args).status === 0;

export const PYTHON = process.env.PYTHON ?? "python3";
const TSX = [process.execPath, "--import", "tsx"];
export const COMMAND = [process.execPath, here("../dist/node/cli.js")];
export const CAN_PIN = succeeds("taskset", "-c", "0", "true");

const scratch = mkdtempSync(join(tmpdir(), "sloppynet-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

export function scratchPath(name: string): string {
  return join(scratch, name);
}

/** A whole process's output and wall time. `answers` are the exit statuses that are not failures. */
export function runProcess(
  command: readonly string[],
  pinned = true,
  { answers = [0], ...options }: SpawnSyncOptions & { readonly answers?: readonly (number | null)[] } = {},
): { output: string; notes: string; seconds: number } {
  const [program, ...args] = pinned && CAN_PIN ? ["taskset", "-c", "0", ...command] : command;
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, { ...options, encoding: "utf8", maxBuffer: 2 ** 30 });
  if (!answers.includes(status)) throw new Error(`${command.join(" ")} failed:\n${stderr}`);
  return { output: stdout, notes: stderr, seconds: (performance.now() - start) / 1000 };
}

/** The median of several runs. */
export function timeProcess(
  command: readonly string[],
  runs: number,
  pinned = true,
): { output: string; seconds: number } {
  const results = Array.from({ length: runs }, () => runProcess(command, pinned));
  return { output: results[0].output, seconds: median(results.map(({ seconds }) => seconds)) };
}

export function runJob(command: readonly string[], job: Job): Result[] {
  writeFileSync(scratchPath("job.json"), jobToJson(job));
  const { output, seconds } = runProcess([...command, scratchPath("job.json")]);
  return output
    .trim()
    .split("\n")
    .map((line) => ({ seconds, ...(JSON.parse(line) as Timing) }));
}

const installed = new Map<Rival, boolean>();

function isPython(rival: Rival): boolean {
  return PYTHON_RIVALS.some((name) => name === rival);
}

/** The JavaScript rivals are large, so they are installed on first use, in a folder of their own. */
export function isAvailable(rival: Rival): boolean {
  if (!installed.has(rival)) {
    const ready = isPython(rival)
      ? succeeds(PYTHON, "-c", `import ${rival}, numpy, scipy`)
      : existsSync(here("javascript/node_modules")) || succeeds("npm", "ci", "--prefix", here("javascript"));
    installed.set(rival, ready);
  }
  return installed.get(rival)!;
}

export function missingRivals(): Rival[] {
  return [...installed].flatMap(([rival, ready]) => (ready ? [] : rival));
}

export function runRival(rival: Rival, job: Job): Result[] {
  const command = isPython(rival) ? [PYTHON, here("python/peers.py")] : [...TSX, here("javascript/rivals.js")];
  return runJob([...command, rival], job).map((result) => ({ ...result, method: `${rival}, ${result.method}` }));
}

export function runOurs(job: Job): Result {
  const command = [...TSX, here("ours.ts")];
  return { ...runJob(command, job)[0], operations: runJob([...command, "count"], job)[0].check };
}

/** The whole command, from start-up to its last line of output. */
export function runOurStudy(flags: string, runs = 3, pinned = true): { study: Study; seconds: number } {
  const { output, seconds } = timeProcess(
    [...COMMAND, "study", ...flags.split(" "), "--no-shrink", "--json"],
    runs,
    pinned,
  );
  return { study: JSON.parse(output) as Study, seconds };
}
