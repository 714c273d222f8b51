// The study view after a reload, Back, a second file, a moved ε or a failure.

import { expect, test } from "vitest";
import { analyze, convert, fit, readNetwork, readTable, study } from "../../dist/node/index.js";
import { times } from "../support/networks.ts";
import { squares, workbook } from "../support/workbook.ts";
import { choose, downloaded, errorsOn, expectAccessible, labOpener, press, reach } from "./support/lab.ts";

const open = await labOpener();
const SMALL = "?activations=tanh&depths=1&seeds=1";
const SWEEP = { activations: ["tanh"], depths: [1], seeds: 1, shrink: false };

const ROWS = times(90, (i) => [i / 30 + 0.01, Math.sin(i / 15) + 0.1 * Math.sin(i * i)]);
const CSV = ["dose,yield", ...ROWS].join("\n");
const titled = (page, name) => page.getByRole("heading", { name: `networks fit ${name}` }).waitFor();
const finished = (page, name) => titled(page, name).then(() => reach(page, "done"));
const verdict = (page) => page.locator(".study-class [role=status]").textContent();

async function runFormula(page, formula) {
  await page.getByLabel("Formula").fill(formula);
  await press(page, "Run");
  await finished(page, formula);
}

test("a table's link asks for its file, and then gives the same study", async () => {
  const page = await open(SMALL);
  await choose(page, { "trial.csv": CSV });
  await finished(page, "trial.csv");
  await page.getByLabel("Role of dose").selectOption("output");
  await page.getByText('"dose" from "yield"').first().waitFor();
  await reach(page, "done");
  const errors = await errorsOn(page);
  await page.reload();
  await page.getByText("Open or drop it to go on").waitFor();
  expect(await errorsOn(page)).toEqual([]);
  await choose(page, { "trial.csv": CSV });
  await finished(page, "trial.csv");
  expect(await errorsOn(page)).toEqual(errors);
  await expectAccessible(page);
});

test("Back returns to the last study, also across a visit to the games", async () => {
  const page = await open(SMALL);
  await runFormula(page, "x^2");
  for (const name of ["Games", "Study"]) await page.getByRole("link", { name }).click();
  await runFormula(page, "x^3");
  await page.goBack();
  await finished(page, "x^2");
  expect(await page.getByLabel("Formula").inputValue()).toBe("x^2");
  await page.goBack();
  expect(await page.getByRole("heading", { name: "Warm-up" }).isVisible()).toBe(true);
});

test("a shrunk network is what is downloaded, outlives a reload, and goes when ε passes it", async () => {
  const page = await open(`${SMALL}&effort=0.1`);
  await press(page, "Run");
  await reach(page, "done");
  const winner = await downloaded(page, ".json");
  await press(page, "Shrink");
  await page.getByText("(the smallest found)").waitFor();
  const smallest = await downloaded(page, ".json");
  expect(smallest.length).not.toBe(winner.length);
  await page.reload();
  await page.getByText("(the smallest found)").waitFor();
  expect(await downloaded(page, ".json")).toBe(smallest);
  await page.getByRole("slider", { name: /Tolerance/ }).fill("-5");
  await page.getByText("now outside ε").waitFor();
  await expect.poll(() => page.getByText("The smallest found").count()).toBe(0);
});

test.each(["with", "before"])("a model that comes %s its data is set against that", async (order) => {
  const table = await readTable(CSV);
  const { content } = await convert((await fit(table, { hidden: [2] })).network, "onnx");
  const page = await open(SMALL);
  await reach(page, "done");
  for (const files of order === "with" ? [{ "m.onnx": content, "trial.csv": CSV }] : [{ "m.onnx": content }])
    await choose(page, files);
  await page.getByText(order === "with" ? "is set against" : "waits for its target").waitFor();
  if (order === "before") await choose(page, { "trial.csv": CSV });
  const { nrmse } = await analyze(await readNetwork(content), table);
  expect(await page.getByText(/The network has 7 parameters/).textContent()).toContain(
    `NRMSE ${Number(nrmse.toPrecision(3))} on the table`,
  );
});

