// The spectra that `analyze` gives. This decides, by cost, between the whole matrices and products with them.

import { type Basis, Curvature, productWork } from "../engine/curvature.ts";
import { eigensystemOf } from "../engine/eigen.ts";
import { type CurvatureKind, curvatureOf } from "../engine/passes.ts";
import { Random } from "../engine/random.ts";
import type { Dataset } from "../model/dataset.ts";
import { LIMITS } from "../model/limits.ts";
import { columnOf } from "../model/matrix.ts";
import { type Network, parameterCount } from "../model/network.ts";
import { largestMagnitude, type Range, sum } from "../model/statistics.ts";
import { type Bin, densityOf, effectiveRankRange, quadrature, type Rule } from "./density.ts";
import { type Geometry, geometryOf, gramSpectrum, gramWork } from "./geometry.ts";
import { basisCapacity, type Eigenvalue, Lanczos, PRODUCT_FLOOR, type Products } from "./lanczos.ts";
import type { Spectrum } from "./spectrum.ts";
import { byLayer, exactTraces, type Trace, tracesOf } from "./traces.ts";

/** If it is not `complete`, `eigenvalues` are only the largest, and the figures that could not be had are null. */
export interface AnalysedSpectrum extends Spectrum, Trace {
  readonly complete: boolean;
  /** For eigenvalues that were found by iteration: how far off each may be. */
  readonly errors?: number[];
  /** If asked for with `top`: a unit vector for each eigenvalue, in the flat order of the parameters. */
  readonly eigenvectors?: number[][];
  /** If the Hessian's spectrum is not complete: its lowest eigenvalue. */
  readonly lowest?: Eigenvalue;
  /** Only if `effectiveRank` is estimated. The truth is in this range, 19 times in 20 at least. */
  readonly effectiveRankRange?: Range;
  /** Estimated, with it. */
  readonly density?: Bin[];
}

export interface Spectra extends Geometry {
  readonly hessian: AnalysedSpectrum;
  readonly gaussNewton: AnalysedSpectrum;
  /** The Hessian's trace over each layer's parameters. */
  readonly layers: Trace[];
}

export interface SpectraOptions {
  /** Only this many of the largest eigenvalues. By default all, or 10 if there are over 8,000 parameters. */
  readonly top?: number;
  /** Whether to estimate the rest of a spectrum that is not complete. By default, unless `top` is given. */
  readonly density?: boolean;
  /** False spares the products with the Gauss–Newton matrix, and leaves its `eigenvalues` empty where they would take those. */
  readonly gaussNewton?: boolean;
  /** Also give the `top` eigenvectors, or else every one of the Gauss–Newton matrix, for up to 500 parameters. */
  readonly eigenvectors?: boolean;
}

const DEFAULT_TOP = 10;
/** A quadrature takes the steps that the work allows, within these. */
const QUADRATURE = { rules: 4, work: 3e10, steps: [12, 60] };

const NOT_TAKEN = {
  eigenvalues: [],
  complete: false,
  noiseFloor: 0,
  unresolved: 0,
  effectiveRank: null,
  singularValueRatio: null,
};

/** About as many as the largest eigenvalues take. */
function productsFor(top: number): number {
  return 20 + 2 * top;
}

/** Rough, for a progress bar. Zero if the whole matrices serve. */
export function expectedProducts(network: Network, data: Dataset, { top, density = !top }: SpectraOptions): number {
  const size = parameterCount(network);
  const count = 2 * productsFor(top ?? DEFAULT_TOP) + (density ? 2 * QUADRATURE.rules * stepsFor(network, data) : 0);
  const wholeWork = size * size * (data.x.rows + 2 * size);
  const isCheaper =
    top !== undefined && size > 4 * basisCapacity(top, size) && count * productWork(network, data) < wholeWork;
  return size > LIMITS.matrixOrder || isCheaper ? count : 0;
}

function stepsFor(network: Network, data: Dataset): number {
  const [fewest, most] = QUADRATURE.steps;
  return Math.max(fewest, Math.min(most, Math.floor(QUADRATURE.work / QUADRATURE.rules / productWork(network, data))));
}

function cutTo(top: number | undefined, spectrum: Spectrum, trace: Trace): AnalysedSpectrum {
  const { eigenvalues } = spectrum;
  return {
    ...spectrum,
    eigenvalues: eigenvalues.slice(0, top),
    complete: (top ?? Infinity) >= eigenvalues.length,
    ...trace,
  };
}

