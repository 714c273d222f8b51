// Whether two networks are one function: a proof, an input that tells them apart, or neither.

import { encoded, predictions } from "../engine/encode.ts";
import { Random } from "../engine/random.ts";
import { hasLevels, levelsOf } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { toMatrix, toRows } from "../model/matrix.ts";
import { inputCount, type Network, noScaling, outputCount, withEncoding } from "../model/network.ts";
import { largestMagnitude, norm, type Range, sum } from "../model/statistics.ts";
import { agree, CHECK_WORK, visibleGaps } from "./agreement.ts";
import { clamped, costOfPoint, type Pair, patchesOf } from "./bends.ts";
import { columnsOf, decodedPoint, encodedDomain, isEncoded, sameEncoding, signOf, withinEncoding } from "./encoded.ts";
import { isPiecewiseLinear, linearPieces } from "./knots.ts";
import { provingMoves } from "./proof.ts";
import { afterMerges, type Evaluator, evaluator, roundedLayers, withoutSpecks } from "./rounded-layers.ts";
import { minus, MOST_LOST, ORDINARY_NOISE, VISIBLE } from "./rounded.ts";

export type Comparison =
  | { readonly verdict: "equivalent"; readonly moves: string[] }
  | { readonly verdict: "different"; readonly witness: number[]; readonly a: number[]; readonly b: number[] }
  | { readonly verdict: "unknown"; readonly reason: string };

/** What one search may cost, in multiplications. */
const WORK = 2e9;
const ROUNDS = 40;
/** The search for a witness goes on until its gap is this many times the rounding. */
const CLEAR_GAP = 1e6;
/** On a log scale, witnesses are sought between this and its reciprocal. */
const LEAST_MAGNITUDE = 1e-300;
/** A fit fixes weights less closely than it fixes outputs. Where no input tells two networks apart, weights may be this many times their rounding off. */
const FITTED_SLACK = 256;
const PLAIN_GAP = 1e-6;
const MOST_COMBINATIONS = 100_000;

/** Random points, from the familiar to the remote, and points where each first-layer unit bends. */
function* probes(networks: Pair, domain?: readonly Range[]): Generator<number[]> {
  const random = new Random("compare");
  const box = domain ?? networks[0].fittedTo?.domain ?? networks[1].fittedTo?.domain;
  const views = networks.map((network) => {
    const { inputMean, inputScale } = network.scaling ?? noScaling(network);
    return {
      ...network.layers[0],
      place: (x: number[]): number[] => x.map((v, k) => inputMean[k] + inputScale[k] * v),
    };
  });
  const around = (radius: number): number[] => views[0].weights[0].map(() => random.uniform(-radius, radius));
  for (let round = 0; round < ROUNDS; round++) {
    for (let i = 0; i < 32; i++) {
      yield box ? box.map(([low, high]) => random.uniform(low, high)) : views[i % 2].place(around(2));
    }
    for (const { place } of views) {
      for (let radius = 4; radius < 1e20; radius *= 8) yield* [place(around(radius)), place(around(1 / radius))];
    }
    for (const { weights, biases, place } of views) {
      for (const unit of random.permutation(weights.length)) {
        const length = norm(weights[unit]);
        if (length === 0) continue;
        const bias = biases?.[unit] ?? 0;
        const from = around(round % 2 === 0 ? 0 : round / length);
        const at = bias + sum(from.map((x, k) => x * weights[unit][k]));
        for (const reach of [2, 2 * Math.abs(bias)]) {
          const distance = (random.uniform(-reach, reach) - at) / length;
          yield place(from.map((x, k) => x + distance * (weights[unit][k] / length)));
        }
      }
    }
  }
}