test("on a table at another ε, the page, its downloads and its command have the library's winner", async () => {
  const page = await open("?seeds=1");
  await choose(page, { "trial.csv": CSV });
  await finished(page, "trial.csv");
  await page.getByRole("slider", { name: /Tolerance/ }).fill("-0.8");
  const { best } = await study(await readTable(CSV), { seeds: 1, shrink: false, tolerance: 0.16 });
  expect(JSON.parse(await downloaded(page, ".json"))).toEqual(best.network);
  expect(await verdict(page)).toContain(`with ${best.parameters} parameters`);
  expect((await downloaded(page, "Download the report")).replaceAll("&#39;", "'")).toContain(await verdict(page));
  expect(await page.locator("pre").textContent()).toContain("--tolerance=0.16");
  await page.getByRole("img", { name: "The class, with its band" }).waitFor();
});

test("a doubtful decimal mark and a choice of sheets are settled on the page", async () => {
  const page = await open(SMALL);
  await choose(page, { "marks.csv": ["a;b", ...times(60, (i) => `${i + 1},250;${(i * i + 1) % 997},500`)].join("\n") });
  expect(await page.getByRole("alert").textContent()).toMatch(/^(?!.*--).*Decimal mark/);
  expect(await page.getByRole("region", { name: "First rows" }).textContent()).toContain("1,250;1,500");
  await page.getByLabel("Decimal mark").selectOption(",");
  await finished(page, "marks.csv");

  await choose(page, { "book.xlsx": workbook(squares(4), squares(60)) });
  await expect.poll(() => page.getByRole("alert").textContent()).toContain("“Sheet”");
  await page.getByLabel("Sheet").selectOption("new");
  await finished(page, "book.xlsx");
  expect(await page.locator("pre").textContent()).toContain("--sheet=new");
});

test("widths are read as on the command line, ε may have a decimal comma, and nonsense is named", async () => {
  const page = await open(`${SMALL}&widths=1..4&tolerance=0,05`);
  await press(page, "Run");
  await reach(page, "done");
  const { fits } = await study("sin(x)", { ...SWEEP, domain: "-pi:pi", widths: [1, 2, 3, 4], tolerance: 0.05 });
  expect(await errorsOn(page)).toEqual(fits.map(({ classError }) => classError));
  await page.getByText("Which networks are tried").click();
  await page.getByLabel("Widths").fill("wide");
  await press(page, "Run");
  expect(await page.getByRole("alert").textContent()).toBe('“Widths” is "wide". Expected a number.');
});

test("a study that is stopped passes no verdict on ε", async () => {
  const page = await open("?seeds=200&tolerance=1e-12");
  await press(page, "Run");
  await titled(page, "sin(x)");
  await press(page, "Stop");
  expect(await verdict(page)).toContain("ended early");
});

test("a largest error is shown with its proof, and with the growth that reached it", async () => {
  const page = await open("?formula=sqrt(x)&domain=0:1&metric=largest&tolerance=0.001&seeds=1");
  await page.getByRole("img", { name: "Growing beyond the sweep" }).waitFor();
  expect(await verdict(page)).toMatch(/absolute error is proven.*grew/);
  await page.getByRole("img", { name: "Residuals" }).getByText("proven, ±").waitFor();
});

test("a classifier of two inputs shows its labels, and where its members disagree", async () => {
  const points = times(150, (i) => [Math.sin(i), Math.cos(i * i)]);
  const page = await open("?seeds=1");
  await choose(page, {
    "disc.csv": ["x,y,side", ...points.map(([x, y]) => [x, y, x * x + y * y < 0.8 ? "in" : "out"])].join("\n"),
  });
  const names = ["Predicted against observed labels", "Where the members disagree", "Which inputs matter"];
  for (const name of names) await page.getByRole("img", { name }).waitFor();
  const report = await downloaded(page, "Download the report");
  expect(names.filter((name) => report.includes(`<h3>${name}`))).toEqual(names);
});

test("a worker's failure is shown, and the next run works", async () => {
  const page = await open("?seeds=200");
  await press(page, "Run");
  await page.evaluate(() => {
    globalThis.Worker = new Proxy(Worker, {
      construct(Real, args) {
        globalThis.Worker = Real;
        const worker = new Real(...args);
        setTimeout(() => worker.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })), 100);
        return worker;
      },
    });
  });
  await press(page, "Run");
  expect(await page.getByRole("alert").textContent()).toMatch(/The worker failed.*out of memory/);
  await page.getByText("Which networks are tried").click();
  await page.getByLabel("Starts of each").fill("1");
  await runFormula(page, "x^2");
});
