// The networks that predict together. They are of one depth and activation, so that their mean is a network too.

import { outputsOf } from "../engine/passes.ts";
import { converted } from "../fibre/moves.ts";
import { subsample } from "../fit/proxies.ts";
import { meanAndSpread } from "../judge/band.ts";
import { meanRefits, type Refits } from "../judge/cross-validate.ts";
import { usable } from "../judge/judge.ts";
import { judgeOf } from "../judge/judge-of.ts";
import type { Teachers } from "../judge/workload.ts";
import { withAccuracy } from "../model/accuracy.ts";
import { columnOf } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { meanNetwork, type NetworkClass } from "../model/network-class.ts";
import { lowest, sum } from "../model/statistics.ts";
import { kindOf } from "../search/growth.ts";
import type { FitStore } from "./fit-store.ts";
import { membersAt } from "./ranking.ts";
import { isGrown } from "./result.ts";
import type { ClassRule } from "./tolerance.ts";
import type { Validated, Validator } from "./validation.ts";
import type { Winner } from "./winner.ts";

const MOST = { shapes: 4, fits: 12, units: 512 };
const ROWS_FOR_SPREAD = 2000;

export interface Ensemble {
  readonly model: NetworkClass;
  /** Only if its members were refitted on folds. */
  readonly teachers?: Teachers;
}

function meanOf(shapes: readonly Validated[]): Refits {
  return meanRefits(shapes.map(({ refits }) => refits));
}

/** Forward selection within each kind: adds the shape that helps the mean most on held-out rows, while any does. */
function chosenShapes({ fits }: FitStore, { judge, validated }: Validator): Validated[] {
  const lossOf = (shapes: readonly Validated[]): number =>
    shapes.length > 0 ? sum(judge.unitLosses(meanOf(shapes).held)) : Infinity;
  const choices = Array.from(Map.groupBy(validated, ({ fitIndex }) => kindOf(fits[fitIndex])).values(), (kind) => {
    let taken: Validated[] = [];
    while (taken.length < MOST.shapes) {
      const next = lowest(
        kind.filter((shape) => !taken.includes(shape)).map((shape) => [...taken, shape]),
        lossOf,
      );
      if (!next || lossOf(next) >= lossOf(taken)) break;
      taken = next;
    }
    return taken;
  });
  return lowest(choices, lossOf) ?? [];
}

/** With the figures of the members' mean. It is judged on the samples alone, since a proof would take long and tell little. */
async function classOf(
  { evidence }: FitStore,
  networks: readonly Network[],
  tolerance: number,
  noise: number,
  refits?: Refits,
): Promise<NetworkClass> {
  const { workload, problem } = evidence;
  const isMixed = networks.some(({ layers }) => layers[0].activation !== networks[0].layers[0].activation);
  const members = networks.map((one) => usable(isMixed ? converted(one, "tanh") : one, problem));
  const bare = { format: "sloppynet/class", version: 1, members } as const;
  const judge = judgeOf(problem.formula ? { ...workload, problem: { ...problem, formula: null } } : workload, noise);
  const { network } = await judge.confirm({ network: meanNetwork(bare), tolerance, noise, refits }, null);
  const { accuracy } = network;
  if (!accuracy?.calibration) return { ...bare, ...(accuracy && { accuracy }) };
  const { x } = subsample(problem.data, Math.min(ROWS_FOR_SPREAD, problem.data.x.rows));
  const { spread } = meanAndSpread(networks.map((one) => outputsOf(one, x)));
  const usualSpread = accuracy.deviations.map((_, k) => columnOf(spread, k).toSorted()[Math.floor(0.95 * x.rows)]);
  return {
    ...bare,
    accuracy: withAccuracy(network, { ...accuracy, calibration: { ...accuracy.calibration, usualSpread } }).accuracy,
  };
}

/** Undefined unless there are observations to predict: a table judged by folds, or a formula with noise. */
export async function formEnsemble(
  store: FitStore,
  { validator, tolerance }: ClassRule,
  winner: Winner,
): Promise<Ensemble | undefined> {
  const { fits, evidence } = store;
  const { noise } = fits[winner.fitIndex];
  const load = async (places: readonly number[]): Promise<Network[]> =>
    (await store.loadNetworks(places)).map(({ network }) => network);
  if (!validator) {
    if (noise === 0 || evidence.workload.metric !== "nrmse") return undefined;
    const members = membersAt(fits, noise);
    const alike = members.filter((k) => kindOf(fits[k]) === kindOf(fits[members[0]])).slice(0, MOST.fits);
    let units = 0;
    const narrow = alike.filter((k, place) => (units += Math.max(...fits[k].hidden)) <= MOST.units || place === 0);
    return { model: await classOf(store, await load(narrow), tolerance, noise) };
  }
  const { judge } = validator;
  const shapes = chosenShapes(store, validator);
  const whole = await load(shapes.map(({ fitIndex }) => fitIndex));
  // Refits on the early rows of a record would only hold its forecasts back.
  const members = shapes.flatMap(({ networks }, k) => [whole[k], ...(judge.folds.forward ? [] : networks)]);
  const model = shapes.length > 0 && (await classOf(store, members, tolerance, noise, meanOf(shapes)));
  const { accuracy, ...alone } = winner.verdict.network;
  const nrmse = model ? (model.accuracy?.crossValidated ?? Infinity) : Infinity;
  // A winner that was grown may be better than them all.
  if (!model || (isGrown(fits[winner.fitIndex]) && nrmse > accuracy!.crossValidated!))
    return { model: { format: "sloppynet/class", version: 1, members: [alone], accuracy } };
  return {
    model,
    teachers: {
      members,
      byFold: judge.eachFold((fold) => shapes.map(({ networks }) => networks[fold])),
      refits: meanOf(shapes),
      loss: nrmse * nrmse,
    },
  };
}
