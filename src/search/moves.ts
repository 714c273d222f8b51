// Greedy removal gets stuck, so the search also starts afresh near the best size, and regrows its best networks. Each move
// proposes a network, which is then taken down.

import { portableMath } from "../engine/math.ts";
import type { Random } from "../engine/random.ts";
import { initialNetwork, parametersOf } from "../fit/architecture.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import type { Activation } from "../model/activation.ts";
import { flatten, hiddenWidths, type Network, withParameters } from "../model/network.ts";
import { sum } from "../model/statistics.ts";
import { withUnitsAtWorst } from "./add-units.ts";
import { descend } from "./descend.ts";
import type { Candidate } from "./goal.ts";
import type { Refitter } from "./refitter.ts";
import { FAINT } from "./structure.ts";

/** Widths for a dense network of at most `size` parameters, as wide as that allows. */
function randomShape({ data }: Refitter, size: number, deepest: number, random: Random): number[] {
  let hidden = Array.from({ length: 1 + random.integer(deepest) }, () => 1);
  while (hidden.length > 0 && parametersOf(hidden, data) > size) hidden.pop();
  for (let misses = 0; hidden.length > 0 && misses < 3;) {
    const l = random.integer(hidden.length);
    const wider = hidden.with(l, hidden[l] + 1);
    if (parametersOf(wider, data) <= size) hidden = wider;
    else misses++;
  }
  return hidden;
}

export interface SearchState {
  /** The best networks so far, best first. */
  readonly leaders: readonly Candidate[];
  /** The size to beat. */
  readonly size: number;
  readonly activations: readonly Activation[];
  /** How often each of the `MOVES` has beaten it. */
  readonly wins: readonly number[];
}

type Move = (refitter: Refitter, state: SearchState, random: Random) => Candidate | null;

function oneOf<Item>(items: readonly Item[], random: Random): Item {
  return items[random.integer(items.length)];
}

/** Random weights, and mostly the activation that has done best. */
function freshNetwork(
  refitter: Refitter,
  { activations, leaders }: SearchState,
  size: number,
  random: Random,
): Network {
  const hidden = randomShape(refitter, size, oneOf([2, 2, 3], random), random);
  const leading = leaders[0]?.network.layers[0].activation;
  const activation = activations.includes(leading) && random.integer(2) ? leading : oneOf(activations, random);
  return refitter.adopt(initialNetwork({ hidden, activation }, refitter.summary, STANDARD_RECIPE, random.integer(1e9)));
}

/** With perhaps a new unit, and this share of its removed weights back. */
function revived(refitter: Refitter, leader: Network, share: number, random: Random): Network {
  const network = refitter.resume(leader);
  const widens = hiddenWidths(network).length > 0 && random.uniform() < 0.6;
  const [wider] = widens ? withUnitsAtWorst(refitter, network, 1, 1, random) : [network];
  const changed = (value: number): number =>
    value === 0 ? 0.1 * random.normal() * Number(random.uniform() < share) : value * random.uniform(0.9, 1.1);
  return withParameters(
    wider,
    flatten(wider).map((value) => (value === FAINT ? 1e-3 * random.normal() : changed(value))),
  );
}

/** The best price of a parameter differs by decades from one target to another. */
export function priceOf(random: Random): number {
  return portableMath().pow(10, random.uniform(-3.7, -1.7));
}

export const MOVES = {
  restart(refitter, state, random) {
    const size = refitter.goal.dense
      ? state.size * random.uniform(0.9, 1.2) - 1
      : state.size * random.uniform(1, 1.8) + 3;
    return refitter.refit(freshNetwork(refitter, state, size, random), "restart", [], true);
  },
  sparseRestart(refitter, state, random) {
    const start = freshNetwork(refitter, state, state.size * random.uniform(1.3, 2.5) + 3, random);
    return refitter.refit(refitter.sparsened(start, priceOf(random), true), "restart");
  },
  regrow(refitter, { leaders }, random) {
    const { network, steps } = oneOf(leaders, random);
    return refitter.refit(revived(refitter, network, refitter.goal.dense ? 1 : 1 / 2, random), "grow", steps);
  },
  sparseRegrow(refitter, { leaders }, random) {
    const { network, steps } = oneOf(leaders, random);
    return refitter.refit(refitter.sparsened(revived(refitter, network, 1, random), priceOf(random)), "grow", steps);
  },
} satisfies Record<string, Move>;

/** Makes moves until the budget is spent, more often those that have paid. A network as small as the leader takes its place. */
export function explore(
  refitter: Refitter,
  start: SearchState,
  random: Random,
): { found: Candidate[]; wins: number[] } {
  const moves: Move[] = Object.values(MOVES);
  const [found, wins]: [Candidate[], number[]] = [[], moves.map(() => 0)];
  const chances = moves.map((_, k) => 2 + (start.wins[k] ?? 0));
  for (let state = start; !refitter.exhausted;) {
    let draw = random.uniform(0, sum(chances));
    const k = chances.findIndex((chance) => (draw -= chance) <= 0);
    refitter.sizeToBeat = state.size;
    const proposed = moves[k](refitter, state, random);
    if (!proposed) continue;
    found.push(...descend(refitter, proposed, random));
    const last = found.at(-1)!;
    if (last.size < state.size) wins[k]++;
    if (last.size <= state.size) state = { ...state, size: last.size, leaders: [last, ...state.leaders.slice(1)] };
  }
  return { found, wins };
}
