// Shrinking one given network. If it is outside the tolerance, and no refit of it is inside, networks are grown first.

import { initialNetwork } from "../fit/architecture.ts";
import { estimate } from "../fit/criterion.ts";
import { judgedNrmse } from "../fit/error.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { trainingSet } from "../fit/workload.ts";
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
    for (const [k, fit] of this.fits.entries()) {
      const nrmse = finiteOrNull(judgedNrmse(fit.network, evidence.problem));
      this.fits[k] = {
        ...fit,
        nrmse,
        classError: finiteOrNull(estimate(fit.network, evidence.problem, goal.criterion)),
      };
    }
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
      nrmse: null,
    });
  }
}

function finiteOrNull(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

function candidateFor({ evidence, goal }: Search, network: Network, move: ShrinkStep["move"]): Candidate {
  return candidateOf(
    network,
    goal,
    move,
    finiteOrNull(estimate(network, evidence.problem, goal.criterion)) ?? Number.MAX_VALUE,
  );
}

export interface ShrunkNetwork extends Shrunk {
  /** Only if the given network was outside the tolerance. */
  readonly growth?: Growth;
}

/** The smallest network that is found with other units than the given one's: below `starts`, or else grown from a straight line. */
async function withOtherUnits(
  search: Search,
  given: Candidate,
  starts: readonly Network[],
  activations: readonly Activation[],
): Promise<Examined | null> {
  if (starts.length > 0) return searchSmaller(search, starts, { ...given, size: Infinity }, false);
  const { summary } = trainingSet(search.evidence.workload, 0);
  const line = initialNetwork({ hidden: [], activation: "identity" }, summary, STANDARD_RECIPE, 0);
  const { winner } = await growUntilMet(new Offspring(search, line), { ...search, activations });
  return winner && ((await searchSmaller(search, [winner.candidate.network], winner.candidate, true)) ?? winner);
}

/**
 * The result is never larger than the given network, if that is within the tolerance. `others` are searched below too. With
 * `units`, a network of those comes first, whatever its size.
 */
export async function shrinkNetwork(
  search: Search,
  start: Network,
  others: readonly Network[],
  setsTolerance: boolean,
  units?: readonly Activation[],
): Promise<ShrunkNetwork> {
  const { criterion, noise } = search.goal;
  const checked = await search.evidence.examine({ network: start, criterion, noise, brief: true });
  const given = candidateFor(search, start, "start");
  const [first] = given.steps;
  const isWithin = setsTolerance || (checked.holds && first.classError <= criterion.tolerance);
  const describe = async (chosen: Examined | null): Promise<Shrunk> =>
    describeShrunk(search, chosen ?? { ...(await examine(search, given)), holds: isWithin }, first);
  // The search follows residuals, which labels do not have.
  if (search.evidence.problem.data.labelled) {
    const examined = await examine(search, given);
    return describe({ ...examined, holds: setsTolerance || examined.holds });
  }
  const changed = units && (await withOtherUnits(search, given, others, units));
  if (changed) return describe(changed);
  // A table's estimate falls with the number of parameters, so there a smaller network may be within where this is not.
  if (isWithin || criterion.validation === "folds") {
    const isBeyondJudging = first.classError === Number.MAX_VALUE && others.length > 0;
    const smaller = await searchSmaller(search, isBeyondJudging ? others : [start, ...others], given, isWithin);
    if (smaller || isWithin) return describe(smaller);
  }
  const own = start.layers.slice(0, -1).flatMap(({ activation }) => (activation === "identity" ? [] : activation));
  const activations: Activation[] = own.length > 0 ? own : ["tanh"];
  const { winner, growth } = await growUntilMet(new Offspring(search, start), { ...search, activations });
  const smaller = winner && (await searchSmaller(search, [winner.candidate.network, start], winner.candidate, true));
  return { ...(await describe(smaller ?? winner)), growth };
}
