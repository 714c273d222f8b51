import { expect, test } from "vitest";
import { gaussNewtonEigenvalues } from "../../src/engine/eigen.ts";
import { analyze, dataset, eigen, eigenvalues, gaussNewton, gradient, hessian, predict } from "../../src/index.ts";
import { referenceCase, referenceJson, referenceNames, rowsOf } from "../support/networks.ts";

const CLOSE = { ofLargest: 1e-11 };
const closeOrTiny = (values) => ({ absolute: 1e-11 * Math.max(1, ...values.map(Math.abs)) });

test.each(referenceNames("curvature"))("curvature: %s", async (name) => {
  const { network, data, expected } = referenceCase("curvature", name);
  expect(predict(network, data.x)).toBeAllclose(expected.outputs, CLOSE);
  const slope = gradient(network, data);
  expect(slope.loss).toBeAllclose(expected.loss, closeOrTiny([expected.loss]));
  expect(slope.gradient).toBeAllclose(expected.gradient, closeOrTiny(expected.gradient));
  const exact = hessian(network, data);
  expect(rowsOf(exact).map((row, i) => row[i])).toBeAllclose(expected.hessianDiagonal, CLOSE);
  expect(expected.hessian ? exact : []).toBeAllclose(expected.hessian ?? [], CLOSE);
  expect(expected.gaussNewton ? gaussNewton(network, data) : []).toBeAllclose(expected.gaussNewton ?? [], CLOSE);
  const analysis = await analyze(network, data);
  expect(analysis.parameters).toBe(expected.parameterCount);
  expect(analysis.hessian.eigenvalues).toBeAllclose(expected.hessianEigenvalues, CLOSE);
  expect(analysis.gaussNewton.eigenvalues).toBeAllclose(expected.gaussNewtonEigenvalues, CLOSE);
  expect(gaussNewtonEigenvalues(network, dataset(data.x, data.y))).toBeAllclose(expected.gaussNewtonEigenvalues, CLOSE);
  expect(analysis.hessian.effectiveRank ?? []).toBeAllclose(expected.effectiveRank ?? [], CLOSE);
  expect(analysis.gaussNewton.effectiveRank ?? []).toBeAllclose(expected.gaussNewtonEffectiveRank ?? [], CLOSE);
});

test.each(referenceNames("eigen"))("eigenvalues: %s", (name) => {
  const { matrix, eigenvalues: expected, accuracy } = referenceJson("eigen", name);
  expect(eigen(matrix).values).toBeAllclose(
    expected,
    accuracy === "relative" ? { relative: 1e-12 } : { ofLargest: 1e-13 },
  );
  expect(eigenvalues(matrix)).toBeAllclose(expected, { ofLargest: 1e-13 });
});

test.each(referenceNames("tail"))("smallest Gauss–Newton eigenvalues: %s", async (name) => {
  const { network, data, expected } = referenceCase("tail", name);
  const { eigenvalues: values, noiseFloor } = (await analyze(network, data)).gaussNewton;
  const truth = expected.gaussNewtonEigenvalues;
  const resolved = values.filter((value) => value > noiseFloor);
  expect(resolved).toBeAllclose(truth.slice(0, resolved.length), { relative: 0.01 });
  // Large networks get their values without vectors, by another route.
  const alone = gaussNewtonEigenvalues(network, dataset(data.x, data.y)).slice(0, resolved.length);
  expect(alone).toBeAllclose(truth.slice(0, resolved.length), { relative: 0.01 });
  expect(truth[resolved.length] ?? 0).toBeLessThan(1.01 * noiseFloor);
  expect(Math.min(...values)).toBeGreaterThanOrEqual(0);
  expect(noiseFloor).toBeLessThanOrEqual(1e-26 * truth[0]);
});
