// Single calls, with the rivals already compiled.

import { type Agreement, compare, type Comparison, fastest, rivalResults, within } from "./compare.ts";
import { JAVASCRIPT_RIVALS, PYTHON_RIVALS, runOurs } from "./contestants.ts";
import { grid, meanSine, onNodes, RAW, scaledBy, sine, trainedHessian, untrained } from "./inputs.ts";
import type { Job } from "./job.ts";
import { sloppynet } from "./library.ts";

const SINE = sine(grid(256, Math.PI));
const ROUNDING = within(1e-10);
/** Training amplifies rounding, and minibatches are drawn differently, so losses agree only in magnitude. */
const SIMILAR_LOSS: Agreement = (ours, theirs) => ours < 30 * theirs && theirs < 30 * ours;

async function onSine(workload: Job["workload"], hidden: number[], settings: Partial<Job> = {}): Promise<Job> {
  return { workload, data: SINE, starts: [await untrained(SINE, { ...RAW, hidden })], ...settings };
}

export async function* hessian(): AsyncGenerator<Comparison> {
  for (const hidden of [[10], [8, 8], [16, 16], [32, 32]]) {
    const job = await onSine("hessian", hidden);
    const ours = runOurs(job);
    const results = rivalResults(job, PYTHON_RIVALS, ours, ROUNDING);
    for (const way of ["autodiff", "by hand"]) {
      yield {
        row: `Hessian, against ${way}`,
        size: hidden.join(),
        ours,
        rival: fastest(results.filter(({ method }) => method.includes(way))),
      };
    }
  }
}

export async function* eigenvalues(): AsyncGenerator<Comparison> {
  for (const order of [32, 100, 321, 1153]) {
    const job: Job = { workload: "eigenvalues", matrix: await trainedHessian(order) };
    yield compare(`Eigenvalues, ${order <= 100 ? "small" : order}`, `order ${order}`, job, PYTHON_RIVALS, ROUNDING);
  }
}

export async function* jacobi(): AsyncGenerator<Comparison> {
  for (const order of [31, 97, 321, 1153]) {
    yield compare(
      "Jacobi with vectors",
      `order ${order}`,
      { workload: "jacobi", matrix: await trainedHessian(order) },
      ["numpy"],
      ROUNDING,
    );
  }
}

export async function* javascript(): AsyncGenerator<Comparison> {
  for (const hidden of [[10], [8, 8], [16, 16]]) {
    yield compare(
      "Hessian and eigenvalues in JavaScript",
      hidden.join(),
      await onSine("spectrum", hidden),
      JAVASCRIPT_RIVALS,
      within(1e-4),
    );
  }
}

export async function* steps(): AsyncGenerator<Comparison> {
  const row = "Fixed numbers of steps";
  for (const hidden of [[10], [16, 16]]) {
    const job = await onSine("adam", hidden, { steps: 2000, learningRate: 0.01 });
    const whole = compare(row, `2000 Adam, ${hidden.join()}`, job, ["jax", "numpy"], SIMILAR_LOSS);
    yield whole;
    const rival = fastest(rivalResults(onNodes(job), ["jax", "numpy"], whole.ours, SIMILAR_LOSS));
    yield { ...whole, row: `${row}, rivals on nodes`, rival };
  }
  const x = grid(10_000, 10);
  const variance = x.reduce((sum, value) => sum + Math.sin(value) ** 2, 0) / x.length;
  const data = sloppynet.dataset(
    x,
    x.map((value) => Math.sin(value) / variance),
  );
  const starts = [await untrained(data, { ...RAW, hidden: [10], activation: "sigmoid" })];
  const minibatch: Job = {
    workload: "adam",
    data,
    starts,
    steps: 100 * Math.ceil(x.length / 32),
    batchSize: 32,
    learningRate: 0.001,
  };
  yield compare(row, "100 minibatch epochs, 10", minibatch, ["jax"], SIMILAR_LOSS);
  for (const hidden of [[10], [16, 16]]) {
    // Our steps are corrected for curvature and gain more, so our loss only has to be no worse.
    yield compare(
      row,
      `100 LM, ${hidden.join()}`,
      await onSine("lm", hidden, { steps: 100 }),
      PYTHON_RIVALS,
      (ours, theirs) => ours < 3 * theirs,
    );
  }
}

export async function* fitToError(): AsyncGenerator<Comparison> {
  const stopAt = 1e-3;
  const cases = [
    ["10^4 points, 10", sine(grid(10_000, Math.PI)), [10]],
    ["10^5 rows of 8 inputs, 16", meanSine(100_000, 8, 1), [16]],
  ] as const;
  for (const [size, raw, hidden] of cases) {
    const start = await untrained(raw, { hidden });
    const job: Job = {
      workload: "lm",
      data: scaledBy(start, raw),
      starts: [{ ...start, scaling: undefined }],
      steps: 1000,
      stopAt,
      damping: 1e-2 * raw.x.rows,
    };
    yield compare(
      "Fit to NRMSE 1e-3",
      size,
      job,
      PYTHON_RIVALS,
      (...losses) => Math.max(...losses) <= 1.001 * stopAt ** 2,
    );
  }
}
