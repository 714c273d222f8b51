import { spawnSync } from "node:child_process";
import { type Browser, chromium } from "playwright-core";

/** Null if there is no chromium on PATH. */
export async function launchChromium(): Promise<Browser | null> {
  const executablePath = spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout?.trim();
  if (executablePath) return chromium.launch({ executablePath });
  console.error("Chromium is skipped: it is not on PATH.");
  return null;
}
