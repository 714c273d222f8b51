// Usage: ours.ts [count] JOB.json. Times sloppynet on a job, through the public library, or counts its SIMD operations.

import { readFileSync } from "node:fs";
import { jobFromJson } from "./job.ts";
import { sloppynet } from "./library.ts";
import { euclideanNorm, warmSeconds } from "./timing.ts";

const { workload, matrix, data, starts, steps, learningRate, batchSize, stopAt } = jobFromJson(
  readFileSync(process.argv.at(-1)!, "utf8"),
);
const start = starts?.[0];

async function train(): Promise<number[]> {
  const optimizer = workload === "lm" ? "lm" : "adam";
  const options = {
    start,
    optimizer,
    steps,
    learningRate,
    batchSize,
    stopAt,
    weightDecay: 0,
    geometry: false,
  } as const;
  const result = await sloppynet.fit(data!, options);
  if (!stopAt && result.steps !== steps) throw new Error(`Took ${result.steps} steps, not ${steps}.`);
  return [result.loss];
}

const CALLS: Record<string, () => Iterable<number> | Promise<number[]>> = {
  hessian: () => sloppynet.hessian(start!, data!).data,
  spectrum: () => sloppynet.eigenvalues(sloppynet.hessian(start!, data!)),
  eigenvalues: () => sloppynet.eigenvalues(matrix!),
  jacobi: () => sloppynet.eigen(matrix!).values,
  adam: train,
  lm: train,
};

const call = CALLS[workload];
if (process.argv[2] === "count") {
  const operations = (await import("./peak.ts")).countOperations();
  await call();
  console.log(JSON.stringify({ method: workload, check: operations() }));
} else {
  const check = euclideanNorm(await call());
  console.log(JSON.stringify({ method: workload, check, seconds: await warmSeconds(call) }));
}
