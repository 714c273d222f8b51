import { availableParallelism } from "node:os";
import { parentPort, Worker } from "node:worker_threads";
import nodeEndpoint from "comlink/dist/esm/node-adapter.mjs";
import type { Platform, Thread } from "./platform.ts";

/** The arithmetic is in WebAssembly's memory, so V8's usual 48 MB for new objects would buy no speed. */
const WORKER_LIMITS = { maxYoungGenerationSizeMb: 12 };

function threadOf(worker: Worker): Thread {
  return {
    endpoint: nodeEndpoint(worker),
    onDeath(listener) {
      worker.on("error", (error: Error) => listener(error.message));
      worker.on("exit", (code) => listener(`it exited with code ${code}`));
    },
    terminate: () => void worker.terminate(),
  };
}

export const platform: Platform = {
  // The parent's flags, such as --input-type or a loader, would otherwise apply to the script.
  spawn: (script) => threadOf(new Worker(script, { eval: true, execArgv: [], resourceLimits: WORKER_LIMITS })),
  adopt: (worker) => threadOf(worker as Worker),
  parent() {
    if (!parentPort) throw new Error("sloppynet/worker must be imported inside a worker.");
    return nodeEndpoint(parentPort);
  },
  cores: availableParallelism,
  yieldToEventLoop: () => new Promise((resolve) => setImmediate(resolve)),
};
