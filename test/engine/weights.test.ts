// A weight of k is k copies of the sample, which needs no weights to compute.

import { expect, test } from "vitest";
import { gaussNewtonEigenvalues } from "../../src/engine/eigen.ts";
import { curvatureOf, gradientOf, outputsOf } from "../../src/engine/passes.ts";
import { finish, training } from "../../src/engine/training.ts";
import { dataset, flatten } from "../../src/index.ts";
import { pickSamples, withWeights } from "../../src/model/dataset.ts";
import { layer, networkOf, spaced, times, uniform } from "../support/networks.ts";

const next = uniform(5);
const dense = (units, inputs, activation) =>
  layer(
    times(units, () => times(inputs, next)),
    activation,
    times(units, next),
  );
const network = networkOf(dense(3, 2, "rational"), dense(2, 3, "tanh"));

test.each([7, 150])("weights on %d rows act as repeats", (rows) => {
  const data = dataset(
    times(rows, () => times(2, next)),
    times(rows, () => times(2, next)),
  );
  const counts = times(rows, (i) => i % 4);
  const weighted = withWeights(data, Float64Array.from(counts));
  const repeated = pickSamples(
    data,
    counts.flatMap((count, i) => times(count, () => i)),
  );
  const results = (samples) => [
    [gradientOf(network, samples).loss],
    gradientOf(network, samples).gradient,
    curvatureOf("hessian", network, samples),
    curvatureOf("gaussNewton", network, samples),
    gaussNewtonEigenvalues(network, samples),
    ...["lm", "adam", "lbfgs"].map((optimizer) =>
      flatten(finish(training(network, samples, { optimizer, steps: 4, learningRate: 0.01 })).network),
    ),
  ];
  expect(results(weighted)).toBeAllclose(results(repeated), { absolute: 1e-10 });
});

test("Lawson's iteration finds the line nearest to x² on ±1, which is the constant ½", () => {
  const x = spaced(-1, 1, 101);
  const data = dataset(
    x,
    x.map((value) => value * value),
  );
  const { network: line } = finish(
    training(networkOf(layer([[0.3]], "identity", [0])), data, { optimizer: "lawson", steps: 200, damping: 1e-6 }),
  );
  expect(outputsOf(line, data.x).data).toBeAllclose(Array(101).fill(0.5), { absolute: 0.01 });
});

test("relative steps move a steep unit that plain damping holds back", () => {
  const x = spaced(0.499, 0.501, 200);
  const data = dataset(
    x,
    x.map((value) => Math.tanh(20_000 * (value - 0.5001))),
  );
  const start = networkOf(layer([[2000]], "tanh", [-1000]), layer([[1]]));
  const [plain, relative] = [false, true].map((relativeSteps) =>
    finish(training(start, data, { optimizer: "lm", steps: 14, relativeSteps })),
  );
  expect(relative.network.layers[0].weights).toBeAllclose([20_000], { relative: 1e-3 });
  expect(plain.loss).toBeGreaterThan(1000 * relative.loss);
});
