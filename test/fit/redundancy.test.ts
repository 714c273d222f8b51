// Where spare directions come from, on networks that were built with known spare parts.

import { expect, test } from "vitest";
import { analyze, fit, report, study } from "../../src/index.ts";
import { drawnNetwork, forward, layer, networkOf, spaced, sum, times, uniform } from "../support/networks.ts";

const x = spaced(-1, 1, 200);
const ownData = (network, points = x.map((value) => [value])) => ({
  x: points,
  y: points.map((point) => forward(network, point)),
});
const explain = async (network, points) => (await analyze(network, ownData(network, points))).redundancy;
const tanhUnits = (...units) =>
  networkOf(
    layer(
      units.map(([w]) => [w]),
      "tanh",
      units.map(([, b]) => b),
    ),
    layer([units.map(([, , a]) => a)], "identity", [0]),
  );

test("a saturated, a faint, a twin and a straight unit are each named", async () => {
  const network = tanhUnits([6, 2, 1], [0.5, 6, 1], [9, -5, 1e-4], [6.01, 2, 0.5], [0.05, 0, 8], [7, -4, 1]);
  const { units } = await explain(network);
  expect(units.map(({ unit, kind, takers }) => [unit, kind, takers]).sort()).toEqual([
    [1, "saturated", []],
    [2, "faint", []],
    [3, "alike", [0]],
    [4, "linear", []],
  ]);
  // Without the faint unit, the output loses that unit's deviation times its weight.
  const deviationOf = (values) => Math.sqrt(sum(values.map((value) => (value - sum(values) / 200) ** 2)) / 200);
  const lost = 1e-4 * deviationOf(x.map((value) => Math.tanh(9 * value - 5)));
  const whole = deviationOf(x.map((value) => forward(network, [value])[0]));
  expect(units.find(({ unit }) => unit === 2).measured).toBeAllclose(lost / whole, { relative: 1e-6 });
});

test("a ReLU network's rescalings, and a dead unit, are exact or named", async () => {
  const network = networkOf(layer([[1], [-1], [1]], "relu", [0.3, -0.4, -5]), layer([[1, 1, 1]], "identity", [0]));
  expect(await explain(network)).toMatchObject({
    spare: 5,
    exact: 3,
    fromUnits: 2,
    unexplained: 0,
    measured: 0,
    units: [{ unit: 2, kind: "saturated" }],
  });
});

test.each(times(12, (seed) => seed))(
  "the causes add up, no cost is over its prediction, and no cap under the count (%i)",
  async (seed) => {
    const random = uniform(seed);
    const inputs = seed % 4 === 3 ? 3 : 1;
    const activation = ["tanh", "sigmoid", "relu", "silu"][seed % 4];
    const network = drawnNetwork(random, [inputs, 12, ...(seed > 5 ? [6] : []), 1 + (seed % 2)], activation);
    const {
      redundancy: found,
      parameters,
      determinedDirections,
    } = await analyze(
      network,
      ownData(
        network,
        times(150, () => times(inputs, random)),
      ),
    );
    expect(found.exact + found.fromUnits + found.fromSmoothness + found.fromFewRows + found.unexplained).toBe(
      parameters - determinedDirections,
    );
    for (const { predicted, measured } of [found, ...found.units]) expect(measured).toBeLessThanOrEqual(predicted);
    expect(sum(found.units.map(({ predicted }) => predicted))).toBeLessThanOrEqual(0.01 * (1 + 1e-6));
    expect(found.smoothnessCap ?? parameters).toBeGreaterThanOrEqual(determinedDirections);
  },
);

test("a wide network of straight units has the cap of a line", async () => {
  const network = networkOf(layer(times(9, (i) => [1 + i])), layer([times(9, () => 1)], "identity", [0]));
  expect((await explain(network)).smoothnessCap).toBe(2);
});

test("on three rows, no more than three directions are left to explain", async () => {
  const random = uniform(3);
  const found = await explain(
    networkOf(layer([times(20, random)])),
    times(3, () => times(20, random)),
  );
  expect(found).toMatchObject({ spare: 17, fromFewRows: 17, unexplained: 0 });
});

test("the decrement is the share of the loss that least squares removes", async () => {
  // On x = −1, 0, 1 and y = 0, 1, 0 the line 0 has loss 1/3, and the best line, 1/3, has 2/9.
  const start = networkOf(layer([[0]], "identity", [0]));
  const data = { x: [-1, 0, 1], y: [0, 1, 0] };
  expect((await fit(data, { start, steps: 0 })).decrement).toBeAllclose(1 / 3, { relative: 1e-9 });
  expect((await fit(data, { start, weightDecay: 0 })).decrement).toBeLessThan(1e-9);
});

test("a winner that was stopped early is trained on to a minimum, and the report explains it", async () => {
  const result = await study("exp(-x^2)", {
    domain: [-3, 3],
    depths: [1],
    widths: [2],
    activations: ["tanh"],
    stopAt: 0.1,
    tolerance: 0.2,
    shrink: false,
  });
  const { network, hessian } = result.best.minimum;
  const { gradientNorm } = await analyze(network, "exp(-x^2)");
  expect(gradientNorm).toBeLessThan(1e-3 * (await analyze(result.best.network, "exp(-x^2)")).gradientNorm);
  expect(Math.min(...hessian.eigenvalues)).toBeGreaterThan(0);
  expect(await report(result)).toMatch(/spare direction/);
});
