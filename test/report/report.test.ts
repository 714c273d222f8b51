import { execFileSync } from "node:child_process";
import { parseHTML } from "linkedom/worker";
import { expect, test } from "vitest";
import { spectrumFigure, studySeries } from "../../src/figures.ts";
import { analyze, fit, InputError, parseStudy, readTable, report, study } from "../../src/index.ts";
import { studyCommand } from "../../src/report/command.ts";

const SMALL = { domain: "-pi:pi", widths: [2, 3], seeds: 1, workers: 0, effort: 0.02 };
const result = await study("sin(x)", { ...SMALL, noise: [0, 0.02] });
const figuresIn = (html) =>
  [...parseHTML(html).document.querySelectorAll("figure")].map((figure) => figure.dataset.name);

test("a report rebuilt from study.json is the same page", async () => {
  const html = await report(result);
  expect(await report(parseStudy(JSON.stringify(result)))).toBe(html);
  expect(figuresIn(html)).toEqual(
    expect.arrayContaining(["fit-1-1", "class-size", "hessian-spectrum", "steps", "pareto", "history"]),
  );
  expect(html).not.toMatch(/NaN(?!\()|undefined</);
});

test("the command in the report repeats the study", () => {
  const command = studyCommand(result).replace("sloppynet", "node dist/node/cli.js");
  expect(JSON.parse(execFileSync("sh", ["-c", `${command} --json`], { encoding: "utf8" }))).toEqual(
    JSON.parse(JSON.stringify(result)),
  );
});

test("no rung of a ladder is under its noise floor", () => {
  const series = studySeries(result);
  const rungs = spectrumFigure("gaussNewton", series, 0.01).plot.marks.flatMap((mark) =>
    mark.data.filter((row) => row.size !== undefined),
  );
  expect(rungs.length).toBeGreaterThan(20);
  for (const { tick, size } of rungs)
    expect(size).toBeGreaterThan(series.find((one) => one.tick === tick).gaussNewton.noiseFloor);
});

test("file and column names stay text", async () => {
  const name = "</title></script><img src=x>";
  const rows = Array.from({ length: 40 }, (_, i) => `${i / 7},${Math.sin(i / 7)}`);
  const table = await readTable([`${name},<b>y</b>`, ...rows].join("\n"), { source: `<i>${name}` });
  const { document } = parseHTML(await report(await study(table, { widths: [2], depths: [1], workers: 0 })));
  expect(document.querySelectorAll("img, b, i")).toHaveLength(0);
  expect(document.querySelector(".target").textContent).toContain(name);
});

test("one network's report has the figures that apply to it", async () => {
  const fitted = await fit("x*y", { domain: "0:1,0:1", hidden: [3] });
  const shared = [
    "predicted-1",
    "residuals-1",
    "fit-1-1",
    "fit-2-1",
    "hessian-spectrum",
    "gauss-newton-spectrum",
    "causes",
    "diagram",
    "directions",
    "steps",
  ];
  expect(figuresIn(await report(fitted))).toEqual([...shared, "history"]);
  expect(figuresIn(await report(await analyze(fitted.network, "x*y")))).toEqual(shared);
});

test("a study in which every fit diverged still has a report", async () => {
  const failed = await study("x", {
    ...SMALL,
    activations: ["relu"],
    optimizer: "adam",
    learningRate: 1e200,
    steps: 5,
  });
  expect(await report(failed)).toContain("Every fit diverged");
});

test("ten thousand fits make a report under 5 MB", async () => {
  const fits = Array.from({ length: 10_000 }, (_, k) => ({
    ...result.fits[k % result.fits.length],
    seed: k,
    largestWeight: 1 + k,
  }));
  expect((await report({ ...result, fits })).length).toBeLessThan(5e6);
});

test("a damaged study is refused, with the part named", () => {
  const damaged = { ...result, classes: result.classes.map((one) => ({ ...one, pareto: [9999] })) };
  expect(() => parseStudy(damaged)).toThrow(
    new InputError('The study is damaged: "classes" does not agree with the rest.'),
  );
});
