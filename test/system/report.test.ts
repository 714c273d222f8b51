import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { fit, report, study } from "../../src/index.ts";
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

async function opened(result) {
  const page = await browser.newPage();
  await page.setContent(await report(result));
  return page;
}

test("R² sorts by its value, and print points to the fits that it leaves out", async () => {
  const result = await study("sin(x)", { domain: "-pi:pi", seeds: 1, shrink: false });
  const page = await opened(result);
  for (const _ of ["up", "down"]) await page.getByRole("button", { name: "R²" }).click();
  const errors = (await page.locator("tbody td:nth-child(6)").allTextContents()).map(Number);
  expect(errors).toBeAllclose(
    result.fits
      .map(({ nrmse }) => nrmse)
      .sort((a, b) => a - b)
      .slice(0, 25),
    { relative: 0.005 },
  );
  const pointer = page.getByText("Only 25 of 108 fits are printed");
  expect(await pointer.isVisible()).toBe(false);
  await page.emulateMedia({ media: "print" });
  expect(await pointer.isVisible()).toBe(true);
});

test.each(["-122.4194", "32767.98"])("ticks near %s are whole, and touch no other text", async (offset) => {
  const low = Number(offset);
  const page = await opened(
    await fit(`${offset} + 0.001sin(2000(x - (${offset})))`, { domain: [low, low + 0.001], hidden: [2] }),
  );
  const clashes = await page
    .locator("figure svg")
    .first()
    .evaluate((svg) => {
      const frame = svg.getBoundingClientRect();
      const boxes = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
      const meet = (a, b) =>
        a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom - 3 && b.top < a.bottom - 3;
      return boxes
        .filter(([, a]) => a.left < frame.left - 1 || a.right > frame.right + 1 || boxes.some(([, b]) => meet(a, b)))
        .map(([text]) => text);
    });
  expect(clashes).toEqual([]);
});

test("a network's report says what it is, and draws or names every output", async () => {
  const outputs = [1, 2, 3, 4, 5, 6, 7].map((k) => `x + ${k}x^2`).join("; ");
  const text = await (await opened(await fit(outputs, { domain: "0:1", hidden: [3] }))).locator("main").textContent();
  expect(text).toContain("A network of 1 input, 3 tanh units and 7 linear outputs.");
  expect([text.match(/Networks and data/g).length, text]).toEqual([
    6,
    expect.stringContaining("first 6 of the 7 outputs"),
  ]);
});

test("sentences follow the figures", async () => {
  const line = await report(await fit("2x + 3", { domain: "0:1", hidden: [] }));
  expect([line.includes("every direction matters"), line.includes("hardly matter")]).toEqual([true, false]);

  const x = Array.from({ length: 80 }, (_, i) => i / 20);
  const result = await study({ x, y: x.map((value, i) => Math.sin(value) + 0.1 * Math.sin(i * i)) }, { shrink: false });
  const isAhead = ({ inClass, modelIndex }) => inClass && modelIndex < result.best.modelIndex;
  // One more member, which was never put to the folds.
  const fits = [...result.fits, { ...result.best, modelIndex: 1e-3, crossValidated: undefined }];
  const text = await report({ ...result, fits });
  expect(text).toMatch(
    new RegExp(
      `${fits.filter(isAhead).length} members? ha(s|ve) a lower index than the winner, but \\d+ had only an estimate`,
    ),
  );
  expect(text).toContain("est. NRMSE");
});

test("the ratio's figure is of the first noise level alone", async () => {
  const dots = async (noise) => {
    const page = await opened(
      await study("sin(x)", { domain: "-pi:pi", noise, tolerance: 0.05, depths: [1], seeds: 1, shrink: false }),
    );
    return page.locator("[data-name=singular-value-ratio] :is(circle, path)").count();
  };
  expect(await dots([0, 0.05])).toBe(await dots([0]));
});
