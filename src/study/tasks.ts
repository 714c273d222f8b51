// The work that a study hands to the pool.

import { type Signature, signatureOf } from "../fibre/signature.ts";
import { initialNetwork } from "../fit/architecture.ts";
import { foldedTable } from "../fit/confirm.ts";
import { crossValidate, refitWithout } from "../fit/cross-validate.ts";
import { nrmseOf } from "../fit/error.ts";
import { type Recipe, STANDARD_RECIPE } from "../fit/recipe.ts";
import { standardForm } from "../fit/directions.ts";
import { type Redundancy, redundancyOf } from "../fit/redundancy.ts";
import type { FitIdentity } from "../fit/verdict.ts";
import { domainSamples, trainingSet, type Workload } from "../fit/workload.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Network } from "../model/network.ts";
import type { Pool } from "../pool/pool.ts";
import { type Measured, prune } from "../shrink/prune.ts";
import { type OneNetwork, SHRINK_TASKS } from "../shrink/tasks.ts";
import { minimumNear } from "./minimum.ts";
import { fitOne, growOne, type Outcome } from "./outcome.ts";
import type { DetailedFit } from "./result.ts";
import { lineOfOutcome } from "./stored/fit-line.ts";

const LEAST_SQUARES = { ...STANDARD_RECIPE, weightDecay: 0 };

interface Lesson {
  readonly start: Network;
  readonly lesson: Dataset;
  readonly test: Dataset;
  readonly dense: boolean;
  readonly room: number;
}

export const STUDY_TASKS = {
  ...SHRINK_TASKS,

  /** The journal's lines are written here, where the work is shared among the workers. */
  fit(
    workload: Workload,
    { identities, journalled }: { identities: readonly FitIdentity[]; journalled: boolean },
  ): { outcomes: Outcome[]; lines: string } {
    const outcomes = identities.map((identity) => fitOne(workload, identity));
    return { outcomes, lines: journalled ? outcomes.map(lineOfOutcome).join("") : "" };
  },

  growFit: growOne,

  detail(
    workload: Workload,
    { effort, ...one }: OneNetwork & { readonly effort: number },
  ): Geometry & Pick<DetailedFit, "minimum"> {
    const minimum = minimumNear(workload, one, effort);
    return { ...SHRINK_TASKS.geometry(workload, one), ...(minimum !== undefined && { minimum }) };
  },

  redundancy: (
    workload: Workload,
    { network, noise, tolerance, determined }: OneNetwork & { tolerance: number; determined: number },
  ): Redundancy =>
    redundancyOf(standardForm(network, workload.problem.data), domainSamples(workload, noise), tolerance, determined),

  signatures: (_: Workload, networks: readonly Network[]): Signature[] => networks.map(signatureOf),

  widerFit: (workload: Workload, { identity, recipe }: { identity: FitIdentity; recipe: Recipe }): Outcome =>
    fitOne(workload, identity, recipe),

  refitWithout: (
    workload: Workload,
    { fold, starts, noise, recipe }: { fold: number; starts: readonly Network[]; noise: number; recipe: Recipe },
  ): Network => refitWithout(fold, starts, foldedTable(workload, noise), { ...recipe, seed: workload.seed }),

  /** The distance is from the teachers, on the test's points. */
  prune({ problem }: Workload, { start, lesson, test, dense, room }: Lesson): Measured[][] {
    const distanceOf = (network: Network): number => nrmseOf(network, test, problem.encoding, problem.data);
    return prune(start, lesson, dense, distanceOf, room);
  },

  straightLine: (workload: Workload, noise: number): number | null => {
    const { summary, data } = trainingSet(workload, noise);
    // Separable labels have no best line without a prior.
    const recipe = data.labelled ? ({ ...STANDARD_RECIPE, optimizer: "lbfgs" } as const) : LEAST_SQUARES;
    const line = initialNetwork({ hidden: [], activation: "identity" }, summary, recipe, 0);
    return crossValidate([line], foldedTable(workload, noise), { ...recipe, seed: workload.seed })?.nrmse ?? null;
  },
};

export type StudyPool = Pool<Workload, typeof STUDY_TASKS>;
