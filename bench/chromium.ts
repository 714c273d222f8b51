// The same calls in Chromium and in Node, on all cores.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import type * as Library from "../src/index.ts";
import type { Comparison } from "./compare.ts";
import { sloppynet } from "./library.ts";

/** Null if there is no chromium on PATH. */
export async function launchChromium(): Promise<Browser | null> {
  const executablePath = spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout?.trim();
  if (executablePath) return chromium.launch({ executablePath });
  console.log("| Chromium | | | skipped: not on PATH | | |");
  return null;
}

/** Runs on either side, so it refers to nothing outside itself. */
async function timeCalls(library: typeof Library): Promise<[string, number, number][]> {
  await library.study("sin(x)", { domain: "-pi:pi", shrink: false });
  let start = performance.now();
  const { classes } = await library.study("sin(x)", { domain: "-pi:pi", shrink: false });
  const study = (performance.now() - start) / 1000;
  const x = Array.from({ length: 256 }, (_, i) => i / 64 - 2);
  const data = library.dataset(x, x.map(Math.abs));
  const { network } = await library.fit(data, { hidden: [16, 16], steps: 10 });
  let largest = 0;
  for (let i = 0; i < 200; i++) {
    if (i === 100) start = performance.now();
    largest = library.eigenvalues(library.hessian(network, data))[0];
  }
  return [
    ["default study", study, classes[0].size],
    ["Hessian and eigenvalues, 16,16", (performance.now() - start) / 1e5, largest],
  ];
}

export async function* inChromium(): AsyncGenerator<Comparison> {
  const browser = await launchChromium();
  if (!browser) return;
  const page = await browser.newPage();
  await page.route("**/*", (route) => {
    const { pathname } = new URL(route.request().url());
    return route.fulfill(
      pathname === "/" ? { body: "<!doctype html>" } : { path: join(import.meta.dirname, "../dist/browser", pathname) },
    );
  });
  await page.goto("http://localhost/");
  const inPage = await page.evaluate<[string, number, number][]>(`import("/index.js").then(${timeCalls.toString()})`);
  await browser.close();
  const inNode = await timeCalls(sloppynet);
  for (const [k, [size, seconds, check]] of inPage.entries()) {
    if (check !== inNode[k][2]) throw new Error(`Chromium and Node disagree on the ${size}.`);
    yield {
      row: "In Chromium",
      size,
      ours: { method: "Chromium", seconds, check },
      rival: { method: "sloppynet in Node", seconds: inNode[k][1], check },
    };
  }
}
