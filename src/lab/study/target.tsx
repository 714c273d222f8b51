// Choosing what to study: a formula, a drawing or a table, and a model file to set against it.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { words } from "../../model/typed.ts";
import { save } from "../shared/saving.tsx";
import { Fault, Setting } from "./controls.tsx";
import { putInUrl, SETTING_FIELDS } from "./settings.ts";
import { DRAWN, FIRST_SKETCH, Sketch, sketchCsv } from "./sketch.tsx";
import { dropModel, missingTable, model, openFiles, studyForm, switchTo, unread } from "./sources.ts";
import { fault, form, picked, run, state, stop } from "./state.ts";
import { TableReading } from "./table.tsx";

const NINE = ["sin(x)", "cos(x)", "tan(x)", "exp(x)", "2x+3", "x^2", "x^3", "x^4", "abs(x)"];
const PRESETS = {
  "To begin with": [
    ["sin(x)", "-pi:pi"],
    ["exp(-x^2)", "-3:3"],
    ["sqrt(x)", "0:4"],
    ["1/(1+25x^2)", "-1:1"],
    ["exp(-x/2)*cos(3x)", "0:5"],
    ["x*y", "-1:1,-1:1"],
  ],
  "The nine functions": NINE.map((formula) => [formula, "-10:10"]),
};

const layerActivations = signal("");

function Presets(): JSX.Element {
  const { formula, domain, curve, file } = form.value;
  const current = `${formula} ${domain}`;
  const isPreset = Object.values(PRESETS).some((list) => list.some((preset) => preset.join(" ") === current));
  return (
    <label class="field">
      <span>Preset</span>
      <select
        value={isPreset && !curve && !file ? current : ""}
        onChange={(event) => {
          const [text, range] = event.currentTarget.value.split(" ");
          switchTo({ formula: text, domain: range });
        }}
      >
        <option value="" disabled>
          Choose…
        </option>
        {Object.entries(PRESETS).map(([group, list]) => (
          <optgroup key={group} label={group}>
            {list.map((preset) => (
              <option key={preset[0]} value={preset.join(" ")}>
                {preset[0]}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
    </label>
  );
}

function TargetFields(): JSX.Element {
  if (form.value.file) {
    return (
      <>
        <Setting name="inputs" field="target" />
        <Setting name="outputs" field="target" />
      </>
    );
  }
  if (form.value.curve) return <p class="field-formula">Draw across the plane or move its points, then press Run.</p>;
  return (
    <>
      <Setting name="formula" field="target" />
      <Setting name="domain" field="target" />
    </>
  );
}

function ActivationsForm(): JSX.Element {
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        void openFiles([unread.value!], words(layerActivations.value));
      }}
    >
      <label class="field">
        <span>The activation of each layer</span>
        <input
          type="text"
          placeholder="tanh,identity"
          value={layerActivations.value}
          onInput={(event) => (layerActivations.value = event.currentTarget.value)}
        />
      </label>
      <button>Read the model</button>
    </form>
  );
}

function ModelLine(): JSX.Element | null {
  const [own, name] = [model.value, form.value.model];
  if (!name) return null;
  return (
    <div class="row study-model">
      <span>
        {!own
          ? `This study had the model ${name}. Open or drop it again.`
          : own.isPaired
            ? `The model ${name} is set against this target.`
            : `The model ${name} waits for its target: drop its table, or type its formula and press Run.`}
      </span>
      {own && picked.value?.network !== own.network && <button onClick={() => (picked.value = own)}>Select it</button>}
      <button
        onClick={() => {
          dropModel();
          putInUrl({ model: "" });
        }}
      >
        Remove it
      </button>
    </div>
  );
}

export function TargetForm(): JSX.Element {
  const isDrawn = Boolean(form.value.curve);
  return (
    <section class="card study-target" aria-label="Target">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          studyForm();
        }}
      >
        <div class="row">
          <TargetFields />
          <button class="primary">Run</button>
          <button type="button" disabled={state.value !== "running"} onClick={stop}>
            Stop
          </button>
          <Presets />
          {(isDrawn || form.value.file) && (
            <button type="button" onClick={() => switchTo({})}>
              Type a formula
            </button>
          )}
          <button
            type="button"
            onClick={() => (isDrawn ? save(DRAWN, sketchCsv()) : switchTo({ curve: FIRST_SKETCH }))}
          >
            {isDrawn ? `Save ${DRAWN}` : "Draw a curve"}
          </button>
          <label class="button">
            Open or drop a table or model
            <input
              type="file"
              multiple
              onChange={({ currentTarget }) => {
                void openFiles([...currentTarget.files!]);
                currentTarget.value = "";
              }}
            />
          </label>
        </div>
        <Fault field="target" />
        <Fault field="file" />
        {missingTable.value ? (
          <p role="status">
            This is a study of <b>{missingTable.value}</b>, and a link cannot hold the file. Open or drop it to go on.
          </p>
        ) : (
          form.value.file && <TableReading />
        )}
        {isDrawn && <Sketch />}
        <details
          open={
            fault.value?.field === "settings" ||
            (!run.value && state.value === "stopped" && !form.value.file) ||
            undefined
          }
        >
          <summary>Which networks are tried</summary>
          <div class="row">
            {SETTING_FIELDS.map((name) => (
              <Setting key={name} name={name} field="settings" />
            ))}
          </div>
          <Fault field="settings" />
        </details>
      </form>
      {unread.value && <ActivationsForm />}
      <ModelLine />
    </section>
  );
}
