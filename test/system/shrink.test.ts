import { expect, test } from "vitest";
import { fit, flatten, foldScaling, parseStudy, predict, report, shrink, study } from "../../src/index.ts";

const QUICK = { effort: 0.1 };
const X = Array.from({ length: 1001 }, (_, i) => Math.PI * (i / 500 - 1));
const errors = (network) => predict(network, X).map(([y], i) => y - Math.sin(X[i]));
const nrmse = (network) => Math.sqrt(errors(network).reduce((sum, error) => sum + error * error, 0) / X.length / 0.5);
const { network: large } = await fit("sin(x)", { domain: "-pi:pi", hidden: [32, 32], steps: 30, geometry: false });

test("a 32,32 network shrinks more than a hundredfold, and its removed units are gone", async () => {
  const { network, nonzero } = await shrink(large, "sin(x)", { tolerance: 0.01, ...QUICK });
  const plain = foldScaling(network);
  expect(flatten(plain).filter((value) => value !== 0)).toHaveLength(nonzero);
  expect(100 * nonzero).toBeLessThan(1153);
  expect(nrmse(plain)).toBeLessThanOrEqual(0.01);
  for (const { weights } of plain.layers) expect(weights.every((row) => row.some(Boolean))).toBe(true);
});

test("a seed repeats with any number of workers", async () => {
  const [one, two] = await Promise.all([0, 2].map((workers) => shrink(large, "sin(x)", { ...QUICK, workers })));
  expect(one).toEqual(two);
});

test("a largest error is met on dense points, and proven", async () => {
  const { network, bound } = await shrink(large, "sin(x)", { maxError: 0.002, ...QUICK });
  expect(Math.max(...errors(network).map(Math.abs))).toBeLessThanOrEqual(bound.upper);
  expect(bound.upper).toBeLessThanOrEqual(0.002);
});

test("a network that cannot be improved, or cannot meet the tolerance, comes back as it was", async () => {
  const line = {
    format: "sloppynet/network",
    version: 1,
    layers: [{ weights: [[2]], biases: null, activation: "identity" }],
  };
  expect(await shrink(line, "2x", { domain: [0, 1], ...QUICK })).toMatchObject({ nonzero: 1, withinTolerance: true });
  expect(await shrink(line, "sign(x)", { domain: [-1, 1], maxError: 0.1, ...QUICK })).toMatchObject({
    network: line,
    growth: { ending: "jump", jump: 2 },
    withinTolerance: false,
  });
});

test("a table's result holds on rows that it never saw", async () => {
  const truth = (x) => 300 + 50 * Math.tanh((x - 1.7e9) / 20 - 2);
  const x = Array.from({ length: 80 }, (_, i) => 1.7e9 + i);
  const y = x.map((value, i) => truth(value) + 3 * Math.sin(i * i));
  const { smallest, best, tolerance } = await study(
    { x, y },
    { widths: [3], depths: [1], activations: ["tanh"], ...QUICK },
  );
  expect(smallest.nonzero).toBeLessThan(best.parameters);
  expect(smallest.crossValidated).toBeLessThanOrEqual(tolerance);
  const between = x.map((value) => value + 0.5);
  expect(predict(smallest.network, between)).toBeAllclose(between.map(truth), { absolute: 2 });
});

test("a study names its winner first, and its report shows the way down", async () => {
  let interim;
  const result = await study("sin(x)", {
    domain: "-pi:pi",
    widths: [3],
    dense: true,
    onWinner: (study) => (interim = study),
    ...QUICK,
  });
  expect(interim).toEqual({ ...result, smallest: null, checksum: undefined });
  expect(result.smallest.parameters).toBeLessThanOrEqual(7);
  expect(await report(parseStudy(JSON.stringify(result)))).toContain('data-name="way-down"');
});
