// The ends of a spectrum from products alone, by Lanczos's method with full reorthogonalisation and thick restarts.
// Each function yields after every product, so that it can be paused.

import type { Basis, Curvature } from "../engine/curvature.ts";
import { eigensystemOf } from "../engine/eigen.ts";
import type { CurvatureKind } from "../engine/passes.ts";
import type { Random } from "../engine/random.ts";
import { columnOf, type Matrix, toMatrix } from "../model/matrix.ts";
import { largestMagnitude, lowest, norm, sum } from "../model/statistics.ts";

export type Products<Result> = Generator<number, Result, number>;

/** Relative to an eigenvalue. It is a tenth of what is promised, since the error is itself estimated. */
const ACCURACY = 1e-7;
/** Relative to the largest eigenvalue: what rounding leaves in a product. */
export const PRODUCT_FLOOR = 1e-13;
const LOWEST_ACCURACY = 0.01;
/** A random vector has less than this share of its usual part along a given direction once in a hundred times. */
const UNLUCKY_SHARE = 0.01;
const MOST_PRODUCTS = { base: 300, perValue: 30, lowest: 60, probe: 24 };
/** The numbers that the basis may take, if it can do with so few. */
const BASIS_VALUES = 3.2e7;

export function randomSigns(size: number, random: Random): Float64Array {
  const signs = new Float64Array(size);
  for (let p = 0; p < size;) {
    let bits = random.integer(1 << 24);
    for (const end = Math.min(size, p + 24); p < end; bits >>= 1) signs[p++] = 2 * (bits & 1) - 1;
  }
  return signs;
}

/** How many vectors to keep room for. Lanczos's method needs an order of several times that. */
export function basisCapacity(top: number, size: number): number {
  return Math.max(2 * top + 12, Math.min(2 * top + 70, Math.floor(BASIS_VALUES / size)));
}

/** An approximate eigenpair. */
interface Ritz {
  readonly value: number;
  /** Its share of each vector of the basis. */
  readonly shares: Float64Array;
  /** Its residual's share of each. */
  readonly residuals: Float64Array;
  /** Some eigenvalue is within this. */
  readonly residual: number;
  /** The residual, or its square over the gap to its neighbours if that is less. */
  readonly error: number;
}

export interface Eigenvalue {
  readonly value: number;
  readonly error: number;
}

export class Lanczos {
  private readonly curvature: Curvature;
  private readonly kind: CurvatureKind;
  private readonly basis: Basis;
  private readonly random: Random;
  /** For each vector of the basis, its product's shares along the basis; undefined until it is multiplied. */
  private columns: (Float64Array | undefined)[] = [];
  private scale = 0;

  /** Any vectors in the basis should be near the eigenvectors: the search starts from their sum. */
  constructor(curvature: Curvature, kind: CurvatureKind, basis: Basis, random: Random) {
    this.curvature = curvature;
    this.kind = kind;
    this.basis = basis;
    this.random = random;
    const { count } = basis;
    if (count === 0) return;
    basis.recombine({ rows: 1, columns: count, data: new Float64Array(count).fill(1 / Math.sqrt(count)) });
    this.columns.push(undefined);
  }

  /** The `top` largest eigenvalues, descending. */
  *largest(top: number): Products<Eigenvalue[]> {
    const last = this.curvature.productCount + MOST_PRODUCTS.base + MOST_PRODUCTS.perValue * top;
    let found: Ritz[] = [];
    while (this.curvature.productCount < last) {
      const open = found.find(({ value, error }) => error > ACCURACY * Math.abs(value) + this.floor);
      if (open || found.length < top) yield* this.improve(open ?? found[0], top);
      else if (!(yield* this.findsMoreAbove(found[top - 1].value, top))) break;
      found = this.ritzPairs().slice(0, top);
    }
    return found.map(({ value, error }) => ({ value, error: Math.max(error, this.floor) }));
  }

  /** After `largest`, whose pairs it keeps. */
  *lowest(top: number): Products<Eigenvalue> {
    for (let taken = 0; ; taken++) {
      const pair = this.ritzPairs().at(-1)!;
      const { value, residual } = pair;
      if (residual <= LOWEST_ACCURACY * Math.abs(value) + this.floor || taken === MOST_PRODUCTS.lowest)
        return { value, error: Math.max(residual, this.floor) };
      yield* this.improve(pair, top);
    }
  }

  /** Leaves the basis holding the `top` eigenvectors alone, and ends the search. */
  keepEigenvectors(top: number): void {
    this.basis.recombine(
      toMatrix(
        this.ritzPairs()
          .slice(0, top)
          .map(({ shares }) => shares),
        "The eigenvectors",
      ),
    );
  }

