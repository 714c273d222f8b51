// Shrinking one given network. If it is outside the tolerance, and no refit of it is inside, networks are grown first.

import { estimate } from "../fit/criterion.ts";
import type { Activation } from "../model/activation.ts";
import { hiddenWidths, type Network } from "../model/network.ts";
import { type Candidate, candidateOf, type ShrinkStep } from "./goal.ts";
import { type Growth, growUntilMet, type Lineage, type Parent, type Population } from "./growth.ts";
import { describeShrunk, examine, type Examined, type Search, searchSmaller, type Shrunk } from "./search.ts";

/** The given network, and those grown from it or beside it. */
class Offspring implements Population<Examined> {
  readonly fits: (Parent & { network: Network })[] = [];
  private readonly search: Search;
  private examined = 1;

  constructor(search: Search, start: Network) {
    this.search = search;
    this.add(start);
  }

  parents(): number[] {
    const { evidence, goal } = this.search;
    for (const [k, fit] of this.fits.entries())
      this.fits[k] = {
        ...fit,
        classError: finiteOrNull(estimate(fit.network, evidence.problem, goal.criterion.metric)),
      };
    return [...this.fits.keys()];
  }

  async network(fitIndex: number): Promise<Network> {
    return this.fits[fitIndex].network;
  }

  async grow(lineages: readonly Lineage[], round: number, budget: number): Promise<void> {
    const { pool, goal, evidence } = this.search;
    const tasks = lineages.map((lineage, k) => {
      const start = lineage.parent === null ? null : this.fits[lineage.parent].network;
      return pool.run("grow", { goal, budget, name: `${round} ${k}`, lineage, start });
    });
    const grown = await Promise.all(tasks);
    evidence.add(grown.map(({ found }) => found));
    for (const { network } of grown) this.add(network);
  }

  async winner(): Promise<Examined | null> {
    const fresh = this.fits.slice(this.examined).map(({ network }) => candidateFor(this.search, network, "grow"));
    this.examined = this.fits.length;
    for (const { network } of fresh.sort((a, b) => a.size - b.size)) {
      const candidate = candidateFor(this.search, network, "grow");
      if (candidate.steps[0].classError > this.search.goal.criterion.tolerance) continue;
      const examined = await examine(this.search, candidate);
      if (examined.holds) return examined;
    }
    return null;
  }

  private add(network: Network): void {
    this.fits.push({
      network,
      hidden: hiddenWidths(network),
      activation: network.layers[0].activation,
      classError: null,
    });
  }
}

function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

export function candidateFor({ evidence, goal }: Search, network: Network, move: ShrinkStep["move"]): Candidate {
  return candidateOf(
    network,
    goal,
    move,
    finiteOrNull(estimate(network, evidence.problem, goal.criterion.metric)) ?? Number.MAX_VALUE,
  );
}

export interface ShrunkNetwork extends Shrunk {
  /** Only if the given network was outside the tolerance. */
  readonly growth?: Growth;
}

/** The result is never larger than the given network, if that is within the tolerance. */
export async function shrinkNetwork(search: Search, start: Network): Promise<ShrunkNetwork> {
  const { validation, tolerance } = search.goal.criterion;
  const candidate = candidateFor(search, start, "start");
  const checked = await examine(search, candidate);
  const [first] = candidateFor(search, start, "start").steps;
  // A table's network was fitted already, so it need not pass refits too.
  const given = { ...checked, holds: first.classError <= tolerance && (validation === "folds" || checked.holds) };
  if (given.holds) return describeShrunk(search, (await searchSmaller(search, [start], given)) ?? given, first);

  // A network too large for a table's rows has no estimate of its error, and only smaller ones can be within it.
  const smaller =
    first.classError === Number.MAX_VALUE || validation === "folds"
      ? await searchSmaller(search, [start], given)
      : null;
  if (smaller) return describeShrunk(search, smaller, first);
  const own = start.layers.slice(0, -1).map(({ activation }) => activation);
  const activations: Activation[] = own.some((activation) => activation !== "identity")
    ? own.filter((activation) => activation !== "identity")
    : ["tanh"];
  const { winner, growth } = await growUntilMet(new Offspring(search, start), { ...search, activations });
  const chosen = winner && ((await searchSmaller(search, [winner.candidate.network, start], winner)) ?? winner);
  return { ...(await describeShrunk(search, chosen ?? given, first)), growth };
}
