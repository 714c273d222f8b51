import * as v from "valibot";
import { asTargets } from "../engine/encode.ts";
import { checkLoss, lossOf, outputsOf } from "../engine/passes.ts";
import { sameEncoding } from "../fibre/encoded.ts";
import { matchedBySignals, matchedByWeights, matchedInScale } from "../fibre/matching.ts";
import { normalisedDistance, ROUNDING } from "../fit/error.ts";
import { subsample } from "../fit/proxies.ts";
import type { Loss } from "../model/classes.ts";
import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import type { Matrix } from "../model/matrix.ts";
import { flatten, type Network, noScaling, withParameters } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { withScaling } from "../model/scaling.ts";
import { conform } from "../model/schema.ts";
import { largestMagnitude, norm } from "../model/statistics.ts";
import { pace } from "../pool/pace.ts";
import { TARGET_OPTIONS, type Target, type TargetOptions } from "../target/problem.ts";
import { summariseTarget, type TargetSummary } from "../target/summary.ts";
import { suitedTo, toProblem } from "../target/to-problem.ts";

export interface AlignOptions extends TargetOptions, JobOptions {}

interface BeforeAndAfter {
  readonly before: number;
  readonly after: number;
}

export interface Alignment {
  readonly target: TargetSummary;
  /** The second network, with its units matched to the first's. It computes the same function as before. */
  readonly network: Network;
  readonly lossName: Loss;
  /** The first network's and the second's. */
  readonly losses: readonly [number, number];
  /** On the straight line between their parameters: the most by which the loss is over that between its two ends. */
  readonly barrier: BeforeAndAfter;
  /** The Euclidean distance between their parameters. */
  readonly parameterDistance: BeforeAndAfter;
  /** The root mean square of the gap between their outputs on the data, which matching leaves as it is. */
  readonly distance: number;
}

const ALIGN_OPTIONS = v.strictObject({ ...TARGET_OPTIONS, ...JOB_OPTIONS });

/** The loss is taken at this many equal steps along a line. */
const STEPS = 24;
const ROWS_FOR_SIGNALS = 1000;
/** With several hidden layers, matching by weights depends on their order. */
const ORDERS = 4;

function describeShape({ layers }: Network): string {
  const units = layers.map(
    ({ weights, activation, biases, leak }) =>
      `${weights.length} ${activation}${leak === undefined ? "" : ` ${leak}`}${biases ? "" : " without biases"}`,
  );
  return [layers[0].weights[0].length, ...units].join(", ");
}

function checkAlike(a: Network, b: Network): void {
  if (describeShape(a) !== describeShape(b))
    throw new InputError(
      `Only networks of one shape can be aligned, but the first is ${describeShape(a)} and the second ${describeShape(b)}.`,
    );
  const [first, second] = [a, b].map(({ encoding }) => encoding?.link?.labels);
  if (!sameEncoding(a, b) || (first && second && String(first) !== String(second)))
    throw new InputError("The networks have different log scales, levels or labels. Fit them to the same table.");
}

function barrierBetween(a: Network, b: Network, data: Dataset): number {
  const [from, to] = [flatten(a), flatten(b)];
  const losses = Array.from({ length: STEPS + 1 }, (_, k) =>
    checkLoss(
      lossOf(
        withParameters(
          a,
          from.map((value, p) => value + (k / STEPS) * (to[p] - value)),
        ),
        data,
      ),
    ),
  );
  const barrier = Math.max(...losses.map((loss, k) => loss - losses[0] - (k / STEPS) * (losses[STEPS] - losses[0])));
  return barrier > ROUNDING * Math.max(1e-10, ...losses) ? barrier : 0;
}

function parameterDistance(a: Network, b: Network): number {
  const from = flatten(a);
  return norm(flatten(b).map((value, p) => value - from[p]));
}

function* matchings(a: Network, b: Network, x: Matrix): Generator<Network> {
  const bySignals = matchedBySignals(a, b, x);
  yield b;
  yield bySignals;
  yield matchedByWeights(a, matchedInScale(a, bySignals), true);
  yield matchedByWeights(a, b, true);
  for (let seed = 0; seed < (a.layers.length > 2 ? ORDERS : 1); seed++) yield matchedByWeights(a, b, false, seed);
}

/** Matches `b`'s units to `a`'s in several ways, and keeps the one with the lowest barrier, and then the nearest. */
export async function align(a: Network, b: Network, target: Target, options: AlignOptions = {}): Promise<Alignment> {
  const given = conform(ALIGN_OPTIONS, options, "Bad option");
  const [first, other] = [checkNetwork(a), checkNetwork(b)];
  // A line between two sets of parameters needs them in the same units.
  const isAlike = JSON.stringify(first.scaling) === JSON.stringify(other.scaling);
  const second = isAlike ? other : withScaling(other, first.scaling ?? noScaling(first));
  checkAlike(first, second);
  const problem = await toProblem(target, given, first);
  const { data } = problem;
  const read = (network: Network): Network => suitedTo(problem, network);
  const score = (network: Network): { network: Network; barrier: number; apart: number } => ({
    network,
    barrier: barrierBetween(read(first), read(network), data),
    apart: parameterDistance(first, network),
  });
  function* search(): Generator<number, ReturnType<typeof score>[], number> {
    const tried: ReturnType<typeof score>[] = [];
    let done = 0;
    for (const matched of matchings(first, second, subsample(data, Math.min(ROWS_FOR_SIGNALS, data.x.rows)).x)) {
      for (const network of [matched, matchedInScale(first, matched)])
        if (tried.every((one) => parameterDistance(one.network, network) > 0)) tried.push(score(network));
      yield ++done;
    }
    return tried;
  }
  const tried = await pace(search(), given, "align", 4 + (first.layers.length > 2 ? ORDERS : 1));
  const [before] = tried;
  const [after] = tried.toSorted((one, another) => one.barrier - another.barrier || one.apart - another.apart);
  const [ofFirst, ofSecond] = [first, second].map((network) =>
    asTargets(problem.encoding, outputsOf(read(network), data.x)),
  );
  const distance = normalisedDistance(ofFirst, ofSecond, Array<number>(ofFirst.columns).fill(1), data.weights);
  return {
    target: summariseTarget(problem),
    network: after.network,
    lossName: data.labelled ? "cross-entropy" : "mse",
    losses: [lossOf(read(first), data), lossOf(read(second), data)],
    barrier: { before: before.barrier, after: after.barrier },
    parameterDistance: { before: before.apart, after: after.apart },
    distance: distance > ROUNDING * largestMagnitude(ofFirst.data) ? distance : 0,
  };
}