  private get floor(): number {
    return PRODUCT_FLOOR * this.scale;
  }

  private pending(): number[] {
    return [...this.columns.keys()].filter((k) => !this.columns[k]);
  }

  private addRandom(): number {
    this.basis.add(randomSigns(this.curvature.size, this.random));
    return this.columns.push(undefined) - 1;
  }

  /** A product that adds nothing new adds no vector. */
  private *multiply(index: number): Products<Float64Array> {
    const column = this.basis.extend(index, this.kind);
    this.scale = Math.max(this.scale, largestMagnitude(column));
    const isNew = column.at(-1)! > this.floor;
    if (isNew) this.columns.push(undefined);
    else this.basis.count--;
    this.columns[index] = isNew ? column : column.slice(0, -1);
    yield this.curvature.productCount;
    return column;
  }

  /** Multiplies the vector that makes up most of a pair's residual. */
  private *improve(pair: Ritz | undefined, top: number): Products<void> {
    const pending = this.pending();
    const place = pending.indexOf(lowest(pending, (k) => -Math.abs(pair?.residuals[k] ?? 0)) ?? -1);
    if (this.basis.count + 2 > this.basis.capacity) this.restart(top, 2);
    yield* this.multiply(this.pending()[place] ?? this.addRandom());
  }

  /**
   * One starting vector cannot show that an eigenvalue is repeated, so a second one is run in what the basis leaves out.
   * Its polynomial grows at `value` until anything at or above that would have shown, or changes sign if it has.
   */
  private *findsMoreAbove(value: number, top: number): Products<boolean> {
    const { basis } = this;
    if (basis.count + MOST_PRODUCTS.probe / 2 > basis.capacity) this.restart(top, MOST_PRODUCTS.probe / 2);
    const [before, limit] = [basis.count, value + 10 * ACCURACY * Math.abs(value) + this.floor];
    const enough = Math.sqrt(this.curvature.size) / UNLUCKY_SHARE;
    let [index, earlier, current, link] = [this.addRandom(), 0, 1, 0];
    for (let step = 0; step < MOST_PRODUCTS.probe && current < enough && basis.count < basis.capacity; step++) {
      const column = yield* this.multiply(index);
      const next = (limit - column[index]) * current - link * earlier;
      if (next < 0) return true;
      if (++index === basis.count) break;
      link = column.at(-1)!;
      [earlier, current] = [current, next / link];
    }
    this.columns.length = basis.count = before;
    return false;
  }

  /** Keeps the pairs at both ends, and the vectors that are still to be multiplied. */
  private restart(top: number, room: number): void {
    const [pairs, pending, { count, capacity }] = [this.ritzPairs(), this.pending(), this.basis];
    const most = Math.max(top, Math.min(top + Math.floor((capacity - top) / 3), capacity - room - pending.length - 2));
    const kept = pairs.filter((_, k) => k < most || k >= pairs.length - 2);
    const units = pending.map((index) => new Float64Array(count).map((_, k) => Number(k === index)));
    this.basis.recombine(toMatrix([...kept.map(({ shares }) => shares), ...units], "The basis"));
    this.columns = [
      ...kept.map(({ value, residuals }, i) =>
        Float64Array.from([...kept.map((_, k) => (k === i ? value : 0)), ...pending.map((index) => residuals[index])]),
      ),
      ...pending.map(() => undefined),
    ];
  }

  /** Descending. */
  private ritzPairs(): Ritz[] {
    const { columns } = this;
    const done = [...columns.keys()].filter((k) => columns[k]);
    // A product has no part along a vector that came after it, unless that was put in afresh, and then only rounding.
    const entry = (i: number, j: number): number => columns[j]![i] ?? 0;
    const order = done.length;
    const projected: Matrix = { rows: order, columns: order, data: new Float64Array(order * order) };
    done.forEach((i, row) =>
      done.forEach((j, k) => (projected.data[row * order + k] = entry(Math.min(i, j), Math.max(i, j)))),
    );
    const { values, vectors } = eigensystemOf(projected);
    const pending = this.pending();
    return Array.from(values, (value, k) => {
      const vector = columnOf(vectors, k);
      const [shares, residuals] = [new Float64Array(columns.length), new Float64Array(columns.length)];
      done.forEach((i, row) => (shares[i] = vector[row]));
      for (const i of pending) residuals[i] = sum(done.map((j) => entry(i, j) * shares[j]));
      const residual = norm(residuals);
      const gap = Math.min((values[k - 1] ?? Infinity) - value, value - (values[k + 1] ?? value));
      return { value, shares, residuals, residual, error: residual * Math.min(1, residual / gap || 1) };
    });
  }
}
