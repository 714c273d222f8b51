// What can be taken away: the report, the network, and the command.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { studyCommand } from "../../figures.ts";
import { createWorker, EXPORT_FORMATS, type ExportFormat, type LibraryWorker } from "../../index.ts";
import { save } from "./controls.tsx";
import { sweepOptions } from "./settings.ts";
import { chosen, currentResult, givenTolerance, messageOf, run, state } from "./state.ts";

/** Each download gives its notes. If ε has moved, the study is repeated at it, so that the report matches the command. */
async function saveReport(worker: LibraryWorker): Promise<readonly string[]> {
  const { target, targetOptions, typed } = run.value!;
  const options = { ...targetOptions, ...sweepOptions(typed), tolerance: givenTolerance.value };
  save("report.html", await worker.report(currentResult.value ?? (await worker.study(target, options))));
  return [];
}

async function saveNetwork(worker: LibraryWorker, format: ExportFormat): Promise<readonly string[]> {
  const { target } = run.value!.start;
  const { network, index } = chosen.value!;
  const { inputs, outputs, domain, formula } = target;
  const fittedTo = { inputs, outputs, domain, ...(formula && { formula }) };
  const { content, notes } = await worker.convert(index === undefined ? network : { fittedTo, ...network }, format);
  save(`network.${format}`, content);
  return notes;
}

export function Downloads(): JSX.Element {
  const note = useSignal({ text: "", isError: false });
  const download = async (job: (worker: LibraryWorker) => Promise<readonly string[]>): Promise<void> => {
    const worker = createWorker();
    note.value = { text: "Preparing the file…", isError: false };
    try {
      note.value = { text: (await job(worker)).join(" "), isError: false };
    } catch (error) {
      note.value = { text: messageOf(error), isError: true };
    }
    worker.terminate();
  };
  const { target, settings } = run.value!.start;
  const given = givenTolerance.value;
  return (
    <section class="card" aria-label="Downloads">
      <h2>Take it with you</h2>
      <div class="row">
        <button disabled={state.value !== "done"} onClick={() => void download(saveReport)}>
          Download the report
        </button>
        <span class="soft">or the selected network{chosen.value && ` (${chosen.value.title})`} as</span>
        {EXPORT_FORMATS.map((format) => (
          <button
            key={format}
            disabled={!chosen.value}
            onClick={() => void download((worker) => saveNetwork(worker, format))}
          >
            .{format}
          </button>
        ))}
      </div>
      <p role="status" class={note.value.isError ? "error" : "soft"}>
        {note.value.text}
      </p>
      <p class="soft">This command gives the same bits in Node:</p>
      <pre>{studyCommand({ target, settings: given ? { ...settings, tolerance: given } : settings })}</pre>
    </section>
  );
}
