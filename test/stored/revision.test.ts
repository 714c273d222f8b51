import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { REVISION } from "../../src/fit/revision.ts";
import { study } from "../../src/index.ts";
import { lineOf } from "../../src/study/stored/lines.ts";
import { spaced } from "../support/networks.ts";

const SWEEP = { depths: [1, 2], widths: [2], seeds: 1, shrink: false, workers: 0 };
const x = spaced(-1, 1, 2000);
const few = spaced(-1, 1, 60);
const JOBS = [
  ["sin(3x)", { domain: [-1, 1], noise: [0, 0.1] }],
  ["x*y", { domain: "0:1,0:1", maxError: 0.05 }],
  ["abs(x)", { domain: [-1, 1], optimizer: "adam", steps: 50, batchSize: 64 }],
  [{ x, y: x.map((value, i) => value * value + (i % 7) / 50) }, { optimizer: "lbfgs" }],
  ["exp(x)", { domain: [0.1, 9], relativeError: 0.01, log: "x,y" }],
  [{ x: few, y: few.map(Math.cos) }, { weights: few.map((value) => 2 + value) }],
  [
    { x: few, y: few.map(Math.exp) },
    { maxError: 0.01, float32: true },
  ],
  [{ x: few, y: few.map((value, i) => (value + (i % 3) / 4 > 0 ? "up" : "down")) }, {}],
  [{ x: few, y: few.map((value, i) => ["low", "middle", "high"][Math.floor(value + 1 + (i % 2) / 2)]) }, {}],
];

/** A record, not a check of correctness. Add a line for a new revision; never change an old one. */
const DIGESTS = {
  1: "7a2848ca7115db07",
  2: "27efc7a563d9de21",
  3: "7ae077d815daee24",
};

test("the revision is raised whenever the bits of a fit change", async () => {
  const digest = createHash("sha256");
  for (const [target, options] of JOBS) {
    const { fits } = await study(target, { ...SWEEP, ...options });
    digest.update(JSON.stringify(fits.map((fit) => [fit.nrmse, fit.classError, fit.effectiveRank, fit.steps])));
  }
  expect(digest.digest("hex").slice(0, 16)).toBe(DIGESTS[REVISION]);
});

test("fits of another revision are kept and used, and the study says so", async () => {
  let text = "";
  const journal = {
    lines: () => text.split("\n"),
    append: (more) => (text += more),
    clear: () => expect.unreachable(),
  };
  const options = { ...SWEEP, domain: [-1, 1], journal };
  expect((await study("exp(x)", options)).notes).toBeUndefined();
  const documents = text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line.slice(line.indexOf(" "))));
  text = documents
    .slice(0, 3)
    .map((document) => lineOf({ ...document, revision: REVISION + 1 }))
    .join("");
  expect((await study("exp(x)", options)).notes).toEqual([expect.stringMatching(/^2 of 6 fits .* another revision/)]);
});

test("fits of another revision are judged on the narrow features that this one finds", async () => {
  let text = "";
  const options = {
    ...SWEEP,
    domain: "-pi:pi",
    journal: { lines: () => text.split("\n"), append: (more) => (text += more) },
  };
  const formula = "sin(x)+5exp(-(2000(x-1))^2)";
  await study(formula, options);
  const flattered = (line) => {
    const document = JSON.parse(line.slice(line.indexOf(" ")));
    return document.measures
      ? { ...document, revision: 1, measures: { ...document.measures, nrmse: 1e-3, classError: 1e-3 } }
      : document;
  };
  text = text.trim().split("\n").map(flattered).map(lineOf).join("");
  expect((await study(formula, options)).classes[0].size).toBe(0);
});
