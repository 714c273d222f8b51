import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { encodeValue } from "../../engine/encode.ts";
import { columnsOf, encodedDomain, signOf, withinEncoding } from "../../fibre/encoded.ts";
import { brief, COLOURS } from "../../figures.ts";
import { type Analysis, flatten, type Network, predict } from "../../index.ts";
import { type ColumnEncoding, encodedColumns, levelsOf } from "../../model/encoding.ts";
import { encodedName, heldLevels, shortened } from "../../report/figures/figure.ts";
import { Dots, Handle, Line, padded, Plane, type Point, usePixels } from "../shared/plane.tsx";
import { Probe, REACH } from "./probe.ts";

interface Comparison {
  readonly analysis: Analysis;
  /** From encoded inputs to encoded outputs. */
  readonly moved: Network;
  readonly colour: string;
}

const CURVE_POINTS = 160;
/** The width of a level's bar, where levels are 1 apart. */
const BAR = 0.4;

/** An encoded value's place on its axis. A log scale counts powers of ten. */
const placed = (column: ColumnEncoding, value: number): number => (signOf(column) ? value / Math.LN10 : value);

/** The first input that is a number, or else the first. */
function shownInput(network: Network): number {
  return Math.max(
    0,
    columnsOf(network, "inputs").findIndex((column) => !levelsOf(column)),
  );
}

/** Each level's name, upright beside its mark. */
function LevelNames({
  levels,
  marks,
}: {
  readonly levels: readonly string[];
  readonly marks: readonly Point[];
}): JSX.Element {
  const toPixels = usePixels();
  return (
    <g>
      {marks.map((mark, k) => (
        <text key={k} transform={`translate(${toPixels(mark).join(" ")}) rotate(-90)`} y={-4} text-anchor="middle">
          {shortened(levels[k], 12)}
        </text>
      ))}
    </g>
  );
}

/** Along one input, with any others in the middle of their ranges, or at their first levels. */
function Curves({ analysis: { target, preview, network }, moved, colour }: Comparison): JSX.Element {
  const [inputs, [output]] = [columnsOf(network, "inputs"), columnsOf(network, "outputs")];
  const along = shownInput(network);
  const [input, levels] = [inputs[along], levelsOf(inputs[along])];
  const point = (x: number, y: number): Point => [placed(input, x), placed(output, y)];
  const [parts, box] = [encodedColumns(inputs), encodedDomain(network, target.domain)];
  const [low, high] = levels ? [-0.5, levels.length - 0.5] : box[parts.findIndex(({ source }) => source === along)];
  const places = levels
    ? [...levels.keys()]
    : Array.from({ length: CURVE_POINTS + 1 }, (_, i) => low + ((high - low) * i) / CURVE_POINTS);
  const x = places.map((place) =>
    parts.map(({ source, level }, k) => {
      if (level) return Number(source === along && place === level);
      return source === along ? place : (box[k][0] + box[k][1]) / 2;
    }),
  );
  const curve = (one: Network): Point[] => predict(one, x).map(([y], i) => point(places[i], y));
  // Nothing lies between two levels, so each has a bar of its own.
  const stretches = (points: Point[]): Point[][] =>
    levels
      ? points.map(([level, y]) => [
          [level - BAR / 2, y],
          [level + BAR / 2, y],
        ])
      : [points];
  const fitted = curve(withinEncoding(network));
  const data =
    inputs.length === 1
      ? preview.x.map(([value], i) => point(encodeValue(input, value), encodeValue(output, preview.y[i][0])))
      : [];
  return (
    <Plane
      label="The function, before and after the move"
      xLabel={encodedName(target.inputs[along], input, "log₁₀")}
      yLabel={encodedName(target.outputs[0], output, "log₁₀")}
      x={padded([placed(input, low), placed(input, high)], 0)}
      y={padded(
        [...fitted, ...data].map(([, y]) => y),
        0.25,
      )}
    >
      <Dots points={data} colour={COLOURS.grey} />
      {stretches(curve(moved)).map((points, k) => (
        <Line key={k} points={points} stroke={colour} stroke-width={4} />
      ))}
      {stretches(fitted).map((points, k) => (
        <Line key={k} points={points} stroke-width={1.2} stroke-dasharray="5 4" />
      ))}
      {levels && <LevelNames levels={levels} marks={fitted.map(([level, y]) => [level - BAR / 2, y])} />}
    </Plane>
  );
}

