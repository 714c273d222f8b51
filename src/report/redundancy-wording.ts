// Where a network's spare directions come from, in words.

import type { Redundancy } from "../fit/redundancy.ts";
import { type SpareUnit, stays } from "../fit/spare-units.ts";
import { counted, grouped, listed, roundedUp } from "../model/text.ts";
import { groupBy } from "./figures/grouping.ts";

export const CAUSES = {
  exact: "exact symmetries",
  fromUnits: "spare units",
  fromSmoothness: "smoothness",
  fromFewRows: "too few rows",
  unexplained: "unexplained",
} as const;

const KINDS = {
  saturated: "saturated",
  faint: "too faint to matter",
  alike: "nearly like another",
  linear: "nearly linear",
};

function unitNames(units: readonly SpareUnit[]): string {
  const names = units.map(({ unit, takers }) => `${unit + 1}${takers.length === 1 ? ` (like ${takers[0] + 1})` : ""}`);
  return `${units.length > 1 ? "units" : "unit"} ${listed(names, 12)}`;
}

function causeSentence(redundancy: Redundancy): string {
  const { spare, unexplained } = redundancy;
  if (spare === 0) return "It has no spare directions.";
  const parts = (["exact", "fromUnits", "fromSmoothness", "fromFewRows"] as const).flatMap((cause) =>
    redundancy[cause] > 0 ? `${grouped(redundancy[cause])} from ${CAUSES[cause]}` : [],
  );
  if (parts.length === 0)
    return `It has ${counted(spare, "spare direction")}, which no symmetry or single unit explains.`;
  const rest = unexplained > 0 ? [`${grouped(unexplained)} unexplained`] : [];
  return `It has ${counted(spare, "spare direction")}: ${[...parts, ...rest].join(", ")}.`;
}

/** Layers and units count from 1. */
export function redundancySentences(redundancy: Redundancy | undefined): string[] {
  if (!redundancy) return [];
  const { units, measured, costsInNats, smoothnessCap } = redundancy;
  const named = groupBy(
    units.toSorted((a, b) => a.layer - b.layer || a.unit - b.unit),
    ({ layer }) => layer,
  ).map((inLayer) => {
    const kinds = groupBy(inLayer, ({ kind }) => kind).map(
      (group) => `${unitNames(group)} ${group.length > 1 ? "are" : "is"} ${KINDS[group[0].kind]}`,
    );
    return `In layer ${inLayer[0].layer + 1}, ${kinds.join("; ")}.`;
  });
  const anyRemoved = !units.every(stays);
  const cost =
    measured === 0
      ? "did not move the outputs"
      : `moved the ${costsInNats ? `probabilities by a divergence of ${roundedUp(measured, 2)}` : `outputs by ${roundedUp(measured, 2)} of the target's deviation`}`;
  return [
    causeSentence(redundancy),
    ...named,
    ...(anyRemoved ? [`Taking out those that others can replace ${cost}.`] : []),
    ...(smoothnessCap === null
      ? []
      : [`Its units are so smooth that at most ${counted(smoothnessCap, "direction")} could matter.`]),
  ];
}
