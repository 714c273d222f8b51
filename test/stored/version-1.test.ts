// Files that version 1 of each format wrote. Never regenerate them: every later release must still open them.

import { cpSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { convert, merge, parseNetwork, parseStudy, predict, report } from "../../src/index.ts";
import { lineOf } from "../../src/study/stored/lines.ts";
import { REVISION } from "../../src/fit/revision.ts";
import { scratch } from "../support/cli.ts";
import { forward } from "../support/networks.ts";

const read = (name) => readFileSync(new URL(`version-1/${name}`, import.meta.url), "utf8");

test("a stored network opens whole, and computes its target", () => {
  const network = parseNetwork(read("network.json"));
  expect(network).toEqual(JSON.parse(read("network.json")));
  expect(predict(network, [0.5])).toBeAllclose([Math.exp(0.5)], { absolute: 0.02 });
});

test("a stored study opens whole, and has a report", async () => {
  const study = parseStudy(read("study.json"));
  expect(study).toEqual(JSON.parse(read("study.json")));
  expect(await report(study)).toContain("The smallest found");
});

test("a stored shard's journal gives its fits", async () => {
  const journal = { lines: () => read("journal.txt").split("\n"), append: () => expect.unreachable() };
  const { fits } = await merge([["stored", journal]], { workers: 0 });
  expect(fits.map(({ nrmse }) => nrmse)).toEqual(JSON.parse(read("study.json")).fits.map(({ nrmse }) => nrmse));
});

test("a shard's journal of a later version is refused", async () => {
  const [first, ...rest] = read("journal.txt").trim().split("\n");
  const later = lineOf({ ...JSON.parse(first.slice(first.indexOf(" "))), version: 3 }).trim();
  const journal = { lines: () => [later, ...rest], append: () => expect.unreachable() };
  await expect(merge([["stored", journal]], { workers: 0 })).rejects.toThrow(/stored: version .* newer sloppynet/);
});

test("a stored path's waypoints are networks with one function", () => {
  const outputs = JSON.parse(read("path.json")).waypoints.map((waypoint) => forward(parseNetwork(waypoint), [0.5]));
  expect(outputs).toBeAllclose(Array(6).fill(Math.tanh(0.5)), { absolute: 1e-15 });
});

const folder = scratch();
cpSync(new URL("version-1", import.meta.url), folder.cwd, { recursive: true });
const SINE =
  "study sin(x) --domain=-3:3 --samples 32 --depths 1 --widths 2,3 --activations tanh,relu --top 2 --effort 0.05";
const errorsOf = ({ fits }) => fits.map(({ hidden, activation, seed, nrmse }) => [hidden, activation, seed, nrmse]);
const saysRevision = (stderr) => expect(stderr.includes("another revision")).toBe(REVISION > 1);

const NETWORKS = readdirSync(new URL("version-1/networks", import.meta.url)).map((name) => `networks/${name}`);

test.each([...NETWORKS, "folder/best.json", "folder/smallest.json"])("%s opens whole, and exports", async (name) => {
  const stored = JSON.parse(read(name));
  const network = parseNetwork(read(name));
  const point = stored.fittedTo.domain.map(([low, high]) => 0.3 * low + 0.7 * high);
  expect(network).toEqual(stored);
  expect(predict(network, [point])).toBeAllclose(forward(stored, point), { absolute: 1e-12 });
  expect(JSON.parse((await convert(network, "json")).content)).toEqual(stored);
});

test("figures without a fingerprint are not passed off as checked", async () => {
  expect((await convert(parseNetwork(read("networks/table.json")), "c")).header[1]).toContain("not checked");
});

test.each(["folder", "table-shards", "formula-shards"])("%s/study.json opens whole", async (name) => {
  const study = parseStudy(read(`${name}/study.json`));
  expect(study).toEqual(JSON.parse(read(`${name}/study.json`)));
  expect(await report(study)).toContain("The winner is");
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

test("a half-finished journal keeps its four fits, and gains only the other four", () => {
  const { status, stderr } = folder.run(`${SINE} --seeds 2 --out half`);
  const [before, after] = [read("half/journal.txt"), folder.read("half/journal.txt")];
  expect([status, after.startsWith(before), after.slice(before.length).trim().split("\n").length]).toEqual([
    0,
    true,
    4,
  ]);
  saysRevision(stderr);
});

test.each(["table-shards", "formula-shards"])("%s merge into the fits that they held", (name) => {
  const { status, stdout, stderr } = folder.run(`merge ${name}/2 ${name}/1 --json`);
  const [merged, stored] = [JSON.parse(stdout), JSON.parse(read(`${name}/study.json`))];
  expect([status, errorsOf(merged), merged.preview]).toEqual([0, errorsOf(stored), stored.preview]);
  expect(merged).toMatchObject({ target: stored.target, settings: stored.settings });
  saysRevision(stderr);
});

test("a network whose formula has two readings still exports", async () => {
  const stored = JSON.parse(read("networks/max-error.json"));
  const network = parseNetwork({ ...stored, fittedTo: { ...stored.fittedTo, formula: "x/2pi" } });
  expect((await convert(network, "c")).error).toMatchObject({ basis: "stored", nrmse: stored.accuracy.nrmse });
});
