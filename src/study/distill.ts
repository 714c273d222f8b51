// Shrinking against what a class predicts, at points among a table's rows. Those are clean and plentiful, so a small
// network can follow them where the rows themselves would mislead it.

import { asTargets } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import { meanAndSpread } from "../fit/band.ts";
import type { HeldOut } from "../fit/cross-validate.ts";
import { largestError } from "../fit/error.ts";
import { DISTILL, roomFor } from "../fit/tuning.ts";
import type { Dataset } from "../model/dataset.ts";
import { encodedColumns } from "../model/encoding.ts";
import { type Matrix, rowOf } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { columnMoments, lowest, norm } from "../model/statistics.ts";
import { type Candidate, candidateOf } from "../shrink/goal.ts";
import { mended } from "../shrink/prune.ts";
import type { Examined, Search } from "../shrink/search.ts";
import type { Problem } from "../target/problem.ts";
import { type Choice, membersOf } from "./ensemble.ts";
import type { FitStore } from "./fit-store.ts";
import { atNoise, byError, distinct } from "./ranking.ts";
import type { Validated, Validator } from "./validation.ts";

/** Most are rows. The others lie up to half way from a row towards a near one, and keep the first row's levels. */
function pointsAmong(x: Matrix, { encoding, data: { labelled } }: Problem, random: Random): Matrix {
  const { columns } = x;
  const scales = columnMoments(x).map(({ deviation }) => deviation || 1);
  const parts = encoding && encodedColumns(encoding.inputs);
  const order = random.permutation(x.rows);
  const anyRow = (): Float64Array => rowOf(x, random.integer(x.rows));
  const rows = Math.min(
    Math.max(Math.floor(labelled ? 1.5 * x.rows : x.rows / 3), DISTILL.points[0]),
    DISTILL.points[1],
  );
  const data = new Float64Array(rows * columns);
  for (let point = 0; point < rows; point++) {
    const from = rowOf(x, order[point % x.rows]);
    const others = Array.from({ length: DISTILL.neighbours }, anyRow);
    const to = lowest(others, (row) => norm(row.map((value, k) => (value - from[k]) / scales[k])))!;
    const share = Math.max(0, random.uniform(-0.75, 0.5));
    data.set(
      from.map((value, k) => (parts?.[k].level ? value : value + share * (to[k] - value))),
      point * columns,
    );
  }
  return { rows, columns, data };
}

function taught(teachers: readonly Network[], x: Matrix, { data: { labelled }, encoding }: Problem): Dataset {
  const { mean } = meanAndSpread(teachers.map((teacher) => outputsOf(teacher, x)));
  return { x, y: labelled ? asTargets(encoding, mean) : mean, labelled };
}

/** In each fold a student learns again, from the teachers that never saw the held-out rows. */
function examiner(shapes: readonly Validated[], { table }: Validator, problem: Problem): (student: Network) => HeldOut {
  const lessons: Dataset[] = [];
  return (student) =>
    table.holdOut((x, fold) => {
      const teachers = shapes.map(({ refits }) => refits.networks[fold]);
      lessons[fold] ??= taught(teachers, pointsAmong(table.kept(fold).x, problem, new Random("lesson", fold)), problem);
      return outputsOf(mended(student, lessons[fold], DISTILL.refitSteps).network, x);
    });
}

/** The closest fit of each depth comes first, since either may prune better. */
function pupilsOf({ fits, evidence }: FitStore, { goal, effort }: Search): number[] {
  const ranked = distinct(fits, byError(fits, atNoise(fits, goal.noise))).filter(
    (k) => fits[k].parameters <= roomFor(DISTILL.mostParameters, evidence.problem.data) && fits[k].hidden.length > 0,
  );
  const leaders = ranked.filter(
    (k) => ranked.find((other) => fits[other].hidden.length === fits[k].hidden.length) === k,
  );
  return [...new Set([...leaders, ...ranked])].slice(0, Math.ceil(DISTILL.pupils * effort));
}

/** A network that is smaller than `given`, and within the tolerance on held-out rows; null if none is found. */
export async function distill(
  store: FitStore,
  validator: Validator,
  choice: Choice,
  search: Search,
  given: Candidate,
  ownPupils: readonly Network[] = [],
): Promise<Examined | null> {
  const { goal } = search;
  const { problem, workload } = store.evidence;
  const tolerance = goal.criterion.heldOutLimit ?? goal.criterion.tolerance;
  if (choice.heldOut.nrmse >= tolerance) return null;
  const own = choice.heldOut.nrmse;
  const teachers = await membersOf(store, choice);
  const random = new Random("distill", workload.seed);
  const [lesson, test] = [0, 1].map(() => taught(teachers, pointsAmong(problem.data.x, problem, random), problem));

  // A student's distance from its teachers adds to their error in squares, and the folds may find that it adds more.
  const room = Math.sqrt(tolerance * tolerance - own * own);
  const pupils = [...ownPupils, ...(await store.loadNetworks(pupilsOf(store, search))).map(({ network }) => network)];
  const inputs = pupils.map((start) => ({ start, lesson, test, dense: goal.dense, room }));
  const paths = await store.run.pool.map("shrink", "prune", inputs);
  const students = paths.flat().flatMap((path) => {
    let last: Candidate | undefined;
    return path.map(({ network, move, distance }) => {
      last = candidateOf(network, goal, move, norm([own, distance]), last?.steps);
      return { ...last, distance };
    });
  });
  students.sort((a, b) => a.size - b.size || a.distance - b.distance);
  let open = students.filter(
    ({ size, distance }, k) =>
      size < given.size && distance <= room && students.slice(0, k).every((one) => one.distance > distance),
  );
  const examine = examiner(choice.shapes, validator, problem);
  let passed: Examined | null = null;
  for (let check = 0, reach = room; check < DISTILL.checks && open.length > 0; check++) {
    const { distance, ...candidate } = open.find((one) => one.distance <= reach) ?? open.at(-1)!;
    // Its zeros were chosen with all the rows, so its error is stated as no less than its teachers'.
    const refitted = examine(candidate.network);
    const heldOut = refitted.nrmse < own ? choice.heldOut : refitted;
    const { nrmse } = heldOut;
    const holds = nrmse <= tolerance;
    open = open.filter(({ size }) => (holds ? size < candidate.size : size > candidate.size));
    reach = (distance * room) / Math.sqrt(Math.max(nrmse * nrmse - own * own, distance * distance));
    if (!holds) continue;
    const maxError = largestError(candidate.network, problem, "largest");
    passed = {
      candidate,
      holds,
      bound: null,
      ...validator.table.findings(heldOut),
      maxError,
      counterexamples: [],
      feature: null,
    };
  }
  return passed;
}
