// Orders of fits. Each function takes and gives places in a list of fits.

import type { Measures } from "../fit/measure.ts";

type Ranked = Pick<Measures, "classError" | "parameters">;

/** Lowest class error first. Fits without one are left out. */
export function byError(fits: readonly Ranked[], places: readonly number[]): number[] {
  return places
    .filter((place) => fits[place].classError !== null)
    .sort((a, b) => fits[a].classError! - fits[b].classError!);
}

/** The fits that beat every fit with no more parameters, smallest first. */
export function paretoFront(fits: readonly Ranked[], places: readonly number[]): number[] {
  const front: number[] = [];
  for (const place of byError(fits, places)) {
    if (front.length === 0 || fits[place].parameters < fits[front[0]].parameters) front.unshift(place);
  }
  return front;
}
