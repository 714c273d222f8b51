// Trying log scales. A few small networks are fitted under each choice, and a choice is kept if it clearly helps them.

import { parametersOf } from "../fit/architecture.ts";
import { truthOf } from "../fit/error.ts";
import { givenTolerance } from "../judge/criterion.ts";
import { DEFAULT_TOLERANCE } from "../judge/fit.ts";
import { classErrorOf, judgeOf } from "../judge/judge-of.ts";
import type { Workload } from "../judge/workload.ts";
import { logColumns } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { columnRanges, lowest } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import { trainedFit } from "./outcome.ts";
import type { StudySettings } from "./result.ts";

/** Over a narrower range, a logarithm is too near a straight line to help. */
const LEAST_RATIO = 10;
/** A logarithm costs a call to a maths library, so it must leave at most this share of the error. */
const MOST_LEFT = 1 / 2;
/** With more candidates than this, none is tried on its own. */
const MOST_SINGLY = 4;
const SHAPES = [[2], [4], [3, 3]];
/** Float32 code is meant to need no such library, so there larger networks get their chance without one. */
const LARGER_SHAPES = [[8], [4, 4], [12]];

function lowestError(workload: Workload, { activations: [activation], seed }: StudySettings, shapes = SHAPES): number {
  const { data } = workload.problem;
  const networks = shapes
    .filter((hidden) => 2 * parametersOf(hidden, data) <= data.y.data.length)
    .map((hidden) => trainedFit(workload, { hidden, activation, seed, noise: 0 }).network);
  return Math.min(...networks.map((network) => classErrorOf(network, workload, 0)));
}

/** `problemWith` samples the target again with the named columns on a log scale. Undefined if none helps. */
export async function withBetterScales(
  workload: Workload,
  settings: StudySettings,
  problemWith: (log: string[]) => Promise<Problem>,
): Promise<Problem | undefined> {
  const { fittedTo, encoding, data, reserve } = workload.problem;
  const taken = logColumns(encoding, fittedTo);
  const [inputs, outputs] = [
    fittedTo.domain.map((range, k) => [fittedTo.inputs[k], range] as const),
    columnRanges(truthOf(reserve ?? data, encoding).y).map((range, k) => [fittedTo.outputs[k], range] as const),
  ].map((columns) =>
    columns.flatMap(([name, [low, high]]) =>
      low > 0 && high >= LEAST_RATIO * low && !taken.includes(name) ? name : [],
    ),
  );
  const all = [...inputs, ...outputs];
  // Added noise is on the fitted scale. And on exact samples, growing gets float32 code there without a logarithm.
  if (all.length === 0 || settings.noise.some(Boolean) || (settings.float32 && judgeOf(workload, 0).exact))
    return undefined;
  const plain = lowestError(workload, settings);
  const enough = givenTolerance(settings) ?? DEFAULT_TOLERANCE;
  if (plain <= enough || (settings.float32 && lowestError(workload, settings, LARGER_SHAPES) <= enough))
    return undefined;
  const choices = [...(all.length <= MOST_SINGLY ? all.map((name) => [name]) : []), inputs, outputs, all];
  const trials: { names: string[]; error: number }[] = [];
  for (const names of new Map(
    choices.filter(({ length }) => length > 0).map((one) => [JSON.stringify(one), one]),
  ).values()) {
    const problem = await problemWith([...taken, ...names]).catch((error: unknown) => {
      // A denser sample can show that an output is not positive after all.
      if (!(error instanceof InputError)) throw error;
    });
    if (problem) trials.push({ names, error: lowestError({ ...workload, problem }, settings) });
  }
  const best = lowest(trials, ({ error }) => error);
  return best && best.error < MOST_LEFT * plain ? problemWith([...taken, ...best.names]) : undefined;
}
