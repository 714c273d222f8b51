// From a study's fits and its decision to its result.

import { rowErrors, truthOf } from "../fit/error.ts";
import { scaledTolerance } from "../judge/workload.ts";
import { judgeOf } from "../judge/judge-of.ts";
import { joinSamples } from "../model/dataset.ts";
import { levelsOf } from "../model/encoding.ts";
import { pickRows } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import type { NetworkClass } from "../model/network-class.ts";
import { columnRanges, largestMagnitude } from "../model/statistics.ts";
import { brief, counted, grouped, quoted } from "../model/text.ts";
import { describePoint } from "../target/domain.ts";
import { userPoints } from "../target/points.ts";
import { withDetail } from "../target/preview.ts";
import type { Problem } from "../target/problem.ts";
import { THREE_DECADES } from "../target/scales.ts";
import { detail, formClass } from "./classes.ts";
import type { FitStore } from "./fit-store.ts";
import { classImportance } from "./importance.ts";
import type { StudyOptions, StudyStart } from "./options.ts";
import type { EquivalenceClass, Study } from "./result.ts";
import type { Decision } from "./winner.ts";
import { countSolutions } from "./solutions.ts";
import type { ClassRule } from "./tolerance.ts";

/** A relative error over this is poor. */
const POOR = 0.1;

function revisionNotes({ otherRevision, fits }: FitStore): string[] {
  if (otherRevision === 0) return [];
  return [
    `${grouped(otherRevision)} of ${counted(fits.length, "fit")} came from a journal that another revision of the ` +
      "fitting algorithm wrote, so a fresh run gives other figures. To fit them again, use a new folder.",
  ];
}

/** An absolute tolerance lets a network be far off where a target that spans decades is small. */
function smallEndNotes(network: Network, { data, reserve, encoding, fittedTo }: Problem): string[] {
  const samples = reserve ? joinSamples(data, reserve) : data;
  const spans = columnRanges(truthOf(samples, encoding).y).map(([low, high]) => Math.max(high / low, low / high));
  if (!spans.every((span) => span > 0 && span < Infinity) || Math.max(...spans) < THREE_DECADES) return [];
  const errors = rowErrors(network, samples, encoding, "relative");
  const worst = largestMagnitude(errors);
  if (!(worst > POOR)) return [];
  const { data: point } = userPoints(pickRows(samples.x, [errors.indexOf(worst)]), fittedTo.domain, encoding);
  const place = fittedTo.inputs.map((name, k) => {
    const levels = levelsOf(encoding?.inputs[k]);
    return levels ? `${name} = ${quoted(levels[point[k]])}` : describePoint([point[k]], [name], [fittedTo.domain[k]]);
  });
  const size = worst < 2 ? `${brief(100 * worst, 2)}%` : `${brief(worst, 2)} times its value`;
  return [
    `The target spans ${Math.floor(Math.log10(Math.max(...spans)))} decades, and the winner is poor at its small end: at ` +
      `${place.join(", ")} it is off by ${size}. If that matters, use --relative-error.`,
  ];
}

export async function describeStudy(
  store: FitStore,
  start: StudyStart,
  { tolerance, rule, validator, noBetterThanMean }: ClassRule,
  { winner, growth }: Decision,
  ensemble: NetworkClass | undefined,
  options: StudyOptions,
): Promise<Study> {
  const { settings, target } = start;
  const [{ problem }, { pool, workload }, [noise]] = [store.evidence, store.run, settings.noise];
  store.takeVerdicts();
  const classes: EquivalenceClass[] = [];
  for (const level of settings.noise) classes.push(await formClass(store, level, settings));
  const [fit] = await detail(store, winner ? [winner.fitIndex] : [], settings.effort);
  const scaled = scaledTolerance(workload, tolerance);
  const best = winner && {
    ...fit,
    network: winner.verdict.network,
    bound: winner.verdict.bound,
    redundancy: await pool.run("redundancy", {
      network: fit.network,
      noise,
      tolerance: scaled,
      determined: fit.determinedDirections!,
    }),
  };
  const notes = [
    ...revisionNotes(store),
    ...judgeOf(workload, noise).notes,
    ...(best && workload.metric !== "relative" ? smallEndNotes(best.network, problem) : []),
  ];
  return {
    format: "sloppynet/study",
    version: 3,
    ...start,
    preview: withDetail(start.preview, problem),
    tolerance,
    scaledTolerance: scaled,
    toleranceRule: rule,
    indexRule: options.modelIndex ? "the caller's own function" : "parameters × (parameters − effective rank) × FLOPs",
    ...(notes.length > 0 && { notes }),
    fits: store.fits,
    ...(growth && { growth }),
    classes,
    solutions: await countSolutions(store, noise),
    best,
    smallest: null,
    straightLine: validator ? await pool.run("straightLine", noise) : null,
    ...(noBetterThanMean && { noBetterThanMean }),
    ...(ensemble && { ensemble }),
    ...(ensemble && target.inputs.length > 1 && { importance: await classImportance(store, noise) }),
  };
}
