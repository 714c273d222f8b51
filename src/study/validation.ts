// The shapes of a table's study that have been refitted on folds, and what those say of the other fits' estimates.

import { affordable } from "../fit/train.ts";
import type { Refits } from "../judge/cross-validate.ts";
import type { TableJudge } from "../judge/table.ts";
import type { Network } from "../model/network.ts";
import { median } from "../model/statistics.ts";
import type { FitStore } from "./fit-store.ts";
import { atNoise, byError, distinct, shapeKey } from "./ranking.ts";

export interface Validated {
  /** The shape's fit with the lowest estimate. */
  readonly fitIndex: number;
  /** One for each fold. */
  readonly networks: readonly Network[];
  readonly refits: Refits;
  /** The error on new rows of a fit of this shape with this NRMSE. */
  readonly errorOf: (nrmse: number) => number;
}

const NEAREST_SHAPES = 3;

export class Validator {
  readonly judge: TableJudge;
  readonly noise: number;
  private readonly store: FitStore;
  private readonly shapes = new Map<string, Validated | null>();
  /** Each fit's own estimate, before folds correct it. */
  private readonly estimates = new Map<number, number | null>();

  constructor(store: FitStore, judge: TableJudge, noise: number) {
    this.store = store;
    this.judge = judge;
    this.noise = noise;
  }

  get validated(): Validated[] {
    return [...this.shapes.values()].filter((shape) => shape !== null);
  }

  /** Null if its shape's refits diverged, and undefined if there have been none. */
  of(fitIndex: number): Validated | null | undefined {
    return this.shapes.get(shapeKey(this.store.fits[fitIndex]));
  }

  async validate(fitIndexes: readonly number[]): Promise<void> {
    const { store, judge, noise } = this;
    const { fits, run } = store;
    const { recipe, problem } = run.workload;
    const ranked = byError(fits, atNoise(fits, noise));
    const fresh = distinct(fits, fitIndexes)
      .filter((k) => this.of(k) === undefined && !fits[k].failed)
      .map((k) => ranked.find((other) => shapeKey(fits[other]) === shapeKey(fits[k])) ?? k)
      .sort((a, b) => fits[b].parameters - fits[a].parameters);
    const loaded = await store.loadNetworks(fresh);
    // Each fold is a task, since a late round may have only one shape.
    const inputs = fresh.flatMap((k, place) => {
      const own = fits[k].move === "widen" ? affordable(recipe, fits[k].parameters, problem.data) : recipe;
      return judge.eachFold((fold) => ({ network: loaded[place].network, noise, fold, recipe: own }));
    });
    const all = await run.pool.map("cross-validate", "refit", inputs);
    for (const [place, fitIndex] of fresh.entries()) {
      const networks = all.splice(0, judge.folds.count);
      const refits = judge.predictionsOf(loaded[place].network, networks);
      const optimism = judge.lossOnNewRows(0, refits);
      const errorOf = (nrmse: number): number => judge.scoring.errorOf(nrmse * nrmse + optimism);
      this.shapes.set(shapeKey(fits[fitIndex]), optimism < Infinity ? { fitIndex, networks, refits, errorOf } : null);
    }
    this.correctEstimates();
  }

  /** A fit of another shape has its estimate scaled by what the folds found for those nearest in size. */
  private correctEstimates(): void {
    const { estimates, store } = this;
    const { fits } = store;
    const all = atNoise(fits, this.noise).filter((k) => !fits[k].failed);
    for (const k of all) if (!estimates.has(k)) estimates.set(k, fits[k].classError);
    const known = this.validated.filter(({ fitIndex }) => estimates.get(fitIndex));
    const ratioOf = ({ fitIndex, errorOf }: Validated): number =>
      errorOf(fits[fitIndex].nrmse!) / estimates.get(fitIndex)!;
    for (const k of all) {
      const [own, fit, estimate] = [this.of(k), fits[k], estimates.get(k)!];
      if (own !== undefined) fit.crossValidated = own && own.errorOf(fit.nrmse!);
      const apart = ({ fitIndex }: Validated): number =>
        Math.max(fits[fitIndex].parameters / fit.parameters, fit.parameters / fits[fitIndex].parameters);
      const ratios = own
        ? []
        : known
            .toSorted((a, b) => apart(a) - apart(b))
            .slice(0, NEAREST_SHAPES)
            .map(ratioOf);
      if (estimate !== null)
        fit.classError = own === undefined ? estimate * Math.max(1, median(ratios) || 1) : fit.crossValidated!;
    }
  }
}
