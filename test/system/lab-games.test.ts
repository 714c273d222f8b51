import { expect, test } from "vitest";
import { expectAccessible, labOpener } from "./support/lab.ts";

const open = await labOpener();
const openGames = (options = {}) => open("#games", { viewport: { width: 1250, height: 900 }, ...options });
const OUTGOING = "Outgoing weights";
const INCOMING = "Incoming weights";

const click = (page, name) => page.getByRole("button", { name }).click();
const handle = (page, name) => page.locator(`.handle[aria-label^="${name},"]`);
const status = (page) => page.getByRole("status").textContent();
const expectStatus = (page, pattern) => expect.poll(() => status(page)).toMatch(pattern);
const solvedCount = (page) => page.getByRole("img", { name: "Solved" }).count();
const units = (page) =>
  page.locator('.handle[aria-label^="Unit"]').evaluateAll((all) => all.map((one) => one.ariaLabel.split("at ")[1]));

/** Turns a plane's coordinates into the screen's, going by its grid lines at −2 … 2. */
async function screenOf(page, name) {
  await handle(page, name).scrollIntoViewIfNeeded();
  const lines = await handle(page, name).evaluate((point) =>
    [...point.ownerSVGElement.querySelectorAll("line")].map((line) => line.getBoundingClientRect().toJSON()),
  );
  return ([x, y]) => [lines[2].x + x * (lines[3].x - lines[2].x), lines[7].y + y * (lines[8].y - lines[7].y)];
}

async function drag(page, name, from, ...stops) {
  const screen = await screenOf(page, name);
  await page.mouse.move(...screen(from));
  await page.mouse.down();
  for (const stop of stops) await page.mouse.move(...screen(stop), { steps: 5 });
  await page.mouse.up();
}

async function press(page, name, arrow, times) {
  await handle(page, name).focus();
  for (let k = 0; k < times; k++) await page.keyboard.press(`Arrow${arrow}`);
}

test("all eight games can be won, by mouse and by keys", async () => {
  const page = await openGames();
  const win = async (name, moves) => {
    await click(page, name);
    expect(await status(page)).not.toMatch(/Solved/);
    await moves();
    await expectStatus(page, /^Solved/);
  };
  await win("Warm-up", async () => {
    await press(page, "Unit 1", "Right", 4);
    await press(page, "Unit 1", "Down", 4);
  });
  await win("2 Flip", () => drag(page, "Unit 1", [1.5, 1], [-1.5, -1]));
  await win("3 Swap", async () => {
    await drag(page, "Unit 1", [1.5, 1.5], [-1, 1.5]);
    await drag(page, "Unit 2", [-1, 0.5], [1.5, 1.5]);
    await press(page, "Unit 1", "Down", 4);
  });
  // An unsteady hand is drawn to the lines.
  await win("Silent", () => drag(page, "Unit 1", [0, 1], [0.2, 2], [-0.2, -2], [0, 0], [-2, 0.2], [2, -0.2]));
  await win("Matching", () => drag(page, OUTGOING, [1, 0], [-1, 2], [0.7, 0.5], [2, -1]));
  await win("Opposite", async () => {
    await press(page, OUTGOING, "Left", 8);
    await press(page, OUTGOING, "Up", 12);
  });
  await win("Continuous flip", async () => {
    await drag(page, "Unit 2", [0, 0], [0.2, -1]);
    await drag(page, OUTGOING, [1, 0], [0, -1]);
    await drag(page, INCOMING, [1, -1], [-1, -1]);
    await drag(page, OUTGOING, [0, -1], [-1, 0]);
    await drag(page, "Unit 2", [0, -1], [0, 0]);
  });
  await win("Continuous swap", async () => {
    for (const [receiver, slide, slides, pair, hand, hands] of [
      ["Unit 3", "Up", 6, "units 1 and 3", "Left", 6],
      ["Unit 1", "Down", 4, "units 1 and 2", "Left", 4],
      ["Unit 2", "Up", 4, "units 2 and 3", "Right", 6],
    ]) {
      await press(page, receiver, slide, slides);
      await page.getByLabel("Move together").selectOption(pair);
      await press(page, OUTGOING, hand, hands);
    }
    await press(page, "Unit 3", "Down", 6);
  });
  expect(await solvedCount(page)).toBe(8);
  await expectAccessible(page);
});

