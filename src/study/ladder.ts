// A table's later rounds. Each kind of network is made wider for as long as that helps on held-out rows.

import { parametersOf } from "../fit/architecture.ts";
import type { Recipe } from "../fit/recipe.ts";
import { stepCost } from "../fit/train.ts";
import { roomFor, TABLES } from "../fit/tuning.ts";
import type { FitIdentity } from "../fit/verdict.ts";
import type { Workload } from "../fit/workload.ts";
import type { Activation } from "../model/activation.ts";
import type { Dataset } from "../model/dataset.ts";
import type { FitStore } from "./fit-store.ts";
import type { StudyOptions } from "./options.ts";
import { atNoise, byError } from "./ranking.ts";
import type { StudySettings } from "./result.ts";
import { addRound } from "./rounds.ts";
import type { Validator } from "./validation.ts";

interface Kind {
  readonly activation: Activation;
  readonly depth: number;
}

/** A sigmoid is a tanh in other units. */
function kindsOf({ activations, depths }: StudySettings): Kind[] {
  return activations
    .filter((activation) => activation !== "identity" && !(activation === "sigmoid" && activations.includes("tanh")))
    .flatMap((activation) =>
      depths.filter((depth) => TABLES.ladders[depth - 1]).map((depth) => ({ activation, depth })),
    );
}

function isExpensive({ hidden }: FitIdentity, data: Dataset): boolean {
  return stepCost("lm", parametersOf(hidden, data), data.y.data.length) > TABLES.mostStepWork;
}

function recipeFor(identity: FitIdentity, { recipe, problem: { data } }: Workload): Recipe {
  return recipe.optimizer === "lm" && isExpensive(identity, data)
    ? { ...recipe, optimizer: "lbfgs", steps: TABLES.lbfgsSteps }
    : recipe;
}

/** `enough` is an error below which nothing wider is needed. */
export async function widen(
  store: FitStore,
  validator: Validator,
  enough: number,
  settings: StudySettings,
  options: StudyOptions,
): Promise<void> {
  const { fits, run } = store;
  const { workload, pool } = run;
  const { data } = workload.problem;
  const { noise } = validator;
  const ofKind = ({ activation, depth }: Kind): number[] =>
    atNoise(fits, noise).filter((k) => fits[k].activation === activation && fits[k].hidden.length === depth);
  const lowestOf = (among: readonly number[]): number =>
    Math.min(...among.map((k) => validator.of(k)?.refits.nrmse ?? Infinity));
  const nextOf = (kind: Kind): FitIdentity[] => {
    const widest = Math.max(...ofKind(kind).map((k) => fits[k].hidden[0]));
    const width = TABLES.ladders[kind.depth - 1].find((one) => one > widest);
    const hidden = Array<number>(kind.depth).fill(width ?? Infinity);
    const most = Math.min(roomFor(TABLES.mostParameters, data), 2 * data.y.data.length);
    return parametersOf(hidden, data) <= most
      ? [{ hidden, activation: kind.activation, seed: workload.seed, noise }]
      : [];
  };

  const leastGain = data.x.rows < TABLES.leastGain.rows ? 0 : TABLES.leastGain.share;
  let kinds = kindsOf(settings).filter((kind) => ofKind(kind).length > 0);
  await validator.validate(kinds.flatMap((kind) => byError(fits, ofKind(kind)).slice(0, 1)));
  for (let round = 1; lowestOf([...fits.keys()]) > enough; round++) {
    kinds = kinds.filter((kind) => nextOf(kind).length > 0);
    if (kinds.length === 0) return;
    const before = kinds.map((kind) => lowestOf(ofKind(kind)));
    const identities = kinds.flatMap(nextOf);
    const inputs = identities.map((identity) => ({ identity, recipe: recipeFor(identity, workload) }));
    const first = fits.length;
    const outcomes = await pool.map("grow", "widerFit", inputs);
    await addRound(store, options, outcomes, () => ({ round, parent: null, move: "widen" }));
    await validator.validate(
      identities.map((_, k) => first + k),
      (fitIndex) => inputs[fitIndex - first].recipe,
    );
    const best = lowestOf([...fits.keys()]);
    // A kind goes on while its next fit is cheap, or while widening it still helps.
    const isCheap = (kind: Kind): boolean => nextOf(kind).some((next) => !isExpensive(next, data));
    kinds = kinds.filter(
      (kind, k) =>
        isCheap(kind) || lowestOf([first + k]) < Math.min((1 - leastGain) * before[k], TABLES.clearLoss * best),
    );
  }
}
