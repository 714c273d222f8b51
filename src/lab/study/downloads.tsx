// What can be taken away: the report, the networks, and the command.

import type { JSX } from "preact";
import { studyCommand } from "../../figures.ts";
import { readableJson } from "../../model/text.ts";
import { type Download, save, Saver } from "../shared/saving.tsx";
import { toleranceOption } from "./settings.ts";
import { chosen, currentResult, givenTolerance, isChoiceFinal, run } from "./state.ts";

const saveReport: Download = async (worker) => {
  save("report.html", await worker.report(currentResult.value!));
  return [];
};

export function Downloads(): JSX.Element {
  const {
    typed,
    start: { target, settings },
  } = run.value!;
  const study = currentResult.value;
  const given = givenTolerance.value;
  const command = studyCommand({
    target,
    settings: given ? { ...settings, ...toleranceOption(typed, given) } : settings,
  });
  return (
    <section class="card" aria-label="Downloads">
      <h2>Take it with you</h2>
      <Saver
        network={isChoiceFinal.value ? chosen.value!.network : null}
        name="network"
        float32={settings.float32}
        lead={(start) => (
          <>
            <button disabled={!study} onClick={() => start(saveReport)}>
              Download the report
            </button>
            {study?.ensemble && (
              <button onClick={() => save("class.json", readableJson(study.ensemble))}>Download the class</button>
            )}
            <span class="soft">or the selected network{chosen.value && ` (${chosen.value.title})`} as</span>
          </>
        )}
      />
      <p class="soft">This command gives the same bits in Node:</p>
      <pre>
        {command?.split(/(?<= )(?=--)/).map((part) => (
          <span key={part}>{part}</span>
        ))}
      </pre>
    </section>
  );
}
