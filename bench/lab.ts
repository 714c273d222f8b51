// The lab as a visitor meets it: one file, opened cold, against the same study in Node.

import { launchChromium } from "./chromium.ts";
import type { Comparison } from "./compare.ts";
import { COMMAND, runOurStudy, runProcess, scratchPath } from "./contestants.ts";

/** Notes the time of the first fit, of the study's end, and of the longest task on the main thread. */
const WATCH = `
  globalThis.seen = { longest: 0 };
  new PerformanceObserver((list) => list.getEntries().forEach(({ duration }) => (seen.longest = Math.max(seen.longest, duration)))).observe({ type: "longtask", buffered: true });
  new MutationObserver(() => {
    if (document.querySelector("[data-state=running]")) seen.started ??= performance.now();
    if (document.querySelector("[data-fit]")) seen.firstFit ??= performance.now();
    if (document.querySelector("[data-state=done]")) seen.done ??= performance.now();
  }).observe(document, { subtree: true, childList: true, attributes: true });`;

export async function* lab(): AsyncGenerator<Comparison> {
  const browser = await launchChromium();
  if (!browser) return;
  runProcess([...COMMAND, "lab", "--out", scratchPath("lab.html")]);
  const page = await browser.newPage();
  await page.addInitScript(WATCH);
  await page.goto(`file://${scratchPath("lab.html")}`);
  await page.waitForTimeout(4000);
  const seen = await page.evaluate<Record<string, number>>("seen");
  await browser.close();
  const timed = (method: string, milliseconds: number): Comparison["ours"] => ({
    method,
    seconds: milliseconds / 1000,
    check: 0,
  });
  const node = timed("the command, in Node", 1000 * runOurStudy("sin(x) --domain=-pi:pi", 5, false).seconds);
  yield {
    row: "The lab's first fit",
    size: "from opening",
    ours: timed("lab", seen.firstFit),
    rival: timed("the aim", 1000),
  };
  yield {
    row: "The lab's longest task",
    size: "50 ms or more",
    ours: timed("lab", Math.max(50, seen.longest)),
    rival: timed("the aim", 100),
  };
  yield { row: "The lab's study", size: "324 fits", ours: timed("lab", seen.done - seen.started), rival: node };
}
