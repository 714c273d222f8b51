import type { JSX } from "preact";
import type { Settings } from "./settings.ts";
import { edit, fault, type Field, form } from "./state.ts";

interface TextFieldProps {
  readonly name: keyof Settings;
  readonly label: string;
  /** Whose message describes it. */
  readonly field: Field;
  readonly placeholder?: string;
}

export function TextField({ name, label, field, placeholder }: TextFieldProps): JSX.Element {
  return (
    <label class={`field field-${name}`}>
      <span>{label}</span>
      <input
        type="text"
        value={form.value[name]}
        placeholder={placeholder}
        spellcheck={false}
        autocapitalize="off"
        aria-describedby={fault.value?.field === field ? `fault-${field}` : undefined}
        onInput={(event) => edit({ [name]: event.currentTarget.value })}
      />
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

export function save(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
