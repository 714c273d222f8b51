import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Inspector } from "../inspector/inspector.tsx";
import { ClassCard } from "./class.tsx";
import { Fault } from "./controls.tsx";
import { Downloads } from "./downloads.tsx";
import { isModest } from "./settings.ts";
import { ShrinkCard } from "./shrinking.tsx";
import { chosen, form, run, sideWorker, state, tolerance } from "./state.ts";
import { openFile, studyTarget, TargetForm } from "./target.tsx";
import "./study.css";

function ChosenCard(): JSX.Element {
  const { target, targetOptions } = run.value!;
  return (
    <section class="card study-chosen" aria-label="The selected network">
      {chosen.value ? (
        <Inspector
          title={chosen.value.title}
          network={chosen.value.network}
          target={target}
          targetOptions={targetOptions}
          tolerance={tolerance.value}
          worker={sideWorker()}
        />
      ) : (
        <p class="soft">The winner opens here when the study ends. Click any fit to look inside it now.</p>
      )}
    </section>
  );
}

export function StudyView(): JSX.Element {
  useLayoutEffect(() => {
    if (isModest(form.value)) studyTarget();
  }, []);
  return (
    <div
      class="study"
      data-state={state.value}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        if (!event.dataTransfer?.files.length) return;
        event.preventDefault();
        void openFile(event.dataTransfer.files[0]);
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
        <p class="soft">{state.value === "running" ? "Starting…" : "Check the settings above, then press Run."}</p>
      )}
    </div>
  );
}
