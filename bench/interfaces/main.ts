// Usage: npm run bench:interfaces [-- NAME…]. Times every function in Node and in Chromium, and every command, on all cores.

import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import type { Browser } from "playwright-core";
import { median } from "../../src/model/statistics.ts";
import { grouped } from "../../src/model/text.ts";
import { launchChromium } from "../chromium.ts";
import { COMMAND, here, runProcess, scratchPath } from "../contestants.ts";
import { sloppynet } from "../library.ts";
import { showTime } from "../timing.ts";
import { CASES, type Trial } from "./cases.ts";
import { timeTrial } from "./time-case.ts";

function timeCommand({ command, files = {} }: Trial): number | undefined {
  if (command === undefined) return undefined;
  const cwd = mkdtempSync(scratchPath("case-"));
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(cwd, name), typeof content === "string" ? content : JSON.stringify(content));
  // Status 1 is an answer, such as "different".
  const once = (): number =>
    runProcess([...COMMAND, ...command.split(" ")], false, {
      cwd,
      stdio: ["ignore", "ignore", "pipe"],
      answers: [0, 1],
    }).seconds;
  const first = once();
  return first > 1 ? first : median([first, once(), once()]);
}

const { outputFiles } = await build({
  entryPoints: [here("interfaces/time-case.ts")],
  bundle: true,
  format: "esm",
  write: false,
});

async function timeInPage(browser: Browser, place: number, size: number): Promise<number> {
  const page = await browser.newPage();
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    if (pathname === "/") return route.fulfill({ body: "<!doctype html>" });
    if (pathname === "/cases.js") return route.fulfill({ body: outputFiles[0].text, contentType: "text/javascript" });
    return route.fulfill({ path: here(`../dist/browser${pathname}`) });
  });
  await page.goto("http://localhost/");
  const seconds = await page.evaluate<number>(
    `(async () => (await import("/cases.js")).timeCase(await import("/index.js"), ${place}, ${size}))()`,
  );
  await page.close();
  return seconds;
}

/** A page's clock ticks in tenths of a millisecond. */
function show(times: readonly (number | undefined)[]): string {
  return times.flatMap((time) => (time === undefined ? [] : time === 0 ? "< 0.1 ms" : showTime(time, 2))).join(", ");
}

const wanted = process.argv.slice(2);
const browser = await launchChromium();
console.log("| Call | Sizes | Node | Chromium | Command |\n| --- | --- | --- | --- | --- |");
for (const [place, { name, unit, sizes, prepare }] of CASES.entries()) {
  if (wanted.length > 0 && !wanted.some((word) => name.includes(word))) continue;
  const columns: (number | undefined)[][] = [[], [], []];
  for (const size of sizes) {
    const trial = await prepare(sloppynet, size);
    columns[0].push(await timeTrial(trial));
    columns[1].push(browser ? await timeInPage(browser, place, size) : undefined);
    columns[2].push(timeCommand(trial));
  }
  console.log(`| ${[name, `${sizes.map(grouped).join("; ")} ${unit}`, ...columns.map(show)].join(" | ")} |`);
}
await browser?.close();
