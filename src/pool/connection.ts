import { type Remote, wrap } from "comlink";
import { revived } from "../model/errors.ts";
import type { Thread } from "./platform.ts";

/** A worker failed to start, crashed or was terminated before it answered. */
export class WorkerError extends Error {
  override name = "WorkerError";
}

/**
 * A Comlink proxy whose calls always settle: Comlink's own wait for ever on a dead worker.
 * @internal
 */
export class Connection<Api> {
  private readonly remote: Remote<Api>;
  private readonly thread: Thread;
  private readonly waiting = new Set<(error: unknown) => void>();
  private ending: { readonly reason: unknown } | undefined;

  constructor(thread: Thread) {
    this.thread = thread;
    this.remote = wrap<Api>(thread.endpoint);
    thread.onDeath((cause) => this.close(new WorkerError(`A worker stopped: ${cause}.`)));
  }

  get open(): boolean {
    return !this.ending;
  }

  call<Result>(use: (remote: Remote<Api>) => Promise<Result>): Promise<Result> {
    if (this.ending) return Promise.reject(this.ending.reason);
    return new Promise((resolve, reject) => {
      const answer = use(this.remote);
      this.waiting.add(reject);
      const answered = answer.finally(() => this.waiting.delete(reject));
      answered.then(resolve, (error: unknown) => reject(revived(error)));
    });
  }

  /** Stops the worker at once, and rejects every call that is under way or comes later. */
  close(reason: unknown): void {
    if (this.ending) return;
    this.ending = { reason };
    this.thread.terminate();
    for (const reject of this.waiting) reject(reason);
  }
}
