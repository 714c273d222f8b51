// Shrinks the chosen network, and plays the way down.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo, useRef } from "preact/hooks";
import { counted, descentFigure, diagramFigure, showError, smallestSentences } from "../../figures.ts";
import { createWorker, type LibraryWorker, type Progress, type ShrinkResult } from "../../index.ts";
import { FigureView } from "../shared/figure.tsx";
import { chosen, messageOf, picked, run, tolerance } from "./state.ts";

const FRAME_MS = 700;
const LONGEST_MS = 12_000;

function Playback({ shrunk }: { readonly shrunk: ShrinkResult }): JSX.Element {
  const last = shrunk.steps.length - 1;
  const frame = useSignal(0);
  const isPlaying = useSignal(true);
  useEffect(() => {
    if (!isPlaying.value || frame.value >= last) return undefined;
    const timer = setTimeout(() => frame.value++, Math.min(FRAME_MS, LONGEST_MS / last));
    return () => clearTimeout(timer);
  }, [frame.value, isPlaying.value]);
  const step = shrunk.steps[frame.value];
  const figures = useMemo(() => {
    const whole = descentFigure(shrunk.steps, shrunk.tolerance).plot;
    const soFar = descentFigure(shrunk.steps.slice(0, frame.value + 1), shrunk.tolerance);
    const title = `${counted(step.nonzero, "nonzero parameter")}, error ${showError(step.classError)}`;
    return [diagramFigure(step.network!, title), { ...soFar, plot: { ...soFar.plot, x: whole.x, y: whole.y } }];
  }, [step]);
  return (
    <>
      <p role="status">{smallestSentences(shrunk).join(" ")}</p>
      <div class="row">
        <button
          onClick={() => {
            frame.value = 0;
            isPlaying.value = true;
          }}
        >
          Replay
        </button>
        <input
          type="range"
          aria-label="Step of the way down"
          max={last}
          value={frame.value}
          onInput={(event) => {
            isPlaying.value = false;
            frame.value = event.currentTarget.valueAsNumber;
          }}
        />
        <span class="soft">
          Step {frame.value} of {last}: {step.move}
        </span>
      </div>
      <div class="columns playback">
        {figures.map((figure) => (
          <FigureView key={figure.name} figure={figure} />
        ))}
      </div>
    </>
  );
}

export function ShrinkCard(): JSX.Element {
  const progress = useSignal<Pick<Progress, "done" | "total"> | null>(null);
  const shrunk = useSignal<ShrinkResult | null>(null);
  const message = useSignal("");
  const worker = useRef<LibraryWorker | null>(null);
  const stop = (): void => {
    worker.current?.terminate();
    worker.current = progress.value = null;
  };
  useEffect(
    () =>
      run.subscribe(() => {
        stop();
        shrunk.value = null;
        message.value = "";
      }),
    [],
  );
  const start = async (): Promise<void> => {
    const { target, targetOptions, start: study } = run.value!;
    const own = (worker.current = createWorker());
    progress.value = { done: 0, total: 1 };
    shrunk.value = null;
    message.value = "";
    try {
      const found = await own.shrink(chosen.value!.network, target, {
        ...targetOptions,
        tolerance: tolerance.value,
        seed: study.settings.seed,
        snapshots: true,
        onProgress: (now) => {
          if (own === worker.current && now.stage === "shrink") progress.value = now;
        },
      });
      if (found.withinTolerance) shrunk.value = found;
      else message.value = "No network within ε was found from this one. Select a member of the class, or raise ε.";
    } catch (error) {
      if (own === worker.current) message.value = messageOf(error);
    }
    if (own === worker.current) stop();
  };
  return (
    <section class="card" aria-label="Shrinking">
      <h2>How small can it be?</h2>
      <div class="row">
        <button
          class="primary"
          disabled={!chosen.value && !progress.value}
          onClick={() => (progress.value ? stop() : void start())}
        >
          {progress.value ? "Stop shrinking" : "Shrink"}
        </button>
        {progress.value && <progress aria-label="Shrinking" value={progress.value.done} max={progress.value.total} />}
        {shrunk.value && (
          <button onClick={() => (picked.value = { title: "The smallest found", network: shrunk.value!.network })}>
            Select the smallest
          </button>
        )}
        <span class="soft">
          Removes units and weights from the selected network for as long as it stays within ε. A large member has the
          furthest to go.
        </span>
      </div>
      {message.value && (
        <p class="error" role="alert">
          {message.value}
        </p>
      )}
      {shrunk.value && <Playback shrunk={shrunk.value} />}
    </section>
  );
}
