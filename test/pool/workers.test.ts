import { Worker } from "node:worker_threads";
import { describe, expect, onTestFinished, test } from "vitest";
import { createWorker, DivergenceError, fit, InputError, study, WorkerError } from "../../src/index.ts";
import { TWO_OUTPUTS } from "../support/networks.ts";

const SWEEP = { domain: [-3, 3], depths: [1], widths: [2, 4, 8, 12], seeds: 2, shrink: false };
const ENDLESS = { domain: [-3, 3], optimizer: "adam", steps: 10_000_000 };
const working = () => new Worker(new URL("../../dist/node/worker.js", import.meta.url));
const missing = () => new Worker(new URL("missing.js", import.meta.url));

describe("the pool", () => {
  test("gives the same study after a worker dies", async () => {
    const made = [];
    const workerFactory = () => made[made.push(working()) - 1];
    const onProgress = ({ stage, done }) => stage === "fit" && done === 1 && made[0].terminate();
    const survived = await study(Math.sin, { ...SWEEP, workers: 1, workerFactory, onProgress });
    expect(made).toHaveLength(2);
    expect(survived).toEqual(await study(Math.sin, { ...SWEEP, workers: 0 }));
  });

  test("rejects if its workers cannot load", async () => {
    await expect(study(Math.sin, { ...SWEEP, workerFactory: missing })).rejects.toThrow(/worker stopped.*missing/);
  });

  test.each([0, 2])("with %i workers, counts every fit and can be aborted", async (workers) => {
    const reports = [];
    await study(Math.sin, { ...SWEEP, workers, onProgress: (progress) => reports.push(progress) });
    expect(reports.slice(0, 25)).toEqual(Array.from({ length: 25 }, (_, done) => ({ stage: "fit", done, total: 24 })));
    const controller = new AbortController();
    const onProgress = ({ done }) => done === 1 && controller.abort(new Error("Enough."));
    await expect(study(Math.sin, { ...SWEEP, workers, onProgress, signal: controller.signal })).rejects.toThrow(
      "Enough.",
    );
    await expect(study(Math.sin, { ...SWEEP, workers, signal: controller.signal })).rejects.toThrow("Enough.");
  });
});

describe("createWorker", () => {
  function started(options) {
    const worker = createWorker(options);
    onTestFinished(() => worker.terminate());
    return worker;
  }

  test("answers calls made in the tick that creates it", async () => {
    const worker = started();
    const [analysis, slope] = await Promise.all([worker.analyze(...TWO_OUTPUTS), worker.gradient(...TWO_OUTPUTS)]);
    expect([analysis.hessian.eigenvalues, slope.gradient]).toBeAllclose([1, 1, 1, 2], { relative: 1e-14 });
  });

  test("rejects if its file is missing", async () => {
    await expect(started({ workerFactory: missing }).hessian(...TWO_OUTPUTS)).rejects.toThrow(WorkerError);
  });

  test("carries functions, callbacks and signals", async () => {
    const worker = started();
    const options = { domain: [-3, 3], hidden: [3] };
    expect(await worker.fit((x) => x * x, options)).toEqual(await fit((x) => x * x, options));
    const { best } = await worker.study("sin(x)", { ...SWEEP, workers: 1, modelIndex: (one) => -one.parameters });
    expect(best.hidden).toEqual([12]);
    const controller = new AbortController();
    const running = worker.fit("sin(x)", {
      ...ENDLESS,
      signal: controller.signal,
      onProgress: () => controller.abort(),
    });
    await expect(running).rejects.toMatchObject({ name: "AbortError" });
  });

  test("errors keep their class", async () => {
    const worker = started();
    await expect(worker.eigen([[1, 2]])).rejects.toThrow(InputError);
    await expect(worker.fit("x", { ...ENDLESS, steps: 20, learningRate: 1e200 })).rejects.toThrow(DivergenceError);
  });

  test("terminating rejects calls under way, and later ones", async () => {
    const worker = started();
    await expect(worker.fit("x", { ...ENDLESS, onProgress: () => worker.terminate() })).rejects.toThrow(WorkerError);
    await expect(worker.hessian(...TWO_OUTPUTS)).rejects.toThrow(WorkerError);
  });
});
