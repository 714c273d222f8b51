import * as v from "valibot";
import type { Bound } from "../bound/prove.ts";
import { isPiecewiseLinear, type LinearPieces, linearPieces } from "../fibre/knots.ts";
import { judgedSamples, normalisedDistance, truthOf } from "../fit/error.ts";
import { checkFloat32Target } from "../judge/float32.ts";
import { exportError } from "../formats/write/error.ts";
import { codeOf } from "../formats/write/format.ts";
import { withAccuracy } from "../model/accuracy.ts";
import { dataset, type Dataset, pickSamples } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { withoutLeaks } from "../model/factors.ts";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import { checkLimit } from "../model/limits.ts";
import { firstNonFinite, fromColumns } from "../model/matrix.ts";
import { inputCount, type Network, refuseLevels, refuseLink } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, finiteNumber, positive, whole } from "../model/schema.ts";
import { brief, counted, roundedUp } from "../model/text.ts";
import { pace } from "../pool/pace.ts";
import { type Built, type Curve, evenSpline, splineOfPoints, splineWithin } from "../spline/build.ts";
import { proveSegments } from "../spline/gap.ts";
import { networkThrough } from "../spline/network.ts";
import { evenlySpaced, heightsAt, type Point, polylineOf, slopesOf } from "../spline/polyline.ts";
import type { Sampler } from "../spline/trace.ts";
import { evaluateFormula } from "../target/expression.ts";
import { callFunction, type TargetFunction } from "../target/function.ts";
import { isTable, type Problem, type Target, TARGET_OPTIONS, type TargetOptions } from "../target/problem.ts";
import { toProblem } from "../target/to-problem.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";

export interface SplineOptions extends TargetOptions, JobOptions {
  /** This many segments, evenly spaced. */
  readonly segments?: number;
  /** The largest absolute error, met with as few segments as possible. */
  readonly maxError?: number;
  /** The same as `maxError`. */
  readonly tolerance?: number;
  /** Makes the tolerance and the bound hold for exported float32 code. */
  readonly float32?: boolean;
}

export interface SplineResult {
  readonly network: Network;
  readonly segments: number;
  /** The ends of the segments, ascending: one more than there are segments. */
  readonly knots: number[];
  /** The spline's height at each knot. */
  readonly values: number[];
  /** One for each segment. */
  readonly slopes: number[];
  /** The error: over the domain for a formula, and at the rows for a table. For a function, `upper` is null. */
  readonly bound: Bound;
  readonly target: TargetSummary;
}

const SPLINE_OPTIONS = v.strictObject({
  ...TARGET_OPTIONS,
  ...JOB_OPTIONS,
  segments: v.optional(whole(1)),
  maxError: v.optional(positive),
  tolerance: v.optional(positive),
  float32: v.optional(v.boolean()),
});
const POINTS = v.pipe(
  v.array(v.strictTuple([finiteNumber, finiteNumber])),
  v.minLength(2, "must hold at least two points"),
);
const FIRST_SAMPLES = 1025;
/** For float32, a spline is built again with this many times its excess taken off, while this share of the tolerance is left. */
const [MORE_THAN_EXCESS, LEAST_ROOM, MOST_REBUILDS] = [1.2, 0.1, 8];

function pointData(points: unknown): Dataset {
  const checked = conform(POINTS, points, "Bad list of [x, y] points");
  return dataset(
    checked.map(([x]) => x),
    checked.map(([, y]) => y),
  );
}

function samplerOf({ formula }: Problem, target: TargetFunction, { signal }: JobOptions): Sampler {
  return async (inputs) => {
    signal?.throwIfAborted();
    const x = fromColumns([inputs]);
    const { data } = formula ? evaluateFormula(formula, x) : await callFunction(target, x);
    const bad = firstNonFinite(data);
    if (bad >= 0)
      throw new InputError(`The target is not finite at ${inputs[bad]}. Choose a domain where it is defined.`);
    return inputs.map((input, k) => [input, data[k] + 0]);
  };
}

async function build(problem: Problem, target: unknown, options: SplineOptions): Promise<Built> {
  if (isTable(problem)) return splineOfPoints(polylineOf(problem.data), options);
  const { segments, tolerance, samples = FIRST_SAMPLES } = options;
  const { formula, fittedTo } = problem;
  const sample = samplerOf(problem, target as TargetFunction, options);
  const curve: Curve = {
    sample,
    grid: await sample(evenlySpaced(fittedTo.domain[0], samples - 1)),
    prove: formula && ((line) => pace(proveSegments(line, formula), options, "bound", line.length - 1)),
  };
  if (segments !== undefined) return evenSpline(curve, segments);
  if (tolerance !== undefined) return splineWithin(curve, tolerance);
  throw new InputError("A spline of a formula or function needs --segments or --max-error.");
}

