// Damaged input gives a result or an InputError: never another error, a trap or a hang.

import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DivergenceError, fit, InputError, parseNetwork, parseStudy, predict, report, study } from "../../src/index.ts";

const read = (name) => readFileSync(new URL(`version-1/${name}`, import.meta.url), "utf8");
const ODD = fc.constantFrom(null, -1, 0, 0.5, 1e300, -1e300, "", "x", true, [], [[]], [1], {}, undefined);

async function expectResultOrRefusal(attempt) {
  const failure = await Promise.resolve()
    .then(attempt)
    .then(
      () => null,
      (error) => error,
    );
  const refused = failure instanceof InputError || failure instanceof DivergenceError;
  expect(refused ? null : failure).toBeNull();
}

/** Follows `turns` into a document, and replaces what it finds there. */
function damage(node, [turn, ...turns], value) {
  const keys = typeof node === "object" && node ? Object.keys(node) : [];
  if (turn === undefined || keys.length === 0) return value;
  const key = keys[turn % keys.length];
  return Object.assign(Array.isArray(node) ? [...node] : { ...node }, { [key]: damage(node[key], turns, value) });
}

test.each([
  ["network.json", 400, (json) => predict(parseNetwork(json), [0.5])],
  ["study.json", 120, (json) => report(parseStudy(json))],
])("a damaged %s", async (name, numRuns, use) => {
  const whole = JSON.parse(read(name));
  const property = fc.property(fc.array(fc.nat(99), { minLength: 1, maxLength: 7 }), ODD, (turns, value) =>
    expectResultOrRefusal(() => use(JSON.stringify(damage(whole, turns, value)))),
  );
  await fc.assert(property, { seed: 1, numRuns });
});

test("a damaged journal gives the same study as none", async () => {
  const options = { domain: [-1, 1], depths: [1], widths: [1, 2], seeds: 1, samples: 16, shrink: false, workers: 0 };
  let text = "";
  const expected = await study("exp(x)", {
    ...options,
    journal: { lines: () => [], append: (more) => (text += more) },
  });
  const property = fc.property(
    fc.integer({ min: text.indexOf("\n", 1) + 1, max: text.length }),
    fc.nat(500),
    fc.string(),
    async (at, cut, noise) => {
      const lines = () => (text.slice(0, at) + noise + text.slice(at + cut)).split("\n");
      expect(await study("exp(x)", { ...options, journal: { lines, append() {} } })).toEqual(expected);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

const QUICK = { domain: [0.1, 1], samples: 8, hidden: [1], steps: 2 };

test("a damaged formula", async () => {
  const pieces = fc.array(
    fc.constantFrom(..."x y 2 1e9 . , ( ) | ^ * - / ; sin max log pi ² é to in null constructor".split(" "), " "),
    { maxLength: 8 },
  );
  await fc.assert(
    fc.property(pieces, (parts) => expectResultOrRefusal(() => fit(parts.join(""), QUICK))),
    { seed: 1, numRuns: 400 },
  );
});

test("a damaged option", async () => {
  const names = [
    ...Object.keys(QUICK),
    ..."activation optimizer weightDecay seed noise tolerance start inputs stopAt onProgress unknown".split(" "),
  ];
  const property = fc.property(fc.constantFrom(...names), ODD, (name, value) =>
    expectResultOrRefusal(() => fit("x^2", { ...QUICK, [name]: value })),
  );
  await fc.assert(property, { seed: 1, numRuns: 400 });
});
