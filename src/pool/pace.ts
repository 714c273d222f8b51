import { platform } from "#platform";
import type { Trained, Training } from "../engine/training.ts";
import type { JobOptions } from "../model/job.ts";

const SLICE_MS = 20;

/** Runs a fit in this thread in short slices, so that it can report and be aborted. The result is unaffected. */
export async function pace(run: Training, totalSteps: number, { onProgress, signal }: JobOptions): Promise<Trained> {
  let rounds = 1;
  let rested = performance.now();
  for (;;) {
    // Throwing into the generator lets it give its core back.
    if (signal?.aborted) run.throw(signal.reason);
    const started = performance.now();
    const state = run.next(rounds);
    if (state.done) {
      onProgress?.({ stage: "fit", done: totalSteps, total: totalSteps });
      return state.value;
    }
    const now = performance.now();
    // A count of 0 starts a new stage, whose rounds may be far slower.
    rounds = state.value === 0 ? 1 : now - started < SLICE_MS / 4 ? 2 * rounds : rounds;
    if (now - rested < SLICE_MS) continue;
    onProgress?.({ stage: "fit", done: state.value, total: totalSteps });
    await platform.breathe();
    rested = performance.now();
  }
}
