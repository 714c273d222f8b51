// Files that version 1 of each format wrote. Never regenerate them: every later release must still open them.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { merge, parseNetwork, parseStudy, predict, report } from "../../src/index.ts";
import { lineOf } from "../../src/study/journal.ts";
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
  const later = lineOf(first.slice(first.indexOf(" ") + 1).replace('"version":1', '"version":2')).trim();
  const journal = { lines: () => [later, ...rest], append: () => expect.unreachable() };
  await expect(merge([["stored", journal]], { workers: 0 })).rejects.toThrow(/stored: version .* newer sloppynet/);
});

test("a stored path's waypoints are networks with one function", () => {
  const outputs = JSON.parse(read("path.json")).waypoints.map((waypoint) => forward(parseNetwork(waypoint), [0.5]));
  expect(outputs).toBeAllclose(Array(6).fill(Math.tanh(0.5)), { absolute: 1e-15 });
});
