// A pair of axes to draw on and to drag points across, by mouse, touch or keyboard.

import { type ComponentChildren, createContext, type JSX, type SVGAttributes, type TargetedPointerEvent } from "preact";
import { useContext } from "preact/hooks";
import { lowest } from "../../model/statistics.ts";
import { brief } from "../../model/text.ts";

export type Point = readonly [number, number];
type Range = readonly [number, number];

interface Frame {
  readonly x: Range;
  readonly y: Range;
  readonly width: number;
  readonly height: number;
  /** The margin for the vertical axis's labels. */
  readonly left: number;
}

type Tick = readonly [at: number, label: string];

const CHARACTER_WIDTH = 7.4;
const MARGIN = { right: 14, top: 12, bottom: 38 };
const FrameContext = createContext<Frame>({ x: [0, 1], y: [0, 1], width: 0, height: 0, left: 0 });

function toPixels({ x, y, width, height, left }: Frame, point: Point): Point {
  return [
    left + ((point[0] - x[0]) / (x[1] - x[0])) * (width - left - MARGIN.right),
    height - MARGIN.bottom - ((point[1] - y[0]) / (y[1] - y[0])) * (height - MARGIN.top - MARGIN.bottom),
  ];
}

/** Inside a `Plane`: turns its coordinates into the SVG's. */
export function usePixels(): (point: Point) => Point {
  const frame = useContext(FrameContext);
  return (point) => toPixels(frame, point);
}

function ticks([low, high]: Range, most = 6.5): Tick[] {
  const decade = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = decade * [1, 2, 5, 10].find((factor) => factor * decade >= (high - low) / most)!;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => {
    const at = Number(((first + k) * step).toPrecision(12));
    return [at, brief(at, 12)];
  });
}

const widthOf = (marks: readonly Tick[]): number =>
  CHARACTER_WIDTH * Math.max(3, ...marks.map(([, label]) => label.length));

interface PlaneProps extends Pick<Frame, "x" | "y">, Partial<Pick<Frame, "width" | "height">> {
  readonly label: string;
  readonly xLabel: string;
  readonly yLabel: string;
  readonly xTicks?: readonly Tick[];
  readonly yTicks?: readonly Tick[];
  readonly children: ComponentChildren;
}

export function Plane(props: PlaneProps): JSX.Element {
  const { label, xLabel, yLabel, x, y, width = 360, height = 340, children, yTicks = ticks(y) } = props;
  const frame = { x, y, width, height, left: 22 + widthOf(yTicks) };
  const { xTicks = ticks(x, Math.min(6.5, (width - frame.left) / (widthOf(ticks(x)) + 16))) } = props;
  const [[left, bottom], [right, top]] = [toPixels(frame, [x[0], y[0]]), toPixels(frame, [x[1], y[1]])];
  return (
    <svg class="plane" viewBox={`0 0 ${width} ${height}`} role="group" aria-label={label}>
      <g aria-hidden="true">
        {xTicks.map(([value, text]) => (
          <g key={value} transform={`translate(${toPixels(frame, [value, 0])[0]} 0)`}>
            <line class={value === 0 ? "zero" : "grid"} y1={top} y2={bottom} />
            <text y={bottom + 15} text-anchor="middle">
              {text}
            </text>
          </g>
        ))}
        {yTicks.map(([value, text]) => (
          <g key={value} transform={`translate(0 ${toPixels(frame, [0, value])[1]})`}>
            <line class={value === 0 ? "zero" : "grid"} x1={left} x2={right} />
            <text x={left - 5} y={4} text-anchor="end">
              {text}
            </text>
          </g>
        ))}
        <text x={(left + right) / 2} y={height - 5} text-anchor="middle">
          {xLabel}
        </text>
        <text transform={`translate(11 ${(top + bottom) / 2}) rotate(-90)`} text-anchor="middle">
          {yLabel}
        </text>
      </g>
      <FrameContext.Provider value={frame}>{children}</FrameContext.Provider>
    </svg>
  );
}

