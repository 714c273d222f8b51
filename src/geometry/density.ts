// The rest of a spectrum, below its known eigenvalues, by stochastic Lanczos quadrature (Ubaru, Chen and Saad). Each
// random vector gives a Gauss rule for the eigenvalues' distribution. An error bar adds the scatter among the rules, at
// 95%, to what one rule cannot resolve.

import type { Basis, Curvature } from "../engine/curvature.ts";
import { eigensystemOf } from "../engine/eigen.ts";
import { gaussRule } from "../engine/gauss-rule.ts";
import { portableMath } from "../engine/math.ts";
import type { CurvatureKind } from "../engine/passes.ts";
import type { Random } from "../engine/random.ts";
import type { Matrix } from "../model/matrix.ts";
import { largestMagnitude, meanWithError, type Range, sum } from "../model/statistics.ts";
import { PRODUCT_FLOOR, type Products, randomSigns } from "./lanczos.ts";

/** `weight` eigenvalues lie about `value`. */
interface Node {
  readonly value: number;
  readonly weight: number;
}

/** In descending order. */
export type Rule = readonly Node[];

/** How many eigenvalues lie in a range. */
export interface Bin {
  readonly from: number;
  readonly to: number;
  readonly count: number;
  readonly error: number;
}

/** For what is orthogonal to the basis, which is left as it was. */
export function* quadrature(
  curvature: Curvature,
  kind: CurvatureKind,
  basis: Basis,
  steps: number,
  scale: number,
  random: Random,
): Products<Rule> {
  const known = basis.count;
  const length = basis.add(randomSigns(curvature.size, random));
  const [diagonal, beside]: number[][] = [[], []];
  do {
    const column = basis.extend(basis.count - 1, kind);
    diagonal.push(column.at(-2)!);
    beside.push(column.at(-1)!);
    yield curvature.productCount;
  } while (diagonal.length < steps && basis.count < basis.capacity && beside.at(-1)! > PRODUCT_FLOOR * scale);
  basis.count = known;
  const order = diagonal.length;
  const data = new Float64Array(order * order);
  diagonal.forEach((value, i) => {
    data[i * order + i] = value;
    if (i > 0) data[i * order + i - 1] = data[(i - 1) * order + i] = beside[i - 1];
  });
  const { values, vectors } = eigensystemOf({ rows: order, columns: order, data });
  return Array.from(values, (value, k) => ({ value, weight: length * length * vectors.data[k] * vectors.data[k] }));
}

/**
 * Two rules for the magnitudes, which err on either side. |λ| has a kink at 0, but is the root of λ², for which Gauss's rule
 * gives too much and Radau's, with a node at 0, too little (Golub and Meurant).
 */
function bracket(rule: Rule): [Rule, Rule] {
  const column = (entry: (node: Node) => number): Matrix => ({
    rows: rule.length,
    columns: 1,
    data: Float64Array.from(rule, entry),
  });
  const x = column(({ value }) => value * value);
  const ruleFor = (weights: Matrix, most: number, perSquare: boolean): Rule => {
    for (let count = most; count > 0; count--) {
      const nodes = gaussRule({ x, y: x, weights }, count);
      if (!nodes) continue;
      return Array.from(nodes.x.data, (square, k) => ({
        value: Math.sqrt(Math.max(0, square)),
        weight: square > 0 ? (nodes.weights!.data[k] * rule.length) / count / (perSquare ? square : 1) : 0,
      }));
    }
    return rule;
  };
  return [
    ruleFor(
      column(({ value, weight }) => weight * value * value),
      (rule.length - 2) >> 1,
      true,
    ),
    ruleFor(
      column(({ weight }) => weight),
      rule.length >> 1,
      false,
    ),
  ];
}

function entropyOf(rule: Rule): number {
  const { log } = portableMath();
  const nodes = rule.filter(({ value }) => value !== 0);
  const total = sum(nodes.map(({ value, weight }) => weight * Math.abs(value)));
  return -sum(nodes.map(({ value, weight }) => ((weight * Math.abs(value)) / total) * log(Math.abs(value) / total)));
}

/** The range in which the effective rank lies, 19 times in 20 at least. */
export function effectiveRankRange(known: readonly number[], rules: readonly Rule[], size: number): Range {
  const brackets = rules.map(bracket);
  const exact = known.map((value) => ({ value, weight: 1 }));
  const [low, high] = [0, 1].map((side) => meanWithError(brackets.map((pair) => entropyOf([...exact, ...pair[side]]))));
  const { exp } = portableMath();
  return [
    Math.max(1, exp(Math.min(low.mean - low.error, high.mean - high.error))),
    Math.min(size, exp(Math.max(low.mean + low.error, high.mean + high.error))),
  ];
}

/** The true count above an edge is within the weight of the nodes on either side of it (Chebyshev, Markov and Stieltjes). */
function countAbove(rule: Rule, edge: number): { count: number; slack: number } {
  const above = rule.filter(({ value }) => value > edge);
  const slack = Math.max(above.at(-1)?.weight ?? 0, rule[above.length]?.weight ?? 0);
  return { count: sum(above.map(({ weight }) => weight)), slack };
}

/** Bins of half a decade on either side of 0, and one around 0 for all that the rules cannot tell apart. */
export function densityOf(known: readonly number[], rules: readonly Rule[], size: number): Bin[] {
  const { log10, pow } = portableMath();
  const all = [...known, ...rules.flat().map(({ value }) => value)];
  const slackAt = (edge: number): number => sum(rules.map((rule) => countAbove(rule, edge).slack)) / rules.length;
  const [upper, lower] = [1, -1].map((sign) => {
    const end = Math.max(PRODUCT_FLOOR * largestMagnitude(all), ...all.map((value) => sign * value));
    const edges = [sign * pow(10, (Math.floor(2 * log10(end)) + 1) / 2)];
    for (let edge = edges[0] / Math.sqrt(10); edges.length < 24 && slackAt(edge) < size / 20; edge /= Math.sqrt(10))
      edges.push(edge);
    return edges;
  });
  const edges = [...lower, ...upper.toReversed()];
  const isOuter = (k: number): boolean => k === 0 || k === edges.length - 1;
  return edges.slice(1).map((to, k) => {
    const from = edges[k];
    const { mean, error } = meanWithError(
      rules.map((rule) => countAbove(rule, from).count - countAbove(rule, to).count),
    );
    // Nothing lies beyond the largest eigenvalue, and only the known ones beyond the last of those.
    const slack = sum([k, k + 1].map((end) => (isOuter(end) || edges[end] >= known.at(-1)! ? 0 : slackAt(edges[end]))));
    return {
      from,
      to,
      count: mean + known.filter((value) => value > from && value <= to).length,
      error: error + slack,
    };
  });
}
