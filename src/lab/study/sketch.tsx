// A target that is drawn: a smooth curve through evenly spaced heights.

import type { JSX, TargetedPointerEvent } from "preact";
import { useRef } from "preact/hooks";
import { COLOURS } from "../../figures.ts";
import { Handle, Line, Plane, type Point, usePixels } from "../shared/plane.tsx";
import { edit, form } from "./state.ts";

export const FIRST_SKETCH = "-0.6,-0.55,-0.3,0.4,0.75,0.3,-0.1,0,0.35,0.5,0.5";
export const DRAWN = "drawn.csv";
const SPANS = 10;
const SAMPLES_PER_SPAN = 20;

const clamp = (value: number): number => Math.max(-1, Math.min(1, value));

function heights(): number[] {
  const given = form.value.curve.split(",");
  return Array.from({ length: SPANS + 1 }, (_, k) => clamp(Number(given[k]) || 0));
}

function setHeights(heightAt: (place: number) => number | undefined): void {
  edit({
    curve: heights()
      .map((old, place) => Number(clamp(heightAt(place) ?? old).toFixed(2)))
      .join(),
  });
}

/** A Catmull–Rom spline. */
function curvePoints(): Point[] {
  const all = heights();
  return Array.from({ length: SPANS * SAMPLES_PER_SPAN + 1 }, (_, i) => {
    const [span, t] = [Math.floor(i / SAMPLES_PER_SPAN), (i % SAMPLES_PER_SPAN) / SAMPLES_PER_SPAN];
    const [a, b, c, d] = [-1, 0, 1, 2].map((k) => all[Math.max(0, Math.min(SPANS, span + k))]);
    const y = b + (t / 2) * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    return [i / SAMPLES_PER_SPAN, y];
  });
}

export function sketchCsv(): string {
  return `x,y\n${curvePoints().join("\n")}\n`;
}

/** A stroke across the plane pulls each point that it passes. */
function Paper(): JSX.Element {
  const pixels = usePixels();
  const last = useRef<Point | null>(null);
  const [[left, top], [right, bottom]] = [pixels([0, 1]), pixels([SPANS, -1])];
  const draw = ({ currentTarget, pointerId, clientX, clientY }: TargetedPointerEvent<SVGRectElement>): void => {
    if (!currentTarget.hasPointerCapture(pointerId)) return;
    const box = currentTarget.getBoundingClientRect();
    const [x, y] = [(SPANS * (clientX - box.left)) / box.width, 1 - (2 * (clientY - box.top)) / box.height];
    const [fromX, fromY] = last.current ?? [x, y];
    last.current = [x, y];
    // A quick hand gives few events, so the points between two of them go on the line that joins those.
    setHeights((place) =>
      (place - fromX) * (place - x) < 0
        ? fromY + ((y - fromY) * (place - fromX)) / (x - fromX)
        : place === Math.round(x)
          ? y
          : undefined,
    );
  };
  return (
    <rect
      class="paper"
      x={left}
      y={top}
      width={right - left}
      height={bottom - top}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        last.current = null;
        draw(event);
      }}
      onPointerMove={draw}
    />
  );
}

export function Sketch(): JSX.Element {
  return (
    <div class="sketch">
      <Plane label="The drawn curve" xLabel="x" yLabel="y" x={[0, SPANS]} y={[-1.15, 1.15]} width={480} height={230}>
        <Line points={curvePoints()} />
        <Paper />
        {heights().map((height, k) => (
          <Handle
            key={k}
            at={[k, height]}
            label={`Point ${k + 1}`}
            colour={COLOURS.sky}
            step={0.05}
            onMove={([, y]) => setHeights((place) => (place === k ? y : undefined))}
          />
        ))}
      </Plane>
    </div>
  );
}
