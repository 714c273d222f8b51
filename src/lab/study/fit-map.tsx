// Every fit as a dot, by its error and its size.

import type { JSX, TargetedMouseEvent } from "preact";
import {
  brief,
  COLOURS,
  counted,
  isWithin,
  logAxis,
  ROUNDING,
  seriesColour,
  shapeLabel,
  showError,
} from "../../figures.ts";
import type { FinishedFit } from "../../index.ts";
import { classErrorName } from "../../report/labels.ts";
import { choiceOf, chosen, fits, picked, run, tolerance, winner } from "./state.ts";

const [WIDTH, HEIGHT] = [440, 303];
const [LEFT, RIGHT, TOP, BOTTOM] = [58, WIDTH - 8, 28, HEIGHT - 42];
const KEY_STEPS: Record<string, number> = {
  ArrowLeft: -1,
  ArrowUp: -1,
  ArrowRight: 1,
  ArrowDown: 1,
  PageUp: -20,
  PageDown: 20,
};

function colourOf({ activation }: Pick<FinishedFit, "activation">): string {
  return seriesColour(Math.max(0, run.value!.start.settings.activations.indexOf(activation)));
}

function logScale(values: number[], from: number, to: number): { ticks: number[]; at: (value: number) => number } {
  const { domain, ticks } = logAxis("", values) as { domain: number[]; ticks: number[] };
  const [low, high] = domain.map(Math.log);
  return { ticks, at: (value) => from + ((to - from) * (Math.log(value) - low)) / (high - low) };
}

const errorOf = (fit: FinishedFit): number => Math.max(ROUNDING, fit.classError!);

export function FitMap(): JSX.Element {
  const shown = fits.value
    .filter((fit) => fit.classError !== null)
    .sort((a, b) => a.parameters - b.parameters || a.classError! - b.classError! || a.index - b.index);
  const x = logScale([4, ...shown.map((fit) => fit.parameters)], LEFT, RIGHT);
  const y = logScale([1, tolerance.value, ...shown.map(errorOf)], BOTTOM, TOP);
  const place = (fit: FinishedFit): { cx: number; cy: number } => ({
    cx: x.at(fit.parameters),
    cy: y.at(errorOf(fit)),
  });
  const selected = shown.find(({ index }) => index === chosen.value?.index);
  const line = y.at(tolerance.value);
  const press = (event: KeyboardEvent): void => {
    if (!KEY_STEPS[event.key] || shown.length === 0) return;
    event.preventDefault();
    const next = (selected ? shown.indexOf(selected) : -1) + KEY_STEPS[event.key];
    picked.value = choiceOf(shown[Math.max(0, Math.min(shown.length - 1, next))]);
  };
  // The dots are too small for a finger, so a click takes the nearest.
  const click = (event: TargetedMouseEvent<SVGSVGElement>): void => {
    const at = new DOMPoint(event.clientX, event.clientY).matrixTransform(
      event.currentTarget.getScreenCTM()!.inverse(),
    );
    const distance = (fit: FinishedFit): number => Math.hypot(place(fit).cx - at.x, place(fit).cy - at.y);
    const nearest = shown.toSorted((a, b) => distance(a) - distance(b)).at(0);
    if (nearest && distance(nearest) < 30) picked.value = choiceOf(nearest);
  };
  return (
    <figure>
      <h3>Every fit: error against size</h3>
      <svg
        class="plane fit-map"
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="listbox"
        tabindex={0}
        aria-label="Fits, smallest first"
        aria-activedescendant={selected && `fit-${selected.index}`}
        onKeyDown={press}
        onClick={click}
      >
        <g aria-hidden="true">
          <rect class="within" x={LEFT} y={line} width={RIGHT - LEFT} height={BOTTOM - line} />
          {x.ticks.map((tick) => (
            <g key={tick} transform={`translate(${x.at(tick)} 0)`}>
              <line class="grid" y1={TOP} y2={BOTTOM} />
              <text y={BOTTOM + 17} text-anchor="middle">
                {tick}
              </text>
            </g>
          ))}
          {y.ticks.map((tick) => (
            <g key={tick} transform={`translate(0 ${y.at(tick)})`}>
              <line class="grid" x1={LEFT} x2={RIGHT} />
              <text x={LEFT - 5} y={4} text-anchor="end">
                {brief(tick)}
              </text>
            </g>
          ))}
          <text x={(LEFT + RIGHT) / 2} y={HEIGHT - 4} text-anchor="middle">
            parameters
          </text>
          <text transform={`translate(12 ${(TOP + BOTTOM) / 2}) rotate(-90)`} text-anchor="middle">
            {classErrorName(run.value!.start)}
          </text>
          <text x={LEFT} y={16}>
            {run.value!.start.settings.activations.map((activation) => (
              <tspan key={activation}>
                <tspan fill={colourOf({ activation })}>●</tspan> {activation}&emsp;
              </tspan>
            ))}
            <tspan fill={COLOURS.red}>◎</tspan> winner
          </text>
          <line x1={LEFT} x2={RIGHT} y1={line} y2={line} stroke="currentColor" stroke-dasharray="5 5" />
          <text x={LEFT + 5} y={line + 15}>
            ε
          </text>
        </g>
        {shown.map((fit) => (
          <circle
            key={fit.index}
            id={`fit-${fit.index}`}
            data-fit={fit.index}
            data-error={fit.classError}
            role="option"
            aria-selected={fit === selected}
            {...place(fit)}
            r={3.5}
            fill={colourOf(fit)}
            opacity={isWithin(fit, tolerance.value) ? 0.9 : 0.38}
          >
            <title>{`${shapeLabel(fit)}, seed ${fit.seed}: ${counted(fit.parameters, "parameter")}, error ${showError(fit.classError)}`}</title>
          </circle>
        ))}
        <g aria-hidden="true" fill="none" stroke-width={2.5}>
          {winner.value && <circle {...place(winner.value)} r={7.5} stroke={COLOURS.red} />}
          {selected && <circle {...place(selected)} r={11} stroke="currentColor" stroke-width={1.5} />}
        </g>
      </svg>
      <figcaption>
        The class is everything under the dashed line. Click a fit, or use the arrow keys, to inspect it.
      </figcaption>
    </figure>
  );
}
