// Choosing what to study: a formula, a drawing or a table, and a model file to set against it.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Table } from "../../index.ts";
import { Fault, save, TextField } from "./controls.tsx";
import { listOf } from "./settings.ts";
import { FIRST_SKETCH, Sketch, sketchCsv } from "./sketch.tsx";
import { edit, fault, form, messageOf, picked, run, sideWorker, startStudy, state, stop } from "./state.ts";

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
const MODEL_FILE = /\.(json|onnx|safetensors|pt|pth|pkl|ckpt|joblib|h5|keras)$/i;
const DRAWN = "drawn.csv";

const table = signal<Table | null>(null);
/** A safetensors file that waits for its activations. */
const waiting = signal<File | null>(null);
const layerActivations = signal("");

export function studyTarget(): void {
  const { formula, domain, curve, inputs, outputs } = form.value;
  const given = table.value;
  void startStudy(async (worker) => {
    if (given)
      return {
        target: given,
        targetOptions: { inputs: inputs.trim() || undefined, outputs: outputs.trim() || undefined },
      };
    if (curve) return { target: await worker.readTable(sketchCsv(), { source: DRAWN }), targetOptions: {} };
    return { target: formula, targetOptions: { domain } };
  }, "target");
}

export async function openFile(file: File | undefined, activations?: string[]): Promise<void> {
  if (!file) return;
  fault.value = waiting.value = null;
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const source = file.name;
    if (!MODEL_FILE.test(source)) {
      table.value = await sideWorker().readTable(bytes, { source });
      edit({ curve: "", inputs: "", outputs: "", tolerance: "" });
      return studyTarget();
    }
    const network = await sideWorker().readNetwork(bytes, { source, activations });
    // This refuses a network that does not match the target.
    if (run.value) await sideWorker().analyze(network, run.value.target, run.value.targetOptions);
    picked.value = { title: source, network };
    document.querySelector(".study-chosen")?.scrollIntoView();
  } catch (error) {
    fault.value = { field: "file", message: messageOf(error) };
    if (activations || fault.value.message.includes("--activations")) waiting.value = file;
  }
}

function switchTo(changes: Parameters<typeof edit>[0]): void {
  table.value = null;
  edit({ curve: "", tolerance: "", ...changes });
  studyTarget();
}

function Presets(): JSX.Element {
  const { formula, domain, curve } = form.value;
  const current = `${formula} ${domain}`;
  const isPreset = Object.values(PRESETS).some((list) => list.some((preset) => preset.join(" ") === current));
  return (
    <label class="field">
      <span>Preset</span>
      <select
        value={isPreset && !curve && !table.value ? current : ""}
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
  if (table.value) {
    return (
      <>
        <TextField name="inputs" label="Input columns" field="target" placeholder="the rest" />
        <TextField name="outputs" label="Output columns" field="target" placeholder="the last" />
      </>
    );
  }
  if (form.value.curve) return <p class="field-formula">Draw across the plane or move its points, then press Run.</p>;
  return (
    <>
      <TextField name="formula" label="Formula" field="target" />
      <TextField name="domain" label="Domain" field="target" />
    </>
  );
}

function ActivationsForm(): JSX.Element {
  return (
    <form
      class="row"
      onSubmit={(event) => {
        event.preventDefault();
        void openFile(waiting.value!, listOf(layerActivations.value));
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

export function TargetForm(): JSX.Element {
  const isDrawn = Boolean(form.value.curve);
  return (
    <section class="card study-target" aria-label="Target">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          studyTarget();
        }}
      >
        <div class="row">
          <TargetFields />
          <button class="primary">Run</button>
          <button type="button" disabled={state.value !== "running"} onClick={stop}>
            Stop
          </button>
          <Presets />
          {(isDrawn || table.value) && (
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
              onChange={({ currentTarget }) => {
                void openFile(currentTarget.files?.[0]);
                currentTarget.value = "";
              }}
            />
          </label>
        </div>
        <Fault field="target" />
        <Fault field="file" />
        {isDrawn && <Sketch />}
        <details open={fault.value?.field === "settings" || (!run.value && state.value === "stopped") || undefined}>
          <summary>Which networks are tried</summary>
          <div class="row">
            <TextField name="activations" label="Activations" field="settings" />
            <TextField name="depths" label="Hidden layers" field="settings" />
            <TextField name="widths" label="Widths" field="settings" placeholder="automatic" />
            <TextField name="seeds" label="Starts of each" field="settings" placeholder="automatic" />
            <TextField name="seed" label="Seed" field="settings" />
            <TextField name="tolerance" label="Tolerance" field="settings" placeholder="automatic" />
          </div>
          <Fault field="settings" />
        </details>
      </form>
      {waiting.value && <ActivationsForm />}
    </section>
  );
}
