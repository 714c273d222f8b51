// What `analyze` says, on networks whose truth is known by construction.

import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { analyze, compare, fit, gaussNewtonSpectrum, readNetwork, readTable, report, study } from "../../src/index.ts";
import { redundancySentences } from "../../src/report/redundancy-wording.ts";
import { networkSentences } from "../../src/report/wording.ts";
import { forward, layer, networkOf, times, uniform } from "../support/networks.ts";

const file = (name) => readFileSync(new URL(`../faults/${name}`, import.meta.url));
const analysed = async (network, table, options?) =>
  analyze(await readNetwork(file(network)), await readTable(file(table)), options);
const said = (result) => [...networkSentences(result), ...redundancySentences(result.redundancy)].join(" ");
const dense = (random, inputs, units, activation, biased = true) =>
  layer(
    times(units, () => times(inputs, random)),
    activation,
    biased ? times(units, random) : null,
  );

test("units that a small output needs are not faint", async () => {
  const result = await analysed("units0.001.json", "units0.001.csv");
  expect([result.determinedDirections, result.redundancy.units]).toEqual([25, []]);
  expect(said(result)).toContain("At a tolerance of NRMSE 0.01, 25 of its 25 directions matter");
});

test("a saddle with little curvature is no minimum", async () => {
  const result = await analysed("saddle30.json", "saddle.csv");
  expect([result.atMinimum, result.removableLoss > 0.99]).toEqual([false, true]);
});

test("a least-squares line is a minimum, though its outputs' units differ", async () => {
  const x = [-1, 0, 1];
  const network = networkOf(layer([[1], [1000]], "identity", [0, 0]));
  const y = x.map((value, i) => [value + [1, -2, 1][i], 1000 * value + [1, -2, 1][i]]);
  expect((await analyze(network, { x, y })).atMinimum).toBe(true);
});

test("shifting all logits, and constant inputs, give exactly flat directions", async () => {
  const random = uniform(3);
  const network = networkOf(
    dense(random, 11, 5, "tanh"),
    dense(random, 5, 16, "tanh"),
    dense(random, 16, 3, "identity"),
  );
  const x = times(400, () => [...times(3, () => 3 * random()), ...Array(8).fill(0)]);
  const result = await analyze(network, { x, y: times(400, (i) => i % 3) }, { loss: "cross-entropy" });
  expect(result.flatDirections).toEqual({ symmetries: 0, reducible: 0, logits: 17, constantInputs: 8 * 5 });
  expect(said(result)).toContain("17 from shifting all logits, 40 from inputs that are constant");
});

test("linear layers have a symmetry for each change of basis, and are not called nearly linear", async () => {
  const result = await analysed("deeplinear.onnx", "tms.csv", { outputs: "y1,y2,y3,y4,y5" });
  expect(result.redundancy).toMatchObject({ spare: 18, exact: 18, unexplained: 0, units: [] });
});

