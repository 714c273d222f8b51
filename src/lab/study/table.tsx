// A table's first rows, and the choices of how to read it.

import type { JSX } from "preact";
import { listOfNames } from "../../target/table/lookup.ts";
import { Setting } from "./controls.tsx";
import { READING_FIELDS } from "./settings.ts";
import { columns, preview, studyForm } from "./sources.ts";
import { form, run } from "./state.ts";

const MOST_PICKERS = 40;
const ROLES = ["input", "output", "weight", "unused"] as const;
type Role = (typeof ROLES)[number];

/** As the library took them, if it has accepted this table. */
function rolesOf(names: readonly string[]): Role[] {
  const {
    inputs = [],
    outputs = [],
    weights,
    encoding,
  } = run.value?.typed.file === form.value.file ? run.value.start.target : {};
  const wanted = encoding?.link ? [encoding.link.column] : outputs;
  return names.map((name) =>
    inputs.includes(name) ? "input" : wanted.includes(name) ? "output" : name === weights ? "weight" : "unused",
  );
}

function ColumnPickers({ names }: { readonly names: readonly string[] }): JSX.Element {
  const roles = rolesOf(names);
  const pick = (k: number, role: Role): void => {
    // There is one column of weights, and most tables have one output, so a new one replaces the old.
    const next = roles.map((old, j) => (j === k ? role : old === role && role !== "input" ? "unused" : old));
    const named = (wanted: Role): string[] => names.filter((_, j) => next[j] === wanted);
    studyForm({
      inputs: listOfNames(named("input")),
      outputs: listOfNames(named("output")),
      weights: named("weight").join(),
    });
  };
  return (
    <div class="row" role="group" aria-label="Columns">
      {names.map((name, k) => (
        <label key={k} class="field field-column">
          <span>{name}</span>
          <select
            value={roles[k]}
            aria-label={`Role of ${name}`}
            onChange={(event) => pick(k, event.currentTarget.value as Role)}
          >
            {ROLES.map((role) => (
              <option key={role}>{role}</option>
            ))}
          </select>
        </label>
      ))}
    </div>
  );
}

export function TableReading(): JSX.Element {
  const { sheets = [], rows = [], sheet } = preview.value ?? {};
  const sheetChoices = { "": "automatic", ...Object.fromEntries(sheets.map((name) => [name, name])) };
  return (
    <div class="study-table">
      <div class="first-rows" tabindex={0} role="region" aria-label="First rows">
        <table>
          <caption>
            The first rows of {form.value.file}
            {sheet !== undefined && `, sheet ${sheet}`}
          </caption>
          <tbody>
            {rows.map(({ line, cells }) => (
              <tr key={line}>
                <th>{line}</th>
                {cells.map((cell, k) => (
                  <td key={k}>{cell}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div class="row">
        {[...READING_FIELDS, "weights" as const, "loss" as const].map(
          (name) =>
            (name !== "sheet" || sheets.length > 1) && (
              <Setting
                key={name}
                name={name}
                field="target"
                onPick={studyForm}
                {...(name === "sheet" && { choices: sheetChoices })}
              />
            ),
        )}
      </div>
      {columns.value.length > 0 && columns.value.length <= MOST_PICKERS && <ColumnPickers names={columns.value} />}
    </div>
  );
}
