import { eigensystemOf } from "../engine/eigen.ts";
import type { Matrix } from "../model/matrix.ts";
import { sum } from "../model/statistics.ts";

/** Relative to the largest curvature. It keeps a flat direction from asking for an endless step. */
const RIDGE = 1e-11;

/**
 * Hassibi and Stork's Optimal Brain Surgeon. For vectors that share a curvature matrix C, it zeroes one entry of each
 * at a time, and moves the others so that the error, ΔᵀCΔ, grows least. The cheap entries lie along sloppy directions.
 */
export class Surgeon {
  readonly vectors: number[][];
  private readonly inverse: Float64Array[];

  /** `kept` lists the rows and columns of `curvature` that the vectors' entries stand for. */
  constructor(curvature: Matrix, kept: readonly number[], vectors: readonly (readonly number[])[]) {
    const order = kept.length;
    const data = new Float64Array(order * order).map(
      (_, at) => curvature.data[kept[Math.floor(at / order)] * curvature.columns + kept[at % order]],
    );
    const { values, vectors: basis } = eigensystemOf({ rows: order, columns: order, data });
    const softness = values.map((value) => 1 / (Math.max(value, 0) + RIDGE * values[0] + 1e-100));
    this.inverse = kept.map((_, i) =>
      new Float64Array(order).map((__, j) => {
        let total = 0;
        for (let k = 0; k < order; k++) total += basis.data[i * order + k] * softness[k] * basis.data[j * order + k];
        return total;
      }),
    );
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

  /** Removes the `count` cheapest of `entries`, one after another, and returns those that are left. */
  removeCheapest(entries: readonly number[], count: number): number[] {
    let left = [...entries];
    while (left.length > entries.length - count) {
      const cheapest = left.reduce((best, entry) => (this.cost(entry) < this.cost(best) ? entry : best));
      this.remove(cheapest);
      left = left.filter((entry) => entry !== cheapest);
    }
    return left;
  }
}
