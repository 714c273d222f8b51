// Studies with more fits than the store keeps weights for.

import { expect, test } from "vitest";
import { study } from "../../src/index.ts";
import { spaced } from "../support/networks.ts";

const x = spaced(-1, 1, 16);
const MANY = { depths: [1], widths: [1, 2], activations: ["tanh"], seeds: 9000, steps: 3, shrink: false };

test.each([
  ["a formula", "exp(x)", { domain: [-1, 1], samples: 16, tolerance: 0.1 }],
  ["a table", { x, y: x.map(Math.exp) }, {}],
])("%s's winner and top fits are the networks that were fitted, with or without a journal", async (_, target, own) => {
  const fitted = [];
  const result = await study(target, { ...MANY, ...own, onFit: ({ index, network }) => (fitted[index] = network) });
  const detailed = [result.best, ...result.classes[0].top];
  expect(detailed.map(({ network }) => network.layers)).toEqual(detailed.map(({ index }) => fitted[index].layers));

  let text = "";
  const journal = { lines: () => text.split("\n"), append: (more) => (text += more) };
  expect(JSON.stringify(await study(target, { ...MANY, ...own, journal }))).toBe(JSON.stringify(result));
  expect(text.trim().split("\n")).toHaveLength(1 + 18_000);
});
