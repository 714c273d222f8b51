// How far each game has come. It is kept in the browser, so that a reload loses nothing.

import { effect, signal } from "@preact/signals";
import * as v from "valibot";

const KEY = "sloppynet-games-1";

const weights = v.pipe(v.array(v.number()), v.readonly());
const PLAY = v.object({
  at: weights,
  trail: v.pipe(v.array(v.pipe(v.tuple([weights, weights]), v.readonly())), v.readonly()),
  leftAt: v.nullable(weights),
});
/** Games go by their names. */
const PROGRESS = v.object({ current: v.string(), solved: v.array(v.string()), plays: v.record(v.string(), PLAY) });
type Progress = v.InferOutput<typeof PROGRESS>;

/** A browser may forbid storage, and the games go on without. */
function attempt<Result>(job: () => Result): Result | undefined {
  try {
    return job();
  } catch {
    return undefined;
  }
}

// An error thrown while the page loads makes V8 parse all of its script again, for the stack trace.
const stored = v.safeParse(
  PROGRESS,
  attempt(() => JSON.parse(localStorage.getItem(KEY)!)),
);
export const progress = signal<Progress>(stored.success ? stored.output : { current: "", solved: [], plays: {} });
effect(() => {
  const text = JSON.stringify(progress.value);
  attempt(() => localStorage.setItem(KEY, text));
});

export function update(changes: Partial<Progress>): void {
  progress.value = { ...progress.value, ...changes };
}
