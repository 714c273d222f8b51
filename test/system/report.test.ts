import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { report, study } from "../../src/index.ts";
import { launchChromium } from "./support/browser.ts";
import { scratchFolder, writeFiles } from "./support/project.ts";

const browser = await launchChromium();
afterAll(() => browser.close());

test("the report opens from a file without errors or requests, fits a phone, sorts, and saves figures", async () => {
  const folder = scratchFolder();
  const result = await study("sin(x)", { domain: "-pi:pi", noise: [0, 0.05], seeds: 1, effort: 0.05 });
  writeFiles(folder, { "report.html": await report(result) });
  const page = await browser.newPage({ viewport: { width: 360, height: 700 } });
  const events = [];
  page.on("console", (message) => events.push(message.text()));
  page.on("pageerror", (error) => events.push(error.message));
  page.on("request", (request) => events.push(request.url()));
  await page.goto(`file://${folder}/report.html`);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(360);

  const heading = page.getByRole("button", { name: "parameters" });
  await heading.click();
  await heading.click();
  expect(await page.locator("tbody tr:first-child td").nth(3).textContent()).toBe("61");

  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Save SVG").first().click()]);
  expect(readFileSync(await download.path(), "utf8")).toMatch(/^<svg[^>]* xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  expect(events).toEqual([`file://${folder}/report.html`]);
});
