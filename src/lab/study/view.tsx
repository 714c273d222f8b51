import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { layersPhrase } from "../../report/labels.ts";
import { Inspector } from "../inspector/inspector.tsx";
import { ClassCard } from "./class.tsx";
import { Fault } from "./controls.tsx";
import { Downloads } from "./downloads.tsx";
import { isUrlOnShow } from "./settings.ts";
import { ShrinkCard } from "./shrinking.tsx";
import { followUrl, missingTable, model, openFiles } from "./sources.ts";
import { chosen, result, run, state, tolerance } from "./state.ts";
import { TargetForm } from "./target.tsx";
import "./study.css";

function ChosenCard(): JSX.Element {
  const { target, targetOptions } = run.value!;
  const [one, own] = [chosen.value, model.value];
  const isModel = one !== null && one.network === own?.network;
  const [study, limit] = [result.value, tolerance.value];
  return (
    <section class="card study-chosen" aria-label="The selected network">
      {!one ? (
        <p class="soft">The winner opens here when the study ends. Click any fit to look inside it now.</p>
      ) : isModel && !own.isPaired ? (
        <p>
          {one.title} is a network of {layersPhrase(one.network)}. It opens here once it has its target.
        </p>
      ) : (
        <Inspector
          title={one.title}
          network={one.network}
          isModel={isModel}
          target={target}
          targetOptions={targetOptions}
          tolerance={study && !isModel ? (limit * study.scaledTolerance) / study.tolerance : limit}
        />
      )}
    </section>
  );
}

export function StudyView(): JSX.Element {
  useLayoutEffect(() => {
    followUrl();
    // A change of view alone keeps the study.
    addEventListener("popstate", () => isUrlOnShow() || followUrl());
  }, []);
  return (
    <div
      class="study"
      data-state={state.value}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        if (!event.dataTransfer?.files.length) return;
        event.preventDefault();
        void openFiles([...event.dataTransfer.files]);
      }}
    >
      <TargetForm />
      <Fault field="worker" />
      {run.value ? (
        <>
          <ClassCard />
          <ChosenCard />
          <ShrinkCard />
          <Downloads />
        </>
      ) : (
        !missingTable.value && (
          <p class="soft">{state.value === "running" ? "Starting…" : "Check the settings above, then press Run."}</p>
        )
      )}
    </div>
  );
}
