// Orders of fits. Each function takes and gives places in a list of fits.

import type { Fit } from "../judge/fit.ts";

export function atNoise(fits: readonly Fit[], noise: number): number[] {
  return [...fits.keys()].filter((fitIndex) => fits[fitIndex].noise === noise);
}

/** Lowest class error first. Fits without one are left out. */
export function byError(fits: readonly Pick<Fit, "classError">[], fitIndexes: readonly number[]): number[] {
  return fitIndexes
    .filter((fitIndex) => fits[fitIndex].classError !== null)
    .sort((a, b) => fits[a].classError! - fits[b].classError!);
}

/** Lowest model index first. */
export function byIndex(fits: readonly Pick<Fit, "modelIndex">[], fitIndexes: readonly number[]): number[] {
  return fitIndexes.toSorted((a, b) => fits[a].modelIndex! - fits[b].modelIndex!);
}

/** The members of the class at a noise level, lowest error first. */
export function membersAt(fits: readonly Fit[], noise: number): number[] {
  return byError(
    fits,
    atNoise(fits, noise).filter((fitIndex) => fits[fitIndex].inClass),
  );
}

export function shapeKey({ hidden, activation }: Pick<Fit, "hidden" | "activation">): string {
  return `${hidden.join()} ${activation}`;
}

/** The first of each shape and activation. */
export function distinct(fits: readonly Fit[], fitIndexes: readonly number[]): number[] {
  const seen = new Set<string>();
  return fitIndexes.filter((fitIndex) => {
    const key = shapeKey(fits[fitIndex]);
    return !seen.has(key) && seen.add(key);
  });
}

/** The fits that beat every fit with no more parameters, smallest first. */
export function paretoFront(fits: readonly Fit[], fitIndexes: readonly number[]): number[] {
  const front: number[] = [];
  for (const fitIndex of byError(fits, fitIndexes)) {
    if (front.length === 0 || fits[fitIndex].parameters < fits[front[0]].parameters) front.unshift(fitIndex);
  }
  return front;
}
