import { readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { afterAll, expect, onTestFinished } from "vitest";
import { launchChromium } from "./browser.ts";
import { scratchFolder, sloppynet } from "./project.ts";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Writes the lab as one file. The function that it gives opens that, and fails the test on any error or request. */
export async function labOpener() {
  const folder = scratchFolder();
  await sloppynet(folder, "lab", "--out", "lab.html");
  const browser = await launchChromium();
  afterAll(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  });
  return async (ending = "", options = {}) => {
    const page = await browser.newPage(options);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(`file://${join(folder, "lab.html")}${ending}`);
    return page;
  };
}

export async function expectAccessible(page) {
  const { violations } = await page.evaluate(`${AXE}; axe.run()`);
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

export const reach = (page, state) => page.waitForSelector(`[data-state=${state}]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const errorsOn = (page) =>
  page.$$eval("[data-fit]", (dots) =>
    dots.toSorted((a, b) => a.dataset.fit - b.dataset.fit).map((dot) => Number(dot.dataset.error)),
  );

export async function downloaded(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await file.path(), "utf8");
}

/** Opens files together, given by name. */
export const choose = (page, files) =>
  page.setInputFiles(
    "input[type=file]",
    Object.entries(files).map(([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) })),
  );