/** For piecewise linear networks with one input: points so placed that agreeing at them is agreeing everywhere. */
function decisivePoints(networks: Pair, domain?: readonly Range[]): number[][] | undefined {
  if (inputCount(networks[0]) !== 1 || !networks.every((network) => isPiecewiseLinear(network))) return undefined;
  let knots: number[];
  try {
    knots = networks.flatMap((network) => linearPieces(network).knots);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
  const far = 4 * largestMagnitude(knots) + 1;
  const [low, high] = domain?.[0] ?? [-far, far];
  const inside = [...new Set([low, 0, high, ...knots])].filter((x) => x >= low && x <= high).toSorted((x, y) => x - y);
  const between = inside.slice(1).map((x, i) => x / 2 + inside[i] / 2);
  return [...inside, ...between, ...(domain ? [] : [-1e15 * far, 1e15 * far])].map((x) => [x]);
}

interface Search {
  readonly difference?: Comparison;
  /** Whether they agree at every point, with rounding small enough for agreement to mean something. */
  readonly conclusive: boolean;
}

function search(
  networks: Pair,
  evaluators: readonly Evaluator[],
  points: Iterable<number[]>,
  domain?: readonly Range[],
): Search {
  const [outputs, cost] = [outputCount(networks[0]), costOfPoint(networks)];
  const size = Math.max(1, Math.min(32, Math.floor(1e7 / cost)));
  const source = points[Symbol.iterator]();
  const gaps: { gap: number; value: number; distance: number }[] = [];
  let difference: Comparison | undefined;
  let clearest = 1;
  for (let work = 0; work < WORK && clearest < CLEAR_GAP; work += size * cost) {
    const batch: number[][] = [];
    for (let next; batch.length < size && !(next = source.next()).done;) {
      batch.push(clamped(next.value, domain));
    }
    if (batch.length === 0) {
      const typical = largestMagnitude(gaps.map(({ value, distance }) => value / distance));
      const small = gaps.every(({ gap, distance }) => gap / distance <= VISIBLE * typical);
      return { difference, conclusive: small && !difference };
    }
    const [a, b] = evaluators.map((evaluate) => evaluate(batch));
    let best = -1;
    a.forEach((output, i) => {
      const { value, error } = minus(output, b[i]);
      const point = Math.floor(i / outputs);
      const distance = 1 + largestMagnitude(batch[point]);
      gaps.push({ gap: error < Infinity ? Math.abs(value) : NaN, value: output.value, distance });
      if (clearest < CLEAR_GAP && distance < Infinity && Math.abs(value) / error > clearest)
        [best, clearest] = [point, Math.abs(value) / error];
    });
    if (best >= 0) {
      const [first, second] = [a, b].map((all) => all.slice(best * outputs, (best + 1) * outputs).map((y) => y.value));
      difference = { verdict: "different", witness: batch[best], a: first, b: second };
    }
  }
  return { difference, conclusive: false };
}

const unknown = (reason: string): Comparison => ({ verdict: "unknown", reason });

function decide(networks: Pair, domain?: readonly Range[]): Comparison {
  const patches = patchesOf(networks, CHECK_WORK, domain);
  // On a domain where the function is all but flat, its changes elsewhere give the scale.
  const close =
    agree(networks, patches) || (!!domain && agree(networks, [...patches, ...patchesOf(networks, CHECK_WORK)]));
  const moves = provingMoves(networks, domain);
  if (moves && close) return { verdict: "equivalent", moves };
  const swept = [withoutSpecks(networks[0]), withoutSpecks(networks[1])] as const;
  const isSweptSame = close && networks.every((network, s) => agree([network, swept[s]], patches, ORDINARY_NOISE));
  const withoutRounding = (slack: number): Comparison | undefined => {
    const others = isSweptSame && provingMoves(swept, domain, slack);
    return others ? { verdict: "equivalent", moves: ["drop weights that rounding hides", ...others] } : undefined;
  };
  const proven = withoutRounding(1);
  if (proven) return proven;

  const layers = networks.map((network) => roundedLayers(network));
  const strict = networks.map((network, s) => evaluator(network, layers[s]));
  const lenient = networks.map((network, s) => evaluator(network, afterMerges(layers[s])));
  const decisive = decisivePoints(networks, domain);
  const points = patches.flatMap((patch) => patch.points);
  // Only a gap too small to see, beside all that the function does, may be put down to digits lost in merges.
  const difference =
    search(networks, lenient, probes(networks, domain), domain).difference ??
    search(networks, lenient, points, domain).difference ??
    search(networks, lenient, decisive ?? [], domain).difference ??
    search(networks, strict, visibleGaps(networks, [{ points, radius: Infinity }], MOST_LOST), domain).difference;
  if (difference) return difference;
  if (!close) {
    return unknown(
      "Their outputs differ, but by no more than rounding could cause: the weights or biases are too large, for what the networks compute, to tell.",
    );
  }
  const fitted = withoutRounding(FITTED_SLACK);
  if (fitted) return fitted;
  if (decisive && search(networks, strict, decisive, domain).conclusive)
    return { verdict: "equivalent", moves: ["rebuild the same knots and slopes from other units"] };
  return unknown(
    "No known symmetry turns one network into the other, but no input was found where they differ by more than rounding could explain.",
  );
}

/** The inputs that both networks take, or undefined if there are none. */
function sharedInputs(networks: Pair): Range[] | undefined {
  const [first, second] = networks.map((network) => columnsOf(network, "inputs").map(signOf));
  if (first.some((sign, k) => sign * second[k] < 0)) return undefined;
  return first.map((sign, k) => {
    const shared = sign || second[k];
    return shared > 0
      ? [LEAST_MAGNITUDE, 1 / LEAST_MAGNITUDE]
      : shared < 0
        ? [-1 / LEAST_MAGNITUDE, -LEAST_MAGNITUDE]
        : [-Infinity, Infinity];
  });
}

/** Looks for a witness in the user's units, among the points that each network's own encoding suggests. */
function decodedDifference(
  networks: Pair,
  limits: readonly Range[],
  domain?: readonly Range[],
): Comparison | undefined {
  const random = new Random("levels");
  const counts = columnsOf(networks[0], "inputs").map((column) => levelsOf(column)?.length);
  const lenient = networks.map((network) => evaluator(network, afterMerges(roundedLayers(network))));
  function* points(network: Network): Generator<number[]> {
    const inner = withinEncoding(network);
    for (const point of probes([inner, inner], domain && encodedDomain(network, domain))) {
      const nearest = decodedPoint(network, point);
      yield nearest;
      // Few probes lie nearest to the first level.
      if (counts.some(Boolean)) yield nearest.map((x, k) => (counts[k] ? random.integer(counts[k]) : x));
    }
  }
  return (
    search(networks, lenient, points(networks[0]), limits).difference ??
    search(networks, lenient, points(networks[1]), limits).difference
  );
}

/** Every input that the network takes, if all its columns are categorical and there are not too many. */
function everyCombination(network: Network): number[][] | undefined {
  let points: number[][] = [[]];
  for (const levels of columnsOf(network, "inputs").map(levelsOf)) {
    if (!levels || points.length * levels.length > MOST_COMBINATIONS) return undefined;
    points = points.flatMap((point) => levels.map((_, level) => [...point, level]));
  }
  return points;
}

/** For layers that are not known to be one function. A gap between an indicator's 0 and 1 is no witness. */
function decideOnLevels(networks: Pair, limits: readonly Range[], domain?: readonly Range[]): Comparison {
  const all = everyCombination(networks[0]);
  if (all) {
    const lenient = networks.map((network) => evaluator(network, afterMerges(roundedLayers(network))));
    const { difference } = search(networks, lenient, all);
    if (difference) return difference;
    const inner = [withinEncoding(networks[0]), withinEncoding(networks[1])] as const;
    const points = toRows(encoded(networks[0].encoding?.inputs, toMatrix(all, "The levels")));
    if (agree(inner, [{ points, radius: 1 }], ORDINARY_NOISE))
      return { verdict: "equivalent", moves: ["give the same outputs at every level"] };
  }
  return (
    decodedDifference(networks, limits, domain) ??
    unknown(
      "No known symmetry turns one network into the other, but no input was found, at any level, where they differ by more than rounding could explain.",
    )
  );
}

/** One encoding is undone on both sides. Between two encodings no proof is known, so only a witness decides. */
function decideEncoded(networks: Pair, domain?: readonly Range[]): Comparison {
  const [innerDomain] = networks.map((network) => domain && encodedDomain(network, domain));
  const limits = domain ?? sharedInputs(networks);
  if (!limits)
    return unknown("No input suits both: one network's log scale takes values above 0, and the other's below.");
  if (!sameEncoding(...networks)) {
    return (
      decodedDifference(networks, limits, domain) ??
      unknown(
        "The networks do not have the same log scales, so no symmetry turns one into the other, but no input was found where they differ by more than rounding could explain.",
      )
    );
  }
  const inner = decide([withinEncoding(networks[0]), withinEncoding(networks[1])], innerDomain);
  if (inner.verdict !== "equivalent" && hasLevels(networks[0].encoding?.inputs))
    return decideOnLevels(networks, limits, domain);
  if (inner.verdict !== "different") return inner;
  // Decoding can overflow, or round the gap away, so the witness is tried again.
  const strict = networks.map((network) => evaluator(network, roundedLayers(network)));
  return (
    search(networks, strict, [decodedPoint(networks[0], inner.witness)], limits).difference ??
    decodedDifference(networks, limits, domain) ??
    unknown("Their layers differ, but no input was found where float64 can show it on both sides of the log scales.")
  );
}

/** Equal logits give equal probabilities, but so can others, so only a plain gap in those is a difference. */
function decideLinked(networks: Pair, domain?: readonly Range[]): Comparison {
  const [a, b] = networks.map((network) => network.encoding?.link);
  if (a?.kind !== b?.kind || (String(a?.labels) !== String(b?.labels) && a?.labels && b?.labels))
    return unknown(
      "They are not both classifiers with the same link and labels, so their outputs mean different things.",
    );
  const [first, second] = networks.map((network) => withEncoding(network, { ...network.encoding!, link: undefined }));
  const logits = compareNetworks([first, second], domain);
  if (logits.verdict !== "different") return logits;
  const [ofA, ofB] = networks.map((network) =>
    Array.from(predictions(network, toMatrix([logits.witness], "The witness")).data),
  );
  return ofA.some((value, k) => Math.abs(value - ofB[k]) > PLAIN_GAP)
    ? { ...logits, a: ofA, b: ofB }
    : unknown("Their logits differ, but not their probabilities at the input where that was found.");
}

/** Takes the two in an order of their own, so that the verdict cannot depend on which was given first. */
export function compareNetworks([a, b]: Pair, domain?: readonly Range[]): Comparison {
  const key = ({ layers, scaling, fittedTo, encoding }: Network): string =>
    JSON.stringify([layers, scaling, fittedTo?.domain, encoding]);
  const judge =
    a.encoding?.link || b.encoding?.link ? decideLinked : isEncoded(a) || isEncoded(b) ? decideEncoded : decide;
  if (key(a) <= key(b)) return judge([a, b], domain);
  const result = judge([b, a], domain);
  return result.verdict === "different" ? { ...result, a: result.b, b: result.a } : result;
}