/** With its errors, and the tolerance that it was built for. */
function labelledSpline({ line, bound }: Built, problem: Problem, tolerance: number | undefined): Network {
  const network = { ...networkThrough(line, tolerance ?? bound.lower), fittedTo: problem.fittedTo };
  const samples = judgedSamples(problem);
  const { deviations } = truthOf(samples);
  if (!deviations[0]) return network;
  const order = [...samples.x.data.keys()].sort((a, b) => samples.x.data[a] - samples.x.data[b]);
  const { x, y } = pickSamples(samples, order);
  return withAccuracy(network, {
    nrmse: normalisedDistance(fromColumns([heightsAt(line, Array.from(x.data))]), y, deviations),
    maxError: bound.upper ?? bound.lower,
    deviations,
    ...(tolerance && { tolerance: { maxError: tolerance } }),
    measuredOn: isTable(problem) ? "training rows" : "unseen points",
  });
}

/** Builds again with less room, until the export's own check passes. */
async function buildForFloat32(
  problem: Problem,
  target: unknown,
  options: SplineOptions,
): Promise<Built & { network: Network }> {
  const { tolerance } = options;
  checkFloat32Target(problem, "largest", tolerance, "spline");
  for (let room = tolerance, round = 0; ; round++) {
    const { line, bound } = await build(problem, target, { ...options, tolerance: room });
    const network = labelledSpline({ line, bound }, problem, tolerance);
    const { maxError } = await exportError({
      network,
      code: codeOf(network, "float32", { tables: "always" }),
      domain: problem.fittedTo.domain,
      accuracy: network.accuracy,
      run: (proof) => pace(proof, options, "bound", 100),
    });
    if (!(maxError > tolerance!))
      return { line, network, bound: { ...bound, upper: bound.upper === null ? null : maxError } };
    room = room! - MORE_THAN_EXCESS * (maxError - tolerance!) - 1e-3 * tolerance!;
    if (!(room > LEAST_ROOM * tolerance!) || round === MOST_REBUILDS)
      throw new InputError(
        `float32's rounding leaves too little of the tolerance: the error can reach ${brief(maxError)}. Try --tolerance ${roundedUp(2 * maxError, 1)}, or leave out --float32.`,
      );
  }
}

/** Builds a ReLU network for a target with one input and one output, without training. */
export async function spline(target: Target | readonly Point[], options: SplineOptions = {}): Promise<SplineResult> {
  const { maxError, ...given } = conform(SPLINE_OPTIONS, options, "Bad option");
  if (maxError && given.tolerance) throw new InputError("Give --max-error or --tolerance, not both.");
  const checked = { ...given, tolerance: maxError ?? given.tolerance };
  if (checked.segments !== undefined && checked.tolerance !== undefined)
    throw new InputError("Give --segments or --max-error, not both.");
  checkLimit("segments", checked.segments ?? 0, "segments", "Lower --segments.");
  const problem = await toProblem(Array.isArray(target) ? pointData(target) : (target as Target), checked);
  const { inputs, outputs } = problem.fittedTo;
  if (inputs.length !== 1 || outputs.length !== 1) {
    throw new InputError(
      `A spline has one input and one output, but the target has ${counted(inputs.length, "input")} and ${counted(outputs.length, "output")}. ` +
        "Use fit, or choose a table's columns with --inputs and --outputs.",
    );
  }
  const built: Built & { network?: Network } = await (checked.float32 ? buildForFloat32 : build)(
    problem,
    target,
    checked,
  );
  const { line, bound, network = labelledSpline(built, problem, checked.tolerance) } = built;
  return {
    network,
    segments: line.length - 1,
    knots: line.map(([x]) => x),
    values: line.map(([, y]) => y),
    slopes: slopesOf(line),
    bound,
    target: summariseTarget(problem),
  };
}

/** The ReLU network that joins points, given in any order, by straight segments. It throws if float64 cannot. */
export function splineThrough(points: readonly Point[]): Network {
  const line = polylineOf(pointData(points));
  return {
    ...networkThrough(line),
    fittedTo: { inputs: ["x"], outputs: ["y"], domain: [[line[0][0], line.at(-1)![0]]] },
  };
}

/** The knots and slopes of a ReLU network with one input, of any depth. */
export function knots(network: Network): LinearPieces {
  const checked = withoutLeaks(checkNetwork(network));
  refuseLink(checked, "so it is not straight between knots.");
  refuseLevels(checked, "and knots lie only along a number. Fit again with one numeric input in --inputs.");
  if (isPiecewiseLinear(checked)) return linearPieces(checked);
  const activations = [...new Set(checked.layers.map(({ activation }) => activation))].join(", ");
  throw new InputError(
    `Knots need one input and only relu, leaky-relu or identity layers, but the network has ${counted(inputCount(checked), "input")} and uses ${activations}.`,
  );
}
