import { describe, expect, test } from "vitest";
import { analyze, DivergenceError, fit } from "../../src/index.ts";
import { forward, layer, networkOf, plainNrmse, spaced, sum, uniform } from "../support/networks.ts";

const sine = (options) => fit("sin(x)", { domain: [-3, 3], hidden: [5], ...options });
const sampled = (count) => ({ x: spaced(-3, 3, count), y: spaced(-3, 3, count).map(Math.sin) });
const fresh = sampled(331);

describe.each([
  ["lm", 1e-3],
  ["lbfgs", 1e-2],
  ["adam", 5e-2],
])("%s", (optimizer, reach) => {
  test("fits a sine, and reports its error and history", async () => {
    const { network, nrmse, history, loss } = await sine({ optimizer });
    expect(plainNrmse(network, fresh.x, fresh.y)).toBeLessThan(reach);
    expect(nrmse).toBeAllclose(plainNrmse(network, fresh.x, fresh.y), { relative: 0.1 });
    expect(history.at(-1)[1]).toBeLessThan(history[0][1] / 10);
    expect(history.at(-1)[1]).toBeAllclose(loss, { relative: 0.05 });
  });

  test("stops when the steps run out, or at the target", async () => {
    const short = await sine({ optimizer, steps: 3 });
    expect([short.stopReason, short.steps, short.history.map(([step]) => step)]).toEqual(["steps", 3, [1, 2, 3]]);
    const early = await sine({ optimizer, stopAt: 0.1 });
    expect(early.stopReason).toBe("target");
    expect(early.trainingNrmse).toBeLessThanOrEqual(0.1);
  });

  test("interpolates with more parameters than samples", async () => {
    const data = sampled(6);
    const { network } = await fit(data, { optimizer, hidden: [20] });
    expect(plainNrmse(network, data.x, data.y)).toBeLessThan(reach);
  });

  test("fits 50,000 samples", async () => {
    const { network } = await fit(sampled(50_000), {
      optimizer,
      hidden: [5],
      ...(optimizer === "adam" && { batchSize: 64, epochs: 3 }),
    });
    expect(plainNrmse(network, fresh.x, fresh.y)).toBeLessThan(reach);
  });
});

test.each(["lm", "lbfgs"])("%s never raises the loss, and converges on a line in ordinary units", async (optimizer) => {
  const losses = (await sine({ optimizer, weightDecay: 0, steps: 60 })).history.map(([, loss]) => loss);
  expect(losses).toEqual(losses.toSorted((a, b) => b - a));
  const x = [-1, 0, 1, 2, 3, 4, 30];
  const data = { x, y: x.map((value) => 2 * value - 1) };
  const { network, stopReason } = await fit(data, { optimizer, hidden: [] });
  const [[bias], [atOne]] = [forward(network, [0]), forward(network, [1])];
  expect([atOne - bias, bias]).toBeAllclose([2, -1], { absolute: 1e-6 });
  expect(stopReason).toBe("converged");
  const folded = await analyze(networkOf(layer([[atOne - bias]], "identity", [bias])), data);
  expect(folded.hessian.eigenvalues).toBeAllclose([266.469480505157, 1.53051949484318], { absolute: 1e-6 });
});

test("minibatches give a loss for each epoch, and follow the seed", async () => {
  const options = { optimizer: "adam", samples: 100, batchSize: 32, epochs: 20 };
  const result = await sine(options);
  expect([result.steps, result.history.length]).toEqual([80, 20]);
  expect(await sine(options)).toEqual(result);
  expect((await sine({ ...options, seed: 1 })).network).not.toEqual(result.network);
});

test("a noisy fit stops early, and a diverging one says so", async () => {
  expect((await sine({ noise: 0.2 })).stopReason).toBe("stalled");
  await expect(sine({ optimizer: "adam", learningRate: 1e200 })).rejects.toThrow(DivergenceError);
});

test("a fit carries on from a given network", async () => {
  const first = await sine({ steps: 3 });
  expect((await fit("sin(x)", { start: first.network })).nrmse).toBeLessThan(first.nrmse / 2);
});

test("a fit that blows up says so even while its loss is finite", async () => {
  const options = { domain: [0, 1], optimizer: "adam", learningRate: 1e9, steps: 3 };
  await expect(fit("x", options)).rejects.toThrow("diverged");
  await expect(fit("x", { ...options, batchSize: 32 })).rejects.toThrow("diverged");
});

test("a fit that many rows pin down ends at least squares", async () => {
  const next = uniform(3);
  const x = spaced(0, 5, 20_000);
  const y = x.map((value) => 2 * value + 1 + 5 * next());
  const [meanX, meanY] = [x, y].map((values) => sum(values) / values.length);
  const slope =
    sum(x.map((value, i) => (value - meanX) * (y[i] - meanY))) / sum(x.map((value) => (value - meanX) ** 2));
  const { network } = await fit({ x, y }, { hidden: [] });
  expect([forward(network, [meanX]), forward(network, [meanX + 1])]).toBeAllclose([meanY, meanY + slope], {
    relative: 1e-7,
  });
});
