// From a target and options to a study that is ready to run. Nothing is fitted here.

import { givenTolerance, metricOf } from "../judge/criterion.ts";
import { checkFittable } from "../fit/error.ts";
import { checkFloat32Target } from "../judge/float32.ts";
import { isSpelledOut, toRecipe } from "../fit/recipe.ts";
import type { FitIdentity } from "../judge/fit.ts";
import { trainingSet, type Workload } from "../judge/workload.ts";
import { logColumns } from "../model/encoding.ts";
import { conform } from "../model/schema.ts";
import { previewOf } from "../target/preview.ts";
import type { Problem, Sampler, Target } from "../target/problem.ts";
import { samplerOf } from "../target/sampled.ts";
import { toProblem } from "../target/to-problem.ts";
import { summariseTarget } from "../target/summary.ts";
import { expectedSeconds } from "./cost.ts";
import { carriesOn, openJournal } from "./journal.ts";
import { settingsOf, STUDY_OPTIONS, type StudyOptions, type StudyStart } from "./options.ts";
import type { StudySettings } from "./result.ts";
import { withBetterScales } from "./scales.ts";
import { defaultActivations, defaultSeeds, planSweep } from "./sweep.ts";

export interface Prepared {
  readonly workload: Workload;
  readonly sampler: Sampler | null;
  readonly start: StudyStart;
  readonly plan: readonly FitIdentity[];
}

export function preparedFrom(
  workload: Workload,
  settings: StudySettings,
  target?: Target,
  held?: (hidden: number[]) => boolean,
): Prepared {
  const { problem } = workload;
  const plan = planSweep(settings, workload, held);
  const preview = previewOf(problem, trainingSet(workload, settings.noise[0]).data);
  return {
    workload,
    sampler: samplerOf(problem.formula, target),
    start: { target: summariseTarget(problem), settings, preview },
    plan,
  };
}

export async function prepare(target: Target, options: StudyOptions): Promise<Prepared> {
  const given = conform(STUDY_OPTIONS, options, "Bad option");
  const metric = metricOf(given);
  const isExperiment = isSpelledOut(options) || options.depths !== undefined || options.widths !== undefined;
  const scales = { log: given.log, automatic: !isExperiment, relative: metric === "relative" };
  const problem = await toProblem(target, given, undefined, scales);
  checkFittable(problem, metric);
  if (given.float32) checkFloat32Target(problem, metric, givenTolerance(given));
  const filled = { ...options, grow: given.grow ?? !isExperiment };
  const plain = prepareProblem(problem, filled, target);
  if (isExperiment || given.log !== undefined || (await carriesOn(given.journal, plain.workload))) return plain;
  const better = await withBetterScales(plain.workload, plain.start.settings, (log) =>
    toProblem(target, given, undefined, { ...scales, log }),
  );
  return better ? prepareProblem(better, filled, target) : plain;
}

export function prepareProblem(problem: Problem, options: StudyOptions, target?: Target): Prepared {
  const given = conform(STUDY_OPTIONS, options, "Bad option");
  const recipe = toRecipe(given, problem, "sweep");
  const workload = { problem, recipe, seed: given.seed, metric: metricOf(given), float32: given.float32 || undefined };
  const loss = problem.encoding?.link ? "cross-entropy" : given.loss;
  const chosen = { ...given, loss, activations: given.activations ?? defaultActivations(given) };
  const filled = { ...chosen, seeds: given.seeds ?? defaultSeeds(chosen, workload) };
  return preparedFrom(workload, settingsOf(filled, recipe, logColumns(problem.encoding, problem.fittedTo)), target);
}

/** Tells the caller that the input is accepted. Only then is the journal touched. */
export async function begin({ workload, start, plan }: Prepared, { onStart, journal }: StudyOptions): Promise<void> {
  await onStart?.(start, expectedSeconds(plan, workload));
  if (journal) await openJournal(journal, workload);
}
