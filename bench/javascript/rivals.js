// Usage: rivals.js jax-js|tfjs|ml-matrix JOB.json
// A tanh network's Hessian and its eigenvalues, as a JavaScript user would get them. ml-matrix has the only fast
// float64 eigensolver of the three, so all use it.

import { readFileSync } from "node:fs";
import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { euclideanNorm, warmSeconds } from "../timing.ts";

const [rival, path] = process.argv.slice(2);
const { starts, data } = JSON.parse(readFileSync(path, "utf8"));
const [{ layers }] = starts;
const samples = data.x.rows;
const theta = Float64Array.from(layers.flatMap(({ weights, biases }) => [...weights.flat(), ...biases]));
const count = theta.length;

let end = 0;
const shapes = layers.map(({ weights }, l) => {
  const [units, inputs, start] = [weights.length, weights[0].length, end];
  end += units * (inputs + 1);
  return { units, inputs, start, biasStart: end - units, end, hidden: l < layers.length - 1 };
});

/** In float32: compiled in float64 it returns a wrong Hessian, and uncompiled it is several times slower. */
async function jaxJs() {
  const { defaultDevice, hessian, init, jit, numpy: np } = await import("@jax-js/jax");
  await init("wasm");
  defaultDevice("wasm");
  const array = (values, shape) => np.array(Float32Array.from(values), { shape });
  const [x, y, at] = [
    array(data.x.data, [samples, data.x.columns]),
    array(data.y.data, [samples, 1]),
    array(theta, [count]),
  ];
  const loss = (parameters) => {
    let signal = x.ref;
    for (const { units, inputs, start, biasStart, end, hidden } of shapes) {
      const weights = parameters.ref.slice([start, biasStart]).reshape([units, inputs]);
      signal = np.matmul(signal, weights.transpose()).add(parameters.ref.slice([biasStart, end]));
      if (hidden) signal = np.tanh(signal);
    }
    parameters.dispose();
    return np.square(signal.sub(y.ref)).mean();
  };
  const compiled = jit(hessian(loss));
  return () => compiled(at.ref).dataSync();
}

/** It has only float32, and no second derivative of tanh, which is therefore written as sinh/cosh. */
async function tfjs() {
  const tf = await import("@tensorflow/tfjs");
  tf.enableProdMode();
  const [x, y, at] = [
    tf.tensor(data.x.data, [samples, data.x.columns]),
    tf.tensor(data.y.data, [samples, 1]),
    tf.tensor([...theta]),
  ];
  const gradient = tf.grad((parameters) => {
    let signal = x;
    for (const { units, inputs, start, biasStart, hidden } of shapes) {
      const weights = parameters.slice(start, units * inputs).reshape([units, inputs]);
      signal = signal.matMul(weights.transpose()).add(parameters.slice(biasStart, units));
      if (hidden) signal = signal.sinh().div(signal.cosh());
    }
    return signal.sub(y).square().mean();
  });
  const row = (p) =>
    tf.tidy(() =>
      tf
        .grad((parameters) => gradient(parameters).slice(p, 1).sum())(at)
        .arraySync(),
    );
  return () => Array.from(theta, (_, p) => row(p)).flat();
}

/** It has no derivatives, so this takes forward differences of a hand-written gradient. */
function mlMatrix() {
  const [x, y] = [data.x, data.y].map(({ rows, columns, data: values }) => Matrix.from1DArray(rows, columns, values));
  const gradient = (parameters) => {
    const weights = shapes.map(({ units, inputs, start, biasStart }) =>
      Matrix.from1DArray(units, inputs, parameters.subarray(start, biasStart)),
    );
    const signals = [x];
    shapes.forEach(({ biasStart, end, hidden }, l) => {
      const z = signals[l].mmul(weights[l].transpose()).addRowVector(parameters.subarray(biasStart, end));
      signals.push(hidden ? z.tanh() : z);
    });
    let delta = signals
      .pop()
      .sub(y)
      .mul(2 / samples);
    const parts = [];
    for (let l = shapes.length - 1; l >= 0; l--) {
      parts.unshift(...delta.transpose().mmul(signals[l]).to1DArray(), ...delta.sum("column"));
      if (l > 0) delta = delta.mmul(weights[l]).mul(Matrix.mul(signals[l], signals[l]).neg().add(1));
    }
    return parts;
  };
  const step = 1e-8;
  return () => {
    const here = gradient(theta);
    return Array.from(theta, (value, p) =>
      gradient(theta.with(p, value + step)).map((slope, q) => (slope - here[q]) / step),
    ).flat();
  };
}

const hessianOf = await { "jax-js": jaxJs, tfjs, "ml-matrix": mlMatrix }[rival]();
const spectrum = () =>
  new EigenvalueDecomposition(Matrix.from1DArray(count, count, hessianOf()), { assumeSymmetric: true }).realEigenvalues;
console.log(
  JSON.stringify({
    method: "with ml-matrix's eigenvalues",
    check: euclideanNorm(spectrum()),
    seconds: await warmSeconds(spectrum),
  }),
);
