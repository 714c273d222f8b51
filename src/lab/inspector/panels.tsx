// A network before and after a move: its function along one input, and its weights.

import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { decodeValue, encodeValue } from "../../engine/encode.ts";
import { columnsOf, encodedDomain, signOf, withinEncoding } from "../../fibre/encoded.ts";
import { brief, COLOURS } from "../../figures.ts";
import { type Analysis, flatten, type Network, predict } from "../../index.ts";
import { type ColumnEncoding, levelsOf } from "../../model/encoding.ts";
import { lowest } from "../../model/statistics.ts";
import { listed } from "../../model/text.ts";
import { encodedName, shortened } from "../../report/figures/figure.ts";
import { Dots, Line, padded, Plane, type Point, usePixels } from "../shared/plane.tsx";
import type { Probe } from "./probe.ts";

interface Comparison {
  readonly analysis: Analysis;
  /** From encoded inputs to encoded outputs. */
  readonly moved: Network;
  readonly colour: string;
}

const CURVE_POINTS = 160;
const SLICES_TRIED = 8;
/** The width of a level's bar, where levels are 1 apart. */
const BAR = 0.4;

/** An encoded value's place on its axis. A log scale counts powers of ten. */
const placed = (column: ColumnEncoding, value: number): number => (signOf(column) ? value / Math.LN10 : value);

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

/** The places along the first input, and the encoded points there that otherwise are `row`. A categorical input is the only one. */
function lineThrough({ target, network }: Analysis, row: readonly number[]): { places: number[]; x: number[][] } {
  const levels = levelsOf(columnsOf(network, "inputs")[0]);
  if (levels)
    return { places: [...levels.keys()], x: levels.map((_, level) => row.map((__, k) => Number(level === k + 1))) };
  const [[low, high]] = encodedDomain(network, target.domain);
  const places = Array.from({ length: CURVE_POINTS + 1 }, (_, i) => low + ((high - low) * i) / CURVE_POINTS);
  return { places, x: places.map((place) => row.with(0, place)) };
}

/** Of a few of the target's points, the one through which the function varies most. The middle of the domain may be flat. */
function tellingRow(analysis: Analysis, { rows }: Probe): number[] {
  const stride = Math.ceil(rows.length / SLICES_TRIED);
  const inner = withinEncoding(analysis.network);
  return lowest(
    rows.filter((_, k) => k % stride === 0),
    (row) => {
      const values = predict(inner, lineThrough(analysis, row).x).map(([y]) => y);
      return Math.min(...values) - Math.max(...values);
    },
  )!;
}

/** Where a slice through an encoded point holds the other inputs. */
function heldAt({ target, network }: Analysis, row: readonly number[]): string {
  const held = columnsOf(network, "inputs")
    .map((column, k) => `${target.inputs[k]} = ${brief(decodeValue(column, row[k]))}`)
    .slice(1);
  return held.length > 0 ? ` This is the slice at ${listed(held, 5)}.` : "";
}

export function Curves({ analysis, moved, colour, probe }: Comparison & { readonly probe: Probe }): JSX.Element {
  const { target, preview, network } = analysis;
  const [inputs, [output]] = [columnsOf(network, "inputs"), columnsOf(network, "outputs")];
  const [input, levels] = [inputs[0], levelsOf(inputs[0])];
  const point = (x: number, y: number): Point => [placed(input, x), placed(output, y)];
  const row = useMemo(() => tellingRow(analysis, probe), [analysis]);
  const { places, x } = lineThrough(analysis, row);
  const [low, high] = levels ? [-0.5, levels.length - 0.5] : [places[0], places.at(-1)!];
  const isLogit = network.encoding?.link !== undefined;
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
    inputs.length === 1 && !isLogit
      ? preview.x.map(([value], i) => point(encodeValue(input, value), encodeValue(output, preview.y[i][0])))
      : [];
  const after = curve(moved);
  return (
    <>
      <Plane
        label="The function, before and after the move"
        xLabel={encodedName(target.inputs[0], input, "log₁₀")}
        yLabel={(isLogit ? "logit of " : "") + encodedName(target.outputs[0], output, "log₁₀")}
        x={padded([placed(input, low), placed(input, high)], 0)}
        y={padded(
          [...[...fitted, ...after, ...data].map(([, y]) => y), ...probe.fitted.map(([y]) => placed(output, y))],
          0.1,
        )}
      >
        <Dots points={data} colour={COLOURS.grey} />
        {stretches(after).map((points, k) => (
          <Line key={k} points={points} stroke={colour} stroke-width={4} />
        ))}
        {stretches(fitted).map((points, k) => (
          <Line key={k} points={points} stroke-width={1.2} stroke-dasharray="5 4" />
        ))}
        {levels && <LevelNames levels={levels} marks={fitted.map(([level, y]) => [level - BAR / 2, y])} />}
      </Plane>
      <figcaption>Dashed is as fitted, and colour is after the move.{heldAt(analysis, row)}</figcaption>
    </>
  );
}

export function Weights({ analysis, moved, colour }: Comparison): JSX.Element {
  const [before, after] = [flatten(analysis.network), flatten(moved)];
  const width = Math.max(1, Math.min(12, 200 / before.length));
  return (
    <Plane
      label="The weights, before and after the move"
      xLabel="parameter"
      yLabel="value"
      x={[0.4, before.length + 0.6]}
      y={padded([0, ...before, ...after], 0.1)}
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

/** For a table of several inputs, where any slice would leave the rows. */
export function Outputs({
  analysis: { target },
  moved,
  colour,
  probe,
}: Comparison & { readonly probe: Probe }): JSX.Element {
  const points = predict(moved, probe.rows).map(([after], i): Point => [probe.fitted[i][0], after]);
  const range = padded(points.flat(), 0.05);
  return (
    <>
      <Plane
        label="The function, before and after the move"
        xLabel="as fitted"
        yLabel="after the move"
        x={range}
        y={range}
      >
        <Line points={range.map((end) => [end, end])} stroke-width={1.2} stroke-dasharray="5 4" />
        <Dots points={points} colour={colour} />
      </Plane>
      <figcaption>
        Each dot is the network's {target.encoding?.link ? "logit of " : ""}
        {encodedName(target.outputs[0], target.encoding?.outputs[0])} at one of the table's rows. On the dashed line, it
        has not moved.
      </figcaption>
    </>
  );
}
