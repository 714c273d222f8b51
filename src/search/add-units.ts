// The way up from one network: new units where it is worst, with a refit after each.

import { portableMath } from "../engine/math.ts";
import { outputsOf } from "../engine/passes.ts";
import type { Random } from "../engine/random.ts";
import { rowOf } from "../model/matrix.ts";
import { hiddenWidths, type Network, parameterCount } from "../model/network.ts";
import { lowest, sum } from "../model/statistics.ts";
import type { Refit, Refitter } from "./refitter.ts";
import { type NewUnit, withExtraUnits } from "./structure.ts";

/** With one input and with several: the steepnesses that are tried for new units, and the share by which the units grow at once. */
const TRIALS = [5, 2];
const SHARES = [0.1, 0.2];
/** For each trial, and then for the best of them. */
const STEPS = { trial: 20, best: 100 };
const MOST_PARAMETERS = 600;

/** The rows of the nodes, with the largest weighted residual first. */
function worstRows(refitter: Refitter, network: Network): number[] {
  const { data } = refitter.nodes.weightedFor(network);
  const { x, y, weights } = data;
  const scales = network.scaling!.outputScale;
  const squares = new Float64Array(x.rows);
  refitter.judge.scoring.taught(x, outputsOf(network, x)).y.data.forEach((value, i) => {
    const [row, gap] = [Math.floor(i / y.columns), (value - y.data[i]) / scales[i % y.columns]];
    squares[row] += gap * gap * (weights?.data[weights.columns > 1 ? i : row] ?? 1);
  });
  return Array.from(squares.keys()).sort((a, b) => squares[b] - squares[a]);
}

/** A unit that turns faster than this at a node would fall between it and its neighbours. */
function steepestAt({ data: { x }, scaling }: Refitter, row: number): number {
  const distances = new Float64Array(x.rows);
  x.data.forEach((value, i) => {
    const k = i % x.columns;
    const gap = (value - x.data[row * x.columns + k]) / scaling.inputScale[k];
    distances[Math.floor(i / x.columns)] += gap * gap;
  });
  return Math.max(2, 1 / Math.sqrt(distances.sort()[Math.min(x.rows - 1, 2 * x.columns)] || 1e-18));
}

/** Trials that each give the network `count` more units in one layer, from gentle ones to the steepest. */
export function* withUnitsAtWorst(
  refitter: Refitter,
  network: Network,
  count: number,
  trials: number,
  random: Random,
): Generator<Network> {
  const { x } = refitter.data;
  const rows = worstRows(refitter, network);
  const depth = hiddenWidths(network).length;
  for (let trial = 0; trial < trials; trial++) {
    const l = random.uniform() < 0.4 ? 0 : random.integer(depth);
    const units = Array.from({ length: count }, (_, k): NewUnit => {
      const row = rows[k === 0 ? 0 : random.integer(Math.ceil(rows.length / 8))];
      const share = k === 0 ? (trial + random.uniform()) / trials : random.uniform();
      return {
        centre: rowOf(x, row),
        steepness: 0.7 * portableMath().pow(l === 0 ? steepestAt(refitter, row) : 4, share),
      };
    });
    yield withExtraUnits(network, l, units, x, random);
  }
}

/** Adds units until the network is within the limit or the budget is spent. */
export async function addUnits(refitter: Refitter, start: Network, random: Random): Promise<Refit> {
  const { exact } = refitter.judge;
  const kind = Number(refitter.summary.inputs.length > 1);
  const train = async (network: Network, earlier: readonly number[]): Promise<Refit> => {
    refitter.addWorst(network);
    const refit = await refitter.withPeaksFitted(refitter.fit(network, { steps: STEPS.best }));
    return { ...refit, history: [...earlier, ...refit.history] };
  };
  let current = await train(start, []);
  let best = current;
  // Noisy samples cannot pin down more.
  const most = Math.min(MOST_PARAMETERS, exact ? Infinity : refitter.data.y.data.length / 2);
  while (best.error > refitter.limit && !refitter.exhausted && parameterCount(current.network) < most) {
    const count = Math.max(1, Math.floor(sum(hiddenWidths(current.network)) * SHARES[kind]));
    const trials = withUnitsAtWorst(refitter, current.network, count, TRIALS[kind], random);
    const chosen = lowest(
      Array.from(trials, (trial) => refitter.tryOut(trial, STEPS.trial)),
      ({ loss }) => loss,
    )!;
    current = await train(chosen.network, [...current.history, ...chosen.history]);
    // More units can overfit noise, so with noise only a lower class error counts as progress.
    if (current.error < best.error || (exact && current.error < Infinity)) best = current;
  }
  return best;
}
