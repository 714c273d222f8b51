import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium, openPage, serve } from "./support/browser.ts";
import { downloaded, expectAccessible, labOpener, press } from "./support/lab.ts";
import { ROOT, scratchFolder } from "./support/project.ts";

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
  for (let count = 0; count < 70; count++) await page.keyboard.press("ArrowDown");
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
  for (let count = 0; count < 20; count++) await page.keyboard.press("ArrowUp");
  expect(await column(5)).toEqual(["0.5", "1", "−1.5"]);
  await page.getByRole("button", { name: "Build step by step" }).click();
  expect(await page.getByRole("status").textContent()).toContain("only the output's bias, −1");
  await expectAccessible(page);
});

test.each([
  ["examples/embed.html", ""],
  ["embed.html", "node_modules/sloppynet/"],
])("the example page runs a study in a worker, as %s", async (place, packagePath) => {
  const [browser, folder] = [await launchChromium(), scratchFolder()];
  onTestFinished(() => browser.close().then(() => rmSync(folder, { recursive: true })));
  cpSync(join(ROOT, "dist/browser"), join(folder, packagePath, "dist/browser"), { recursive: true });
  const example = readFileSync(join(ROOT, "examples/embed.html"), "utf8");
  const page = await openPage(browser, (await serve(folder, { files: { [place]: example } })) + place);
  expect(await page.getByText("parameters").textContent()).toMatch(/^7 parameters/);
  expect(example).toContain('<meta charset="utf-8"');
});

async function explored(ending, options) {
  const page = await open(ending, options);
  await page.locator('.explorer[aria-busy="false"]').waitFor();
  return page;
}

test.each([true, false])(
  "every step of every direction agrees with its bar, following the valley: %s",
  async (follows) => {
    const page = await explored();
    await page.getByLabel("Follow the valley").setChecked(follows);
    await page.locator('.explorer[aria-busy="false"]').waitFor();
    const steps = await page.getByLabel("Step and direction").evaluate(async (handle) => {
      const key = async (name) => {
        const before = handle.ariaLabel;
        handle.dispatchEvent(new KeyboardEvent("keydown", { key: `Arrow${name}` }));
        await new Promise((resolve) => setTimeout(resolve));
        return handle.ariaLabel !== before;
      };
      const seen = [];
      do {
        while (await key("Left"));
        do {
          const { e } = handle.transform.baseVal.consolidate().matrix;
          const bars = document.querySelectorAll(`[data-rung="${handle.ariaLabel.split(", ").at(-1)}"] .bar`);
          const curve = document.querySelector(".explorer-function polyline");
          const { y, height } = curve.ownerSVGElement.viewBox.baseVal;
          seen.push({
            inBar: [...bars].some(({ points }) => points[0].x < e && e < points[1].x),
            staysPut: document.querySelector(".explorer-function h3").textContent.includes("stays put"),
            isDrawn: [...curve.points].every((point) => point.y >= y && point.y <= y + height),
          });
        } while (await key("Right"));
      } while (await key("Down"));
      return seen;
    });
    expect(steps.length).toBeGreaterThan(7 * 15);
    expect(steps.filter(({ inBar, staysPut, isDrawn }) => inBar !== staysPut || !isDrawn)).toEqual([]);
    const lengths = await page.$$eval(".bar", (bars) => bars.map(({ points }) => points[1].x - points[0].x));
    expect(Math.min(...lengths)).toBeGreaterThan(20);
  },
);

test("on a phone the function is in sight with the point, and a slice says where it lies", async () => {
  const page = await open("?formula=x*y&domain=-1:1,-1:1&seeds=1", { viewport: { width: 390, height: 700 } });
  await press(page, "Run");
  await page.locator('.explorer[aria-busy="false"]').waitFor();
  await page.getByLabel("Directions in parameter space").evaluate((plane) => plane.scrollIntoView(false));
  const [curve, point] = await Promise.all(
    ["The function, before", "Step and direction"].map((name) => page.getByLabel(name).boundingBox()),
  );
  expect([curve.y >= 0, curve.y + curve.height <= point.y + 20, point.y < 700]).toEqual([true, true, true]);
  expect(await page.locator(".explorer-function figcaption").textContent()).toMatch(/slice at y = -?0\.[5-9]/);
  expect(await page.evaluate("document.documentElement.scrollWidth")).toBe(390);
});

test("a spline keeps its dragged knots, gives a press to the nearest, and downloads", async () => {
  const page = await open("#splines");
  const knots = () => page.locator(".handle").evaluateAll((all) => all.map((one) => one.ariaLabel.split("at ")[1]));
  await page.getByLabel("Knot 2,").press("ArrowUp");
  const dragged = await knots();
  await page.getByRole("slider", { name: "Segments" }).fill("24");
  expect(await knots()).toEqual(expect.arrayContaining(dragged));
  await press(page, "Reset");
  await page.getByRole("slider", { name: "Segments" }).fill("24");
  const before = await knots();
  const { x, y, width, height } = await page.getByLabel("Knot 5,").boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2, y - 60);
  await page.mouse.up();
  const after = await knots();
  expect(after.flatMap((place, k) => (place === before[k] ? [] : k))).toEqual([4]);
  const { network } = await import(`data:text/javascript,${encodeURIComponent(await downloaded(page, ".js"))}`);
  const [at, wanted] = after[4].split(", ").map(Number);
  expect(network(at)).toBeCloseTo(wanted, 9);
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
