import type { Dataset, Matrix, Network } from "../src/index.ts";

/** Work that every contestant reads from the same file, so that all start from the same numbers. */
export interface Job {
  readonly workload: "hessian" | "spectrum" | "eigenvalues" | "jacobi" | "adam" | "lm" | "adam-study" | "lm-study";
  readonly matrix?: Matrix;
  readonly data?: Dataset;
  /** Fewer samples for the rivals to train on. They are spared the weights. */
  readonly nodes?: Dataset;
  readonly holdout?: Dataset;
  readonly starts?: readonly Network[];
  readonly steps?: number;
  readonly learningRate?: number;
  readonly batchSize?: number;
  /** The rivals' first Levenberg–Marquardt damping. */
  readonly damping?: number;
  readonly stopAt?: number;
  readonly tolerance?: number;
}

/** What a contestant prints for each way it has of doing a job. */
export interface Timing {
  readonly method: string;
  /** Left out by those that are timed as a whole process. */
  readonly seconds?: number;
  /** A number from the result: a loss, a class size, a mean effective rank, or an array's Euclidean norm. */
  readonly check: number;
  /** Whole numbers of things done, such as updates of a parameter. Rounding cannot change these. */
  readonly counts?: Readonly<Record<string, number>>;
}

export function jobToJson(job: Job): string {
  return JSON.stringify(job, (_, value: unknown) => (value instanceof Float64Array ? Array.from(value) : value));
}

export function jobFromJson(text: string): Job {
  return JSON.parse(text, (key, value: unknown) =>
    key === "data" && Array.isArray(value) ? Float64Array.from(value) : value,
  ) as Job;
}
