// Greedy removal gets stuck, so the search also starts afresh near the best size, and regrows its best networks.

import type { Random } from "../engine/random.ts";
import { initialNetwork, parametersOf } from "../fit/architecture.ts";
import { SHRINK } from "../fit/tuning.ts";
import type { Activation } from "../model/activation.ts";
import { flatten, hiddenWidths, withParameters } from "../model/network.ts";
import { descend } from "./descend.ts";
import type { Candidate } from "./goal.ts";
import { withUnitsAtWorst } from "./grow.ts";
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
}

function restart(refitter: Refitter, { size, activations, leaders }: SearchState, random: Random): Candidate[] {
  const { dense } = refitter.goal;
  const room = dense ? size * random.uniform(0.9, 1.2) - 1 : size * random.uniform(1, 1.8) + 3;
  const hidden = randomShape(refitter, room, random.uniform() < 0.3 ? 3 : 2, random);
  // Mostly the activation that has done best.
  const leading = leaders[0]?.network.layers[0].activation;
  const activation =
    activations.includes(leading) && random.uniform() < 0.5 ? leading : activations[random.integer(activations.length)];
  const recipe = { initialization: "spread", standardize: "both" } as const;
  const start = refitter.adopt(initialNetwork({ hidden, activation }, refitter.summary, recipe, random.integer(1e9)));
  const fitted = refitter.refit(start, "restart");
  return fitted ? descend(refitter, fitted, random, !dense) : [];
}

/** Gives a leader a new unit, or some of its removed weights back, and takes it down again. */
function regrow(refitter: Refitter, { leaders }: SearchState, random: Random): Candidate[] {
  const leader = leaders[random.integer(leaders.length)];
  const [network, { steps }] = [refitter.resume(leader.network), leader];
  const widens = hiddenWidths(network).length > 0 && random.uniform() < 0.6;
  const [wider] = widens ? withUnitsAtWorst(refitter, network, 1, 1, random) : [network];
  const revived = flatten(wider).map((value) =>
    value === FAINT
      ? 1e-3 * random.normal()
      : value === 0 && (refitter.goal.dense || random.uniform() < 0.5)
        ? 0.1 * random.normal()
        : value * random.uniform(0.9, 1.1),
  );
  const grown = refitter.refit(withParameters(wider, revived), "grow", steps);
  return grown ? descend(refitter, grown, random, !refitter.goal.dense) : [];
}

/** Tries until the refitter's budget is spent. */
export function explore(refitter: Refitter, state: SearchState, random: Random): Candidate[] {
  const found: Candidate[] = [];
  refitter.sizeToBeat = state.size;
  const regrowShare = SHRINK.regrowShare[refitter.levels ? "largest" : "mean"];
  while (!refitter.exhausted) {
    const attempt = state.leaders.length > 0 && random.uniform() < regrowShare ? regrow : restart;
    found.push(...attempt(refitter, state, random));
  }
  return found;
}
