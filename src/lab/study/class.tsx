// The class at the current ε: its size, its winner, and its members' curves.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { brief, COLOURS, counted, type Curve, fitFigures, shapePhrase, targetDetails } from "../../figures.ts";
import { showFit } from "../../report/labels.ts";
import { FigureView } from "../shared/figure.tsx";
import { FitMap } from "./fit-map.tsx";
import { putInUrl } from "./settings.ts";
import {
  chosen,
  currentResult,
  edit,
  fits,
  givenTolerance,
  members,
  picked,
  planned,
  run,
  state,
  tolerance,
  winner,
} from "./state.ts";

const MOST_CURVES = 12;

const figures = computed(() => {
  const stride = Math.ceil(members.value.length / MOST_CURVES);
  const others = members.value
    .filter((_, k) => k % stride === 0)
    .map(({ network }): Curve => ({
      network: network!,
      label: "members",
      colour: `${COLOURS.blue}80`,
      strokeWidth: 1,
    }));
  const lead = chosen.value?.network ?? winner.value?.network;
  const first = lead
    ? [
        {
          network: lead,
          label: picked.value || !winner.value ? "selected" : "winner",
          colour: COLOURS.red,
          strokeWidth: 2.2,
        },
      ]
    : [];
  return fitFigures(run.value!.start, [...first, ...others])
    .slice(0, 2)
    .map((figure) => ({
      ...figure,
      legend: figure.legend?.filter(({ label }, k, all) => label !== all[k - 1]?.label),
    }));
});

function verdict(): string {
  const best = winner.value;
  if (!best) {
    if (state.value === "running") return "Looking for a network within ε…";
    return members.value.length > 0
      ? "No member held up on rows that were held out. Raise ε."
      : "No network is within ε. Raise it, or try wider layers.";
  }
  const isUnchecked = run.value!.start.target.kind === "table" && !currentResult.value;
  const standing = state.value !== "done" ? " so far" : isUnchecked ? ", before cross-validation," : "";
  return `The winner${standing} is ${shapePhrase(best)}, with ${counted(best.parameters, "parameter")} and ${showFit(best.nrmse, best.network?.accuracy?.scores)}.`;
}

function ToleranceSlider(): JSX.Element {
  return (
    <label class="tolerance">
      <span>
        Tolerance <b>ε = {brief(tolerance.value)}</b>
      </span>
      <input
        type="range"
        min={-6}
        max={0}
        step={0.05}
        value={Math.log10(tolerance.value)}
        aria-valuetext={brief(tolerance.value)}
        onInput={(event) => {
          givenTolerance.value = Number((10 ** event.currentTarget.valueAsNumber).toPrecision(2));
          edit({ tolerance: String(givenTolerance.value) });
        }}
        onChange={() => putInUrl({ ...run.value!.typed, tolerance: String(tolerance.value) })}
      />
    </label>
  );
}

export function ClassCard(): JSX.Element {
  const { target } = run.value!.start;
  const count = fits.value.length;
  const diverged = fits.value.filter((fit) => fit.failed).length;
  return (
    <section class="card study-class" aria-label="The class">
      <header>
        <div>
          <h2>
            {members.value.length} of {counted(count, "network")} fit {target.name}
          </h2>
          <p role="status" aria-busy={state.value === "running"}>
            {verdict()}
          </p>
          <p class="soft">
            {targetDetails(target)}. {diverged > 0 && `${counted(diverged, "fit")} diverged. `}
            {state.value === "stopped" && `Stopped after ${count} of ${planned.value} fits. `}
            {target.notes.join(" ")}
          </p>
        </div>
        <ToleranceSlider />
      </header>
      <progress aria-label="Fits finished" value={count} max={planned.value || 1} />
      <div class="study-figures">
        <FitMap />
        {figures.value.map((figure) => (
          <FigureView key={figure.name} figure={figure} />
        ))}
      </div>
    </section>
  );
}
