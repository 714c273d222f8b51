import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { brief, COLOURS } from "../../figures.ts";
import type { Analysis } from "../../index.ts";
import { Handle, Line, Plane, type Point } from "../shared/plane.tsx";
import { Curves, Outputs, Weights } from "./panels.tsx";
import { Probe, STEPS_PER_DECADE } from "./probe.ts";

const SLICE_MS = 12;

/** Walks every direction to its ends, the sloppiest first. It yields after each step, and gives how many are done. */
function* walkAll(probe: Probe): Generator<number> {
  for (const [done, place] of probe.places.toReversed().entries())
    for (const side of [1, -1]) while (probe.advance(place, side)) yield done;
}

/** How many directions have been walked, in short tasks that never block the page. */
function useWalks(probe: Probe): number {
  const walked = useSignal({ probe, count: 0 });
  useEffect(() => {
    const steps = walkAll(probe);
    const work = (): void => {
      const until = performance.now() + SLICE_MS;
      let state = steps.next();
      while (!state.done && performance.now() < until) state = steps.next();
      const count = state.done ? probe.places.length : state.value;
      if (walked.peek().probe !== probe || count > walked.peek().count) walked.value = { probe, count };
      if (!state.done) timer = setTimeout(work);
    };
    let timer = setTimeout(work);
    return () => clearTimeout(timer);
  }, [probe]);
  return walked.value.probe === probe ? walked.value.count : 0;
}

/** A direction's reach as a thin line, and a bar over each run of steps that keep the function. */
function Bars({
  probe,
  rung,
  tolerance,
}: {
  readonly probe: Probe;
  readonly rung: number;
  readonly tolerance: number;
}): JSX.Element {
  const [left, right] = [-1, 1].map((side) => probe.walk(probe.places[rung - 1], side));
  const keeps = [...left.slice(1).toReversed(), ...right].map(({ change }) => change <= tolerance);
  const stretch = (first: number, last: number): Point[] =>
    [first - 0.5, last + 0.5].map((k) => [k + 1 - left.length, rung]);
  const starts = [...keeps.keys()].filter((k) => keeps[k] && !keeps[k - 1]);
  return (
    <g data-rung={rung}>
      <Line points={stretch(0, keeps.length - 1)} stroke={COLOURS.grey} stroke-width={1} />
      {starts.map((start) => (
        <Line
          key={start}
          class="bar"
          points={stretch(start, [...keeps, false].indexOf(false, start) - 1)}
          stroke={COLOURS.blue}
          stroke-opacity={0.55}
          stroke-width={Math.min(14, 200 / probe.places.length)}
        />
      ))}
    </g>
  );
}

const percent = (share: number): string => `${brief(100 * share, 2)}%`;

/** A rung for each eigenvalue. Dragging up and down picks one, and dragging sideways moves the weights along it. */
export function Explorer({
  analysis,
  tolerance,
}: {
  readonly analysis: Analysis;
  readonly tolerance: number;
}): JSX.Element {
  const followsValley = useSignal(true);
  const decade = Math.floor(Math.log10(tolerance));
  const probe = useMemo(
    () => new Probe(analysis, followsValley.value, 10 ** decade),
    [analysis, followsValley.value, decade],
  );
  const [count, walked] = [probe.places.length, useWalks(probe)];
  const position = useSignal<Point | null>(null);

  /** The last step before the function first changes by more than ε. */
  const slackOf = (rung: number): number => {
    const walk = probe.walk(probe.places[rung - 1], 1);
    return [...walk, { change: Infinity }].findIndex(({ change }) => change > tolerance) - 1;
  };
  // It opens on the sloppiest direction, as far along as the function allows.
  const [wantedStep, wantedRung] = position.value ?? [slackOf(count), count];
  const rung = Math.max(1, Math.min(count, wantedRung));
  const place = probe.places[rung - 1];
  const { step, stop } = probe.reached(place, wantedStep);
  const { network: moved, change } = stop;
  const colour = change <= tolerance ? COLOURS.blue : COLOURS.red;
  const eigenvalue = analysis.gaussNewton.eigenvalues[place];
  const Panel = analysis.target.kind === "table" && analysis.target.inputs.length > 1 ? Outputs : Curves;
  const stride = STEPS_PER_DECADE * Math.ceil(probe.steps / STEPS_PER_DECADE / 2.5);
  const marked = [probe.steps, probe.steps - stride].filter((at) => at >= stride / 2);
  return (
    <>
      <p>
        Drag the point up or down to pick a direction, and sideways to move the weights along it. A stiff one wrecks the
        function in a tiny step.
      </p>
      <div class="columns explorer" aria-busy={walked < count}>
        <figure>
          <h3>Directions, from stiff to sloppy</h3>
          <Plane
            label="Directions in parameter space"
            xLabel="step, of the weights' length (log scale)"
            yLabel="direction, stiff to sloppy"
            x={[-probe.steps - 1.5, probe.steps + 1.5]}
            y={[0.5, count + 0.5]}
            xTicks={[0, ...marked, ...marked.map((at) => -at)].map((at) => [
              at,
              at === 0 ? "0" : percent(probe.shareAt(at)),
            ])}
            yTicks={[...new Set([1, Math.ceil(count / 2), count])].map((at) => [at, String(probe.places[at - 1] + 1)])}
          >
            {Array.from({ length: walked }, (_, k) => (
              <Bars key={k} probe={probe} rung={count - k} tolerance={tolerance} />
            ))}
            <Handle
              at={[step, rung]}
              label="Step and direction"
              colour={colour}
              step={1}
              onMove={(to) => (position.value = to)}
            />
          </Plane>
          <figcaption>
            The bars cover the steps that change the function by ε or less, as a root mean square. Each thin line ends
            where the function is wrecked.
          </figcaption>
        </figure>
        <figure>
          <h3>The weights move {percent(probe.distanceOf(stop))}</h3>
          <Weights analysis={analysis} moved={moved} colour={colour} />
          <figcaption>
            Grey is as fitted, and colour is the move, with what the stiffer directions add to it.
          </figcaption>
        </figure>
        <figure class="explorer-function">
          <h3>{change <= tolerance ? "The function stays put" : "The function moves by more than ε"}</h3>
          <Panel analysis={analysis} probe={probe} moved={moved} colour={colour} />
        </figure>
      </div>
      <div class="row">
        <button
          type="button"
          onClick={() => (position.value = [probe.reached(probe.places[0], probe.steps).step - 2, 1])}
        >
          Stiffest
        </button>
        <button type="button" onClick={() => (position.value = null)}>
          Sloppiest
        </button>
        <label>
          <input
            type="checkbox"
            checked={followsValley.value}
            onChange={(event) => (followsValley.value = event.currentTarget.checked)}
          />{" "}
          Follow the valley: let stiffer directions adjust
        </label>
        <p role="status" data-explorer>
          Direction {place + 1} of {analysis.parameters} has{" "}
          {eigenvalue > 0 ? `eigenvalue ${brief(eigenvalue, 2)}` : "an eigenvalue under the noise floor"}. This step
          changes the function by {change < 1e-12 ? "less than 1e-12" : brief(change, 2)}, and ε allows{" "}
          {brief(tolerance, 2)}.
        </p>
      </div>
    </>
  );
}