test("no more directions are called exactly flat than the Jacobian has null", async () => {
  const shapes = fc.array(
    fc.record({
      units: fc.integer({ min: 1, max: 4 }),
      activation: fc.constantFrom("identity", "tanh", "leaky-relu"),
      biased: fc.boolean(),
    }),
    { minLength: 1, maxLength: 4 },
  );
  await fc.assert(
    fc.property(
      shapes,
      fc.nat(1000),
      fc.boolean(),
      fc.constantFrom(null, 0, 2),
      fc.constantFrom("", "twin", "silent"),
      async (layers, seed, isClassifier, constant, spare) => {
        const random = uniform(seed + 1);
        const network = networkOf(
          ...layers.map(({ units, activation, biased }, l) =>
            dense(random, layers[l - 1]?.units ?? 3, units, l === layers.length - 1 ? "identity" : activation, biased),
          ),
        );
        const [first, second] = network.layers;
        if (spare === "twin" && first.weights[1])
          [first.weights[1], (first.biases ?? [])[1]] = [first.weights[0], first.biases?.[0]];
        if (spare === "silent") second?.weights.forEach((row) => (row[0] = 0));
        const x = times(80, () => [3 * random(), 3 * random(), constant ?? random()]);
        const outputs = layers.at(-1).units;
        const data = {
          x,
          y: isClassifier ? times(80, (i) => i % Math.max(2, outputs)) : times(80, () => times(outputs, random)),
        };
        const loss = isClassifier ? "cross-entropy" : "mse";
        const { flatDirections } = await analyze(network, data, { loss });
        const { eigenvalues } = gaussNewtonSpectrum(network, data, { loss });
        const flat = eigenvalues.filter((value) => value <= 1e-15 * eigenvalues[0]).length;
        expect(Object.values(flatDirections).reduce((a, b) => a + b)).toBeLessThanOrEqual(flat);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

test("the units of an output change no count and no verdict", async () => {
  const units = fc.tuple(fc.constantFrom(1e-6, 1e-3, -0.3, 1.8, 1e4), fc.constantFrom(0, 32));
  await fc.assert(
    fc.property(
      fc.nat(1000),
      fc.constantFrom("tanh", "relu", "gelu"),
      fc.array(units, { minLength: 1, maxLength: 2 }),
      fc.boolean(),
      async (seed, activation, changes, inWeights) => {
        const random = uniform(seed + 1);
        const plain = networkOf(dense(random, 2, 5, activation), dense(random, 5, changes.length, "identity"));
        const x = times(60, () => times(2, () => 2 * random()));
        const y = x.map((point) => forward(plain, point).map((value) => value + 0.02 * random()));
        const [first, last] = plain.layers;
        const changed = inWeights
          ? networkOf(
              first,
              layer(
                last.weights.map((row, k) => row.map((weight) => weight * changes[k][0])),
                "identity",
                last.biases.map((bias, k) => changes[k][0] * (bias + changes[k][1])),
              ),
            )
          : {
              ...plain,
              scaling: {
                inputMean: [0, 0],
                inputScale: [1, 1],
                outputMean: changes.map(([a, b]) => a * b),
                outputScale: changes.map(([a]) => a),
              },
            };
        const verdicts = async (network, targets) => {
          const {
            determinedDirections,
            flatDirections,
            worseThanMean,
            atMinimum,
            redundancy: { predicted: _, measured: __, units: spare, ...counts },
          } = await analyze(network, { x, y: targets }, { tolerance: 0.05 });
          return [
            determinedDirections,
            flatDirections,
            worseThanMean,
            atMinimum,
            counts,
            spare.map(({ unit, kind }) => [unit, kind]),
          ];
        };
        expect(
          await verdicts(
            changed,
            y.map((row) => row.map((value, k) => changes[k][0] * (value + changes[k][1]))),
          ),
        ).toEqual(await verdicts(plain, y));
      },
    ),
    { seed: 1, numRuns: 40 },
  );
});

test.each([{}, { standardize: "none" }])("study, fit and analyze count alike with %j, in any units", async (recipe) => {
  const options = { domain: [-2, 2], tolerance: 0.02, ...recipe };
  for (const formula of ["sin(x)", "sin(x)/50"]) {
    const { best } = await study(formula, {
      ...options,
      depths: [1],
      widths: [3],
      seeds: 2,
      shrink: false,
      workers: 0,
    });
    const again = await analyze(best.network, formula, { tolerance: 0.02 });
    const kept = await fit(formula, { start: best.network, steps: 0, tolerance: 0.02 });
    expect([again.determinedDirections, kept.determinedDirections]).toEqual([
      best.determinedDirections,
      best.determinedDirections,
    ]);
  }
});

test("a classifier that is nearly always right has directions that matter, over a threshold that is shown", async () => {
  const random = uniform(5);
  const x = times(300, () => times(2, random));
  const y = x.map(([a, b], i) => (a + b > 0 !== (i % 100 === 0 && Math.abs(a + b) < 0.5) ? "high" : "low"));
  const result = await study({ x, y }, { depths: [1], widths: [2], seeds: 1, shrink: false, workers: 0 });
  const { best, tolerance, scaledTolerance } = result;
  const threshold = 2 * Math.min(tolerance, 1.92 / 300);
  expect(2 * scaledTolerance ** 2).toBeCloseTo(threshold, 12);
  expect(best.determinedDirections).toBe(best.gaussNewton.eigenvalues.filter((value) => value > threshold).length);
  expect(best.determinedDirections).toBeGreaterThan(0);
  expect((await analyze(best.network, { x, y }, { tolerance })).determinedDirections).toBe(best.determinedDirections);
  expect(await report(result)).toMatch(/raises the log loss by over 0.0064[^]*threshold, 0.013/);
});

test("a unit step along a direction changes the outputs as its eigenvalue says", async () => {
  // For a line through 0 on inputs of mean square 4, a unit step in the slope moves the output by 2.
  const result = await analyze(
    networkOf(layer([[3]], "identity", null)),
    { x: [-2, 2], y: [-6, 6] },
    { tolerance: 0.5 },
  );
  expect([result.determinedDirections, result.threshold]).toEqual([1, 0.5]);
  expect(said(result)).toContain("moves the output by over 0.5 of the target's deviation");
});

test("a network that a fit recovered is equivalent to its teacher", async () => {
  const [a, b] = ["teacher48.json", "recovered48.json"].map((name) => JSON.parse(file(name)));
  expect((await compare(a, b)).verdict).toBe("equivalent");
});
