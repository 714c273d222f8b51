import type { JSX } from "preact";
import { type FieldName, FIELDS, type FieldSpec } from "./settings.ts";
import { edit, fault, type Field, form } from "./state.ts";

interface SettingProps {
  readonly name: FieldName;
  /** Whose message describes it. */
  readonly field: Field;
  readonly choices?: FieldSpec["choices"];
  /** Follows a pick from its list. */
  readonly onPick?: () => void;
}

export function Setting({ name, field, onPick, ...own }: SettingProps): JSX.Element {
  const { label, placeholder, choices }: FieldSpec = { ...FIELDS[name], ...own };
  const shared = {
    value: form.value[name],
    "aria-label": label,
    "aria-describedby": fault.value?.field === field ? `fault-${field}` : undefined,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => edit({ [name]: currentTarget.value }),
  };
  return (
    <label class={`field field-${name}`}>
      <span>{label}</span>
      {choices ? (
        <select {...shared} onChange={() => onPick?.()}>
          {Object.entries(choices).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      ) : (
        <input type="text" {...shared} placeholder={placeholder} spellcheck={false} autocapitalize="off" />
      )}
    </label>
  );
}

export function Fault({ field }: { readonly field: Field }): JSX.Element | null {
  return fault.value?.field === field ? (
    <p class="error" role="alert" id={`fault-${field}`}>
      {fault.value.message}
    </p>
  ) : null;
}
