// Files that release 0.3.0 wrote. Never regenerate them: every later release must still open them.

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { REVISION } from "../../src/fit/revision.ts";
import { convert, parseStudy, predictTable, readModel, readTable, report } from "../../src/index.ts";
import { scratch } from "../support/cli.ts";

const read = (name) => readFileSync(new URL(`version-2/${name}`, import.meta.url), "utf8");
const folder = scratch();
cpSync(new URL("version-2", import.meta.url), folder.cwd, { recursive: true });

const STUDIES = ["folder", "grown", "table", "classifier"];
const MODELS = [
  ...readdirSync(new URL("version-2/networks", import.meta.url)).map((name) => `networks/${name}`),
  ...STUDIES.flatMap((name) => [`${name}/best.json`, `${name}/smallest.json`]),
  "table/class.json",
  "classifier/class.json",
];
const SINE =
  "study sin(x) --domain=-3:3 --samples 32 --depths 1 --widths 2,3 --activations tanh,relu --top 2 --effort 0.05";
const errorsOf = ({ fits }) => fits.map(({ hidden, activation, seed, nrmse }) => [hidden, activation, seed, nrmse]);
const saysRevision = (stderr) => expect(stderr.includes("another revision")).toBe(REVISION > 2);

test.each(MODELS)("%s opens whole, with its figures, and exports", async (name) => {
  const model = await readModel(Buffer.from(read(name)));
  expect(model).toEqual(JSON.parse(read(name)));
  expect((await convert(model, "js")).content).toContain("export function");
});

test.each([...STUDIES, "table-shards", "formula-shards"])("%s/study.json opens whole", async (name) => {
  const study = parseStudy(read(`${name}/study.json`));
  expect(study).toEqual(JSON.parse(read(`${name}/study.json`)));
  expect(await report(study)).toContain("</html>");
});

test.each(["class", "best", "smallest"])("%s.json still predicts its table, with bands", async (name) => {
  const table = await readTable("load,wood\n1,oak\n4,ash");
  const { outputs, lower, upper } = predictTable(await readModel(Buffer.from(read(`table/${name}.json`))), table, {
    band: 0.9,
  });
  // The table is sin(load), plus 0 for oak and 2 for ash, with noise of up to 0.05.
  expect(outputs).toBeAllclose([Math.sin(1), 2 + Math.sin(4)], { absolute: 0.06 });
  expect([0, 1].map((i) => upper[i][0] - lower[i][0])).toBeAllclose([0.11, 0.11], { absolute: 0.05 });
});

test("a stored classifier still gives its labels", async () => {
  const table = await readTable("length,width\n0,0\n1,1\n2,0");
  const { labels } = predictTable(await readModel(Buffer.from(read("classifier/class.json"))), table);
  expect(labels).toEqual(["short", "middle", "long"]);
});

test("a stored folder is known as a study's own, and can be widened", () => {
  const { status, stderr } = folder.run(`${SINE} --seeds 3 --out folder`);
  expect(status).toBe(0);
  saysRevision(stderr);
  expect(folder.read("folder/journal.txt").startsWith(read("folder/journal.txt"))).toBe(true);
  expect(errorsOf(JSON.parse(folder.read("folder/study.json")))).toEqual(
    expect.arrayContaining(errorsOf(JSON.parse(read("folder/study.json")))),
  );
});

test("a table's stored folder carries on, and keeps its journal", () => {
  const { status, stderr } = folder.run("study woods.csv --top 2 --effort 0.05 --out table");
  expect([status, folder.read("table/journal.txt").startsWith(read("table/journal.txt"))]).toEqual([0, true]);
  saysRevision(stderr);
});

test("a half-finished journal keeps its four fits, and gains only the other four", () => {
  const { status, stderr } = folder.run(`${SINE} --seeds 2 --out half`);
  const [before, after] = [read("half/journal.txt"), folder.read("half/journal.txt")];
  expect([status, after.startsWith(before)]).toEqual([0, true]);
  expect(after.slice(before.length).trim().split("\n")).toHaveLength(4);
  saysRevision(stderr);
});

test.each(["table-shards", "formula-shards"])("%s merge into the fits that they held", (name) => {
  const { status, stdout, stderr } = folder.run(`merge ${name}/2 ${name}/1 --json`);
  const [merged, stored] = [JSON.parse(stdout), JSON.parse(read(`${name}/study.json`))];
  expect([status, errorsOf(merged), merged.preview]).toEqual([0, errorsOf(stored), stored.preview]);
  expect(merged).toMatchObject({ target: stored.target, settings: stored.settings });
  saysRevision(stderr);
});
