// Usage: npm run bench:formulas [-- CLI.js]. Times default studies as whole commands on one core, with and without the
// search for the smallest and the report. CLI.js is another build's command, to run beside this one.

import { readFileSync, rmSync } from "node:fs";
import type { Study } from "../src/index.ts";
import { COMMAND, runProcess, scratchPath, timeProcess } from "./contestants.ts";
import { showTime } from "./timing.ts";

const TUNED = ["sin(x) --domain=-pi:pi", "exp(-x^2) --domain=-3:3", "sin(x) --domain=-10:10", "abs(x) --domain=-1:1"];
const UNTUNED = [
  "atan(3x)*x --domain=-2:3",
  "max(x,x^2/2)+abs(x-1) --domain=-2:3",
  "cos(2x)*exp(-x/3) --domain=0:5 --noise 0.1",
  "x/(1+y^2) --domain=0:2,-1:1",
  "exp(-x*y)+z^2 --domain=0:1,0:1,-1:1",
];

function figures(command: readonly string[], flags: string): string[] {
  const [words, folder] = [[...command, "study", ...flags.split(" ")], scratchPath("study")];
  const sweep = timeProcess([...words, "--no-shrink", "--json"], 3);
  rmSync(folder, { recursive: true, force: true });
  const whole = runProcess([...words, "--out", folder]);
  const { classes, smallest } = JSON.parse(readFileSync(`${folder}/study.json`, "utf8")) as Study;
  return [showTime(sweep.seconds, 2), String(classes[0].size), showTime(whole.seconds, 2), String(smallest?.nonzero)];
}

const other = process.argv[2];
console.log("| Target | Tuned on | Sweep | Class | Whole study | Smallest |\n| --- | --- | --- | --- | --- | --- |");
for (const flags of [...TUNED, ...UNTUNED]) {
  const theirs = other && figures([process.execPath, other], flags);
  const cells = figures(COMMAND, flags).map((cell, k) => (theirs ? `${cell} (${theirs[k]})` : cell));
  console.log(`| ${[`\`${flags}\``, TUNED.includes(flags) ? "yes" : "no", ...cells].join(" | ")} |`);
}
