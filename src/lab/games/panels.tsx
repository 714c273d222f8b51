// The pictures of a game: its function, and planes of its weights.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { COLOURS } from "../../figures.ts";
import { Handle, Line, Plane, type Point, usePixels } from "../shared/plane.tsx";
import type { Game } from "./games.ts";
import type { Play } from "./rules.ts";
import { type Axes, freeLines, pointOf } from "./steering.ts";
import { curveOf, EDGE, INPUTS, same, STEP, unitsIn, type Weights } from "./weights.ts";

const UNIT_COLOURS = [COLOURS.sky, COLOURS.orange, COLOURS.pink];
/** Points at one place are drawn this many pixels apart, each way. */
const SPREAD = 12;
const RANGE = [-EDGE, EDGE] as const;

interface Marker {
  readonly label: string;
  readonly text?: string;
  readonly colour: string;
  readonly axes: Axes;
}

export interface Board {
  readonly game: Game;
  readonly play: Play;
  readonly guides: boolean;
  readonly onMove: (axes: Axes, to: Point, byKey: boolean) => void;
}

function graph(weights: Weights): Point[] {
  return curveOf(weights).map((y, k) => [INPUTS[k], y]);
}

export function FunctionPanel({ game, play: { at } }: Board): JSX.Element {
  return (
    <figure>
      <Plane label="The function and its target" xLabel="x" yLabel="f(x)" x={[-3, 3]} y={RANGE} height={210}>
        {unitsIn(at).map((unit) => (
          <Line
            key={unit}
            points={graph(at.slice(2 * unit, 2 * unit + 2))}
            stroke={UNIT_COLOURS[unit]}
            stroke-width={1.25}
          />
        ))}
        <Line points={graph(at)} stroke={COLOURS.green} stroke-width={5} />
        <Line points={graph(game.goal)} stroke-dasharray="6 5" />
      </Plane>
      <figcaption>Green: network. Dashed: target. Thin: units.</figcaption>
    </figure>
  );
}

function Ring({ at, colour }: { readonly at: Point; readonly colour: string }): JSX.Element {
  const [x, y] = usePixels()(at);
  return <circle cx={x} cy={y} r={14} fill="none" stroke={colour} stroke-width={2} stroke-dasharray="4 3" />;
}

/** What lies under a point: its trail, and with guides its goal and the lines that it is free to move on. */
function Tracks({ game, play, guides, axes, colour }: Board & Marker): JSX.Element {
  const project = (route: readonly Weights[]): Point[] => route.map((weights) => pointOf(weights, axes));
  const lines = guides ? (game.lines ?? freeLines(curveOf(game.goal), play.at, axes)) : [];
  return (
    <g>
      {lines.map((line, k) => (
        <Line key={k} points={project(line)} stroke={colour} stroke-width={3} stroke-dasharray="3 5" />
      ))}
      <g class="trail" opacity={0.55}>
        {play.trail
          .map(project)
          .filter(([from, to]) => !same(from, to))
          .map((points, k) => (
            <Line key={k} points={points} stroke={colour} stroke-width={7} stroke-linecap="round" />
          ))}
      </g>
      {guides && !game.lines && <Ring at={pointOf(game.goal, axes)} colour={colour} />}
    </g>
  );
}

interface WeightPanelProps {
  readonly board: Board;
  readonly title: string;
  readonly names: readonly string[];
  readonly markers: readonly Marker[];
}

function WeightPanel({ board, title, names, markers }: WeightPanelProps): JSX.Element {
  const byKey = useRef(false);
  const shiftOf = (axes: Axes): Point => {
    const stack = markers.filter((other) => same(pointOf(board.play.at, other.axes), pointOf(board.play.at, axes)));
    const aside = SPREAD * (stack.findIndex((other) => other.axes === axes) - (stack.length - 1) / 2);
    return [aside, aside];
  };
  return (
    <figure onKeyDownCapture={() => (byKey.current = true)} onPointerMoveCapture={() => (byKey.current = false)}>
      <h3>{title}</h3>
      <Plane label={title} xLabel={names[0]} yLabel={names[1]} x={RANGE} y={RANGE} width={308} height={300}>
        {markers.map((marker) => (
          <Tracks key={marker.label} {...board} {...marker} />
        ))}
        {markers.map(({ axes, ...look }) => (
          <Handle
            key={look.label}
            {...look}
            at={pointOf(board.play.at, axes)}
            step={STEP}
            shift={shiftOf(axes)}
            onMove={(to) => board.onMove(axes, to, byKey.current)}
          />
        ))}
      </Plane>
    </figure>
  );
}

export function WeightPanels({ pair, ...board }: Board & { readonly pair: readonly number[] }): JSX.Element {
  const units = unitsIn(board.play.at).map((unit): Marker => ({
    label: `Unit ${unit + 1}`,
    text: `${unit + 1}`,
    colour: UNIT_COLOURS[unit],
    axes: [2 * unit, 2 * unit + 1],
  }));
  return (
    <div class="game-planes">
      <WeightPanel board={board} title="Units" names={["a (outgoing)", "b (incoming)"]} markers={units} />
      {board.game.paired?.map((letter) => {
        const [label, offset] = letter === "a" ? ["Outgoing weights", 0] : ["Incoming weights", 1];
        const axes: Axes = [2 * pair[0] + offset, 2 * pair[1] + offset];
        const names = pair.map((unit) => letter + "₁₂₃"[unit]);
        return (
          <WeightPanel
            key={letter}
            board={board}
            title={label}
            names={names}
            markers={[{ label, colour: COLOURS.green, axes }]}
          />
        );
      })}
    </div>
  );
}
