// Under WebDriver, Firefox 153 now and then hangs in a worker's own `new Worker`. So whatever needs workers is driven by
// a script in the page, and only the report by Puppeteer. Playwright drives only its own build of Firefox.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import puppeteer from "puppeteer-core";
import { expect, onTestFinished, test } from "vitest";
import { study } from "../../src/index.ts";
import { onPath, serve } from "./support/browser.ts";
import { ROOT, scratchFolder, sloppynet } from "./support/project.ts";

function preferences(site, downloads) {
  const port = Number(new URL(site).port);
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
  return {
    ...Object.fromEntries(Object.entries(proxy).map(([name, value]) => [`network.proxy.${name}`, value])),
    "browser.download.folderList": 2,
    "browser.download.dir": downloads,
    "browser.download.viewableInternally.enabledTypes": "",
  };
}

function newFolder() {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 10 }));
  return folder;
}

const textIn = (folder, name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : "");

/** A download's text, once it has its `ending`. */
async function saved(folder, name, ending, timeout = 30_000) {
  await expect.poll(() => textIn(folder, name), { timeout }).toContain(ending);
  return textIn(folder, name);
}

/**
 * Serves `html` beside the files of `root`, runs the body of an async function in it, and gives what that returns or
 * throws. An uncaught error in the page fails the test.
 */
async function runInFirefox(body, { root, downloads, html = "<!doctype html>", query = "" }) {
  // It comes first, so that it hears errors from the start, and no policy of the page applies to it.
  const script = `<script>{
    const save = (download, text) =>
      Object.assign(document.createElement("a"), { download, href: URL.createObjectURL(new Blob([text + "\\nend"])) }).click();
    for (const kind of ["error", "unhandledrejection"])
      addEventListener(kind, (event) => save("error.txt", event.message ?? event.reason));
    (async () => { ${body} })().catch(String).then((outcome) => save("outcome.txt", outcome));
  }</script>`;
  const page = html.replace(/^<!doctype html>/i, (doctype) => doctype + script);
  const site = await serve(root, { files: { "index.html": page } });
  const profile = newFolder();
  const lines = Object.entries(preferences(site, downloads)).map(
    ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
  );
  writeFileSync(join(profile, "user.js"), lines.join(""));
  const firefox = spawn(onPath("firefox-esr"), ["--headless", "--profile", profile, site + query], {
    env: { ...process.env, HOME: profile },
    stdio: "ignore",
  });
  const ended = once(firefox, "exit");
  onTestFinished(async () => {
    firefox.kill();
    await ended;
    expect(textIn(downloads, "error.txt")).toBe("");
  });
  // This wait covers Firefox's start and all the work.
  return (await saved(downloads, "outcome.txt", "\nend", 120_000)).replace(/\nend$/, "");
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
  const outcome = await runInFirefox(
    `const lib = await import("/index.js");
    return JSON.stringify(await lib.createWorker().study("exp(-x^2)", ${JSON.stringify(options)}));`,
    { root: join(ROOT, "dist/browser"), downloads: newFolder() },
  );
  expect(outcome).toBe(JSON.stringify(await study("exp(-x^2)", options)));
});

const USE_LAB = `
  const until = async (find) => {
    while (!find()) await new Promise((resolve) => setTimeout(resolve, 50));
    return find();
  };
  const button = (name) => [...document.querySelectorAll("button:enabled")].find(({ textContent }) => textContent.includes(name));
  await until(() => document.querySelector("[data-state=done]"));
  (await until(() => button("Shrink"))).click();
  await until(() => document.querySelector("main").textContent.includes("The smallest found is"));
  (await until(() => button("Download the report"))).click();
  return "done";`;

test("in Firefox the lab studies and shrinks, and its report saves a figure and prints", async () => {
  const folder = newFolder();
  await sloppynet(folder, "lab", "--out", "lab.html");
  const lab = { root: folder, downloads: folder, html: textIn(folder, "lab.html"), query: "?seeds=1" };
  expect(await runInFirefox(USE_LAB, lab)).toBe("done");
  await saved(folder, "report.html", "</html>");

  const site = await serve(folder);
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: onPath("firefox-esr"),
    env: { ...process.env, HOME: folder },
    extraPrefsFirefox: preferences(site, folder),
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`${site}report.html`);
  await page.locator("button::-p-text(Save SVG)").click();
  await saved(folder, "fit-1-1.svg", "</svg>");
  expect(Buffer.from(await page.pdf()).toString("latin1")).toMatch(/^%PDF/);
  expect(errors).toEqual([]);
});
