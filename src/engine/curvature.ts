// A network's curvature on data, as an operator that stays loaded. It has a core of its own, which goes with it.

import type { Dataset } from "../model/dataset.ts";
import { checkLimit } from "../model/limits.ts";
import { firstNonFinite, type Matrix } from "../model/matrix.ts";
import { layerParameterCount, type Network, parameterCount } from "../model/network.ts";
import { type Address, type Core, instantiate } from "./core.ts";
import { type CurvatureKind, curvatureOverflow } from "./passes.ts";
import { readVector, view, viewMatrix, writeNetwork, writeSamples, writeVector } from "./transfer.ts";

/** `difference` is the Hessian minus the Gauss–Newton matrix. */
export type ProductKind = CurvatureKind | "difference";

/** Multiplications in one product with the Hessian, roughly. */
export function productWork(network: Network, { x }: Dataset): number {
  return x.rows * (6 * parameterCount(network) - 4 * layerParameterCount(network.layers[0]));
}

/** Orthonormal vectors in the core. */
export interface Basis {
  /** How many there are. Lowering it drops the last ones. */
  count: number;
  readonly capacity: number;
  /** Adds the part of a vector that is new, and returns that part's norm. */
  add(vector: Float64Array): number;
  /** Multiplies one of them by the matrix. Returns the product's share along each, and last along the new one, which it adds. */
  extend(index: number, kind: CurvatureKind): Float64Array;
  /** Replaces them by combinations, one for each row of `weights`. */
  recombine(weights: Matrix): void;
  vector(index: number): Float64Array;
}

export class Curvature {
  /** The order of the matrix. */
  readonly size: number;
  /** How many products have been taken. */
  productCount = 0;
  private readonly core: Core = instantiate();
  private readonly products: Address;
  private readonly depth: number;
  private readonly given: Address;
  private readonly result: Address;

  constructor(network: Network, data: Dataset) {
    const { core } = this;
    this.size = parameterCount(network);
    this.depth = network.layers.length;
    this.products = core.newProducts(writeNetwork(core, network), writeSamples(core, data, network.scaling));
    [this.given, this.result] = [core.newVector(this.size), core.newVector(this.size)];
  }

  times(vector: ArrayLike<number>, kind: ProductKind): Float64Array {
    view(this.core, this.given, this.size).set(vector);
    this.multiply(this.result, this.given, kind);
    const product = readVector(this.core, this.result, this.size);
    if (firstNonFinite(product) >= 0) throw curvatureOverflow();
    return product;
  }

  /** The Gauss–Newton matrix's, for each layer. */
  traces(): Float64Array {
    const out = this.core.newVector(this.depth);
    this.core.outerTraces(this.products, out);
    return readVector(this.core, out, this.depth);
  }

  newBasis(capacity: number): Basis {
    const { core, size } = this;
    checkLimit("values", capacity * size, "numbers for the eigenvectors", "Ask for fewer with --top.");
    // A matrix has a spare row after its last.
    const matrix = core.newMatrix(capacity - 1, size);
    const shares = core.newVector(capacity);
    const { stride } = viewMatrix(core, matrix);
    const row = (index: number): Address => core.matrixValues(matrix) + 8 * index * stride;
    const admit = (): Float64Array => {
      view(core, shares, capacity).fill(0);
      const norm = core.orthonormalise(matrix, basis.count, shares);
      if (!Number.isFinite(norm)) throw curvatureOverflow();
      return Float64Array.of(...view(core, shares, basis.count++), norm);
    };
    const basis: Basis = {
      count: 0,
      capacity,
      add(vector) {
        view(core, row(basis.count), size).set(vector);
        return admit().at(-1)!;
      },
      extend: (index, kind) => {
        this.multiply(row(basis.count), row(index), kind);
        return admit();
      },
      recombine({ rows, columns, data }) {
        core.recombine(matrix, rows, columns, writeVector(core, data));
        basis.count = rows;
      },
      vector: (index) => readVector(core, row(index), size),
    };
    return basis;
  }

  private multiply(out: Address, vector: Address, kind: ProductKind): void {
    this.core.product(this.products, out, vector, kind !== "difference", kind !== "gaussNewton");
    this.productCount++;
  }
}
