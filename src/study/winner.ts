// Choosing a study's winner: the member with the lowest index that passes `confirm`.

import type { Confirmation } from "../fit/confirm.ts";
import type { FitStore } from "./fit-store.ts";
import { byIndex, membersAt } from "./ranking.ts";
import { isGrown, type StudyFit } from "./result.ts";
import type { Setting } from "./tolerance.ts";

export interface Winner {
  readonly fitIndex: number;
  readonly confirmation: Confirmation;
}

/** Members that are put to the check in one search for a winner. */
const MOST_CHECKS = 20;

/** The members that may win, lowest index first. By folds, a fit that was not grown must have been put to them already. */
export function contenders(
  fits: readonly StudyFit[],
  { validator, noBetterThanMean }: Setting,
  noise: number,
): number[] {
  const isChecked = (k: number): boolean => !validator || isGrown(fits[k]) || Boolean(validator.of(k));
  return noBetterThanMean ? [] : byIndex(fits, membersAt(fits, noise)).filter(isChecked);
}

/** Each network is checked once. What tells against one may put others out of the class too. */
export class Referee {
  private readonly store: FitStore;
  readonly setting: Setting;
  private readonly noise: number;
  private readonly checked = new Map<number, Confirmation>();

  constructor(store: FitStore, setting: Setting, noise: number) {
    this.store = store;
    this.setting = setting;
    this.noise = noise;
  }

  async winner(): Promise<Winner | null> {
    const { store, setting, noise, checked } = this;
    const { criterion } = setting;
    for (let checks = 0; ; checks++) {
      await store.remeasure();
      const fitIndex = contenders(store.fits, setting, noise).find((k) => checked.get(k)?.holds !== false);
      if (fitIndex !== undefined && checked.has(fitIndex)) return { fitIndex, confirmation: checked.get(fitIndex)! };
      if (fitIndex === undefined || checks === MOST_CHECKS) return null;
      const fit = store.fits[fitIndex];
      const [{ network }] = await store.loadNetworks([fitIndex]);
      const brief = criterion.validation === "rows" || (criterion.validation === "folds" && !isGrown(fit));
      const refits = brief && setting.validator?.of(fitIndex)?.refits;
      const confirmation = {
        ...(await store.evidence.examine({ network, criterion, noise, brief })),
        ...(refits && setting.validator!.table.findings(refits)),
      };
      if (confirmation.crossValidated !== null) fit.crossValidated = confirmation.crossValidated;
      checked.set(fitIndex, confirmation);
    }
  }
}