function Weights({ analysis, moved, colour }: Comparison): JSX.Element {
  const [before, after] = [flatten(analysis.network), flatten(moved)];
  const width = Math.max(1, Math.min(12, 200 / before.length));
  return (
    <Plane
      label="The weights, before and after the move"
      xLabel="parameter"
      yLabel="value"
      x={[0.4, before.length + 0.6]}
      y={padded([0, ...before], 0.25)}
    >
      {Array.from(before, (value, p) => (
        <g key={p}>
          <Line
            points={[
              [p + 1, 0],
              [p + 1, value],
            ]}
            stroke={COLOURS.grey}
            stroke-width={width}
            stroke-opacity={0.45}
          />
          <Line
            points={[
              [p + 1, value],
              [p + 1, after[p]],
            ]}
            stroke={colour}
            stroke-width={width}
          />
        </g>
      ))}
    </Plane>
  );
}

/** A rung for each eigenvalue. Dragging up and down picks one, and dragging sideways moves the weights along it. */
export function Explorer({
  analysis,
  tolerance,
}: {
  readonly analysis: Analysis;
  readonly tolerance: number;
}): JSX.Element {
  const followsValley = useSignal(true);
  const probe = useMemo(() => new Probe(analysis, followsValley.value), [analysis, followsValley.value]);
  const count = probe.places.length;
  const position = useSignal<Point | null>(null);
  const slacks = useSignal<Point[]>([]);
  useEffect(() => {
    // One direction per task, so that a large network never blocks the page.
    const found: Point[] = [];
    const measure = (): void => {
      const place = probe.places[found.length];
      found.push([probe.slack(place, -1, tolerance), probe.slack(place, 1, tolerance)]);
      if (found.length < count) timer = setTimeout(measure);
      else slacks.value = found;
    };
    let timer = setTimeout(measure);
    return () => clearTimeout(timer);
  }, [probe, tolerance]);

  // It opens on the sloppiest direction, as far along as the function allows.
  const opening = useMemo(() => Math.max(1, Math.floor(probe.slack(probe.places[count - 1], 1, tolerance))), [probe]);
  const [percent, wanted] = position.value ?? [opening, count];
  const rung = Math.max(1, Math.min(count, wanted));
  const place = probe.places[rung - 1];
  const moved = probe.moved(place, percent);
  const change = probe.change(moved);
  const colour = change <= tolerance ? COLOURS.blue : COLOURS.red;
  const eigenvalue = analysis.gaussNewton.eigenvalues[place];
  const jump = (to: number) => (): void => void (position.value = [percent || opening, to]);
  return (
    <>
      <p>
        Drag the point up or down to pick a direction, and sideways to move the weights along it. Stiff ones wreck the
        function.
      </p>
      <div class="columns">
        <figure>
          <h3>Directions, from stiff to sloppy</h3>
          <Plane
            label="Directions in parameter space"
            xLabel="step, as % of the weights' length"
            yLabel="direction, stiff to sloppy"
            x={[-REACH, REACH]}
            y={[0.5, count + 0.5]}
          >
            {slacks.value.slice(0, count).map(([left, right], k) => (
              <Line
                key={k}
                points={[
                  [left - 0.15, k + 1],
                  [right + 0.15, k + 1],
                ]}
                stroke={COLOURS.blue}
                stroke-opacity={0.55}
                stroke-width={Math.min(14, 200 / count)}
              />
            ))}
            <Line
              points={[
                [0, rung],
                [percent, rung],
              ]}
            />
            <Handle
              at={[percent, rung]}
              label="Step and direction"
              colour={colour}
              step={1}
              onMove={(to) => (position.value = to)}
            />
          </Plane>
          <figcaption>Each bar is how far that direction can go before the function changes by ε.</figcaption>
        </figure>
        <figure>
          <h3>The weights move {Math.abs(percent)}%</h3>
          <Weights analysis={analysis} moved={moved} colour={colour} />
          <figcaption>Grey is as fitted, and colour is the move.</figcaption>
        </figure>
        <figure>
          <h3>{change <= tolerance ? "The function stays put" : "The function moves by more than ε"}</h3>
          <Curves analysis={analysis} moved={moved} colour={colour} />
          <figcaption>
            Dashed is as fitted, and colour is after the move.
            {heldLevels(analysis.target.inputs, analysis.network.encoding?.inputs, shownInput(analysis.network))}
          </figcaption>
        </figure>
      </div>
      <div class="row">
        <button type="button" onClick={jump(1)}>
          Stiffest
        </button>
        <button type="button" onClick={jump(Infinity)}>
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
          changes the function by {change < 1e-12 ? "less than 1e-12" : brief(change, 2)}.
        </p>
      </div>
    </>
  );
}
