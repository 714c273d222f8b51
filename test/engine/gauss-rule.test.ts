import { expect, test } from "vitest";
import { gaussRule } from "../../src/engine/gauss-rule.ts";
import { Random } from "../../src/engine/random.ts";
import { analyze, dataset, fit, flatten, gradient, withParameters } from "../../src/index.ts";
import { times } from "../support/networks.ts";

function noisy(count) {
  const random = new Random("rule", count);
  const x = times(count, () => 3 + random.uniform() ** 2);
  const data = dataset(
    x,
    x.map((value) => [Math.sin(9 * value) + random.normal(), 50 + value]),
  );
  return { ...data, weights: { ...data.x, data: data.x.data.map(() => random.uniform(0.1, 2)) } };
}

test.each([90, 5000])("a polynomial has the same squared error on the nodes as on %i weighted samples", (count) => {
  const error = ({ x, y, weights, unexplained = [0, 0] }, k) =>
    unexplained[k] +
    x.data.reduce((sum, t, n) => sum + weights.data[n] * ((2 * t - 7) ** 11 - t - y.data[2 * n + k]) ** 2, 0) / x.rows;
  const data = noisy(count);
  const nodes = gaussRule(data, 12);
  for (const k of [0, 1]) expect(error(nodes, k) / error(data, k)).toBeCloseTo(1, 11);
});

test("there is no rule with more nodes than distinct inputs", () => {
  const x = times(200, (i) => i % 9);
  expect(gaussRule(dataset(x, x), 12)).toBeNull();
});

const X = times(400, (i) => i / 100 - 1);
const CURVE = dataset(
  X,
  X.map((x, i) => Math.sin(2 * x) + 0.1 * Math.sin(i * i)),
);

test("Adam on nodes follows Adam on every sample", async () => {
  const options = { hidden: [5], optimizer: "adam", learningRate: 0.003, standardize: "none", geometry: false };
  const { network: start } = await fit(CURVE, { ...options, steps: 0 });
  const theta = flatten(start);
  const [mean, square] = [theta.map(() => 0), theta.map(() => 0)];
  for (let step = 1; step <= 600; step++) {
    gradient(withParameters(start, theta), CURVE).gradient.forEach((g, p) => {
      mean[p] = 0.9 * mean[p] + 0.1 * g;
      square[p] = 0.999 * square[p] + 0.001 * g * g;
      theta[p] -= (0.003 * mean[p]) / (1 - 0.9 ** step) / (Math.sqrt(square[p] / (1 - 0.999 ** step)) + 1e-8);
    });
  }
  const { network, steps, history } = await fit(CURVE, { ...options, steps: 600 });
  expect([steps, history.length]).toEqual([600, 600]);
  expect(flatten(network)).toBeAllclose(theta, { absolute: 1e-6 });
});

test("a default fit on nodes ends at a minimum of the loss on every sample", async () => {
  const { network, loss } = await fit(CURVE, { hidden: [3] });
  const found = await analyze(network, CURVE);
  expect(found.loss).toBeCloseTo(loss, 12);
  expect(found.removableLoss).toBeLessThan(0.005);
});

test("a long analysis reports its progress, and stops when told", async () => {
  const x = times(40_000, (i) => [Math.sin(i), Math.cos(3 * i)]);
  const data = { x, y: x.map(([a, b]) => a * b) };
  const { network } = await fit(data, { hidden: [30, 30], steps: 0, optimizer: "adam", geometry: false });
  const stop = new AbortController();
  const onProgress = ({ stage }) => stop.abort(new Error(`seen ${stage}`));
  await expect(analyze(network, data, { onProgress, signal: stop.signal })).rejects.toThrow("seen curvature");
});
