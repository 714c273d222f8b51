import { expect, test } from "vitest";
import { convert, fit, readTable, shrink, study } from "../../dist/node/index.js";
import { downloaded, errorsOn, expectAccessible, labOpener, press, reach } from "./support/lab.ts";

const open = await labOpener();
const SMALL = "?activations=tanh&depths=1&seeds=1&seed=4";
const SWEEP = { activations: ["tanh"], depths: [1], seeds: 1, seed: 4, shrink: false };

test("a study gives Node's numbers and winner, at any ε, and a bad formula loses nothing", async () => {
  const page = await open(SMALL);
  await reach(page, "done");
  const { fits, best } = await study("sin(x)", { ...SWEEP, domain: "-pi:pi" });
  const errors = fits.map(({ classError }) => classError);
  expect(await errorsOn(page)).toEqual(errors);
  expect(JSON.parse(await downloaded(page, ".json"))).toEqual(best.network);

  await page.getByRole("slider", { name: /Tolerance/ }).fill("-4");
  const tight = await study("sin(x)", { ...SWEEP, domain: "-pi:pi", tolerance: 1e-4 });
  expect(await page.getAttribute("[data-fit][aria-selected=true]", "data-fit")).toBe(String(tight.best.index));
  expect(page.url()).toContain("tolerance=0.0001");
  expect(await downloaded(page, "Download the report")).toContain("--tolerance=0.0001");

  await page.getByLabel("Formula").fill("sin(x");
  await press(page, "Run");
  await page.waitForSelector("#fault-target");
  expect(await errorsOn(page)).toEqual(errors);
  await expectAccessible(page);
});

test("a dropped table is studied", async () => {
  const csv = `t,<b>height</b>\n${Array.from({ length: 120 }, (_, k) => `${k},${Math.sqrt(k + 1)}`).join("\n")}`;
  const page = await open(SMALL);
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "growth.csv"));
    return transfer;
  }, csv);
  await page.dispatchEvent(".study", "drop", { dataTransfer });
  await page.getByText('"<b>height</b>" from "t"').first().waitFor();
  await reach(page, "done");
  const { fits } = await study(await readTable(csv), SWEEP);
  expect(await errorsOn(page)).toEqual(fits.map(({ classError }) => classError));
});

test("a link to a large sweep waits for a click, and Stop keeps the fits so far", async () => {
  const page = await open("?seeds=200");
  await page.getByText("then press Run").waitFor();
  await press(page, "Run");
  await page.waitForSelector("[data-fit]");
  await press(page, "Stop");
  await reach(page, "stopped");
  const errors = await errorsOn(page);
  await page.waitForTimeout(400);
  expect(errors).not.toEqual([]);
  expect(await errorsOn(page)).toEqual(errors);
});

test("a model file is shrunk against the target, as in Node", async () => {
  const { network } = await fit("sin(x)", { domain: "-pi:pi", hidden: [6] });
  const page = await open(SMALL);
  await reach(page, "done");
  const buffer = Buffer.from(JSON.stringify(network));
  await page.setInputFiles("input[type=file]", { name: "mine.json", mimeType: "application/json", buffer });
  await page.getByText("(mine.json)").waitFor();
  await press(page, "Shrink");
  const smallest = await shrink(network, "sin(x)", { tolerance: 0.01, seed: 4 });
  await page.getByRole("heading", { name: new RegExp(`^${smallest.nonzero} nonzero`) }).waitFor();
  expect(JSON.parse(await downloaded(page, ".json"))).toEqual(smallest.network);
  await expectAccessible(page);
});

test("a safetensors file asks for its activations, and downloads as source code", async () => {
  const { network } = await fit("sin(x)", { domain: "-pi:pi", hidden: [4] });
  const written = Buffer.from((await convert(network, "safetensors")).content);
  // Other programs do not record the activations.
  const buffer = Buffer.from(written.toString("latin1").replace('"activations"', '"annotations"'), "latin1");
  const page = await open(SMALL);
  await reach(page, "done");
  await page.setInputFiles("input[type=file]", { name: "mine.safetensors", mimeType: "text/plain", buffer });
  await page.getByLabel("The activation of each layer").fill("tanh,identity");
  await press(page, "Read the model");
  await page.getByText("(mine.safetensors)").waitFor();
  const source = await import(`data:text/javascript,${encodeURIComponent(await downloaded(page, ".js"))}`);
  expect(source.network(1)).toBeAllclose(Math.sin(1), { absolute: 0.01 });
});

test("a quick stroke across the plane becomes the target", async () => {
  const page = await open(SMALL);
  await press(page, "Draw a curve");
  const { x, y, width, height } = await page.locator(".paper").boundingBox();
  await page.mouse.move(x + 0.04 * width, y + 0.1 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.99 * width, y + 0.1 * height, { steps: 2 });
  await page.mouse.up();
  const [, ...rows] = (await downloaded(page, "Save drawn.csv")).trim().split("\n");
  expect(rows.map((row) => Number(row.split(",")[1]))).toBeAllclose(Array(rows.length).fill(0.8), { absolute: 0.02 });
});
