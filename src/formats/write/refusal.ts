// Whether code keeps a network's promise, and if it does not, which command would give code that does.

import { checkPoints } from "../../bound/check-points.ts";
import { predictions } from "../../engine/encode.ts";
import { columnsOf, signOf } from "../../fibre/encoded.ts";
import { coarseInput, reachableTolerance } from "../../judge/float32.ts";
import { TOLERANCE_NAMES } from "../../judge/criterion.ts";
import type { Metric } from "../../fit/error.ts";
import { ACCURACY_FIELDS } from "../../judge/judge.ts";
import { levelsOf } from "../../model/encoding.ts";
import { InputError } from "../../model/errors.ts";
import type { Matrix } from "../../model/matrix.ts";
import type { Network } from "../../model/network.ts";
import { SMALLEST_FLOAT32 } from "../../model/precision.ts";
import { columnRanges, largestMagnitude, type Range } from "../../model/statistics.ts";
import { brief, flagOf, quoted, roundedUp, shellWord } from "../../model/text.ts";
import { segmentsOf } from "../../spline/segments.ts";
import { domainText } from "../../target/domain.ts";
import { type ExportError, type Measurement, readableFormula } from "./error.ts";
import { columnNames } from "./header.ts";

/** With no tolerance to meet, float32 may add this NRMSE, or as much as the network has already. */
const ALLOWED_GAP = 1e-3;
/** `reachableTolerance` allows for a target that magnifies rounding this many times. */
const USUAL_CONDITION = 4;

const LABELS = { nrmse: "NRMSE", largest: "largest error", relative: "relative error" };

/** What the commands in a refusal name: the network's file, and one that can hold it in float64. */
export interface FileNames {
  readonly source: string;
  readonly float64: string;
}

function refusal(cause: string, { source, float64 }: FileNames, refit?: string): InputError {
  const keep = `\`sloppynet convert ${shellWord(source)} --out ${float64}\``;
  return new InputError(`${cause} Nothing was written. ${refit ? `${refit} Or stay in` : "Use"} float64: ${keep}.`);
}

/** A log scale needs all the digits of its smallest values. */
export function checkFloat32Range(network: Network, domain: readonly Range[], files: FileNames): void {
  const ranges = { inputs: domain, outputs: columnRanges(predictions(network, checkPoints(network, domain))) };
  for (const side of ["inputs", "outputs"] as const) {
    columnsOf(network, side).forEach((column, k) => {
      const beyond = ranges[side][k].find(
        (end) => Math.abs(end) < SMALLEST_FLOAT32 || !Number.isFinite(Math.fround(end)),
      );
      if (signOf(column) === 0 || beyond === undefined) return;
      throw refusal(
        `${quoted(columnNames(network, side)[k])} is on a log scale and reaches ${brief(beyond)}, but float32 holds magnitudes only from 1.2e-38 to 3.4e38.`,
        files,
      );
    });
  }
}

/** The most that the outputs move, as a share of the largest, for a small share off every input. Units magnify rounding as much. */
function conditionOf(network: Network, x: Matrix, outputs: Matrix): number {
  const nudge = 1e-7;
  const nudged = x.data.map((value, i) =>
    levelsOf(network.encoding?.inputs[i % x.columns]) ? value : value * (1 + nudge),
  );
  const moves = predictions(network, { ...x, data: nudged }).data.map((value, i) => value - outputs.data[i]);
  return largestMagnitude(moves) / nudge / largestMagnitude(outputs.data);
}

/** The search that gives a network for float32. Undefined if the target is not known, or its inputs are too coarse there. */
function refitAdvice(
  { network, code }: Measurement,
  metric: Metric,
  wanted: number,
  { source }: FileNames,
): string | undefined {
  const { fittedTo, accuracy } = network;
  const formula = readableFormula(network);
  if (!fittedTo || !(formula || accuracy) || accuracy?.scores || coarseInput(fittedTo, network.encoding))
    return undefined;
  const isSpline = metric === "largest" && segmentsOf(network);
  if (isSpline && !code.segments)
    return "This format sums all of a spline's units. Write ONNX (.onnx) or source code, which do not.";
  const x = checkPoints(network, fittedTo.domain);
  const outputs = predictions(network, x);
  const usual = reachableTolerance(outputs, network.encoding, metric, isSpline ? "spline" : "network");
  const reachable = usual * (isSpline ? 1 : Math.max(1, conditionOf(network, x, outputs) / USUAL_CONDITION));
  const tolerance = reachable > wanted ? roundedUp(reachable, 1) : String(wanted);
  const target = formula ? shellWord(formula.understood.replace(/^-/, " -")) : "TABLE";
  const words = isSpline
    ? ["spline", target, ...(formula ? [`--domain=${shellWord(domainText(fittedTo))}`] : []), "--tolerance"]
    : ["shrink", shellWord(source), target, flagOf(TOLERANCE_NAMES[metric])];
  const looser = reachable > wanted ? ", at a tolerance that it has the digits for" : "";
  return `Search for float32${looser}${formula ? "" : ", with the network's data as TABLE"}: \`sloppynet ${words.join(" ")} ${tolerance} --float32 --out float32.json\`, and convert that.`;
}

export function checkPromise(job: Measurement, error: ExportError, files: FileNames): void {
  const { network, code, accuracy } = job;
  const { gap } = error;
  if (gap && !Number.isFinite(gap.nrmse + gap.maxError))
    throw refusal("In float32 the network overflows on its domain.", files);
  for (const metric of ["nrmse", "largest", "relative"] as const) {
    const measure = ACCURACY_FIELDS[metric];
    const [limit, before, after] = [accuracy?.tolerance?.[measure], accuracy?.[measure], error[measure] ?? Infinity];
    if (limit === undefined || after <= limit) continue;
    const over = `${brief(after, 4)}, over its tolerance of ${brief(limit, 4)}.`;
    if (code.precision === "float64")
      throw new InputError(
        `The network's ${LABELS[metric]} is ${over} Nothing was written. Run \`sloppynet shrink ${shellWord(files.source)} ${shellWord(network.fittedTo!.formula!)} ${flagOf(TOLERANCE_NAMES[metric])} ${limit} --out refitted.json\`, and convert that.`,
      );
    const cause = `In float32 the network's ${LABELS[metric]} can rise${before === undefined ? "" : ` from ${brief(before, 4)}`} to ${over}`;
    throw refusal(cause, files, refitAdvice(job, metric, limit, files));
  }
  const own = accuracy?.scores ? 0 : (accuracy?.nrmse ?? 0);
  if (gap && !accuracy?.tolerance && gap.nrmse > Math.max(ALLOWED_GAP, own)) {
    const refit = refitAdvice(job, "nrmse", Number(roundedUp(Math.max(ALLOWED_GAP, 2 * own), 1)), files);
    throw refusal(`In float32 the network differs from float64 by an NRMSE of ${brief(gap.nrmse)}.`, files, refit);
  }
  const coarse =
    gap && error.basis === "formula" && coarseInput({ ...network.fittedTo!, domain: job.domain }, network.encoding);
  if (coarse) throw refusal(coarse, files);
}
