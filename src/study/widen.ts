// A table's later rounds. Each kind of network is made wider for as long as that helps on held-out rows.

import { parametersOf, roomForUnits } from "../fit/architecture.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { affordable } from "../fit/train.ts";
import type { FitIdentity } from "../judge/fit.ts";
import { kindOf } from "../search/growth.ts";
import type { FitStore } from "./fit-store.ts";
import type { StudyOptions } from "./options.ts";
import { atNoise, byError } from "./ranking.ts";
import { addRound } from "./rounds.ts";
import type { Validator } from "./validation.ts";

/** For one hidden layer and for two. */
const WIDTHS = [
  [8, 16, 32, 64],
  [8, 16, 24],
];
const MOST_PARAMETERS = 900;
/** A kind of network has clearly lost if its held-out error is this many times the best. */
const CLEAR_LOSS = 1.1;

/** `enough` is an error below which nothing wider is needed. */
export async function widen(
  store: FitStore,
  validator: Validator,
  enough: number,
  options: StudyOptions,
): Promise<void> {
  const { fits, run } = store;
  const {
    problem: { data },
    seed,
  } = run.workload;
  const { noise } = validator;
  const most = Math.min(roomForUnits(MOST_PARAMETERS, data), 2 * data.y.data.length);
  const lowestOf = (among: Iterable<number>): number =>
    Math.min(...Array.from(among, (k) => fits[k].crossValidated ?? Infinity));
  const nextOf = (kind: readonly number[]): FitIdentity | undefined => {
    const {
      hidden: { length },
      activation,
    } = fits[kind[0]];
    const width = WIDTHS[length - 1].find((one) => kind.every((k) => one > fits[k].hidden[0]));
    const hidden = Array<number>(length).fill(width ?? Infinity);
    return parametersOf(hidden, data) <= most ? { hidden, activation, seed, noise } : undefined;
  };
  const isCheap = (next?: FitIdentity): boolean =>
    !!next && affordable(STANDARD_RECIPE, parametersOf(next.hidden, data), data).optimizer === "lm";

  const layered = atNoise(fits, noise).filter(
    (k) => WIDTHS[fits[k].hidden.length - 1] && fits[k].activation !== "identity",
  );
  let kinds = [...Map.groupBy(layered, (k) => kindOf(fits[k])).values()];
  await validator.validate(kinds.flatMap((kind) => byError(fits, kind).slice(0, 1)));
  for (let round = 1; (kinds = kinds.filter(nextOf)).length > 0 && lowestOf(layered) > enough; round++) {
    const outcomes = await run.pool.map(
      "grow",
      "widerFit",
      kinds.map((kind) => nextOf(kind)!),
    );
    const added = await addRound(store, options, outcomes, () => ({ round, parent: null, move: "widen" }));
    await validator.validate(added);
    layered.push(...added);
    // A kind goes on while its next fit is cheap, or while widening it still helps.
    kinds = kinds.flatMap((kind, k) => {
      const wider = [...kind, added[k]];
      const helps = lowestOf([added[k]]) < Math.min(lowestOf(kind), CLEAR_LOSS * lowestOf(layered));
      return helps || isCheap(nextOf(wider)) ? [wider] : [];
    });
  }
}
