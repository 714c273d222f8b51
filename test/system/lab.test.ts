import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { study } from "../../src/index.ts";
import { launchChromium, openPage, serve } from "./support/browser.ts";
import { expectAccessible, labOpener } from "./support/lab.ts";
import { ROOT, scratchFolder, writeFiles } from "./support/project.ts";

const open = await labOpener();

test("the server gives the page on loopback, and nothing else", async () => {
  const server = spawn(process.execPath, [join(ROOT, "dist/node/cli.js"), "lab"]);
  onTestFinished(() => void server.kill());
  const [url] = /http:\/\/127\.0\.0\.1:\d+\//.exec(String(await once(server.stdout, "data")));
  expect(await (await fetch(url)).text()).toContain("<title>sloppynet lab</title>");
  expect((await fetch(`${url}package.json`)).status).toBe(404);
});

test("a sloppy direction leaves the function alone, and a stiff one does not", async () => {
  const page = await open();
  await page.locator('[data-state="done"]').waitFor();
  await page.getByRole("heading", { name: "The function stays put" }).waitFor();
  await page.getByLabel("Step and direction").focus();
  for (let press = 0; press < 70; press++) await page.keyboard.press("ArrowDown");
  expect(await page.locator("[data-explorer]").textContent()).toContain("Direction 1 of");
  expect(await page.getByRole("heading", { name: "The function moves by more than ε" }).count()).toBe(1);
});

test("the splines view starts from the three-segment example, and follows its knots", async () => {
  const page = await open("#splines");
  const column = (place) => page.locator(`.weights td:nth-child(${place})`).allTextContents();
  await page.locator(".weights").waitFor();
  expect([await column(2), await column(5)]).toEqual([
    ["3", "1", "−1"],
    ["0.5", "1", "−2"],
  ]);
  await page.getByLabel("Knot 4").focus();
  for (let press = 0; press < 20; press++) await page.keyboard.press("ArrowUp");
  expect(await column(5)).toEqual(["0.5", "1", "−1.5"]);
  await page.getByRole("button", { name: "Build step by step" }).click();
  expect(await page.getByRole("status").textContent()).toContain("only the output's bias, −1");
  await expectAccessible(page);
});

test("the example page runs a study in a worker", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await openPage(browser, `${await serve(ROOT)}examples/embed.html`);
  expect(await page.getByText("parameters").textContent()).toMatch(/^7 parameters/);
});

// Playwright drives only its own build of Firefox, so the page posts its result back.
test("Firefox gives Node's bits", async () => {
  const options = {
    domain: "-3:3",
    depths: [1],
    widths: [3, 5],
    activations: ["tanh", "sigmoid", "gelu", "sin", "relu"],
    noise: [0.01],
    effort: 0.05,
  };
  const inbox = createServer().listen(0, "127.0.0.1");
  await once(inbox, "listening");
  const script = `import { createWorker } from "/index.js";
    const result = await createWorker().study("exp(-x^2)", ${JSON.stringify(options)}).catch(String);
    fetch("http://127.0.0.1:${inbox.address().port}/", { method: "POST", mode: "no-cors", body: JSON.stringify(result) });`;
  const url = await serve(join(ROOT, "dist/browser"), {
    files: { "run.html": `<script type="module">${script}</script>` },
  });
  const profile = scratchFolder();
  const port = Number(new URL(url).port);
  // Everything but loopback goes to our file server as a proxy, which forwards nothing, so Firefox's own services stay off the network.
  const settings = {
    type: 1,
    http: "127.0.0.1",
    http_port: port,
    ssl: "127.0.0.1",
    ssl_port: port,
    failover_direct: false,
    allow_bypass: false,
  };
  writeFiles(profile, {
    "user.js": Object.entries(settings)
      .map(([name, value]) => `user_pref("network.proxy.${name}", ${JSON.stringify(value)});`)
      .join("\n"),
  });
  const firefox = spawn("firefox-esr", ["--headless", "--no-remote", "--profile", profile, `${url}run.html`], {
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  onTestFinished(async () => {
    firefox.kill();
    await once(firefox, "exit");
    inbox.close().closeAllConnections();
    rmSync(profile, { recursive: true, force: true, maxRetries: 5 });
  });
  const [request] = await once(inbox, "request");
  expect(await text(request)).toBe(JSON.stringify(await study("exp(-x^2)", options)));
});

test("a point follows a finger", async () => {
  const page = await open("#splines", { hasTouch: true, viewport: { width: 375, height: 800 } });
  const { x, y, width, height } = await page.getByLabel("Knot 2").boundingBox();
  const device = await page.context().newCDPSession(page);
  const touch = (type, drop) =>
    device.send("Input.dispatchTouchEvent", { type, touchPoints: [{ x: x + width / 2, y: y + height / 2 + drop }] });
  await touch("touchStart", 0);
  for (const drop of [20, 40, 60]) await touch("touchMove", drop);
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  // Knots snap to a grid of about two pixels.
  await expect.poll(async () => Math.abs((await page.getByLabel("Knot 2").boundingBox()).y - (y + 60))).toBeLessThan(2);
});
