// Handing files to the visitor.

import { useSignal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { createWorker, EXPORT_FORMATS, type ExportFormat, type LibraryWorker, type Network } from "../../index.ts";

export function save(name: string, content: string | Uint8Array): void {
  const href = URL.createObjectURL(new Blob([content as BlobPart]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes and saves a file, in a worker of its own, and gives its notes. */
export type Download = (worker: LibraryWorker) => Promise<readonly string[]>;

interface SaverProps {
  /** Null disables the formats' buttons. */
  readonly network: Network | null;
  readonly name: string;
  /** Whether formats that have both precisions get float32. */
  readonly float32?: boolean;
  /** What stands before those buttons. It gets the means to start other downloads. */
  readonly lead: (start: (job: Download) => void) => ComponentChildren;
}

const BOTH_PRECISIONS: readonly ExportFormat[] = ["onnx", "safetensors", "c", "h"];

export function Saver({ network, name, float32, lead }: SaverProps): JSX.Element {
  const note = useSignal({ text: "", isError: false });
  const start = (job: Download): void => {
    const worker = createWorker();
    note.value = { text: "Preparing the file…", isError: false };
    void job(worker)
      .then(
        (notes) => (note.value = { text: notes.join(" "), isError: false }),
        (error: Error) => (note.value = { text: error.message, isError: true }),
      )
      .finally(() => worker.terminate());
  };
  const saveAs =
    (format: ExportFormat): Download =>
    async (worker) => {
      const options = { source: `${name}.json`, float32: float32 && BOTH_PRECISIONS.includes(format) };
      const { content, notes } = await worker.convert(network!, format, options);
      save(`${name}.${format}`, content);
      return notes;
    };
  return (
    <>
      <div class="row">
        {lead(start)}
        {EXPORT_FORMATS.map((format) => (
          <button key={format} disabled={!network} onClick={() => start(saveAs(format))}>
            .{format}
          </button>
        ))}
      </div>
      <p aria-live="polite" class={note.value.isError ? "error" : "soft"}>
        {note.value.text}
      </p>
    </>
  );
}
