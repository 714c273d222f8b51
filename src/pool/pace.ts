import { platform } from "#platform";
import type { JobOptions } from "../model/job.ts";

const SLICE_MS = 20;

/** Runs a job that yields its progress in this thread in short slices, so that it can report and be aborted. The result is unaffected. */
export async function pace<Result>(
  run: Generator<number, Result, number>,
  { onProgress, signal }: JobOptions,
  stage: string,
  total: number,
): Promise<Result> {
  let rounds = 1;
  let rested = performance.now();
  for (;;) {
    // Throwing into the generator lets it give its core back.
    if (signal?.aborted) run.throw(signal.reason);
    const started = performance.now();
    const state = run.next(rounds);
    if (state.done) {
      onProgress?.({ stage, done: total, total });
      return state.value;
    }
    const now = performance.now();
    // A count of 0 starts a new stage, whose rounds may be far slower.
    rounds = state.value === 0 ? 1 : now - started < SLICE_MS / 4 ? 2 * rounds : rounds;
    if (now - rested < SLICE_MS) continue;
    onProgress?.({ stage, done: Math.min(state.value, total), total });
    await platform.yieldToEventLoop();
    rested = performance.now();
  }
}
