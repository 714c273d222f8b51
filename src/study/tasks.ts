// The work that a study hands to the pool.

import { type Signature, signatureOf } from "../fibre/signature.ts";
import { finish } from "../engine/training.ts";
import { initialNetwork } from "../fit/architecture.ts";
import { standardForm } from "../fit/directions.ts";
import { type Recipe, STANDARD_RECIPE } from "../fit/recipe.ts";
import { type Redundancy, redundancyOf } from "../fit/redundancy.ts";
import { affordable, train } from "../fit/train.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { FitIdentity } from "../judge/fit.ts";
import { foldsJudgeOf, judgeOf } from "../judge/judge-of.ts";
import { domainSamples, trainingSet, type Workload } from "../judge/workload.ts";
import { type Network, parameterCount } from "../model/network.ts";
import type { Pool } from "../pool/pool.ts";
import { type OneNetwork, SEARCH_TASKS } from "../search/tasks.ts";
import { minimumNear } from "./minimum.ts";
import { fitOne, grownFit, type Outcome } from "./outcome.ts";
import type { DetailedFit } from "./result.ts";
import { lineOfOutcome } from "./stored/fit-line.ts";

export const STUDY_TASKS = {
  ...SEARCH_TASKS,

  /** The journal's lines are written here, where the work is shared among the workers. */
  fit(
    workload: Workload,
    { identities, journalled }: { identities: readonly FitIdentity[]; journalled: boolean },
  ): { outcomes: Outcome[]; lines: string } {
    const outcomes = identities.map((identity) => fitOne(workload, identity));
    return { outcomes, lines: journalled ? outcomes.map(lineOfOutcome).join("") : "" };
  },

  grownFit,

  detail(
    workload: Workload,
    { effort, ...one }: OneNetwork & { readonly effort: number },
  ): Geometry & Pick<DetailedFit, "minimum"> {
    const minimum = minimumNear(workload, one, effort);
    return { ...SEARCH_TASKS.geometry(workload, one), ...(minimum !== undefined && { minimum }) };
  },

  redundancy: (
    workload: Workload,
    { network, noise, tolerance, determined }: OneNetwork & { tolerance: number; determined: number },
  ): Redundancy =>
    redundancyOf(standardForm(network, workload.problem.data), domainSamples(workload, noise), tolerance, determined),

  signatures: (_: Workload, networks: readonly Network[]): Signature[] => networks.map(signatureOf),

  widerFit: (workload: Workload, identity: FitIdentity): Outcome => fitOne(workload, identity, true),

  refit: (
    workload: Workload,
    { network, noise, fold, recipe }: OneNetwork & { fold: number; recipe: Recipe },
  ): Network => foldsJudgeOf(workload, noise)!.refit(network, fold, recipe),

  async straightLine(workload: Workload, noise: number): Promise<number | null> {
    const { summary, data } = trainingSet(workload, noise);
    const line = initialNetwork({ hidden: [], activation: "identity" }, summary, STANDARD_RECIPE, 0);
    const { network } = finish(
      train(line, data, { ...affordable(STANDARD_RECIPE, parameterCount(line), data), seed: 0 }),
    );
    return (await judgeOf(workload, noise).confirm({ network, tolerance: Infinity, noise }, null)).crossValidated;
  },
};

export type StudyPool = Pool<Workload, typeof STUDY_TASKS>;
