// The shapes of a table's study that have been refitted on folds, and what those say of the other fits' estimates.

import { foldedTable } from "../fit/confirm.ts";
import { type Folded, isAmple, type Refits, scoreRefits, startCount } from "../fit/cross-validate.ts";
import type { Recipe } from "../fit/recipe.ts";
import { TABLES } from "../fit/tuning.ts";
import { median } from "../model/statistics.ts";
import type { FitStore } from "./fit-store.ts";
import { startOf } from "./outcome.ts";
import { atNoise, byError, distinct, shapeKey } from "./ranking.ts";

export interface Validated {
  /** The shape's fit with the lowest estimate. */
  readonly fitIndex: number;
  readonly refits: Refits;
}

export class Validator {
  readonly table: Folded;
  readonly noise: number;
  private readonly store: FitStore;
  private readonly shapes = new Map<string, Validated | null>();
  /** Each fit's own estimate, before folds correct it. */
  private readonly estimates = new Map<number, number | null>();

  constructor(store: FitStore, noise: number) {
    this.store = store;
    this.noise = noise;
    this.table = foldedTable(store.run.workload, noise);
  }

  get validated(): Validated[] {
    return [...this.shapes.values()].filter((shape) => shape !== null);
  }

  /** Null if its refits diverged, and undefined if there have been none. */
  of(fitIndex: number): Validated | null | undefined {
    return this.shapes.get(shapeKey(this.store.fits[fitIndex]));
  }

  /** Refits start afresh, from the fit's own seed and the next ones, so that they know nothing of the held-out rows. */
  async validate(fitIndexes: readonly number[], recipeOf?: (fitIndex: number) => Recipe): Promise<void> {
    const { store, table, noise } = this;
    const { fits, run } = store;
    const ranked = byError(fits, atNoise(fits, noise));
    const fresh = distinct(fits, fitIndexes)
      .filter((k) => this.of(k) === undefined && !fits[k].failed)
      .map((k) => ranked.find((other) => shapeKey(fits[other]) === shapeKey(fits[k])) ?? k)
      .sort((a, b) => fits[b].parameters - fits[a].parameters);
    const loaded = await store.loadNetworks(fresh);
    const { count } = table.folds;
    // Each fold is a task, since a late round may have only one shape.
    const inputs = fresh.flatMap((fitIndex, place) => {
      const fit = fits[fitIndex];
      const length = startCount(fit.parameters, table, TABLES.freshStarts);
      const starts = isAmple(fit.parameters, table)
        ? [loaded[place].network]
        : Array.from({ length }, (_, k) => startOf(run.workload, { ...fit, seed: fit.seed + k }));
      const recipe = recipeOf?.(fitIndex) ?? run.workload.recipe;
      return Array.from({ length: count }, (_, fold) => ({ fold, starts, noise, recipe }));
    });
    const networks = await run.pool.map("cross-validate", "refitWithout", inputs);
    for (const fitIndex of fresh) {
      const refits = scoreRefits(networks.splice(0, count), table);
      this.shapes.set(shapeKey(fits[fitIndex]), refits && { fitIndex, refits });
    }
    this.correctEstimates();
  }

  /** Scales each estimate by what the folds found for its shape, or else for the three shapes nearest in size. */
  private correctEstimates(): void {
    const { estimates, store } = this;
    const { fits } = store;
    const all = atNoise(fits, this.noise);
    for (const k of all) if (!estimates.has(k)) estimates.set(k, fits[k].classError);
    const known = this.validated.filter(({ fitIndex }) => estimates.get(fitIndex));
    const optimism = ({ fitIndex, refits }: Validated): number => refits.nrmse / estimates.get(fitIndex)!;
    for (const k of all) {
      const [own, estimate, { parameters }] = [this.of(k), estimates.get(k)!, fits[k]];
      if (own !== undefined) fits[k].crossValidated = own && own.refits.nrmse;
      if (estimate === null) continue;
      const apart = ({ fitIndex }: Validated): number =>
        Math.max(fits[fitIndex].parameters / parameters, parameters / fits[fitIndex].parameters);
      const nearest = own ? [] : known.toSorted((a, b) => apart(a) - apart(b)).slice(0, 3);
      fits[k].classError =
        own === undefined
          ? estimate * Math.max(1, nearest.length > 0 ? median(nearest.map(optimism)) : 1)
          : own && own.refits.nrmse * (estimate / estimates.get(own.fitIndex)! || 1);
    }
  }
}
