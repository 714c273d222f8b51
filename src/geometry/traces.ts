// Traces without the matrices. The Gauss–Newton matrix's is exact, and what the Hessian adds is by Hutchinson's estimate.

import { type Curvature, type ProductKind, productWork } from "../engine/curvature.ts";
import type { Random } from "../engine/random.ts";
import { isReluLike } from "../model/activation.ts";
import type { Dataset } from "../model/dataset.ts";
import { layerParameterCount, type Network, parameterCount } from "../model/network.ts";
import { meanWithError, sum } from "../model/statistics.ts";
import { type Products, randomSigns } from "./lanczos.ts";

export interface Trace {
  readonly trace: number;
  /** Only if it is estimated: the half-width of a 95% interval. */
  readonly traceError?: number;
}

export interface Traces {
  readonly whole: Trace;
  readonly layers: Trace[];
}

const PROBES = 12;

/** Sums of values that are in the flat order of the parameters. */
export function byLayer({ layers }: Network, values: Float64Array): number[] {
  let at = 0;
  return layers.map((layer) => sum(values.subarray(at, (at += layerParameterCount(layer)))));
}

export function exactTraces(layers: readonly number[]): Traces {
  return { whole: { trace: sum(layers) }, layers: layers.map((trace) => ({ trace })) };
}

function* estimated(
  curvature: Curvature,
  kind: ProductKind,
  network: Network,
  known: readonly number[],
  random: Random,
): Products<Traces> {
  const draws: number[][] = [];
  while (draws.length < PROBES) {
    const signs = randomSigns(curvature.size, random);
    const terms = curvature.times(signs, kind).map((value, p) => value * signs[p]);
    draws.push(byLayer(network, terms).map((part, l) => part + (known[l] ?? 0)));
    yield curvature.productCount;
  }
  const traceOf = (values: readonly number[]): Trace => {
    const { mean, error } = meanWithError(values);
    return { trace: mean, traceError: error };
  };
  return {
    whole: traceOf(draws.map(sum)),
    layers: network.layers.map((_, l) => traceOf(draws.map((draw) => draw[l]))),
  };
}

export function* tracesOf(
  curvature: Curvature,
  network: Network,
  data: Dataset,
  random: Random,
): Products<{ hessian: Traces; gaussNewton: Traces }> {
  // The exact one takes a backward pass for each output.
  const passes = data.y.data.length * (parameterCount(network) - layerParameterCount(network.layers[0]));
  const exact = passes <= PROBES * productWork(network, data) ? Array.from(curvature.traces()) : undefined;
  const gaussNewton = exact ? exactTraces(exact) : yield* estimated(curvature, "gaussNewton", network, [], random);
  // Without a second derivative in any unit, the two have one diagonal.
  const isStraight = (l: number): boolean =>
    network.layers.slice(l).every(({ activation }) => activation === "identity" || isReluLike(activation));
  if (isStraight(0)) return { hessian: gaussNewton, gaussNewton };
  const { whole, layers } = yield* estimated(curvature, exact ? "difference" : "hessian", network, exact ?? [], random);
  return {
    hessian: { whole, layers: layers.map((one, l) => (isStraight(l) ? gaussNewton.layers[l] : one)) },
    gaussNewton,
  };
}
