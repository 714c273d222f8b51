// What differs between Node and browsers. `#platform` resolves to platform.node.ts or platform.browser.ts.

import type { Endpoint } from "comlink";

/** Makes a `Worker`, of the browser or of Node, whose script imports `sloppynet/worker`. */
export type WorkerFactory = () => { terminate(): unknown };

/** @internal Users do not install Comlink, so its types stay out of the shipped declarations. */
export interface Thread {
  readonly endpoint: Endpoint;
  /** Called when the worker fails to load, throws or exits. */
  onDeath(listener: (cause: string) => void): void;
  terminate(): void;
}

/** @internal */
export interface Platform {
  /** Starts a worker from the text of its script. */
  spawn(script: string): Thread;
  adopt(worker: ReturnType<WorkerFactory>): Thread;
  /** Inside a worker, the line to whoever started it. */
  parent(): Endpoint;
  cores(): number;
  /** Lets timers, messages and input be handled. */
  yieldToEventLoop(): Promise<void>;
}
