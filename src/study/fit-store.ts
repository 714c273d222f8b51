// What a study remembers of its fits: a row of figures for each, and weights for only as many as a fixed budget holds.
// A fit is a function of its identity, so the few others that are wanted later are read back or made again.

import type { Verdict } from "../judge/judge.ts";
import type { Scoring } from "../judge/scoring.ts";
import { classErrorOf, judgeOf } from "../judge/judge-of.ts";
import { standardForm, stiffValues } from "../fit/directions.ts";
import { judgedNrmse, rowErrors } from "../fit/error.ts";
import type { Evidence } from "../judge/evidence.ts";
import type { History } from "../judge/measure.ts";
import { REVISION } from "../fit/revision.ts";
import { DEFAULT_TOLERANCE, isWithin, modelIndex } from "../judge/fit.ts";
import { domainSamples, scaledTolerance } from "../judge/workload.ts";
import { determinedEigenvalues } from "../geometry/geometry.ts";
import { determinedDirections } from "../geometry/spectrum.ts";
import { type Dataset, joinSamples } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import { largestMagnitude } from "../model/statistics.ts";
import { historyOfOutcome, networkOfOutcome, type Outcome } from "./outcome.ts";
import type { Ancestry, StudyFit } from "./result.ts";
import { runSweep, type SweepRun } from "./run-sweep.ts";

const KEPT_BYTES = 16e6;
/** What an outcome takes besides its numbers. */
const OVERHEAD_BYTES = 1000;

type Row = { -readonly [Field in keyof StudyFit]: StudyFit[Field] };
type Kept = Pick<Outcome, "identity" | "weights" | "history">;

interface LoadedFit {
  readonly network: Network;
  readonly history: History;
}

export class FitStore {
  readonly run: SweepRun;
  readonly evidence: Evidence;
  /** The sweep in the plan's order, and then the grown fits. They are complete once `judge` has been called. */
  readonly fits: Row[];
  /** How many came from a journal of another revision of the fitting algorithm. */
  otherRevision = 0;
  /** On those that have been put to the check. */
  readonly verdicts = new Map<number, Verdict>();
  private tolerance: number | undefined;
  /** While the tolerance is open: each fit's Gauss–Newton eigenvalues that could count as determined. */
  private readonly stiff = new Map<number, number[]>();
  private readonly kept = new Map<number, Kept>();
  private readonly scoring: Scoring;
  /** The tolerance in standardised units, or the least that it can be. */
  private scaled = 0;
  private room = KEPT_BYTES;
  /** How much of the evidence the rows reflect. */
  private reflected = { features: 0, batches: 0 };

  /** Without a `tolerance`, the one that `judge` gets must be at least the default. */
  constructor(run: SweepRun, evidence: Evidence, tolerance: number | undefined) {
    this.run = run;
    this.evidence = evidence;
    this.fits = Array.from<Row>({ length: run.plan.length });
    this.scoring = judgeOf(run.workload, run.plan[0].noise).scoring;
    this.setTolerance(tolerance);
  }

  add(outcome: Outcome, fitIndex: number, ancestry?: Ancestry): void {
    const { measures, weights, history } = outcome;
    const identity = this.run.plan[fitIndex] ?? outcome.identity;
    const stiff = measures.failed ? null : this.stiffValues(outcome);
    if (stiff && this.tolerance === undefined) this.stiff.set(fitIndex, stiff);
    // Spreading two objects into one is many times slower than this, which shows in a long sweep.
    this.fits[fitIndex] = Object.assign(
      {},
      identity,
      measures,
      {
        inClass: false,
        determinedDirections: stiff && stiff.length,
        modelIndex: measures.failed ? null : modelIndex(measures),
        untrainedEffectiveRank: outcome.untrainedEffectiveRank,
      },
      ancestry,
    );
    if (outcome.revision !== REVISION) {
      this.otherRevision++;
      // It was not judged on this revision's corners and patches.
      const { problem, metric } = this.evidence.workload;
      if (problem.patched || metric !== "nrmse") this.updateErrors(outcome, fitIndex, null);
      // Before revision 3, a classifier's class error was stored as an NRMSE.
      else if (outcome.revision < 3 && measures.classError)
        this.fits[fitIndex].classError = this.scoring.errorOf(measures.classError * measures.classError);
    }
    this.room -= OVERHEAD_BYTES + weights.byteLength + history.byteLength;
    if (this.room > 0 || ancestry) this.kept.set(fitIndex, { identity, weights, history });
  }

