// What a study remembers of its fits: a row of figures for each, and weights for only as many as a fixed budget holds.
// A fit is a function of its identity, so the few others that are wanted later are read back or made again.

import type { History } from "../fit/measure.ts";
import { REVISION } from "../fit/revision.ts";
import { DEFAULT_TOLERANCE, isWithin, modelIndex } from "../fit/verdict.ts";
import { scaledTolerance, trainingSet } from "../fit/workload.ts";
import { determinedEigenvalues } from "../geometry/geometry.ts";
import { determinedDirections } from "../geometry/spectrum.ts";
import type { Network } from "../model/network.ts";
import { historyOfOutcome, networkOfOutcome, type Outcome } from "./outcome.ts";
import type { StudyFit } from "./result.ts";
import { runSweep, type SweepRun } from "./run-sweep.ts";

const KEPT_BYTES = 16e6;
/** What an outcome takes besides its numbers. */
const OVERHEAD_BYTES = 1000;

type Row = { -readonly [Field in keyof StudyFit]: StudyFit[Field] };
type Kept = Pick<Outcome, "identity" | "weights" | "history">;

interface Recalled {
  readonly network: Network;
  readonly history: History;
}

export class FitStore {
  readonly run: SweepRun;
  /** In the plan's order. They are complete once `judge` has been called. */
  readonly fits: Row[];
  /** How many came from a journal of another revision of the fitting algorithm. */
  otherRevision = 0;
  private readonly tolerance: number | undefined;
  /** While the tolerance is open: each fit's Gauss–Newton eigenvalues that could count as determined. */
  private readonly stiff = new Map<number, number[]>();
  private readonly kept = new Map<number, Kept>();
  private room = KEPT_BYTES;

  /** Without a `tolerance`, the one that `judge` gets must be at least the default. */
  constructor(run: SweepRun, tolerance: number | undefined) {
    this.run = run;
    this.fits = Array.from<Row>({ length: run.plan.length });
    this.tolerance = tolerance;
  }

  add(outcome: Outcome, fitIndex: number): void {
    const { measures, weights, history } = outcome;
    const identity = this.run.plan[fitIndex];
    const stiff = measures.failed ? null : this.stiffValues(outcome);
    if (stiff && this.tolerance === undefined) this.stiff.set(fitIndex, stiff);
    // Spreading two objects into one is many times slower than this, which shows in a long sweep.
    this.fits[fitIndex] = Object.assign({}, identity, measures, {
      inClass: false,
      determinedDirections: stiff && stiff.length,
      modelIndex: measures.failed ? null : modelIndex(measures),
      untrainedEffectiveRank: outcome.untrainedEffectiveRank,
    });
    if (outcome.revision !== REVISION) this.otherRevision++;
    this.room -= OVERHEAD_BYTES + weights.byteLength + history.byteLength;
    if (this.room > 0) this.kept.set(fitIndex, { identity, weights, history });
  }

  /** Fills in what depends on the tolerance. */
  judge(tolerance: number): void {
    for (const fit of this.fits) fit.inClass = isWithin(fit, tolerance);
    for (const [fitIndex, values] of this.stiff)
      this.fits[fitIndex].determinedDirections = determinedDirections(values, tolerance);
    this.stiff.clear();
  }

  /** The trained networks at some places, with their training histories. */
  async loadNetworks(fitIndexes: readonly number[]): Promise<Recalled[]> {
    const forgotten = [...new Set(fitIndexes)].filter((fitIndex) => !this.kept.has(fitIndex));
    await runSweep(this.run, forgotten, (outcome, fitIndex) => this.kept.set(fitIndex, outcome));
    return fitIndexes
      .map((fitIndex) => this.kept.get(fitIndex)!)
      .map((kept) => ({ network: networkOfOutcome(this.run.workload, kept), history: historyOfOutcome(kept) }));
  }

  private stiffValues(outcome: Outcome): number[] {
    const { workload } = this.run;
    const tolerance = scaledTolerance(workload, this.tolerance ?? DEFAULT_TOLERANCE);
    return determinedEigenvalues(tolerance, outcome.gaussNewton, () => [
      networkOfOutcome(workload, outcome),
      trainingSet(workload, outcome.identity.noise).data,
    ]);
  }
}
