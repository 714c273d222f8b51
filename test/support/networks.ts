// Plain JavaScript networks and numerics that share no code with the library.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const dot = (a, b) => sum(Array.from(a, (value, i) => value * b[i]));
export const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
export const spaced = (low, high, count) => times(count, (i) => low + ((high - low) * i) / (count - 1));
export const rowsOf = ({ rows, columns, data }) => times(rows, (i) => times(columns, (j) => data[i * columns + j]));
export const transposed = (rows) => times(rows[0].length, (j) => rows.map((row) => row[j]));

/** Uniform on (−1, 1), by the Park–Miller generator. */
export function uniform(seed) {
  let state = 1 + ((seed * 7919 + 1234567) % 2147483646);
  return () => (2 * (state = (state * 48271) % 2147483647)) / 2147483647 - 1;
}

/** The normal distribution function: a Taylor series near 0, and Laplace's continued fraction in the tails. */
function normal(z) {
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  if (Math.abs(z) < 2) {
    let total = 0;
    for (let k = 1, term = z; k < 80; k += 2, term *= (z * z) / k) total += term;
    return 0.5 + density * total;
  }
  let fraction = Math.abs(z);
  for (let k = 200; k > 0; k--) fraction = Math.abs(z) + k / fraction;
  return z < 0 ? density / fraction : 1 - density / fraction;
}

const sigmoid = (z) => (z < 0 ? Math.exp(z) / (1 + Math.exp(z)) : 1 / (1 + Math.exp(-z)));

export const PLAIN_ACTIVATIONS = {
  identity: (z) => z,
  tanh: Math.tanh,
  sigmoid,
  relu: (z) => Math.max(z, 0),
  "leaky-relu": (z) => (z > 0 ? z : 0.01 * z),
  elu: (z) => (z > 0 ? z : Math.expm1(z)),
  softplus: (z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))),
  gelu: (z) => z * normal(z),
  silu: (z) => z * sigmoid(z),
  sin: Math.sin,
  rational: (z) => z / (1 + z * z),
};

export function forward({ layers, scaling, encoding }, input) {
  const sign = (column) => (column.negative ? -1 : 1);
  let values = input
    .map((x, k) => (encoding?.inputs[k].kind === "log" ? Math.log(sign(encoding.inputs[k]) * x) : x))
    .map((x, k) => (scaling ? (x - scaling.inputMean[k]) / scaling.inputScale[k] : x));
  for (const { weights, biases, activation, leak, gains, amplitudes } of layers) {
    const unit = leak === undefined ? PLAIN_ACTIVATIONS[activation] : (z) => (z > 0 ? z : leak * z);
    values = weights.map(
      (row, i) => (amplitudes?.[i] ?? 1) * unit((gains?.[i] ?? 1) * (dot(row, values) + (biases?.[i] ?? 0))),
    );
  }
  if (encoding?.link) {
    const shifted = values.map((logit) => logit - Math.max(...values));
    const logs = shifted.map((logit) => logit - Math.log(sum(shifted.map(Math.exp))));
    return { sigmoid: values.map(sigmoid), softmax: logs.map(Math.exp), "log-softmax": logs }[encoding.link.kind];
  }
  return values
    .map((y, k) => (scaling ? y * scaling.outputScale[k] + scaling.outputMean[k] : y))
    .map((y, k) => (encoding?.outputs[k].kind === "log" ? sign(encoding.outputs[k]) * Math.exp(y) : y));
}

/** For a network of one input and one output. */
export function plainNrmse(network, x, y) {
  const mean = sum(y) / y.length;
  const errors = x.map((value, i) => (forward(network, [value])[0] - y[i]) ** 2);
  return Math.sqrt(sum(errors) / sum(y.map((value) => (value - mean) ** 2)));
}

export const layer = (weights, activation = "identity", biases = null) => ({ weights, biases, activation });
export const networkOf = (...layers) => ({ format: "sloppynet/network", version: 1, layers });

/** Two outputs from one weight each: the loss is 2.5, the gradient (1, 2) and the Hessian the identity. */
export const TWO_OUTPUTS = [networkOf(layer([[1], [2]])), { x: [[1]], y: [[0, 0]] }];

const referencePath = (...parts) => join(import.meta.dirname, "../reference", ...parts);
export const referenceNames = (group) => readdirSync(referencePath(group));
export const referenceJson = (...parts) => JSON.parse(readFileSync(referencePath(...parts), "utf8"));

export function referenceCase(group, name) {
  const text = readFileSync(referencePath(group, name, "data.csv"), "utf8");
  const rows = text
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(",").map(Number));
  const expected = referenceJson(group, name, "expected.json");
  const [inputs] = expected.sizes;
  const data = { x: rows.map((row) => row.slice(0, inputs)), y: rows.map((row) => row.slice(inputs)) };
  return { network: referenceJson(group, name, "network.json"), data, expected };
}

/** Every weight and bias comes from `random`, and the last layer is linear. */
export function drawnNetwork(random, sizes, activation) {
  const make = (width, i) =>
    layer(
      times(width, () => times(sizes[i], random)),
      i < sizes.length - 2 ? activation : "identity",
      times(width, random),
    );
  return networkOf(...sizes.slice(1).map(make));
}
