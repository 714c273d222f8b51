// Usage: npm run bench [-- group …]. Prints a Markdown table of our times beside the fastest rival's, and one of
// stated errors beside real ones. PYTHON names an interpreter that has the Python rivals.

import { cpus } from "node:os";
import { brief } from "../src/model/text.ts";
import { calibration } from "./calibration.ts";
import type { Comparison } from "./compare.ts";
import { CAN_PIN, missingRivals } from "./contestants.ts";
import * as kernels from "./kernels.ts";
import { lab } from "./lab.ts";
import { peakRate } from "./peak.ts";
import { shrinking } from "./shrinking.ts";
import * as studies from "./studies.ts";
import { showTime } from "./timing.ts";

const GROUPS: Record<string, () => AsyncIterable<Comparison> | Iterable<Comparison>> = {
  ...kernels,
  ...studies,
  shrinking,
  lab,
};

const NAMES = [...Object.keys(GROUPS), "calibration"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : NAMES;
if (!chosen.every((name) => NAMES.includes(name))) {
  console.error(`The groups are ${NAMES.join(", ")}.`);
  process.exit(2);
}

const peak = peakRate();
const pinning = CAN_PIN ? "pinned to one core" : "not pinned: taskset is missing";
console.log(
  `${cpus()[0].model}, Node ${process.version}, ${pinning}. Strict SIMD peaks at ${brief(peak / 1e9)} GFLOP/s.\n`,
);
console.log("| Work | Size | sloppynet | Of the peak | Fastest rival | Its time | Ratio |");
console.log("| --- | --- | --- | --- | --- | --- | --- |");
const ratios = new Map<string, number[]>();
for (const name of chosen.filter((one) => one in GROUPS)) {
  for await (const { row, size, ours, rival } of GROUPS[name]()) {
    const against = rival
      ? [rival.method, showTime(rival.seconds), `${brief(rival.seconds / ours.seconds)}×`]
      : ["skipped", "", ""];
    const share = ours.operations ? `${Math.round((100 * ours.operations) / ours.seconds / peak)}%` : "";
    console.log(`| ${[row, size, showTime(ours.seconds), share, ...against].join(" | ")} |`);
    if (rival) ratios.set(row, [...(ratios.get(row) ?? []), rival.seconds / ours.seconds]);
  }
}

console.log("\nGeometric means:");
for (const [row, values] of ratios)
  console.log(`- ${row}: ${brief(values.reduce((a, b) => a * b) ** (1 / values.length))}×`);
if (missingRivals().length > 0)
  console.log(`\nSkipped, because they are not installed: ${missingRivals().join(", ")}. See docs/performance.md.`);
if (chosen.includes("calibration") && !(await calibration(0))) process.exitCode = 1;
