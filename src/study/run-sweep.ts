// Getting the outcomes of a sweep's fits: from journals where they have them, and otherwise from the pool.

import type { FitIdentity } from "../judge/fit.ts";
import type { Workload } from "../judge/workload.ts";
import { batches } from "./cost.ts";
import type { Journal } from "./journal.ts";
import type { Outcome } from "./outcome.ts";
import { fitKey, keyOfLine, outcomeOfLine } from "./stored/fit-line.ts";
import type { StudyPool } from "./tasks.ts";

export interface SweepRun {
  readonly pool: StudyPool;
  readonly workload: Workload;
  readonly plan: readonly FitIdentity[];
  /** Journals of this workload, to take finished fits from. */
  readonly sources: readonly Journal[];
  /** Gets each new fit. */
  readonly journal?: Journal;
}

type Take = (outcome: Outcome, fitIndex: number) => void;

/** Returns the places that no journal has. */
async function replay(
  { plan, sources }: SweepRun,
  fitIndexes: readonly number[],
  take: Take,
): Promise<readonly number[]> {
  let missing: Map<string, number> | undefined;
  for (const source of sources) {
    for await (const line of source.lines()) {
      const key = keyOfLine(line);
      if (key === undefined) continue;
      missing ??= new Map(fitIndexes.map((fitIndex) => [fitKey(plan[fitIndex]), fitIndex]));
      const outcome = missing.has(key) && outcomeOfLine(line);
      if (!outcome) continue;
      take(outcome, missing.get(key)!);
      missing.delete(key);
      if (missing.size === 0) return [];
    }
  }
  return missing ? [...missing.values()] : fitIndexes;
}

/** Hands over the outcome at each of the plan's `fitIndexes` as it arrives, and keeps none. */
export async function runSweep(run: SweepRun, fitIndexes: readonly number[], take: Take): Promise<void> {
  if (fitIndexes.length === 0) return;
  const { pool, plan, workload, journal } = run;
  const groups = batches(plan, await replay(run, fitIndexes, take), workload);
  const inputs = groups.map((group) => ({
    identities: group.map((fitIndex) => plan[fitIndex]),
    journalled: !!journal,
  }));
  await pool.each("fit", inputs, ({ outcomes, lines }, group) => {
    journal?.append(lines);
    outcomes.forEach((outcome, k) => take(outcome, groups[group][k]));
  });
}
