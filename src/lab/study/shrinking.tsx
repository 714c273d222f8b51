// The button that shrinks the chosen network, and a playback of the way down.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { counted, descentFigure, diagramFigure, showError, smallestSentences } from "../../figures.ts";
import type { ShrinkResult } from "../../index.ts";
import { FigureView } from "../shared/figure.tsx";
import { forget, message, progress, resume, selectSmallest, shrink, shrunk, stopShrinking } from "./smallest.ts";
import { model } from "./sources.ts";
import { chosen, isChoiceFinal, result, run, tolerance } from "./state.ts";

const FRAME_MS = 700;
const LONGEST_MS = 12_000;

function Playback({ found }: { readonly found: ShrinkResult }): JSX.Element {
  const last = found.steps.length - 1;
  const frame = useSignal(0);
  const isPlaying = useSignal(true);
  useEffect(() => {
    if (!isPlaying.value || frame.value >= last) return undefined;
    const timer = setTimeout(() => frame.value++, Math.min(FRAME_MS, LONGEST_MS / last));
    return () => clearTimeout(timer);
  }, [frame.value, isPlaying.value]);
  const step = found.steps[frame.value];
  const figures = useMemo(() => {
    const whole = descentFigure(found.steps, found.tolerance).plot;
    const soFar = descentFigure(found.steps.slice(0, frame.value + 1), found.tolerance);
    const title = `${counted(step.nonzero, "nonzero parameter")}, error ${showError(step.classError)}`;
    return [diagramFigure(step.network!, title), { ...soFar, plot: { ...soFar.plot, x: whole.x, y: whole.y } }];
  }, [step]);
  return (
    <>
      <p role="status">{smallestSentences(found).join(" ")}</p>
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
  useEffect(() => run.subscribe(forget), []);
  useEffect(() => result.subscribe(resume), []);
  const isUsable = isChoiceFinal.value && (chosen.value!.network !== model.value?.network || model.value.isPaired);
  return (
    <section class="card" aria-label="Shrinking">
      <h2>How small can it be?</h2>
      <div class="row">
        <button
          class="primary"
          disabled={!isUsable && !progress.value}
          onClick={() => (progress.value ? stopShrinking() : void shrink(chosen.value!, tolerance.value))}
        >
          {progress.value ? "Stop shrinking" : "Shrink"}
        </button>
        {progress.value && <progress aria-label="Shrinking" value={progress.value.done} max={progress.value.total} />}
        {shrunk.value && <button onClick={selectSmallest}>Select the smallest</button>}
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
      {shrunk.value && <Playback key={shrunk.value} found={shrunk.value} />}
    </section>
  );
}
