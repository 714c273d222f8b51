// The WebAssembly core: the only file that knows the loader. Objects in the core are known by their addresses,
// which never leave engine/. Its memory can grow during any call, so views are made after calls and never kept.

import { instantiateSync } from "@assemblyscript/loader";
import binary from "#embedded/core";
import type { JobOptions } from "../model/job.ts";

export type Address = number;

type Unary = "sin" | "cos" | "tan" | "asin" | "acos" | "atan" | "sinh" | "cosh" | "tanh" | "asinh" | "acosh" | "atanh";
type Exponential = "exp" | "expm1" | "log" | "log1p" | "log2" | "log10" | "cbrt";

/** Functions that keep no state in the core. */
export type CoreMath = Readonly<
  Record<Unary | Exponential | "normalCdf", (x: number) => number> &
    Record<"pow" | "atan2" | "uniform", (a: number, b: number) => number>
>;

/** The exports of assembly/index.ts. */
export type Core = CoreMath & {
  /** @internal Node's types have no WebAssembly namespace, so these stay out of the shipped declarations. */
  readonly memory: WebAssembly.Memory;
  /** @internal */
  readonly CHUNK: WebAssembly.Global;
  /** @internal */
  readonly STRIDE: WebAssembly.Global;
  reset(): void;
  newVector(length: number): Address;
  newMatrix(rows: number, columns: number): Address;
  matrixValues(matrix: Address): Address;
  closeUpRows(matrix: Address): void;
  matrixStride(matrix: Address): number;
  newSamples(
    count: number,
    inputs: number,
    outputs: number,
    weighted: boolean,
    classifies: boolean,
    floor: number,
  ): Address;
  sampleRows(samples: Address): Address;
  newNetwork(inputs: number, depth: number, shape: Address): Address;
  shapeUnits(network: Address, index: number, leak: number, gains: Address, amplitudes: Address): void;
  networkParameters(network: Address): Address;
  predict(network: Address, samples: Address, out: Address): void;
  loss(network: Address, samples: Address): number;
  lossAndGradient(network: Address, samples: Address, gradient: Address): number;
  jacobian(network: Address, samples: Address): Address;
  curvatureMatrix(network: Address, samples: Address, exact: boolean, packed: boolean): Address;
  gaussNewtonEigen(network: Address, samples: Address, values: Address, vectors: boolean): Address;
  gaussNewtonGram(network: Address, samples: Address): Address;
  newProducts(network: Address, samples: Address): Address;
  product(products: Address, out: Address, vector: Address, outer: boolean, inner: boolean): void;
  outerTraces(products: Address, out: Address): void;
  orthonormalise(basis: Address, count: number, shares: Address): number;
  recombine(basis: Address, kept: number, count: number, weights: Address): void;
  matrixRows(matrix: Address): number;
  firstAsymmetry(matrix: Address): number;
  allFinite(matrix: Address): number;
  invert(matrix: Address, shift: number): number;
  solveShifted(matrix: Address, shift: number, b: Address): number;
  gaussRule(points: Address, count: number): Address;
  jacobiEigen(matrix: Address, values: Address): Address;
  symmetricEigenvalues(matrix: Address, values: Address): number;
  newSettings(...settings: number[]): Address;
  newOptimizer(kind: number, network: Address, samples: Address, keepZeros: boolean, settings: Address): Address;
  advance(optimizer: Address, rounds: number): number;
  watch(optimizer: Address, check: Address, slack: number, rounds: number): void;
  inherit(optimizer: Address, earlier: Address): void;
  stepsTaken(optimizer: Address): number;
  roundsTaken(optimizer: Address): number;
  lossHistory(optimizer: Address): Address;
};

/** WebAssembly memory never shrinks, so an instance that has grown past this is dropped after its job. */
const KEPT_BYTES = 160 * 1024 * 1024;

let compiled: WebAssembly.Module | undefined;
let idle: Core | undefined;

/** In the order of `Task` in assembly/math/progress.ts. */
const STAGES = ["curvature", "eigenvalues"];
const REPORT_MS = 100;

let listener: (JobOptions & { due: number }) | undefined;

function progress(stage: number, done: number, total: number): void {
  if (!listener || performance.now() < listener.due) return;
  listener.due = performance.now() + REPORT_MS;
  listener.onProgress?.({ stage: STAGES[stage], done, total });
  listener.signal?.throwIfAborted();
}

/** Runs a job that does not pause, and reports how far its long calls into the core have come. */
export function reporting<Result>({ onProgress, signal }: JobOptions, job: () => Result): Result {
  const outer = listener;
  listener = { onProgress, signal, due: performance.now() + REPORT_MS };
  try {
    return job();
  } finally {
    listener = outer;
  }
}

export function instantiate(): Core {
  if (!compiled) {
    const text = atob(binary);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    compiled = new WebAssembly.Module(bytes);
  }
  return instantiateSync(compiled, { progress: { progress } }).instance.exports as unknown as Core;
}

/** An empty core for the caller alone, until it is given back. */
export function borrowCore(): Core {
  const core = idle ?? instantiate();
  idle = undefined;
  return core;
}

export function returnCore(core: Core): void {
  core.reset();
  if (core.memory.buffer.byteLength <= KEPT_BYTES) idle = core;
}

export function withCore<Result>(job: (core: Core) => Result): Result {
  const core = borrowCore();
  try {
    return job(core);
  } finally {
    returnCore(core);
  }
}
