// From a study's fits and its decision to its result.

import { rowErrors, truthOf } from "../fit/error.ts";
import { labelled } from "../fit/label.ts";
import { scaledTolerance } from "../fit/workload.ts";
import { joinSamples } from "../model/dataset.ts";
import { levelsOf } from "../model/encoding.ts";
import { pickRows } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { columnRanges, largestMagnitude } from "../model/statistics.ts";
import { brief, counted, grouped, quoted } from "../model/text.ts";
import { describePoint } from "../target/domain.ts";
import { userPoints } from "../target/points.ts";
import { withDetail } from "../target/preview.ts";
import type { Problem } from "../target/problem.ts";
import { THREE_DECADES } from "../target/scales.ts";
import { detail, formClass } from "./classes.ts";
import { formEnsemble } from "./ensemble.ts";
import type { FitStore } from "./fit-store.ts";
import { classImportance } from "./importance.ts";
import type { StudyOptions, StudyStart } from "./options.ts";
import type { EquivalenceClass, Study } from "./result.ts";
import type { Decision } from "./rounds.ts";
import { shownStudy } from "./shown.ts";
import { countSolutions } from "./solutions.ts";
import type { Setting } from "./tolerance.ts";

/** A relative error over this is poor. */
const POOR = 0.1;

const IN_BLOCKS = "The columns drift from row to row, so five whole stretches of the table were held out in turn.";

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
  setting: Setting,
  { winner, growth }: Decision,
  options: StudyOptions,
): Promise<Study> {
  const { settings, target } = start;
  const { criterion } = setting;
  const { problem } = store.evidence;
  const classes: EquivalenceClass[] = [];
  for (const level of settings.noise) classes.push(await formClass(store, level, settings));
  const [fit] = await detail(store, winner ? [winner.fitIndex] : [], settings.effort);
  const scaled = scaledTolerance(store.run.workload, criterion.tolerance);
  const best = winner && {
    ...fit,
    network: labelled(fit.network, problem, criterion, winner.confirmation),
    bound: winner.confirmation.bound,
    redundancy: await store.run.pool.run("redundancy", {
      network: fit.network,
      noise: fit.noise,
      tolerance: scaled,
      determined: fit.determinedDirections!,
    }),
  };
  const notes = [
    ...revisionNotes(store),
    ...(setting.validator?.table.folds.inBlocks ? [IN_BLOCKS] : []),
    ...(best && criterion.metric !== "relative" && !problem.data.labelled ? smallEndNotes(best.network, problem) : []),
  ];
  const ensemble = winner && (await formEnsemble(store, setting, winner));
  const isNew =
    growth ||
    store.fits.some(({ round }) => round) ||
    target.encoding ||
    settings.relativeError ||
    settings.float32 ||
    settings.activations.includes("rational");
  const study: Study = {
    format: "sloppynet/study",
    version: isNew ? 2 : 1,
    ...start,
    preview: withDetail(start.preview, problem),
    tolerance: criterion.tolerance,
    scaledTolerance: scaled,
    toleranceRule: setting.toleranceRule,
    indexRule: options.modelIndex ? "the caller's own function" : "parameters × (parameters − effective rank) × FLOPs",
    ...(notes.length > 0 && { notes }),
    fits: store.fits,
    ...(growth && { growth }),
    classes,
    solutions: await countSolutions(store, settings.noise[0]),
    best,
    smallest: null,
    straightLine: setting.straightLine,
    ...(setting.noBetterThanMean && { noBetterThanMean: true }),
    ...(ensemble && { ensemble }),
    ...(ensemble && target.inputs.length > 1 && { importance: await classImportance(store, settings.noise[0]) }),
  };
  return shownStudy(study, problem.data);
}
