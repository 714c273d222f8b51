// The networks that predict together. They are of one depth and activation, so that their mean is a network too.

import { outputsOf } from "../engine/passes.ts";
import { converted } from "../fibre/moves.ts";
import { meanAndSpread } from "../fit/band.ts";
import { noisyResiduals } from "../fit/confirm.ts";
import type { Findings, HeldOut } from "../fit/cross-validate.ts";
import { largestError } from "../fit/error.ts";
import { labelled, usable } from "../fit/label.ts";
import { subsample } from "../fit/proxies.ts";
import { withAccuracy } from "../model/accuracy.ts";
import { columnOf } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { meanNetwork, type NetworkClass } from "../model/network-class.ts";
import { lowest, sum } from "../model/statistics.ts";
import { isTable } from "../target/problem.ts";
import type { FitStore } from "./fit-store.ts";
import { membersAt } from "./ranking.ts";
import type { StudyFit } from "./result.ts";
import type { Setting } from "./tolerance.ts";
import type { Validated, Validator } from "./validation.ts";
import type { Winner } from "./winner.ts";

const MOST_SHAPES = 4;
const MOST_FITS = 12;
const ROWS_FOR_SPREAD = 2000;

/** A sigmoid is a tanh in other units. */
function kindOf({ hidden, activation }: StudyFit): string {
  return `${hidden.length} ${activation === "sigmoid" ? "tanh" : activation}`;
}

export interface Choice {
  readonly shapes: readonly Validated[];
  readonly heldOut: HeldOut;
}

/** Forward selection: adds the shape that helps the mean most on held-out rows, while any does. */
function chooseAmong(shapes: readonly Validated[], { table }: Validator): Choice {
  const choiceOf = (some: readonly Validated[]): Choice => ({
    shapes: some,
    heldOut: table.score(meanAndSpread(some.map(({ refits }) => refits.predictions)).mean),
  });
  let best: Choice | undefined;
  while ((best?.shapes.length ?? 0) < MOST_SHAPES) {
    const taken = best?.shapes ?? [];
    const trials = shapes.filter((shape) => !taken.includes(shape)).map((shape) => choiceOf([...taken, shape]));
    const next = lowest(trials, ({ heldOut }) => heldOut.nrmse);
    if (!next || (best && next.heldOut.nrmse >= best.heldOut.nrmse)) break;
    best = next;
  }
  return best!;
}

type Members = Findings & { readonly networks: readonly Network[] };

export function chooseShapes(store: FitStore, validator: Validator): Choice | undefined {
  const kinds = new Map<string, Validated[]>();
  for (const shape of validator.validated) {
    const kind = kindOf(store.fits[shape.fitIndex]);
    kinds.set(kind, [...(kinds.get(kind) ?? []), shape]);
  }
  const choices = [...kinds.values()].map((shapes) => chooseAmong(shapes, validator));
  return lowest(choices, ({ heldOut }) => heldOut.nrmse);
}

/** Each chosen shape gives its fit to all the rows, and its refits on the folds. */
export async function membersOf(store: FitStore, { shapes }: Choice): Promise<Network[]> {
  const whole = await store.loadNetworks(shapes.map((shape) => shape.fitIndex));
  return shapes.flatMap(({ refits }, k) => [whole[k].network, ...refits.networks]);
}

async function byFolds(store: FitStore, validator: Validator, { fitIndex, confirmation }: Winner): Promise<Members> {
  const choice = chooseShapes(store, validator);
  // A winner that was grown may be better than them all.
  if (!choice || choice.heldOut.nrmse > confirmation.crossValidated! * (1 + 1e-9))
    return { ...confirmation, networks: [(await store.loadNetworks([fitIndex]))[0].network] };
  return {
    networks: await membersOf(store, choice),
    ...validator.table.findings(choice.heldOut),
  };
}

async function closestMembers(store: FitStore, noise: number): Promise<Members> {
  const { fits } = store;
  const members = membersAt(fits, noise);
  const alike = members.filter((k) => kindOf(fits[k]) === kindOf(fits[members[0]])).slice(0, MOST_FITS);
  const isNarrow = (_: number, place: number): boolean =>
    place === 0 || sum(alike.slice(0, place + 1).map((k) => Math.max(...fits[k].hidden))) <= 512;
  return {
    networks: (await store.loadNetworks(alike.filter(isNarrow))).map(({ network }) => network),
    crossValidated: null,
  };
}

/** Undefined unless there are observations to predict: a table judged by folds, or a formula with noise. */
export async function formEnsemble(
  store: FitStore,
  { validator, criterion }: Setting,
  winner: Winner,
): Promise<NetworkClass | undefined> {
  const { workload, problem } = store.evidence;
  const { noise } = store.fits[winner.fitIndex];
  if (!validator && !(!isTable(problem) && noise > 0 && criterion.metric === "nrmse")) return undefined;
  const { networks, crossValidated, residuals, heldOutScores } = await (validator
    ? byFolds(store, validator, winner)
    : closestMembers(store, noise));
  const isMixed = networks.some(({ layers }) => layers[0].activation !== networks[0].layers[0].activation);
  const members = networks.map((one) => usable(isMixed ? converted(one, "tanh") : one, problem));
  const bare = { format: "sloppynet/class", version: 1, members } as const;
  const merged = meanNetwork(bare);
  const { accuracy } = labelled(merged, problem, criterion, {
    maxError: largestError(merged, problem, "largest"),
    crossValidated,
    heldOutScores,
    residuals: validator ? residuals : noisyResiduals(merged, workload, noise),
  });
  if (!accuracy?.calibration) return { ...bare, ...(accuracy && { accuracy }) };
  const { x } = subsample(problem.data, Math.min(ROWS_FOR_SPREAD, problem.data.x.rows));
  const { spread } = meanAndSpread(networks.map((network) => outputsOf(network, x)));
  const usualSpread = accuracy.deviations.map((_, k) => columnOf(spread, k).toSorted()[Math.floor(0.95 * x.rows)]);
  const calibration = { ...accuracy.calibration, usualSpread };
  return { ...bare, accuracy: withAccuracy(merged, { ...accuracy, calibration }).accuracy };
}
