// Products, and what is found from them, against the whole matrices.

import { expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import {
  analyze,
  ACTIVATIONS,
  curvatureOperator,
  eigenvalues,
  flatten,
  gaussNewton,
  gaussNewtonSpectrum,
  gradient,
  hessian,
  report,
  withParameters,
} from "../../src/index.ts";
import { spectraByProducts } from "../../src/geometry/spectra.ts";
import { finish } from "../../src/engine/training.ts";
import { dataset } from "../../src/model/dataset.ts";
import { dot, rowsOf, sum, times, layer, networkOf } from "../support/networks.ts";

function randomNetwork(random, sizes, activationOf, extras = () => ({})) {
  const layers = sizes.slice(1).map((units, l) => ({
    weights: times(units, () => times(sizes[l], () => random.normal() / Math.sqrt(sizes[l]))),
    biases: times(units, () => 0.3 * random.normal()),
    activation: l === sizes.length - 2 ? "identity" : activationOf(l),
    ...extras(units),
  }));
  return { format: "sloppynet/network", version: 2, layers };
}

function randomCase(seed) {
  const random = new Random("products", seed);
  const sizes = times(2 + random.integer(3), () => 1 + random.integer(5));
  const factors = (units) => times(units, () => random.uniform(0.5, 2));
  const network = randomNetwork(
    random,
    sizes,
    () => ACTIVATIONS[random.integer(ACTIVATIONS.length)],
    (units) => ({
      ...(seed % 3 === 0 && { gains: factors(units), amplitudes: factors(units) }),
      ...(seed % 7 === 0 && { biases: null }),
    }),
  );
  const [rows, outputs, labelled] = [1 + random.integer(300), sizes.at(-1), seed % 2 === 1];
  const x = times(rows, () => times(sizes[0], () => random.normal()));
  const y = times(rows, () =>
    labelled ? random.integer(Math.max(2, outputs)) : times(outputs, () => random.normal()),
  );
  const options = { loss: labelled ? "cross-entropy" : "mse", ...(seed % 5 < 2 && { weights: factors(rows) }) };
  return { random, network, data: { x, y }, options };
}

test.each(times(60, (i) => i))("products equal the dense matrices, case %i", (seed) => {
  const { random, network, data, options } = randomCase(seed);
  const operator = curvatureOperator(network, data, options);
  for (const [kind, dense] of Object.entries({ gaussNewton, hessian })) {
    const rows = rowsOf(dense(network, data, options));
    for (const vector of times(2, () => times(operator.size, () => random.normal())))
      expect(operator[kind](vector)).toBeAllclose(
        rows.map((row) => dot(row, vector)),
        { ofLargest: 1e-12, absolute: 1e-14 },
      );
  }
  const wanted = eigenvalues(gaussNewton(network, data, options));
  expect(gaussNewtonSpectrum(network, data, options).eigenvalues).toBeAllclose(wanted, { ofLargest: 1e-12 });
});

test.each([1, 3, 5, 9, 15])("the Hessian of cross-entropy is the slope of its gradient, case %i", (seed) => {
  const { random, network, data, options } = randomCase(seed);
  const [theta, step] = [flatten(network), 1e-7];
  const vector = theta.map(() => random.normal());
  const [above, below] = [step, -step].map(
    (length) =>
      gradient(
        withParameters(
          network,
          theta.map((value, p) => value + length * vector[p]),
        ),
        data,
        options,
      ).gradient,
  );
  const slope = above.map((value, p) => (value - below[p]) / (2 * step));
  expect(curvatureOperator(network, data, options).hessian(vector)).toBeAllclose(slope, {
    ofLargest: 1e-6,
    absolute: 1e-8,
  });
});

function wideCase(seed, sizes, rows = 150) {
  const random = new Random("wide", seed);
  const network = randomNetwork(random, sizes, () => ["tanh", "relu", "gelu"][seed % 3]);
  const x = times(rows, () => times(sizes[0], () => random.normal()));
  return [
    network,
    dataset(
      x,
      x.map((row) => times(sizes.at(-1), (k) => Math.sin(row[k % sizes[0]]))),
    ),
  ];
}

test("estimates lie within their error bars as often as they claim", () => {
  const tallies = { trace: [], rank: [], lowest: [], bin: [] };
  for (let seed = 0; seed < 24; seed++) {
    const [network, data] = wideCase(seed, [6, 14 + (seed % 5), 14, 1 + (seed % 2)]);
    const [matrix, found] = [
      hessian(network, data),
      finish(spectraByProducts(network, data, { top: 5, density: true, gaussNewton: false })),
    ];
    const truth = Array.from(eigenvalues(matrix));
    const {
      trace,
      traceError = 1e-9,
      effectiveRankRange: [low, high],
      lowest,
      density,
    } = found.hessian;
    const total = sum(truth.map(Math.abs));
    const rank = Math.exp(
      -sum(truth.map((value) => (value === 0 ? 0 : (Math.abs(value) / total) * Math.log(Math.abs(value) / total)))),
    );
    expect(found.hessian.eigenvalues).toBeAllclose(truth.slice(0, 5), { relative: 1e-6 });
    expect(high / low).toBeLessThan(2);
    tallies.trace.push(Math.abs(trace - sum(truth)) <= traceError);
    tallies.rank.push(low <= rank && rank <= high);
    tallies.lowest.push(Math.abs(lowest.value - truth.at(-1)) <= lowest.error);
    for (const { from, to, count, error } of density)
      tallies.bin.push(Math.abs(truth.filter((value) => value > from && value <= to).length - count) <= error + 1e-6);
  }
  // At a true 95%, fewer than 20 of 24 happens once in 170 times.
  for (const hits of Object.values(tallies))
    expect(hits.filter(Boolean).length / hits.length).toBeGreaterThanOrEqual(20 / 24);
});

test("a repeated eigenvalue is found as often as it occurs", () => {
  // Each output of a linear model has the same block.
  const [network, data] = wideCase(0, [120, 4], 400);
  const found = finish(spectraByProducts(network, data, { top: 9, eigenvectors: true }));
  const rows = rowsOf(hessian(network, data));
  for (const { eigenvalues: values, eigenvectors } of [found.hessian, found.gaussNewton]) {
    expect(values).toBeAllclose(eigenvalues(rows).slice(0, 9), { relative: 1e-6 });
    eigenvectors.forEach((vector, k) =>
      expect(
        dot(
          vector,
          rows.map((row) => dot(row, vector)),
        ),
      ).toBeCloseTo(values[k], 6),
    );
  }
});

test("a network past the dense limit gets its largest eigenvalues, a whole Gauss–Newton spectrum and a report", async () => {
  const [network, data] = wideCase(0, [5, 95, 95, 1], 40);
  const found = await analyze(network, data);
  expect([found.hessian.complete, found.hessian.eigenvalues.length, found.gaussNewton.complete]).toEqual([
    false,
    10,
    true,
  ]);
  expect(found.gaussNewton.eigenvalues.filter(Boolean)).toHaveLength(40);
  expect(await report(found)).toContain("Hessian density, estimated");
  const stop = new AbortController();
  await expect(
    analyze(network, data, { signal: stop.signal, onProgress: () => stop.abort(new Error("enough")) }),
  ).rejects.toThrow("enough");
});

test("with top, a small network's spectra are cut short", async () => {
  const [network, data] = wideCase(1, [2, 3, 1]);
  const [whole, cut] = [await analyze(network, data), await analyze(network, data, { top: 2 })];
  expect(cut.hessian).toMatchObject({
    complete: false,
    eigenvalues: whole.hessian.eigenvalues.slice(0, 2),
    trace: whole.hessian.trace,
  });
});

test("a large network on one row has one Gauss–Newton eigenvalue", () => {
  // The output is w·x, so the matrix is 2xxᵀ.
  const x = Array(9000).fill(0.5);
  const { eigenvalues } = gaussNewtonSpectrum(networkOf(layer([x])), { x: [x], y: [0] });
  expect(eigenvalues.slice(0, 2)).toBeAllclose([2 * 9000 * 0.25, 0], { relative: 1e-12 });
});
