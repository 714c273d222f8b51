import { curvatureEigenvalues, gaussNewtonEigensystem, gaussNewtonEigenvalues } from "../engine/eigen.ts";
import type { Dataset } from "../model/dataset.ts";
import { columnOf } from "../model/matrix.ts";
import { type Network, parameterCount } from "../model/network.ts";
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

export function hessianSpectrum(network: Network, data: Dataset): Spectrum {
  return assembledSpectrum(curvatureEigenvalues("hessian", network, data));
}

/** The Gauss–Newton eigenvalues of the determined directions. The `assembled` ones serve if they resolve the threshold. */
export function determinedEigenvalues(
  tolerance: number,
  assembled: Float64Array,
  problem: () => readonly [Network, Dataset],
): number[] {
  const threshold = determinedThreshold(tolerance);
  const values = assembledFloor(assembled) < threshold / 10 ? assembled : gaussNewtonEigenvalues(...problem());
  return Array.from(values).filter((value) => value > threshold);
}

export function geometryOf(network: Network, data: Dataset, withEigenvectors = false): Geometry {
  const hessian = hessianSpectrum(network, data);
  const count = parameterCount(network);
  if (count > MOST_WITH_DIRECTIONS) {
    return {
      hessian,
      gaussNewton: jacobianSpectrum(gaussNewtonEigenvalues(network, data)),
      stiffest: null,
      sloppiest: null,
    };
  }
  const { values, vectors } = gaussNewtonEigensystem(network, data);
  const gaussNewton = jacobianSpectrum(values);
  const direction = (k: number): Direction => ({
    eigenvalue: gaussNewton.eigenvalues[k],
    vector: Array.from(columnOf(vectors, k)),
  });
  return {
    hessian,
    gaussNewton,
    stiffest: direction(0),
    sloppiest: direction(count - 1),
    ...(withEigenvectors && { eigenvectors: Array.from(values, (_, k) => direction(k).vector) }),
  };
}
