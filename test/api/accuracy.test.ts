// A stated error belongs to the very network that it travels with.

import { expect, test } from "vitest";
import * as sloppynet from "../../src/index.ts";
import { plainNrmse, spaced } from "../support/networks.ts";

const { convert, fit, parseNetwork, reduce, shrink } = sloppynet;
const x = spaced(-3, 3, 60);
const table = { x, y: x.map((value) => Math.sin(2 * value)) };
const { network } = await fit(table, { hidden: [14] });
const statement = async (one) => (await convert(one, "c")).header[1];

test("an export says which error it states, and that is the network's own", async () => {
  const [, stated] = /on the training rows .*: NRMSE (\S+), largest \S+ \(absolute\)/.exec(await statement(network));
  expect(Number(stated)).toBeAllclose(plainNrmse(network, x, table.y), { relative: 0.01 });
  expect(await statement(parseNetwork((await convert(network, "json")).content))).toBe(await statement(network));
  expect(await statement((await fit(Math.exp, { domain: [0, 1], hidden: [1] })).network)).toContain("unseen points");
});

test("a network that was reduced with a tolerance states no error", async () => {
  const reduced = reduce(network, { tolerance: 0.3 }).network;
  expect(plainNrmse(reduced, x, table.y)).toBeGreaterThan(100 * network.accuracy.nrmse);
  expect(await statement(reduced)).toBe("Error: not known.");
});

test.each([
  ["reduce", () => reduce(network).network],
  ["withParameters", () => sloppynet.withParameters(network, sloppynet.flatten(network))],
  ["foldScaling", () => sloppynet.foldScaling(network)],
  ["flipUnit", () => sloppynet.flipUnit(network, 0)],
  ["convertActivation", () => sloppynet.convertActivation(network, "sigmoid")],
  ["randomEquivalent", () => sloppynet.randomEquivalent(network, 1)],
])("%s passes no figures on", (_, change) => {
  expect([change().accuracy, change().accuracy]).toEqual([undefined, undefined]);
});

test.each([
  ["a weight", (copy) => (copy.layers[1].weights[0][3] += 1e-9)],
  ["an activation", (copy) => (copy.layers[0].activation = "sin")],
  ["the scaling", (copy) => (copy.scaling.outputMean[0] += 1)],
  ["the domain", (copy) => (copy.fittedTo.domain[0][1] = 30)],
])("a user's edit of %s voids the figures", async (_, edit) => {
  const copy = structuredClone(network);
  expect(await statement(copy)).toContain("training rows");
  edit(copy);
  expect([await statement(copy), parseNetwork(JSON.stringify(copy)).accuracy]).toEqual([
    "Error: not known.",
    undefined,
  ]);
});

test("a network that shrink hands back unchanged has the figures of the new target", async () => {
  const line = (await fit("2x", { domain: [0, 1], hidden: [], outputBias: false })).network;
  const rows = { x, y: x.map((value) => 2 * value + 0.02 * Math.sin(50 * value)) };
  const result = await shrink(line, rows, { effort: 0.01, workers: 0 });
  expect(result.network.fittedTo.formula).toBeUndefined();
  expect(result.network.accuracy.nrmse).toBeAllclose(plainNrmse(result.network, x, rows.y), { relative: 1e-9 });
});

test("unknown fields that could change the outputs are refused, and remarks are not", () => {
  expect(() => parseNetwork({ ...network, outputLink: "exp" })).toThrow("outputLink is not known");
  expect(() => parseNetwork({ ...network, scaling: { ...network.scaling, log: [true] } })).toThrow("scaling.log");
  expect(parseNetwork({ ...network, comment: "for the pump" })).toEqual(network);
});

test.each([
  ["x*y/(x+y)", (a, b) => (a * b) / (a + b)],
  ["sqrt(x)+log(y)", (a, b) => Math.sqrt(a) + Math.log(b)],
])("on two log scales, the NRMSE of %s is its mean over the domain", async (formula, truth) => {
  const [low, high, count] = [1e-4, 100, 300];
  const edge = (i) => low * (high / low) ** (i / count);
  const cells = Array.from({ length: count }, (_, i) => ({ at: edge(i + 0.5), width: edge(i + 1) - edge(i) }));
  const points = cells.flatMap((a) => cells.map((b) => [a.at, b.at]));
  const shares = cells.flatMap((a) => cells.map((b) => (a.width * b.width) / (high - low) ** 2));
  const meanOf = (values) => values.reduce((total, value, i) => total + shares[i] * value, 0);
  const wanted = points.map((point) => truth(...point));
  const variance = meanOf(wanted.map((value) => value ** 2)) - meanOf(wanted) ** 2;
  for (const seed of [0, 1, 2]) {
    const fitted = (await fit(formula, { domain: `${low}:${high},${low}:${high}`, hidden: [5], seed })).network;
    const squares = sloppynet.predict(fitted, points).map(([value], i) => (value - wanted[i]) ** 2);
    expect(fitted.encoding.inputs.map(({ kind }) => kind)).toEqual(["log", "log"]);
    expect(fitted.accuracy.nrmse).toBeAllclose(Math.sqrt(meanOf(squares) / variance), { relative: 0.04 });
  }
});
