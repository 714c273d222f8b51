// A ReLU network as a linear spline: each unit turns on at a knot, and adds its weight to the slope.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { COLOURS, seriesColour } from "../../figures.ts";
import { type Network, predict, splineThrough } from "../../index.ts";
import { lowest } from "../../model/statistics.ts";
import { heightAt } from "../../spline/polyline.ts";
import { Handle, Line, Plane, type Point } from "../shared/plane.tsx";
import { Saver } from "../shared/saving.tsx";
import "./splines.css";

const EXAMPLE: readonly Point[] = [
  [-3, -1],
  [-1, 0],
  [1, 2],
  [3, -2],
];
const exampleNetwork = splineThrough(EXAMPLE);
const TARGETS: Record<string, (x: number) => number> = {
  "three segments": (x) => predict(exampleNetwork, [x])[0][0],
  "2 sin(1.5x)": (x) => 2 * Math.sin(1.5 * x),
  "x²/2 − 2": (x) => (x * x) / 2 - 2,
  "3 exp(−x²) − 1": (x) => 3 * Math.exp(-x * x) - 1,
};
const GRID = Array.from({ length: 601 }, (_, i) => i / 100 - 3);
const STEP = 0.05;
const MOST_SEGMENTS = 24;
const FRAME = { xLabel: "x", yLabel: "y", x: [-3.3, 3.3], y: [-4, 4], width: 420, height: 330 } as const;

const show = (value: number): string => String(Number(value.toFixed(3)) + 0).replace("-", "−");

function evenKnots(target: string, segments: number): Point[] {
  return Array.from({ length: segments + 1 }, (_, k) => (6 * k) / segments - 3).map((x) => [x, TARGETS[target](x)]);
}

/** Keeps the knots that are there. A new one halves the segment that is furthest from the target, and the straightest goes first. */
function withSegments(knots: readonly Point[], target: string, segments: number): readonly Point[] {
  if (knots.length === segments + 1) return knots;
  const gapOver = (a: Point, b: Point, [x, y]: Point): number => Math.abs(y - heightAt(a, b, x));
  if (knots.length > segments + 1) {
    const spare = lowest([...knots.keys()].slice(1, -1), (k) => gapOver(knots[k - 1], knots[k + 1], knots[k]))!;
    return withSegments(knots.toSpliced(spare, 1), target, segments);
  }
  const middles = knots
    .slice(1)
    .map(([end], k): Point => [(knots[k][0] + end) / 2, TARGETS[target]((knots[k][0] + end) / 2)]);
  const worst = lowest(
    middles.keys(),
    (k) => -(STEP + gapOver(knots[k], knots[k + 1], middles[k])) * (knots[k + 1][0] - knots[k][0]),
  )!;
  return withSegments(knots.toSpliced(worst + 1, 0, middles[worst]), target, segments);
}

/** The network's output with only the units that `keeps` accepts. */
function partialCurve(network: Network, keeps: (unit: number) => boolean, withBias: boolean): Point[] {
  const [hidden, output] = network.layers;
  const part = {
    ...output,
    weights: [output.weights[0].map((weight, unit) => (keeps(unit) ? weight : 0))],
    biases: withBias ? output.biases : null,
  };
  return predict({ ...network, layers: [hidden, part] }, GRID).map(([y], i) => [GRID[i], y]);
}

