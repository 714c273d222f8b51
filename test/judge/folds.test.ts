// Related rows stay together, on tables whose structure is known by construction.

import { expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import { merge, readTable, study, studyShard } from "../../src/index.ts";
import { foldsOf } from "../../src/judge/folds.ts";
import { studyCommand } from "../../src/report/command.ts";
import { workloadOf } from "../support/judging.ts";
import { times } from "../support/networks.ts";

const folds = async (target, options) => foldsOf((await workloadOf(target, options)).problem, 0);
/** The mean number of folds over which the rows with one key are spread. */
function spread({ rows, foldOf }, keyOf) {
  const keys = Array.from(rows, (row) => keyOf(row));
  return new Set(keys.map((key, place) => `${key} ${foldOf[place]}`)).size / new Set(keys).size;
}
const walk = (random, length, level = 0) => times(length, () => (level = 0.97 * level + random.normal()));

test.each([1, 2, 3, 10])("shuffled readings of %d inputs that are nearly equal share a fold", async (inputs) => {
  const random = new Random("readings", inputs);
  const conditions = times(40, (i) => times(inputs, (k) => (k === 0 ? i / 40 : random.uniform())));
  const owners = Array.from(random.permutation(200), (place) => place % 40);
  const x = owners.map((owner) => conditions[owner].map((value) => value + 2e-4 * random.normal()));
  const data = { x, y: x.map(() => random.normal()) };
  const found = await folds(data);
  expect([spread(found, (row) => owners[row]), new Set(found.unitOf).size]).toEqual([1, 40]);
  expect(found.note).toContain("nearly equal inputs");
  expect(new Set((await folds(data, { groups: "none" })).unitOf).size).toBe(200);
});

test.each([1, 2, 5])("independent rows of %d inputs, and grids, are dealt out singly", async (inputs) => {
  const random = new Random("independent", inputs);
  const scattered = times(300, () => times(inputs, () => random.normal()));
  const grid = times(1200, (i) => [i % 60, Math.floor(i / 60)]);
  for (const x of [scattered, grid]) {
    const found = await folds({ x, y: x.map(([a]) => a) });
    expect([new Set(found.unitOf).size, found.note]).toEqual([x.length, undefined]);
  }
});

test.each([2, 3, 6])("%d interleaved records are held out in stretches", async (count) => {
  const random = new Random("records", count);
  const [x, y] = times(2, () => times(count, () => walk(random, 200)));
  const mixed = (records) => times(200 * count, (i) => records[i % count][Math.floor(i / count)]);
  expect(spread(await folds({ x: mixed(x), y: mixed(y) }), (row) => Math.floor(row / (40 * count)))).toBe(1);
});

test("a run of one label stays whole in a record, but not in a table that is only sorted", async () => {
  const random = new Random("runs");
  const y = times(300, (i) => "abacbcab"[Math.floor(i / 40)]);
  expect(spread(await folds({ x: walk(random, 300), y }), (row) => Math.floor(row / 40))).toBe(1);
  const sorted = y.toSorted((a, b) => a.localeCompare(b));
  const found = await folds({ x: sorted.map((label) => 9 * "abc".indexOf(label) + random.normal()), y: sorted });
  expect([spread(found, (row) => sorted[row]), found.note]).toEqual([5, undefined]);
});

const random = new Random("visits");
const ROWS = times(120, (i) => [
  `site ${i % 12}`,
  `2024-${String(1 + Math.floor(i / 10)).padStart(2, "0")}-15`,
  random.normal(),
]);
const visits = (columns) =>
  readTable(
    [
      [...["site", "day", "x"].filter((_, k) => columns.includes(k)), "y"],
      ...ROWS.map((row, i) => [...columns.map((k) => row[k]), row[2] + Math.sin(i * i) / 9]),
    ].join("\n"),
  );

test("--groups keeps each group in one fold, and its column is no input", async () => {
  const { problem } = await workloadOf(await visits([0, 2]), { groups: "SITE" });
  expect([problem.fittedTo.inputs, spread(foldsOf(problem, 0), (row) => row % 12)]).toEqual([["x"], 1]);
});

test("a column of times is never the output, and is an input only if it is named or alone", async () => {
  const columns = async (header, options) => {
    const table = await readTable(
      [header, ...times(30, (i) => header.split(",").map((_, k) => Math.sin(i + k * k)))].join("\n"),
    );
    const { inputs, outputs } = (await workloadOf(table, { time: "t", ...options })).problem.fittedTo;
    return `${inputs.join()} ${outputs.join()}`;
  };
  expect([
    await columns("y,t"),
    await columns("x,y,t", { inputs: "x" }),
    await columns("x,y,t", { inputs: "t,x" }),
  ]).toEqual(["t y", "x y", "t,x y"]);
});

test("--time holds out each later period, and never the first", async () => {
  const { rows, foldOf, forward, count } = await folds(await visits([1, 2]), { time: "day" });
  expect([forward, count]).toEqual([true, 5]);
  expect(Array.from(foldOf)).toEqual(Array.from(rows, (row) => Math.floor(row / 20) - 1));
});

test.each([
  [{ groups: "site", time: "day" }, "not both"],
  [{ time: "site" }, 'has "site 0"'],
  [{ groups: "plot" }, 'no column "plot"'],
  [{ groups: [1, 2] }, "a column's name for a table"],
])("%j is refused", async (options, message) => {
  await expect(study(await visits([0, 1, 2]), options)).rejects.toThrow(message);
});

test("a study says how it held rows out, in its notes and its command, and its shards agree", async () => {
  const [table, options] = [
    await visits([0, 2]),
    { groups: "site", depths: [1], widths: [1], seeds: 1, shrink: false, workers: 0 },
  ];
  const result = await study(table, options);
  expect(result.notes).toEqual(['Each of the 12 groups of "site" was held out whole.']);
  expect(studyCommand(result)).toContain("--groups=site");
  let text = "";
  const journal = { lines: () => text.split("\n"), append: (more) => (text += more) };
  await studyShard(table, [1, 1], { ...options, journal });
  expect(await merge([["one", journal]], { workers: 0 })).toEqual(result);
  await expect(study(table, { ...options, groups: undefined, inputs: "x", journal })).rejects.toThrow(
    "setting of groups",
  );
  await expect(study("x", { domain: [0, 1], time: "x" })).rejects.toThrow("--time does not apply");
});
