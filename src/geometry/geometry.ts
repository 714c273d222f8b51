import {
  curvatureEigenvalues,
  eigensystemOf,
  gaussNewtonEigensystem,
  gaussNewtonEigenvalues,
  gramEigenvalues,
} from "../engine/eigen.ts";
import { curvatureOf } from "../engine/passes.ts";
import type { Dataset } from "../model/dataset.ts";
import { LIMITS } from "../model/limits.ts";
import { columnOf, type Matrix } from "../model/matrix.ts";
import { type Network, parameterCount } from "../model/network.ts";
import { sum } from "../model/statistics.ts";
import { assembledFloor, assembledSpectrum, determinedThreshold, jacobianSpectrum, type Spectrum } from "./spectrum.ts";

/** A unit eigenvector of the Gauss–Newton matrix, in the flat order of the parameters. */
export interface Direction {
  readonly eigenvalue: number;
  readonly vector: number[];
}

export interface Geometry {
  readonly hessian: Spectrum;
  readonly gaussNewton: Spectrum;
  /** The directions that change the function most and least; null above 500 parameters, where they cost too much. */
  readonly stiffest: Direction | null;
  readonly sloppiest: Direction | null;
  /** If asked for: every such direction, stiffest first. */
  readonly eigenvectors?: number[][];
}

const MOST_WITH_DIRECTIONS = 500;

export function hessianSpectrum(network: Network, data: Dataset, diagonal?: Float64Array): Spectrum {
  return assembledSpectrum(curvatureEigenvalues("hessian", network, data, diagonal));
}

/** The Gauss–Newton eigenvalues of the determined directions. The `assembled` ones serve if they resolve the threshold. */
export function determinedEigenvalues(
  tolerance: number,
  assembled: Float64Array,
  problem: () => readonly [Network, Dataset],
): number[] {
  const threshold = determinedThreshold(tolerance);
  const values =
    assembledFloor(assembled) < threshold / 10 ? assembled : gaussNewtonOf(...problem(), false).spectrum.eigenvalues;
  return Array.from(values).filter((value) => value > threshold);
}

/** Multiplications that the Jacobian's factorisation may take: always, and if the assembled matrix leaves some unresolved. */
const JACOBIAN_WORK = { always: 3e8, ifNeeded: 2e9 };
/** An assembled eigenvalue this many times over the floor has all the digits that are ever shown. */
const WELL_RESOLVED = 1e3;

/** Multiplications for `gramSpectrum`, roughly. Infinite unless the data has the fewer values, and few enough. */
export function gramWork(network: Network, data: Dataset): number {
  const values = data.y.data.length;
  if (values >= parameterCount(network) || values > LIMITS.matrixOrder) return Infinity;
  return values * values * (values + sum(network.layers.map(({ weights }) => weights.length + weights[0].length)) / 2);
}

/** The whole Gauss–Newton spectrum, from JJᵀ. */
export function gramSpectrum(network: Network, data: Dataset): Spectrum {
  const spectrum = assembledSpectrum(gramEigenvalues(network, data));
  const { eigenvalues, noiseFloor } = spectrum;
  const zeros = Array<number>(parameterCount(network) - eigenvalues.length).fill(0);
  return {
    ...spectrum,
    eigenvalues: eigenvalues.map((value) => Math.max(0, value)).concat(zeros),
    unresolved: spectrum.unresolved + zeros.length,
    singularValueRatio: noiseFloor > 0 ? eigenvalues[0] / noiseFloor : null,
  };
}

/** From the Jacobian where that is cheap or worth its cost, since it resolves twice the decades; else from JᵀJ. */
export function gaussNewtonOf(
  network: Network,
  data: Dataset,
  withVectors: boolean,
): { spectrum: Spectrum; vectors?: Matrix } {
  const [count, values] = [parameterCount(network), data.y.data.length];
  const order = Math.min(count, values);
  const work = count * order * (values + 4 * order);
  const isLarge = work > JACOBIAN_WORK.ifNeeded || count > LIMITS.matrixOrder;
  if (isLarge && !withVectors && gramWork(network, data) < Infinity) return { spectrum: gramSpectrum(network, data) };
  if (work > JACOBIAN_WORK.always) {
    const system = withVectors ? eigensystemOf(curvatureOf("gaussNewton", network, data)) : undefined;
    const assembled = system?.values ?? curvatureEigenvalues("gaussNewton", network, data);
    if (work > JACOBIAN_WORK.ifNeeded || assembled.at(-1)! > WELL_RESOLVED * assembledFloor(assembled))
      return { spectrum: assembledSpectrum(assembled), vectors: system?.vectors };
  }
  const system = withVectors ? gaussNewtonEigensystem(network, data) : undefined;
  return {
    spectrum: jacobianSpectrum(system?.values ?? gaussNewtonEigenvalues(network, data)),
    vectors: system?.vectors,
  };
}

/** The Hessian's `diagonal` is written, if one is given. */
export function geometryOf(
  network: Network,
  data: Dataset,
  withEigenvectors = false,
  diagonal?: Float64Array,
): Geometry {
  const hessian = hessianSpectrum(network, data, diagonal);
  const count = parameterCount(network);
  const { spectrum: gaussNewton, vectors } = gaussNewtonOf(network, data, count <= MOST_WITH_DIRECTIONS);
  if (!vectors) return { hessian, gaussNewton, stiffest: null, sloppiest: null };
  const direction = (k: number): Direction => ({
    eigenvalue: gaussNewton.eigenvalues[k],
    vector: Array.from(columnOf(vectors, k)),
  });
  return {
    hessian,
    gaussNewton,
    stiffest: direction(0),
    sloppiest: direction(count - 1),
    ...(withEigenvectors && { eigenvectors: gaussNewton.eigenvalues.map((_, k) => direction(k).vector) }),
  };
}
