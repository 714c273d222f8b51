import { expect, test } from "vitest";
import { study } from "../../src/index.ts";
import { forward, plainNrmse, spaced, sum, times, uniform } from "../support/networks.ts";

const SMALL = { domain: [-3, 3], depths: [1], widths: [1, 2, 3, 5], seeds: 2, workers: 0, shrink: false };

test.each([
  ["sin(x)", Math.PI, Math.sin],
  ["sin(x)", 10, Math.sin],
  ["exp(x)", 2, Math.exp],
  ["x^2", 3, (x) => x * x],
  ["abs(x)", 3, Math.abs],
  ["exp(-x^2)", 3, (x) => Math.exp(-x * x)],
])("by default, %s on ±%d has a winner that holds on fresh points", async (formula, reach, truth) => {
  const { best, fits, tolerance, classes } = await study(formula, { domain: [-reach, reach], shrink: false });
  const x = spaced(-0.9999 * reach, 0.9998 * reach, 3001);
  expect(tolerance).toBe(0.01);
  expect(plainNrmse(best.network, x, x.map(truth))).toBeLessThanOrEqual(tolerance);
  expect(fits.length).toBeGreaterThanOrEqual(300);
  expect(new Set(fits.map((fit) => fit.activation))).toEqual(new Set(["tanh", "sigmoid", "relu"]));
  expect(classes[0].size).toBe(fits.filter((fit) => fit.nrmse <= tolerance).length);
});

test("the result is plain data, and the same with 0, 1 and 2 workers", async () => {
  const options = { ...SMALL, noise: [0, 0.05] };
  const alone = await study("sin(x)", options);
  expect(JSON.parse(JSON.stringify(alone))).toEqual(alone);
  for (const workers of [1, 2]) expect(await study("sin(x)", { ...options, workers })).toEqual(alone);
});

test("the Top-K, their distances, the Pareto front and the winner follow from the fits", async () => {
  const { fits, best, classes } = await study(Math.sin, { ...SMALL, top: 3 });
  const [{ top, distances, pareto }] = classes;
  const members = fits.filter((fit) => fit.inClass);
  expect(top.map((fit) => fit.nrmse)).toEqual(
    members
      .map((fit) => fit.nrmse)
      .sort((a, b) => a - b)
      .slice(0, 3),
  );
  const x = spaced(-3, 3, 2001);
  const between = top.map((a) =>
    top.map((b) =>
      plainNrmse(
        a.network,
        x,
        x.map((value) => forward(b.network, [value])[0]),
      ),
    ),
  );
  expect(distances).toBeAllclose(between, { relative: 0.05 });
  const unbeaten = fits.filter(
    (fit) => !fits.some((other) => other.parameters <= fit.parameters && other.nrmse < fit.nrmse),
  );
  expect(pareto.map((place) => fits[place].nrmse)).toEqual([...new Set(unbeaten.map((fit) => fit.nrmse))]);
  const index = ({ parameters, effectiveRank, flops }) => parameters * (parameters - effectiveRank) * flops;
  expect(fits.map((fit) => fit.modelIndex)).toBeAllclose(fits.map(index), { relative: 1e-14 });
  expect(best.modelIndex).toBe(Math.min(...members.map((fit) => fit.modelIndex)));
  expect(Math.hypot(...best.sloppiest.vector)).toBeCloseTo(1, 12);
});

test("the caller's model index chooses the winner", async () => {
  expect((await study("sin(x)", { ...SMALL, modelIndex: (fit) => -fit.parameters })).best.hidden).toEqual([5]);
});

test("deeper sweeps try every combination of widths", async () => {
  const { fits } = await study("sin(x)", { ...SMALL, depths: [2], widths: [1, 2], seeds: 1, activations: ["tanh"] });
  expect(fits.map((fit) => fit.hidden.join())).toEqual(["1,1", "1,2", "2,1", "2,2"]);
});

test("noise is added to the training data, and fits are judged on the clean target", async () => {
  const { classes, tolerance } = await study("sin(x)", { ...SMALL, noise: [0, 0.1] });
  expect([tolerance, classes.map(({ noise }) => noise)]).toEqual([0.05, [0, 0.1]]);
  expect(classes[1].top[0].trainingNrmse).toBeAllclose(0.1, { relative: 0.15 });
  expect(classes[1].top[0].nrmse).toBeLessThan(0.04);
});

test("an empty class lists the closest fits, and has no winner", async () => {
  const { best, classes, fits } = await study("sin(5x)", { ...SMALL, widths: [1] });
  expect([best, classes[0].size]).toEqual([null, 0]);
  expect(classes[0].top[0].nrmse).toBe(Math.min(...fits.map((fit) => fit.nrmse)));
});

test("fits that diverge are recorded as failed", async () => {
  const { best, fits } = await study("sin(x)", { ...SMALL, optimizer: "adam", learningRate: 1e200, steps: 20 });
  expect([best, fits.length]).toEqual([null, 24]);
  for (const fit of fits)
    expect(fit).toMatchObject({ failed: true, stopReason: "diverged", nrmse: null, inClass: false });
});

test("a table's winner is cross-validated, and works in the table's units", async () => {
  const next = uniform(1);
  const truth = (x) => 17_000 + 900 * Math.sin(x / 100);
  const x = spaced(200, 800, 120);
  const y = x.map((value) => truth(value) + 30 * sum(times(3, next)));
  const { best, straightLine, tolerance } = await study({ x, y }, { ...SMALL, domain: undefined });
  const fresh = spaced(203, 797, 301);
  expect(plainNrmse(best.network, fresh, fresh.map(truth))).toBeLessThan(0.03);
  expect(best.nrmse).toBeAllclose(plainNrmse(best.network, x, y), { relative: 1e-9 });
  expect(best.crossValidated).toBeGreaterThan(best.nrmse);
  expect(best.crossValidated).toBeLessThan(Math.min(1.5 * tolerance, straightLine / 5));
});

test("seeds that find one minimum count as one solution", async () => {
  const { solutions } = await study("tanh(2x + 1)", {
    ...SMALL,
    widths: [1],
    activations: ["tanh", "sigmoid"],
    seeds: 4,
  });
  expect(solutions).toEqual({ examined: 8, distinct: 1, largestGroup: 8 });
});
