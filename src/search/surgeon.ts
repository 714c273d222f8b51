import { inverseOf } from "../engine/eigen.ts";
import { type Matrix, rowOf } from "../model/matrix.ts";
import { lowest, sum } from "../model/statistics.ts";

/**
 * Hassibi and Stork's Optimal Brain Surgeon. For vectors that share a curvature matrix C, it zeroes one entry of each
 * at a time, and moves the others so that the error, ΔᵀCΔ, grows least. The cheap entries lie along sloppy directions.
 */
export class Surgeon {
  readonly vectors: number[][];
  private readonly inverse: Float64Array[];

  /**
   * `kept` lists the rows and columns of `curvature` that the vectors' entries stand for. The ridge keeps a flat
   * direction from asking for an endless step.
   */
  constructor(curvature: Matrix, kept: readonly number[], vectors: readonly (readonly number[])[], ridge = 0) {
    const order = kept.length;
    const data = new Float64Array(order * order);
    for (let i = 0; i < order; i++)
      for (let j = 0; j < order; j++) data[i * order + j] = curvature.data[kept[i] * curvature.columns + kept[j]];
    const inverse = inverseOf({ rows: order, columns: order, data }, ridge);
    this.inverse = kept.map((_, i) => rowOf(inverse, i));
    this.vectors = vectors.map((vector) => [...vector]);
  }

  /** The growth in error if `entry` goes. */
  cost(entry: number): number {
    const softness = this.inverse[entry][entry];
    return softness > 0
      ? sum(this.vectors.map((vector) => vector[entry] * vector[entry])) / softness
      : Number.MAX_VALUE;
  }

  /** The vectors as they would be without `entry`. */
  without(entry: number): number[][] {
    const column = this.inverse[entry];
    const share = (j: number): number => (column[entry] > 0 ? column[j] / column[entry] : 0);
    return this.vectors.map((vector) => vector.map((value, j) => (j === entry ? 0 : value - vector[entry] * share(j))));
  }

  remove(entry: number): void {
    this.vectors.splice(0, Infinity, ...this.without(entry));
    const column = this.inverse[entry].slice();
    for (const [i, row] of this.inverse.entries()) {
      const share = column[entry] > 0 ? column[i] / column[entry] : 0;
      for (let j = 0; j < row.length; j++) row[j] = i === entry || j === entry ? 0 : row[j] - share * column[j];
    }
  }

  /** Removes the `count` cheapest of `entries` for what they save, one after another, and returns those that are left. */
  removeCheapest(entries: readonly number[], count: number, savings?: readonly number[]): number[] {
    let left = [...entries];
    while (left.length > entries.length - count) {
      const cheapest = lowest(left, (entry) => this.cost(entry) / (savings?.[entry] ?? 1))!;
      this.remove(cheapest);
      left = left.filter((entry) => entry !== cheapest);
    }
    return left;
  }
}
