// Usage: npm run bench:long. What a long study takes on one machine, and what sharding it buys.

import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { brief, grouped } from "../src/model/text.ts";
import { COMMAND, runProcess, scratchPath } from "./contestants.ts";
import { showTime } from "./timing.ts";

const TINY = "sin(x) --domain=-pi:pi --depths 1 --widths 1..4 --no-shrink";
const FITS_PER_SEED = 12;
const SHARDS = 16;
const REPORT_PEAK = 'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

function megabytes(bytes: number): string {
  return `${brief(bytes / 1e6, bytes < 1e7 ? 2 : 3)} MB`;
}

function row(...cells: readonly string[]): void {
  console.log(`| ${cells.join(" | ")} |`);
}

/** A whole process on all cores. */
function measured(args: readonly string[]): { seconds: number; peak: number } {
  const [node, cli] = COMMAND;
  const { seconds, notes } = runProcess([node, "--import", REPORT_PEAK, cli, ...args], false);
  return { seconds, peak: 1024 * Number(notes.trim().split("\n").at(-1)) };
}

row("Fits", "Time", "Per fit", "Peak memory", "Again, from the journal", "Journal", "study.json");
row(...Array<string>(7).fill("---"));
for (const seeds of [84, 834, 8334, 41_666]) {
  const [fits, folder] = [FITS_PER_SEED * seeds, scratchPath("long")];
  const [first, again] = [1, 2].map(() => measured(["study", ...TINY.split(" "), `--seeds=${seeds}`, "--out", folder]));
  const sizes = ["journal.txt", "study.json"].map((name) => megabytes(statSync(join(folder, name)).size));
  const times = [first.seconds, first.seconds / fits].map((seconds) => showTime(seconds, 2));
  row(grouped(fits), ...times, megabytes(first.peak), showTime(again.seconds, 2), ...sizes);
  rmSync(folder, { recursive: true });
}

console.log();
row("Study", "One core", `Quickest and slowest of ${SHARDS} shards`, "Merge", "Gain");
row(...Array<string>(5).fill("---"));
for (const [name, flags] of [
  ["100,008 tiny fits", `${TINY} --seeds 8334`],
  [
    "432 fits of up to 1,197 parameters",
    "sin(x)*cos(y) --domain=-3:3,-3:3 --depths 2 --widths 8,16,24,32 --seeds 9 --no-shrink",
  ],
]) {
  const folder = (part: string | number): string => scratchPath(join(name, String(part)));
  const time = (...args: string[]): number => runProcess([...COMMAND, ...args]).seconds;
  const whole = time("study", ...flags.split(" "), "--out", folder("whole"));
  const numbers = Array.from({ length: SHARDS }, (_, k) => k + 1);
  const shards = numbers.map((k) => time("study", ...flags.split(" "), `--shard=${k}/${SHARDS}`, "--out", folder(k)));
  const merge = time("merge", ...numbers.map(folder), "--out", folder("merged"));
  const [single, merged] = ["whole", "merged"].map((part) => readFileSync(join(folder(part), "study.json")));
  if (!single.equals(merged)) throw new Error("The merge differs from the single run.");
  const [quickest, slowest] = [Math.min(...shards), Math.max(...shards)];
  const shown = [whole, quickest, slowest, merge].map((seconds) => showTime(seconds, 2));
  row(name, shown[0], `${shown[1]}, ${shown[2]}`, shown[3], `${brief(whole / (slowest + merge), 2)}×`);
}
