// The data, starting networks and matrices of the benchmark.

import type { Dataset, FitOptions, Matrix, Network, Study } from "../src/index.ts";
import { gaussRule } from "../src/engine/gauss-rule.ts";
import { Random } from "../src/engine/random.ts";
import type { Job } from "./job.ts";
import { sloppynet } from "./library.ts";

export const RAW: FitOptions = { initialization: "glorot", standardize: "none" };

export function grid(count: number, radius: number): number[] {
  return Array.from({ length: count }, (_, i) => radius * ((2 * i) / (count - 1) - 1));
}

export function sine(x: readonly number[]): Dataset {
  return sloppynet.dataset(x, x.map(Math.sin));
}

/** The mean of each input's sine, on random points. */
export function meanSine(rows: number, inputs: number, radius: number): Dataset {
  const random = new Random("bench", rows, inputs);
  const x = Array.from({ length: rows }, () => Array.from({ length: inputs }, () => random.uniform(-radius, radius)));
  return sloppynet.dataset(
    x,
    x.map((row) => row.reduce((sum, value) => sum + Math.sin(value), 0) / inputs),
  );
}

export async function untrained(data: Dataset, options: FitOptions): Promise<Network> {
  return (await sloppynet.fit(data, { ...options, steps: 0, geometry: false })).network;
}

/** The very networks that a study started from. */
export function startsOf({ fits }: Study, data: Dataset, options: FitOptions): Promise<Network[]> {
  return Promise.all(
    fits.map(({ hidden, activation, seed }) => untrained(data, { ...options, hidden, activation, seed })),
  );
}

/** Data as a network's layers see it. The rivals know nothing of scaling, so they are given this. */
export function scaledBy({ scaling }: Network, { x, y }: Dataset): Dataset {
  const scale = (matrix: Matrix, means: readonly number[], scales: readonly number[]): Matrix => ({
    ...matrix,
    data: matrix.data.map((value, i) => (value - means[i % matrix.columns]) / scales[i % matrix.columns]),
  });
  return {
    x: scale(x, scaling!.inputMean, scaling!.inputScale),
    y: scale(y, scaling!.outputMean, scaling!.outputScale),
  };
}

/** The leading block of a trained network's Hessian: all of it at orders 321 and 1153. */
export async function trainedHessian(order: number): Promise<Matrix> {
  let width = 1;
  while (width * width + 4 * width + 1 < order) width++;
  const data = sine(grid(256, Math.PI));
  const { network } = await sloppynet.fit(data, { ...RAW, hidden: [width, width], optimizer: "adam", geometry: false });
  const whole = sloppynet.hessian(network, data);
  const block = new Float64Array(order * order).map(
    (_, i) => whole.data[Math.floor(i / order) * whole.columns + (i % order)],
  );
  return { rows: order, columns: order, data: block };
}

/** The same job, with the rivals on about as many Gauss nodes as most of our steps take. */
export function onNodes(job: Job): Job {
  const { x, y } = gaussRule(job.data!, job.workload.startsWith("adam") ? 64 : 36)!;
  return { ...job, nodes: { x, y } };
}