function WeightTable({ network, built }: { readonly network: Network; readonly built: number }): JSX.Element {
  const [
    { biases },
    {
      weights: [weights],
    },
  ] = network.layers;
  return (
    <table class="weights">
      <thead>
        <tr>
          {["unit", "bias", "turns on at", "output weight", "slope after"].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {weights.map((weight, unit) => (
          <tr key={unit} class={unit < built ? undefined : "soft"}>
            <td>
              <span class="swatch" style={{ background: seriesColour(unit) }} /> {unit + 1}
            </td>
            <td>{show(biases![unit])}</td>
            <td>{show(-biases![unit])}</td>
            <td>{show(weight)}</td>
            <td>{show(weights.slice(0, unit + 1).reduce((sum, value) => sum + value))}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function SplinesView(): JSX.Element {
  const target = useSignal("three segments");
  const knots = useSignal(EXAMPLE);
  const wanted = useSignal(Infinity);
  const isDragged = useSignal(false);
  const segments = knots.value.length - 1;
  const built = Math.min(wanted.value, segments);
  const network = splineThrough(knots.value);
  const [{ biases }, output] = network.layers;
  const sum = partialCurve(network, (unit) => unit < built, true);
  const truth = GRID.map((x): Point => [x, TARGETS[target.value](x)]);
  const error = Math.max(...sum.map(([, y], i) => Math.abs(y - truth[i][1])));

  const restart = (name: string, count: number): void =>
    void ([target.value, knots.value, wanted.value, isDragged.value] = [name, evenKnots(name, count), Infinity, false]);
  const resize = (count: number): void =>
    isDragged.value
      ? void ([knots.value, wanted.value] = [withSegments(knots.value, target.value, count), Infinity])
      : restart(target.value, count);
  // The ends stay at the edges, and no knot passes its neighbours.
  const moveKnot = (k: number, [x, y]: Point): void => {
    const all = knots.value;
    isDragged.value = true;
    const inner = k > 0 && k < segments;
    knots.value = all.with(k, [
      inner ? Math.max(all[k - 1][0] + STEP / 2, Math.min(all[k + 1][0] - STEP / 2, x)) : all[k][0],
      y,
    ]);
  };
  const story =
    built === 0
      ? `With no units there is only the output's bias, ${show(output.biases?.[0] ?? 0)}: the height of the first knot.`
      : `Unit ${built} turns on at x = ${show(-biases![built - 1])}, and adds ${show(output.weights[0][built - 1])} to the slope.`;
  return (
    <section class="card">
      <h2>A ReLU network is a spline</h2>
      <p>
        No training is needed: one unit per segment gives any chain of straight lines. Drag the knots, add more, or
        build it a unit at a time.
      </p>
      <div class="row">
        <label>
          Target{" "}
          <select value={target.value} onChange={(event) => restart(event.currentTarget.value, segments)}>
            {Object.keys(TARGETS).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label class="row">
          Segments
          <input
            type="range"
            min={1}
            max={MOST_SEGMENTS}
            value={segments}
            onInput={(event) => resize(event.currentTarget.valueAsNumber)}
          />
        </label>
        <span>{segments}</span>
        <button type="button" onClick={() => (wanted.value = built === segments ? 0 : built + 1)} class="primary">
          {built === segments ? "Build step by step" : "Add the next unit"}
        </button>
        <button type="button" onClick={() => restart("three segments", 3)}>
          Reset
        </button>
      </div>
      <p role="status" class="story">
        {story} The largest error is {show(error)}.
      </p>
      <div class="columns">
        <figure>
          <h3>The running sum</h3>
          <Plane label="The network and its knots" {...FRAME}>
            <Line points={sum} stroke={COLOURS.red} stroke-width={3} />
            <Line points={truth} stroke-width={1.2} stroke-dasharray="5 4" />
            {knots.value.map((knot, k) => (
              <Handle
                key={k}
                at={knot}
                label={`Knot ${k + 1}`}
                colour={seriesColour(k)}
                step={STEP}
                onMove={(to) => moveKnot(k, to)}
              />
            ))}
          </Plane>
          <figcaption>The network so far, against the dashed target.</figcaption>
        </figure>
        <figure>
          <h3>Each unit's ray</h3>
          <Plane label="The units' contributions" {...FRAME}>
            {Array.from({ length: built }, (_, unit) => (
              <Line
                key={unit}
                points={partialCurve(network, (other) => other === unit, false)}
                stroke={seriesColour(unit)}
                stroke-width={unit === built - 1 ? 3.5 : 2}
              />
            ))}
          </Plane>
          <figcaption>A unit gives 0 up to its knot, and then climbs by its output weight.</figcaption>
        </figure>
        <div>
          <h3>The weights</h3>
          <WeightTable network={network} built={built} />
        </div>
      </div>
      <Saver network={network} name="spline" lead={() => <span class="soft">Download the whole network as</span>} />
    </section>
  );
}