  /** Fills in what depends on the tolerance. */
  judge(tolerance: number): void {
    this.setTolerance(tolerance);
    for (const fit of this.fits) fit.inClass = isWithin(fit, tolerance);
    for (const [fitIndex, values] of this.stiff)
      this.fits[fitIndex].determinedDirections = determinedDirections(values, this.scaled);
    this.stiff.clear();
  }

  /** Gives each fit that passed the check the closer figures that were found there. */
  takeVerdicts(): void {
    for (const [fitIndex, { holds, network, crossValidated }] of this.verdicts) {
      const fit = this.fits[fitIndex];
      if (crossValidated !== null) fit.crossValidated = crossValidated;
      // With one input, the check measures on the same points.
      if (!holds || !fit.inClass || this.evidence.problem.data.x.columns === 1) continue;
      const { nrmse } = network.accuracy!;
      Object.assign(fit, { nrmse, r2: 1 - nrmse * nrmse }, fit.classError === fit.nrmse && { classError: nrmse });
    }
  }

  /** Brings the errors up to date with the evidence. Fits outside the class whose weights are gone keep their old ones. */
  async remeasure(): Promise<void> {
    const { fits, kept, evidence, reflected } = this;
    const batches = evidence.added.slice(reflected.batches);
    const isReweighted = evidence.features > reflected.features;
    if (!isReweighted && batches.length === 0) return;
    this.reflected = { features: evidence.features, batches: evidence.added.length };
    const added = isReweighted ? null : joinSamples(...batches);
    const update = (outcome: Kept, fitIndex: number): void => this.updateErrors(outcome, fitIndex, added);
    kept.forEach(update);
    await runSweep(
      this.run,
      [...fits.keys()].filter((fitIndex) => fits[fitIndex].inClass && !kept.has(fitIndex)),
      update,
    );
  }

  /** The trained networks at some places, with their training histories. */
  async loadNetworks(fitIndexes: readonly number[]): Promise<LoadedFit[]> {
    const forgotten = [...new Set(fitIndexes)].filter((fitIndex) => !this.kept.has(fitIndex));
    await runSweep(this.run, forgotten, (outcome, fitIndex) => this.kept.set(fitIndex, outcome));
    return fitIndexes
      .map((fitIndex) => this.kept.get(fitIndex)!)
      .map((kept) => ({ network: networkOfOutcome(this.run.workload, kept), history: historyOfOutcome(kept) }));
  }

  /** On all the samples, or by taking only the `added` ones into a largest error. */
  private updateErrors(outcome: Kept, fitIndex: number, added: Dataset | null): void {
    const { problem, metric } = this.evidence.workload;
    const fit = this.fits[fitIndex];
    if (fit.classError === null) return;
    const network = networkOfOutcome(this.run.workload, outcome);
    const nrmse = added ? fit.nrmse! : judgedNrmse(network, problem);
    const error = added
      ? Math.max(fit.classError, largestMagnitude(rowErrors(network, added, problem.encoding, metric)))
      : classErrorOf(network, this.evidence.workload, fit.noise, { nrmse });
    Object.assign(
      fit,
      Number.isFinite(error + nrmse) ? { nrmse, r2: 1 - nrmse * nrmse, classError: error } : { classError: null },
    );
    fit.inClass &&= isWithin(fit, this.tolerance!);
  }

  private setTolerance(tolerance: number | undefined): void {
    this.tolerance = tolerance;
    this.scaled = scaledTolerance(
      this.run.workload,
      tolerance ?? this.scoring.errorOf(DEFAULT_TOLERANCE * DEFAULT_TOLERANCE),
    );
  }

  private stiffValues(outcome: Outcome): number[] {
    const [{ workload }, tolerance] = [this.evidence, this.scaled];
    const fit = (): [Network, Dataset] => [
      networkOfOutcome(workload, outcome),
      domainSamples(workload, outcome.identity.noise),
    ];
    if (/both|outputs/.test(workload.recipe.standardize))
      return determinedEigenvalues(tolerance, outcome.gaussNewton, fit);
    const [network, data] = fit();
    return stiffValues(standardForm(network, workload.problem.data), data, tolerance);
  }
}
