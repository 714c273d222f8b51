// The search for the smallest network, and its result for as long as that is within ε.

import { signal } from "@preact/signals";
import { brief } from "../../figures.ts";
import { createWorker, type LibraryWorker, type Progress, type ShrinkResult } from "../../index.ts";
import { putInUrl, toleranceOption } from "./settings.ts";
import { choiceOf, type Chosen, edit, fits, form, messageOf, picked, result, run, tolerance } from "./state.ts";

export const progress = signal<Pick<Progress, "done" | "total"> | null>(null);
export const shrunk = signal<ShrinkResult | null>(null);
export const message = signal("");
let worker: LibraryWorker | undefined;
/** What the result on show was shrunk from. */
let source: Chosen | undefined;

export function stopShrinking(): void {
  worker?.terminate();
  worker = undefined;
  progress.value = null;
}

export function forget(): void {
  stopShrinking();
  if (picked.peek()?.network === shrunk.peek()?.network) picked.value = null;
  shrunk.value = null;
  message.value = "";
}

export function selectSmallest(): void {
  picked.value = { title: "the smallest found", network: shrunk.value!.network };
}

function remember(recipe: string): void {
  edit({ shrunk: recipe });
  putInUrl({ shrunk: recipe });
}

function dropIfOutside(): void {
  const [found, limit] = [shrunk.peek(), tolerance.peek()];
  if (!found || limit >= found.tolerance) return;
  const proven = run.peek()!.typed.metric ? found.bound?.upper : null;
  const error = Math.max(found.steps.at(-1)!.classError, found.crossValidated ?? 0, proven ?? 0);
  if (error <= limit) return;
  forget();
  remember("");
  message.value = `The shrunk network had an error of ${brief(error)}, which is now outside ε. Shrink again.`;
}
tolerance.subscribe(dropIfOutside);

export async function shrink(chosen: Chosen, limit: number): Promise<void> {
  const { target, targetOptions, typed, start } = run.peek()!;
  const { seed, float32, effort } = start.settings;
  // A link can repeat a search only from its first network.
  const from = (source = chosen.network === shrunk.peek()?.network ? source! : chosen);
  forget();
  const own = (worker = createWorker());
  progress.value = { done: 0, total: 1 };
  try {
    const found = await own.shrink(from.network, target, {
      ...targetOptions,
      ...toleranceOption(typed, limit),
      seed,
      float32,
      effort,
      snapshots: true,
      onProgress: (now) => {
        if (own === worker && now.stage === "shrink") progress.value = now;
      },
    });
    if (own !== worker) return;
    remember(found.withinTolerance && from.index !== undefined ? `${from.index}@${limit}` : "");
    if (found.withinTolerance) {
      shrunk.value = found;
      selectSmallest();
      dropIfOutside();
    } else message.value = "No network within ε was found from this one. Select a member of the class, or raise ε.";
  } catch (error) {
    if (own === worker) message.value = messageOf(error);
  }
  if (own === worker) stopShrinking();
}

/** Repeats the search that the URL names, which gives the same bits, once its fit is there. */
export function resume(): void {
  const [index, limit] = form.peek().shrunk.split("@").map(Number);
  const fit = fits.peek()[index];
  if (result.peek() && !shrunk.peek() && !worker && fit?.network && limit > 0) void shrink(choiceOf(fit), limit);
}