test("reaching the goal by a wrong path does not win", async () => {
  const page = await openGames();
  await click(page, "Continuous flip");
  await drag(page, "Unit 1", [1, 1], [-1, -1]);
  expect(await units(page)).toEqual(["-1, -1", "0, 0"]);
  await expectStatus(page, /function changed/);
  await click(page, "Rewind");
  expect(await units(page)).toEqual(["1, 1", "0, 0"]);

  // One leap, with both of its ends in the fibre.
  const screen = await screenOf(page, "Unit 1");
  await page.mouse.move(...screen([1, 1]));
  await page.mouse.down();
  await page.mouse.move(...screen([-1, -1]));
  await page.mouse.up();
  expect(await units(page)).toEqual(["-1, -1", "0, 0"]);
  await expectStatus(page, /function changed/);

  await click(page, "Silent");
  await drag(page, "Unit 1", [0, 1], [0, 2], [0, -2]);
  await expectStatus(page, /Traced: 50%/);
  await click(page, "Reset");
  await expectStatus(page, /Traced: 0%/);
  expect(await solvedCount(page)).toBe(0);
});

test("Show me ends at the goal, and is no win", async () => {
  const page = await openGames();
  await page.clock.install();
  for (const [name, goal, leavesTrail] of [
    ["Warm-up", ["1.5, 1"], false],
    ["2 Flip", ["-1.5, -1"], false],
    ["3 Swap", ["-1, 0.5", "1.5, 1.5"], false],
    ["Silent", ["2, 0"], true],
    ["Matching", ["2, 1", "-1, 1"], true],
    ["Opposite", ["2, 1", "1, -1"], true],
    ["Continuous flip", ["-1, -1", "0, 0"], true],
    ["Continuous swap", ["-1, 0.5", "1.5, 1.5", "0, 0"], true],
  ]) {
    await click(page, name);
    await click(page, "Show me");
    await expectStatus(page, /Showing|one way/);
    await page.clock.fastForward(20_000);
    await expectStatus(page, /one way/);
    expect(await units(page)).toEqual(goal);
    expect((await page.locator(".trail polyline").count()) > 0).toBe(leavesTrail);
  }
  expect(await solvedCount(page)).toBe(0);
});

test("a dark phone gets hints, and no sideways scrolling", async () => {
  const page = await openGames({ viewport: { width: 375, height: 700 }, colorScheme: "dark" });
  await click(page, "Continuous swap");
  await click(page, "Hint");
  expect(await page.getByRole("listitem").count()).toBe(1);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
  await expectAccessible(page);
});

test("a traced game is solved only while the curve is on the target", async () => {
  const page = await openGames();
  await click(page, "Matching");
  await drag(page, OUTGOING, [1, 0], [-1, 2], [2, -1]);
  await expectStatus(page, /^Solved/);
  await drag(page, OUTGOING, [2, -1], [2, 1]);
  await expectStatus(page, /off the target/);
});

test("a unit that is moved onto another hides neither", async () => {
  const page = await openGames();
  await click(page, "3 Swap");
  await drag(page, "Unit 1", [1.5, 1.5], [-1, 0.5]);
  const [first, second] = await Promise.all(["Unit 1", "Unit 2"].map((name) => handle(page, name).boundingBox()));
  expect(await units(page)).toEqual(["-1, 0.5", "-1, 0.5"]);
  expect(Math.hypot(first.x - second.x, first.y - second.y)).toBeGreaterThan(15);
});

test("an arrow key stops at the edge, and the walk outlives another game and a reload", async () => {
  const page = await openGames();
  await click(page, "Continuous flip");
  await press(page, "Unit 2", "Up", 4);
  await press(page, OUTGOING, "Left", 14);
  expect([await units(page), await status(page)]).toEqual([
    ["-1.25, 1", "2.25, 1"],
    expect.stringContaining("on the target"),
  ]);
  await click(page, "Warm-up");
  await click(page, "Continuous flip");
  await page.reload();
  await expect.poll(() => units(page)).toEqual(["-1.25, 1", "2.25, 1"]);
});

test("on a phone, Show me plays in sight", async () => {
  const page = await openGames({ viewport: { width: 390, height: 700 } });
  await click(page, "Continuous swap");
  await click(page, "Show me");
  const { y, height } = await page.getByRole("group", { name: "Units" }).boundingBox();
  expect([y > 0, y + height <= 700]).toEqual([true, true]);
});
