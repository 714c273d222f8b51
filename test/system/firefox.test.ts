// Playwright drives only its own build of Firefox, so these go through Puppeteer.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { study } from "../../src/index.ts";
import { onPath, serve } from "./support/browser.ts";
import { ROOT, scratchFolder, sloppynet } from "./support/project.ts";

/** Downloads go to `folder`. */
async function openFirefox(url, folder) {
  const port = Number(new URL(url).port);
  // Everything but loopback goes to our file server as a proxy, which forwards nothing, so Firefox's own services stay off the network.
  const proxy = {
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
    allow_bypass: false,
  };
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: onPath("firefox-esr"),
    env: { ...process.env, HOME: folder },
    extraPrefsFirefox: {
      ...Object.fromEntries(Object.entries(proxy).map(([name, value]) => [`network.proxy.${name}`, value])),
      "browser.download.folderList": 2,
      "browser.download.dir": folder,
      "browser.download.viewableInternally.enabledTypes": "",
    },
  });
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await browser.close();
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  return page;
}

test("Firefox gives Node's bits", async () => {
  const options = {
    domain: "-3:3",
    depths: [1],
    widths: [3, 5],
    activations: ["tanh", "sigmoid", "gelu", "sin", "relu"],
    noise: [0.01],
    effort: 0.05,
  };
  const page = await openFirefox(
    await serve(join(ROOT, "dist/browser"), { files: { "index.html": "<!doctype html>" } }),
    scratchFolder(),
  );
  const job = `import("/index.js").then((lib) => lib.createWorker().study("exp(-x^2)", ${JSON.stringify(options)})).then(JSON.stringify)`;
  expect(await page.evaluate(job)).toBe(JSON.stringify(await study("exp(-x^2)", options)));
});

test("in Firefox the lab studies and shrinks, and its report saves a figure and prints", async () => {
  const folder = scratchFolder();
  await sloppynet(folder, "lab", "--out", "lab.html");
  const site = await serve(folder);
  const page = await openFirefox(`${site}lab.html?seeds=1`, folder);
  const press = (name) => page.locator(`button::-p-text(${name})`).click();
  const saved = async (name, ending) => {
    const read = () => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "");
    await expect.poll(read, { timeout: 30_000 }).toContain(ending);
  };
  await page.waitForSelector("[data-state=done]");
  await press("Shrink");
  // A text selector is not retried when only the text of a node changes.
  await page.waitForFunction(`document.body.textContent.includes("The smallest found is")`);
  await press("Download the report");
  await saved("report.html", "</html>");
  await page.goto(`${site}report.html`);
  await press("Save SVG");
  await saved("fit-1-1.svg", "</svg>");
  expect(Buffer.from(await page.pdf()).toString("latin1")).toMatch(/^%PDF/);
});
