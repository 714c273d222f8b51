// A journal's line for one finished fit.

import * as v from "valibot";
import type { FitIdentity } from "../../judge/fit.ts";
import { conform, whole } from "../../model/schema.ts";
import type { Outcome } from "../outcome.ts";
import { IDENTITY, MEASURES, size } from "./fields.ts";
import { jsonOf, lineOf, VECTOR } from "./lines.ts";

const FIT_LINE = v.object({
  identity: v.object(IDENTITY),
  measures: v.object(MEASURES),
  untrainedEffectiveRank: size,
  weights: VECTOR,
  gaussNewton: VECTOR,
  history: VECTOR,
  revision: v.optional(whole(1), 1),
});

function storedIdentity({ hidden, activation, seed, noise }: FitIdentity): v.InferInput<typeof FIT_LINE>["identity"] {
  return { hidden, activation, seed, noise };
}

export function fitKey(identity: FitIdentity): string {
  return JSON.stringify(storedIdentity(identity));
}

/** The `fitKey` of the fit on a line, without reading the rest. */
export function keyOfLine(line: string): string | undefined {
  return /^\d+ \{"identity":(\{[^}]*\})/.exec(line)?.[1];
}

export function lineOfOutcome(outcome: Outcome): string {
  return lineOf({
    identity: storedIdentity(outcome.identity),
    measures: outcome.measures,
    untrainedEffectiveRank: outcome.untrainedEffectiveRank,
    weights: Array.from(outcome.weights),
    gaussNewton: Array.from(outcome.gaussNewton),
    history: Array.from(outcome.history),
    revision: outcome.revision,
  } satisfies v.InferInput<typeof FIT_LINE>);
}

/** Null for a line that was cut off or damaged. */
export function outcomeOfLine(line: string): Outcome | null {
  const json = jsonOf(line);
  return json === null ? null : conform(FIT_LINE, JSON.parse(json), "A fit in the journal");
}
