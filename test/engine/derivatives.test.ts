import * as fc from "fast-check";
import { expect, test } from "vitest";
import {
  ACTIVATIONS,
  analyze,
  flatten,
  gaussNewton,
  gradient,
  hessian,
  jacobian,
  predict,
  withParameters,
} from "../../src/index.ts";
import {
  dot,
  forward,
  layer,
  networkOf,
  PLAIN_ACTIVATIONS,
  referenceCase,
  rowsOf,
  spaced,
  times,
  transposed,
  TWO_OUTPUTS,
  uniform,
} from "../support/networks.ts";

const layerShape = fc.record({
  units: fc.integer({ min: 1, max: 5 }),
  activation: fc.constantFrom(...ACTIVATIONS),
  biased: fc.boolean(),
});
const problems = fc
  .tuple(
    fc.integer({ min: 1, max: 3 }),
    fc.array(layerShape, { minLength: 1, maxLength: 4 }),
    fc.constantFrom(1, 2, 3, 7, 127, 128, 129, 257),
    fc.nat(1e6),
  )
  .map(([inputs, shapes, samples, seed]) => {
    const next = uniform(seed);
    const random = (rows, columns) => times(rows, () => times(columns, next));
    const layers = shapes.map(({ units, activation, biased }, l) =>
      layer(random(units, shapes[l - 1]?.units ?? inputs), activation, biased ? times(units, next) : null),
    );
    return { network: networkOf(...layers), x: random(samples, inputs), y: random(samples, shapes.at(-1).units) };
  });

/** Row p holds the central differences of `measure` in parameter p. The step is short so as not to straddle a kink. */
function differences(network, measure, step = 1e-7) {
  const centre = flatten(network);
  const moved = (p, by) => measure(withParameters(network, centre.with(p, centre[p] + by)));
  return times(centre.length, (p) => {
    const below = moved(p, -step);
    return moved(p, step).map((above, i) => (above - below[i]) / (2 * step));
  });
}

test("derivatives of random networks agree with finite differences", async () => {
  const close = { absolute: 1e-7, ofLargest: 1e-6 };
  const property = fc.property(problems, ({ network, ...data }) => {
    const outputs = data.x.flatMap((row) => forward(network, row));
    const residuals = data.y.flat().map((y, i) => outputs[i] - y);
    const slope = gradient(network, data);
    expect(predict(network, data.x)).toBeAllclose(outputs, { absolute: 1e-13 });
    expect(slope.loss).toBeAllclose(dot(residuals, residuals) / residuals.length, { relative: 1e-12 });
    expect(slope.gradient).toBeAllclose(
      differences(network, (moved) => [gradient(moved, data).loss]),
      close,
    );
    const columns = transposed(rowsOf(jacobian(network, data.x)));
    expect(columns).toBeAllclose(
      differences(network, (moved) => predict(moved, data.x).flat()),
      close,
    );
    expect(hessian(network, data)).toBeAllclose(
      differences(network, (moved) => gradient(moved, data).gradient),
      close,
    );
    const products = columns.map((a) => columns.map((b) => (2 * dot(a, b)) / residuals.length));
    expect(gaussNewton(network, data)).toBeAllclose(products, { ofLargest: 1e-12 });
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.each(ACTIVATIONS)("%s is accurate from the tiniest inputs to the largest", (activation) => {
  const magnitudes = spaced(-300, 300, 1201).flatMap((power) => [10 ** power, -(10 ** power)]);
  const x = [0, ...spaced(-40, 40, 2001), ...spaced(-750, 750, 301), ...magnitudes];
  // Rounding z² costs the tail of the plain GELU up to z²/2 units in the last place.
  const close = { relative: activation === "gelu" ? 1e-12 : 1e-14, absolute: 1e-300 };
  expect(predict(networkOf(layer([[1]], activation)), x)).toBeAllclose(x.map(PLAIN_ACTIVATIONS[activation]), close);
});

test("the loss and its derivatives are divided by the number of outputs once", async () => {
  expect(gradient(...TWO_OUTPUTS)).toEqual({ loss: 2.5, gradient: Float64Array.of(1, 2) });
  for (const curvature of [hessian, gaussNewton])
    expect(curvature(...TWO_OUTPUTS)).toBeAllclose([1, 0, 0, 1], { absolute: 1e-15 });
  expect((await analyze(...TWO_OUTPUTS)).hessian.effectiveRank).toBeCloseTo(2, 13);
});

test.each([
  [-1, -1.6659355140822032],
  [-1e-300, -2],
  [0, 2],
])("ELU's curvature at %d is %d", (weight, expected) => {
  expect(hessian(networkOf(layer([[weight]], "elu")), { x: [1], y: [2] })).toBeAllclose(expected, { relative: 1e-14 });
});

test.each([
  ["softplus", 800, [800, 638401, 1598, 2]],
  ["elu", 800, [800, 638401, 1598, 2]],
  ["sigmoid", -800, [0, 1, 0, 0]],
  ["silu", -800, [0, 1, 0, 0]],
])("%s does not overflow at %d", (activation, weight, expected) => {
  const [network, data] = [networkOf(layer([[weight]], activation)), { x: [1], y: [1] }];
  const slope = gradient(network, data);
  expect([predict(network, [1]), slope.loss, slope.gradient, hessian(network, data)]).toBeAllclose(expected, {
    absolute: 1e-300,
    relative: 1e-15,
  });
});

test("a saddle keeps both of two eigenvalues that differ only in sign", async () => {
  const result = await analyze(networkOf(layer([[0]]), layer([[0]])), { x: [1], y: [1] });
  expect([result.hessian.eigenvalues, result.hessian.effectiveRank]).toBeAllclose([2, -2, 2], { relative: 1e-14 });
  expect(result.gaussNewton).toMatchObject({ eigenvalues: [0, 0], effectiveRank: null });
});

test("a wide Jacobian still gives an eigenvalue for each parameter", async () => {
  const result = await analyze(networkOf(layer([[0, 0]], "identity", [0])), { x: [[1, 2]], y: [1] });
  expect(result.gaussNewton.eigenvalues).toBeAllclose([12, 0, 0], { relative: 1e-14 });
  expect(result.stiffest.vector).toBeAllclose(
    [1, 2, 1].map((value) => value / Math.sqrt(6)),
    { relative: 1e-14 },
  );
  expect(result.determinedDirections).toBe(1);
});

test("results outlive the growth of the core's memory", async () => {
  const kept = [gradient(...TWO_OUTPUTS).gradient, hessian(...TWO_OUTPUTS)];
  const { network, data } = referenceCase("curvature", "trained-large");
  await analyze(network, data);
  expect(kept).toBeAllclose([1, 2, 1, 0, 0, 1], { absolute: 1e-15 });
});