/** A line through points, cut off at the plane's edges. */
export function Line({
  points,
  ...style
}: { readonly points: readonly Point[] } & Omit<SVGAttributes<SVGPolylineElement>, "points">): JSX.Element {
  const frame = useContext(FrameContext);
  const box = {
    x: frame.left,
    y: MARGIN.top,
    width: frame.width - frame.left - MARGIN.right,
    height: frame.height - MARGIN.top - MARGIN.bottom,
  };
  const pixels = points.map((point) =>
    toPixels(frame, point).map((value) => Math.max(-1e5, Math.min(1e5, value || 0)).toFixed(1)),
  );
  return (
    <svg {...box} viewBox={Object.values(box).join(" ")}>
      <polyline
        points={pixels.join(" ")}
        fill="none"
        stroke="currentColor"
        stroke-width={2}
        stroke-linejoin="round"
        {...style}
      />
    </svg>
  );
}

interface HandleProps {
  readonly at: Point;
  /** For screen readers and tests. */
  readonly label: string;
  /** A character or two, shown on the point. */
  readonly text?: string;
  readonly colour: string;
  /** Positions snap to multiples of this, and an arrow key moves by it. */
  readonly step: number;
  /** Pixels by which it is drawn aside, so that it does not hide another at the same place. */
  readonly shift?: Point;
  readonly onMove: (to: Point) => void;
}

const ARROWS: Record<string, Point> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** The handles' reaches overlap, so a press goes to the nearest, whichever is on top. */
function grab({ currentTarget, clientX, clientY, pointerId }: TargetedPointerEvent<SVGGElement>): void {
  const nearest = lowest(currentTarget.ownerSVGElement!.querySelectorAll<SVGGElement>(".handle"), (handle) => {
    const { e, f } = handle.getScreenCTM()!;
    return Math.hypot(e - clientX, f - clientY);
  })!;
  nearest.setPointerCapture(pointerId);
  // The browser's own focus, on the one that was hit, comes after this event.
  setTimeout(() => nearest.focus({ preventScroll: true }));
}

export function Handle({ at, label, text, colour, step, shift = [0, 0], onMove }: HandleProps): JSX.Element {
  const frame = useContext(FrameContext);
  const snap = (value: number, [low, high]: Range): number =>
    Number((Math.round(Math.max(low, Math.min(high, value)) / step) * step).toPrecision(12));
  const move = (x: number, y: number): void => onMove([snap(x, frame.x), snap(y, frame.y)]);
  const drag = (event: TargetedPointerEvent<SVGGElement>): void => {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const pixel = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      event.currentTarget.ownerSVGElement!.getScreenCTM()!.inverse(),
    );
    const [origin, unit] = [toPixels(frame, [0, 0]), toPixels(frame, [1, 1])];
    move(
      (pixel.x - shift[0] - origin[0]) / (unit[0] - origin[0]),
      (pixel.y - shift[1] - origin[1]) / (unit[1] - origin[1]),
    );
  };
  const press = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    move(at[0] + step * arrow[0], at[1] + step * arrow[1]);
  };
  return (
    <g
      class="handle"
      transform={`translate(${toPixels(frame, at)
        .map((value, k) => value + shift[k])
        .join(" ")})`}
      tabindex={0}
      role="application"
      aria-roledescription="point; arrow keys move it"
      aria-label={`${label}, at ${at.map((value) => Number(value.toPrecision(3))).join(", ")}`}
      onPointerDown={grab}
      onPointerMove={drag}
      onKeyDown={press}
    >
      <circle class="reach" r={20} />
      <circle r={text ? 10 : 7} fill={colour} />
      <text y={4} text-anchor="middle">
        {text}
      </text>
    </g>
  );
}

/** Small dots, as one element. */
export function Dots({ points, colour }: { readonly points: readonly Point[]; readonly colour: string }): JSX.Element {
  const pixels = usePixels();
  return (
    <path
      d={points.map((point) => `M${pixels(point).join(" ")}h0`).join("")}
      stroke={colour}
      stroke-width={4}
      stroke-linecap="round"
      stroke-opacity={0.5}
    />
  );
}

/** A range that holds the values, with a share of its length to spare at each end. */
export function padded(values: readonly number[], share: number): Range {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const room = high > low ? share * (high - low) : Math.abs(low) || 1;
  return [low - room, high + room];
}
