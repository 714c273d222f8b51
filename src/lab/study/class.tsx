// The class at the current ε: its size, its winner, and its members' curves.

import { computed } from "@preact/signals";
import type { JSX } from "preact";
import { brief, COLOURS, counted, type Curve, fitFigures, shapePhrase, targetDetails } from "../../figures.ts";
import { DEFAULT_TOLERANCE } from "../../judge/fit.ts";
import { growthFigures } from "../../report/figures/growth.ts";
import { classErrorName, showError } from "../../report/labels.ts";
import { predictorFigures } from "../../report/sections.ts";
import { ensembleSentences, growthSentences, winnerSentences } from "../../report/wording.ts";
import { FigureView } from "../shared/figure.tsx";
import { FitMap } from "./fit-map.tsx";
import { inPageWords, putInUrl, toleranceIn } from "./settings.ts";
import { shrunk } from "./smallest.ts";
import { model } from "./sources.ts";
import {
  chosen,
  currentResult,
  edit,
  fits,
  givenTolerance,
  members,
  moveTolerance,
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
  const { start } = run.value!;
  // A model may have other columns than the study.
  const lead =
    (chosen.value?.network === model.value?.network ? undefined : chosen.value?.network) ?? winner.value?.network;
  const bound = [currentResult.value?.best, shrunk.value].find((one) => one?.network === lead)?.bound;
  const first = lead
    ? [
        {
          network: lead,
          bound,
          label: lead === picked.value?.network || !winner.value ? "selected" : "winner",
          colour: COLOURS.red,
          strokeWidth: 2.2,
        },
      ]
    : [];
  return fitFigures(start, [...first, ...others])
    .slice(0, 2)
    .map((figure) => ({
      ...figure,
      legend: figure.legend?.filter(({ label }, k, all) => label !== all[k - 1]?.label),
    }));
});

const findings = computed(() => {
  const study = currentResult.value;
  return study ? [...predictorFigures(study), ...growthFigures(study)] : [];
});

/** A finished study speaks in the library's words. */
function verdict(): string {
  const [study, best] = [currentResult.value, winner.value];
  if (study) return inPageWords([...winnerSentences(study), ...growthSentences(study)].join(" "));
  const isRunning = state.value === "running";
  if (!best)
    return isRunning
      ? "Looking for a network within ε…"
      : "The study ended early, before any fit was within ε. Press Run to finish it.";
  const error = `${classErrorName(run.value!.start)} ${showError(best.classError)}`;
  return `The winner so far is ${shapePhrase(best)}, with ${counted(best.parameters, "parameter")} and ${error}. It is ${isRunning ? "yet to be" : "not"} checked.`;
}

function ToleranceSlider(): JSX.Element {
  // A largest error is in the target's units, so it may be of any size.
  const power = Math.round(Math.log10(toleranceIn(run.value!.typed) ?? DEFAULT_TOLERANCE));
  const isAbsolute = run.value!.start.settings.maxError !== undefined;
  return (
    <label class="tolerance">
      <span>
        Tolerance <b>ε = {brief(tolerance.value)}</b>
      </span>
      <input
        type="range"
        min={Math.min(-6, power - 2)}
        max={isAbsolute ? Math.max(0, power + 2) : run.value!.typed.metric ? -0.05 : 0}
        step={0.05}
        value={Math.log10(tolerance.value)}
        aria-valuetext={brief(tolerance.value)}
        onInput={(event) => {
          moveTolerance(Number((10 ** event.currentTarget.valueAsNumber).toPrecision(2)));
          edit({ tolerance: String(givenTolerance.value) });
        }}
        onChange={() => putInUrl({ tolerance: String(tolerance.value) })}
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
            {state.value === "stopped" &&
              `Stopped after ${counted(count, "fit")}${planned.value > count ? ` of ${planned.value}` : ""}. `}
            {inPageWords([...target.notes, ...(currentResult.value?.notes ?? [])].join(" "))}
          </p>
        </div>
        <ToleranceSlider />
      </header>
      <progress aria-label="Fits finished" value={count} max={planned.value || 1} />
      <div class="study-figures">
        <FitMap />
        {[...figures.value, ...findings.value].map((figure) => (
          <FigureView key={figure.name} figure={figure} />
        ))}
      </div>
      {currentResult.value?.ensemble && <p>{ensembleSentences(currentResult.value).join(" ")}</p>}
    </section>
  );
}