export function wholeSpectra(network: Network, data: Dataset, { top, eigenvectors }: SpectraOptions): Spectra {
  const diagonal = new Float64Array(parameterCount(network));
  const geometry = geometryOf(network, data, eigenvectors && !top, diagonal);
  const { whole, layers } = exactTraces(byLayer(network, diagonal));
  const vectorsOf = (kind: CurvatureKind): Pick<AnalysedSpectrum, "eigenvectors"> => {
    if (!top || !eigenvectors) return {};
    const { vectors } = eigensystemOf(curvatureOf(kind, network, data));
    return {
      eigenvectors: Array.from({ length: Math.min(top, vectors.columns) }, (_, k) => Array.from(columnOf(vectors, k))),
    };
  };
  const hessian = cutTo(top, geometry.hessian, whole);
  const lowest = { value: geometry.hessian.eigenvalues.at(-1)!, error: hessian.noiseFloor };
  return {
    ...geometry,
    hessian: { ...hessian, ...(!hessian.complete && { lowest }), ...vectorsOf("hessian") },
    gaussNewton: {
      ...cutTo(top, geometry.gaussNewton, { trace: sum(geometry.gaussNewton.eigenvalues) }),
      ...vectorsOf("gaussNewton"),
    },
    layers,
  };
}

/** `steps` are those of each quadrature, and 0 for none. */
function* byProducts(
  curvature: Curvature,
  kind: CurvatureKind,
  basis: Basis,
  { top, steps, eigenvectors }: { top: number; steps: number; eigenvectors?: boolean },
): Products<Omit<AnalysedSpectrum, "trace">> {
  const random = new Random("spectrum", kind);
  const lanczos = new Lanczos(curvature, kind, basis, random);
  const found = yield* lanczos.largest(top);
  const lowest = steps > 0 && kind === "hessian" ? yield* lanczos.lowest(top) : undefined;
  const scale = largestMagnitude([...found.map(({ value }) => value), lowest?.value ?? 0]);
  const noiseFloor = PRODUCT_FLOOR * scale;
  const resolved = (value: number): number => (Math.abs(value) > noiseFloor ? value : 0);
  const eigenvalues = found.map(({ value }) => resolved(value));
  lanczos.keepEigenvectors(top);
  const rules: Rule[] = [];
  while (steps > 0 && scale > 0 && rules.length < QUADRATURE.rules)
    rules.push(yield* quadrature(curvature, kind, basis, steps, scale, random));
  const range = rules.length > 0 ? effectiveRankRange(eigenvalues, rules, curvature.size) : undefined;
  return {
    eigenvalues,
    complete: false,
    errors: found.map(({ error }) => error),
    noiseFloor,
    unresolved: eigenvalues.filter((value) => value === 0).length,
    effectiveRank: range ? Math.sqrt(range[0] * range[1]) : null,
    singularValueRatio: null,
    ...(lowest && { lowest: { ...lowest, value: resolved(lowest.value) } }),
    ...(range && { effectiveRankRange: range, density: densityOf(eigenvalues, rules, curvature.size) }),
    ...(eigenvectors && { eigenvectors: eigenvalues.map((_, k) => Array.from(basis.vector(k))) }),
  };
}

/** Yields the count of products so far. */
export function* spectraByProducts(network: Network, data: Dataset, options: SpectraOptions): Products<Spectra> {
  const { top = DEFAULT_TOP, density = !options.top, eigenvectors, gaussNewton = true } = options;
  const budget = options.top ? productsFor(top) * productWork(network, data) : Infinity;
  // It comes first, so that its memory is free again for the rest.
  const whole =
    gaussNewton && !eigenvectors && gramWork(network, data) < budget ? gramSpectrum(network, data) : undefined;
  const curvature = new Curvature(network, data);
  const traces = yield* tracesOf(curvature, network, data, new Random("trace"));
  const basis = curvature.newBasis(basisCapacity(top, curvature.size));
  const request = { top, steps: density ? stepsFor(network, data) : 0, eigenvectors };
  return {
    hessian: { ...(yield* byProducts(curvature, "hessian", basis, request)), ...traces.hessian.whole },
    gaussNewton: whole
      ? cutTo(options.top, whole, { trace: sum(whole.eigenvalues) })
      : {
          ...(gaussNewton ? yield* byProducts(curvature, "gaussNewton", basis, request) : NOT_TAKEN),
          ...traces.gaussNewton.whole,
        },
    stiffest: null,
    sloppiest: null,
    layers: traces.hessian.layers,
  };
}
