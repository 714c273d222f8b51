// Shrinking one given network. If it is outside the tolerance, and no refit of it is inside, networks are grown first.

import type { Teachers } from "../judge/workload.ts";
import type { Activation } from "../model/activation.ts";
import type { Network } from "../model/network.ts";
import { bySize } from "./goal.ts";
import { type Growth, growUntilMet } from "./growth.ts";
import { candidateFor, type Confirmed, type Search, searchSmaller, searchTaught } from "./search.ts";
import { describeShrunk, type Shrunk } from "./shrunk.ts";

export interface ShrunkNetwork extends Shrunk {
  /** Only if networks had to be grown to get within the tolerance. */
  readonly growth?: Growth;
}

export interface Help {
  /** More networks to search below. */
  readonly others?: readonly Network[];
  readonly teachers?: Teachers;
  /** Set if the tolerance was taken from the given network, which is then within it. */
  readonly setsTolerance?: boolean;
  /** A network of these units comes first, whatever its size. */
  readonly units?: readonly Activation[];
}

/** Grows networks until one holds, and searches below that. */
async function grownAndShrunk(
  search: Search,
  starts: readonly Network[],
  activations: readonly Activation[],
): Promise<{ found: Confirmed | null; growth: Growth }> {
  const { tolerance, noise } = search.goal;
  const { winner, growth } = await growUntilMet(search, starts, activations, async (grown) => {
    for (const candidate of grown.map(({ network }) => candidateFor(search, network, "grow")).sort(bySize)) {
      if (candidate.steps[0].classError > tolerance) continue;
      const verdict = await search.evidence.confirm({ network: candidate.network, tolerance, noise });
      if (verdict.holds) return { ...verdict, candidate, steps: candidate.steps };
    }
    return null;
  });
  return {
    growth,
    found: winner && ((await searchSmaller(search, [winner.candidate.network], winner.candidate)) ?? winner),
  };
}

/** The result is never larger than the given network, if that is within the tolerance. */
export async function shrinkNetwork(
  search: Search,
  network: Network,
  { others = [], teachers, setsTolerance, units }: Help,
): Promise<ShrunkNetwork> {
  const { tolerance, noise } = search.goal;
  const checked = await search.evidence.confirm({ network, tolerance, noise, brief: true });
  const given = candidateFor(search, network, "start");
  const [first] = given.steps;
  const holds = setsTolerance || (checked.holds && first.classError <= tolerance);
  // Refits would tell of other networks: nothing shows how this one was trained.
  const unchanged = async (): Promise<Confirmed> => ({
    ...(await search.evidence.confirm({ network, tolerance, noise, refits: null })),
    holds,
    steps: given.steps,
  });
  const changed =
    units && ((await searchTaught(search, teachers, others)) ?? (await grownAndShrunk(search, [], units)).found);
  const smaller = changed ?? (await searchTaught(search, teachers, [network, ...others], holds ? given : undefined));
  if (smaller || holds) return describeShrunk(search, smaller ?? (await unchanged()), first);
  const own = network.layers.slice(0, -1).flatMap(({ activation }) => (activation === "identity" ? [] : activation));
  const { found, growth } = await grownAndShrunk(search, [network], own.length > 0 ? own : ["tanh"]);
  return { ...(await describeShrunk(search, found ?? (await unchanged()), first)), growth };
}
