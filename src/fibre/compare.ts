// Whether two networks are one function: a proof, an input that tells them apart, or neither.

import { Random } from "../engine/random.ts";
import { InputError } from "../model/errors.ts";
import { hiddenWidths, inputCount, type Network, outputCount, parameterCount } from "../model/network.ts";
import { noScaling } from "../model/scaling.ts";
import { largestMagnitude, norm, type Range, sum } from "../model/statistics.ts";
import { isPiecewiseLinear, linearPieces } from "./knots.ts";
import { provingMoves } from "./proof.ts";
import { evaluator } from "./rounded-layers.ts";
import { minus } from "./rounded.ts";

export type Comparison =
  | { readonly verdict: "equivalent"; readonly moves: string[] }
  | { readonly verdict: "different"; readonly witness: number[]; readonly a: number[]; readonly b: number[] }
  | { readonly verdict: "unknown"; readonly reason: string };

type Pair = readonly [Network, Network];

/** What one search may cost, in multiplications; an activation counts as `UNIT_COST` of them. */
const WORK = 2e9;
const UNIT_COST = 100;
const ROUNDS = 40;
/** The search for a witness goes on until its gap is this many times the rounding. */
const CLEAR_GAP = 1e6;

function costOfPoint(networks: Pair): number {
  return sum(networks.map((n) => parameterCount(n) + UNIT_COST * (sum(hiddenWidths(n)) + outputCount(n))));
}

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
  /** Whether every point was tried, with rounding small enough for agreement to mean something. */
  readonly conclusive: boolean;
}

function search(networks: Pair, points: Iterable<number[]>, domain?: readonly Range[]): Search {
  const [evaluators, outputs, cost] = [networks.map(evaluator), outputCount(networks[0]), costOfPoint(networks)];
  const size = Math.max(1, Math.min(32, Math.floor(1e7 / cost)));
  const source = points[Symbol.iterator]();
  const gaps: { gap: number; value: number; distance: number }[] = [];
  let difference: Comparison | undefined;
  let clearest = 1;
  for (let work = 0; work < WORK && clearest < CLEAR_GAP; work += size * cost) {
    const batch: number[][] = [];
    for (let next; batch.length < size && !(next = source.next()).done;) {
      batch.push(next.value.map((x, k) => (domain ? Math.min(Math.max(x, domain[k][0]), domain[k][1]) : x)));
    }
    if (batch.length === 0) {
      const typical = largestMagnitude(gaps.map(({ value, distance }) => value / distance));
      return { difference, conclusive: gaps.every(({ gap, distance }) => gap / distance <= 1e-6 * typical) };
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

export function compareNetworks(networks: Pair, domain?: readonly Range[]): Comparison {
  const moves = provingMoves(networks, domain);
  if (moves) return { verdict: "equivalent", moves };
  const { difference } = search(networks, probes(networks, domain), domain);
  if (difference) return difference;
  const points = decisivePoints(networks, domain);
  const decided = points && search(networks, points, domain);
  if (decided?.difference) return decided.difference;
  if (decided?.conclusive)
    return { verdict: "equivalent", moves: ["rebuild the same knots and slopes from other units"] };
  return {
    verdict: "unknown",
    reason:
      "No known symmetry turns one network into the other, but no input was found where they differ by more than rounding.",
  };
}
