import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { analyze, convert, fit, parseNetwork, readNetwork, readTable, report, rescaleUnit } from "../../src/index.ts";
import { scratch } from "../support/cli.ts";
import { layer, networkOf, spaced, TWO_OUTPUTS } from "../support/networks.ts";

const { run, write } = scratch();

test("the count of directions that matter does not depend on how ReLU units are scaled", async () => {
  const { network } = await fit("sin(3x)", { domain: [-1, 1], hidden: [6, 5], activation: "relu", steps: 40 });
  const [first, second, last] = network.layers;
  const silenced = { ...network, layers: [first, second, { ...last, weights: [last.weights[0].with(0, 0)] }] };
  for (const given of [network, silenced]) {
    const results = [];
    for (const factor of [1, 10, 100, 1e-4]) {
      let scaled = given;
      for (let unit = 0; unit < 5; unit++) scaled = rescaleUnit(rescaleUnit(scaled, unit, factor), unit, factor, 1);
      results.push(await analyze(scaled, "sin(3x)"));
    }
    expect(new Set(results.map((result) => result.determinedDirections)).size).toBe(1);
    expect(results[2].hessian.eigenvalues[0]).toBeGreaterThan(100 * results[0].hessian.eigenvalues[0]);
  }
});

test("the loss is named, and the gradient's norm given", async () => {
  expect(await analyze(...TWO_OUTPUTS)).toMatchObject({ loss: 2.5, lossName: "mse", gradientNorm: Math.sqrt(5) });
});

const x = spaced(-1, 1, 21);
const parabola = { x, y: x.map((value) => value + value * value) };
const mean = 11 / 30;

test.each([
  ["the least-squares line", networkOf(layer([[1]], "identity", [mean])), true, false],
  ["a line of another slope", networkOf(layer([[0.5]], "identity", [mean])), false, false],
  ["a line of the wrong sign", networkOf(layer([[-1]], "identity", [mean])), false, true],
  ["a saddle with no gradient", networkOf(layer([[0]], "tanh", [0]), layer([[0]], "identity", [mean])), false, false],
])("%s is judged rightly", async (_, network, atMinimum, worseThanMean) => {
  expect(await analyze(network, parabola)).toMatchObject({ atMinimum, worseThanMean });
});

test("the command and the report both say that a model is poor", async () => {
  const poor = networkOf(layer([[-1]]));
  write("poor.json", JSON.stringify(poor));
  for (const text of [run("analyze poor.json x --domain=0:1").stdout, await report(await analyze(poor, parabola))])
    expect(text).toMatch(/first order.*mean squared error.*gradient of norm.*worse than the.*not at a minimum/s);
});

test("a model that uses one layer twice is not analysed as if it had two", async () => {
  const read = (name) => readFileSync(new URL(`../faults/${name}`, import.meta.url));
  const [network, table] = [await readNetwork(read("h-tied.onnx")), await readTable(read("xy.csv"))];
  await expect(analyze(network, table)).rejects.toThrow("shared weights");
  const untied = parseNetwork((await convert(network, "json")).content);
  expect((await analyze(untied, table)).parameters).toBe(34);
});
