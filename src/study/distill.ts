// Shrinking against what a class predicts, at points among a table's rows. Those are clean and plentiful, so a small
// network can follow them where the rows themselves would mislead it.

import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { finish } from "../engine/training.ts";
import { meanAndSpread, residualsOf } from "../fit/band.ts";
import { criterionOf } from "../fit/criterion.ts";
import type { HeldOut } from "../fit/cross-validate.ts";
import { largestError, truthOf } from "../fit/error.ts";
import { Evidence } from "../fit/evidence.ts";
import { STANDARD_RECIPE } from "../fit/recipe.ts";
import { train } from "../fit/train.ts";
import { DISTILL } from "../fit/tuning.ts";
import type { Dataset } from "../model/dataset.ts";
import { encodedColumns } from "../model/encoding.ts";
import { type Matrix, rowOf } from "../model/matrix.ts";
import { type Network, parameterCount } from "../model/network.ts";
import { columnMoments, lowest, norm } from "../model/statistics.ts";
import { type PoolOptions, withPool } from "../pool/pool.ts";
import type { Candidate } from "../shrink/goal.ts";
import { type Examined, type Search, searchSmaller } from "../shrink/search.ts";
import { SHRINK_TASKS } from "../shrink/tasks.ts";
import type { Problem } from "../target/problem.ts";
import { chooseShapes } from "./ensemble.ts";
import type { FitStore } from "./fit-store.ts";
import { atNoise, byError, distinct } from "./ranking.ts";
import type { Validated, Validator } from "./validation.ts";

const TEACHING = { ...STANDARD_RECIPE, weightDecay: "auto", seed: 0 } as const;

/** Each lies up to half way from a row towards a near one, and keeps the first row's levels. */
function pointsAmong(x: Matrix, { encoding }: Problem, random: Random): Matrix {
  const { columns } = x;
  const scales = columnMoments(x).map(({ deviation }) => deviation || 1);
  const parts = encoding && encodedColumns(encoding.inputs);
  const anyRow = (): Float64Array => rowOf(x, random.integer(x.rows));
  const data = new Float64Array(DISTILL.points * columns);
  for (let point = 0; point < DISTILL.points; point++) {
    const from = anyRow();
    const others = Array.from({ length: DISTILL.neighbours }, anyRow);
    const to = lowest(others, (row) => norm(row.map((value, k) => (value - from[k]) / scales[k])))!;
    const share = random.uniform(0, 0.5);
    data.set(
      from.map((value, k) => (parts?.[k].level ? value : value + share * (to[k] - value))),
      point * columns,
    );
  }
  return { rows: DISTILL.points, columns, data };
}

function taught(teachers: readonly Network[], x: Matrix): Dataset {
  return { x, y: meanAndSpread(teachers.map((teacher) => outputsOf(teacher, x))).mean };
}

/** In each fold the student learns again, from the teachers that never saw the held-out rows. */
function crossValidateStudent(
  student: Network,
  shapes: readonly Validated[],
  validator: Validator,
  problem: Problem,
): HeldOut {
  const plan = { ...TEACHING, steps: DISTILL.refitSteps, keepZeros: true };
  let fold = 0;
  return validator.table.holdOut((kept, x) => {
    const teachers = shapes.map(({ refits }) => refits.networks[fold]);
    const lesson = taught(teachers, pointsAmong(kept.x, problem, new Random("lesson", fold++)));
    return outputsOf(finish(train(student, lesson, plan)).network, x);
  });
}

/** A network that is smaller than `given`, and within the tolerance on held-out rows; null if none is found. */
export async function distill(
  store: FitStore,
  validator: Validator,
  { goal, effort, onProgress }: Search,
  given: Candidate,
  options: PoolOptions,
): Promise<Examined | null> {
  const { fits, evidence } = store;
  const { problem, workload } = evidence;
  const tolerance = goal.criterion.heldOutLimit ?? goal.criterion.tolerance;
  const choice = chooseShapes(store, validator);
  if (!choice || choice.heldOut.nrmse >= tolerance) return null;
  const { shapes, heldOut: own } = choice;
  const whole = await store.loadNetworks(shapes.map(({ fitIndex }) => fitIndex));
  const teachers = [...whole.map(({ network }) => network), ...shapes.flatMap(({ refits }) => refits.networks)];
  const random = new Random("distill", workload.seed);
  const [data, holdout] = [0, 1].map(() => taught(teachers, pointsAmong(problem.data.x, problem, random)));
  // The student's distance from its teachers adds to their error in squares.
  const ratio = Math.max(
    ...truthOf(holdout, problem.encoding).deviations.map(
      (one, k) => one / truthOf(problem.data, problem.encoding).deviations[k],
    ),
  );
  const room = Math.sqrt(tolerance * tolerance - own.nrmse * own.nrmse) / ratio;

  const narrow = distinct(fits, byError(fits, atNoise(fits, goal.noise))).filter(
    (k) => fits[k].parameters <= DISTILL.mostParameters,
  );
  const loaded = await store.loadNetworks(narrow.slice(0, DISTILL.pupils));
  const pupils = loaded.map(({ network }) =>
    finish(train(network, data, { ...TEACHING, optimizer: "lbfgs", steps: DISTILL.firstSteps })),
  );
  const byLoss = pupils.toSorted((a, b) => a.loss - b.loss).map(({ network }) => network);
  // The search gets furthest from a small start, but may need the closest.
  const smallest = lowest(byLoss.slice(0, -1), parameterCount);
  const starts = [...new Set([smallest ?? [], byLoss.slice(0, 1)].flat())];
  const lesson = { ...workload, problem: { ...problem, data, holdout } };
  return withPool(SHRINK_TASKS, lesson, options, async (pool) => {
    let share = DISTILL.shares.first;
    for (let attempt = 0; attempt < 2; attempt++) {
      const criterion = criterionOf(lesson.problem, "nrmse", share * room);
      const search = {
        pool,
        evidence: new Evidence(lesson, null, pool),
        goal: { ...goal, criterion, noise: 0 },
        effort,
        onProgress,
      };
      const found = await searchSmaller(search, starts, given, true);
      share = DISTILL.shares[found ? "rejected" : "missed"];
      if (!found) continue;
      const { network, size, steps } = found.candidate;
      const { nrmse, predictions } = crossValidateStudent(network, shapes, validator, problem);
      if (!(nrmse <= tolerance)) continue;
      const restated = steps.map((step) => ({ ...step, classError: norm([own.nrmse, ratio * step.classError]) }));
      return {
        ...found,
        candidate: { network, size, steps: restated },
        crossValidated: nrmse,
        residuals: residualsOf(predictions, validator.table.observed),
        maxError: largestError(network, problem, "largest"),
      };
    }
    return null;
  });
}
