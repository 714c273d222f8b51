// Rotations that keep Σ signₖ·gₖgₖᵀ and make two rows orthogonal (Hestenes; Veselić for mixed signs):
//
//   a = |x|²;  b = |y|²;  g = x·y;  s = sign(x)·sign(y);  d = a − s·b
//   t = 2g / (d + sign(d)·√(d² + 4s·g²));   c² = 1/(1 + s·t²)
//   x′ = c(x + s·t·y);   y′ = c(y − t·x)
//
// The factors c are kept aside as squared row scales: that saves work, and their rounding does not pile up.
// Rows go four at a time. x0 and x1 meet y0 and y1, and then y1 and y0, with a pair's arithmetic in each lane,
// so four rotations cost one pass to measure and one to apply.

import { add, addProduct, both, div, first, mul, second, sub, sumLanes } from "../math/lanes";
import { Integers, Vector } from "../math/storage";
import { dot, scale } from "../math/vector";
import { SignedFactor } from "./factor";

/** Places in `Rotations.work`: the stored rows' products, then what each x takes of a y and each y of an x. */
const STRAIGHT = 0,
  CROSSED = 2,
  X_WITH_X = 4,
  Y_WITH_Y = 5,
  FIRST_ROUND = 6,
  SECOND_ROUND = 10;
const WORK_LENGTH = 14;

/** Another sweep is needed only if a squared cosine was over this many times the one that is left alone. */
const UNSETTLED: f64 = 16;


@inline function swapped(x: v128): v128 {
  return v128.shuffle<f64>(x, x, 1, 0);
}


@inline function gather(values: Vector, i: i32, j: i32): v128 {
  return f64x2(values[i], values[j]);
}


@inline function scatter(values: Vector, i: i32, j: i32, lanes: v128): void {
  values[i] = first(lanes);
  values[j] = second(lanes);
}

/** The six products among four rows of an even length. */
export function measureFour(work: Vector, x0: Vector, x1: Vector, y0: Vector, y1: Vector, length: i32): void {
  let s00 = both(0),
    s11 = s00,
    s01 = s00,
    s10 = s00,
    xx = s00,
    yy = s00;
  let i = 0;
  do {
    const a0 = x0.pair(i),
      a1 = x1.pair(i),
      b0 = y0.pair(i),
      b1 = y1.pair(i);
    s00 = addProduct(s00, a0, b0);
    s11 = addProduct(s11, a1, b1);
    s01 = addProduct(s01, a0, b1);
    s10 = addProduct(s10, a1, b0);
    xx = addProduct(xx, a0, a1);
    yy = addProduct(yy, b0, b1);
    i += 2;
  } while (i != length);
  work.setPair(STRAIGHT, f64x2(sumLanes(s00), sumLanes(s11)));
  work.setPair(CROSSED, f64x2(sumLanes(s01), sumLanes(s10)));
  work[X_WITH_X] = sumLanes(xx);
  work[Y_WITH_Y] = sumLanes(yy);
}

/** Applies both rounds to four rows of an even length. */
export function rotateFour(work: Vector, x0: Vector, x1: Vector, y0: Vector, y1: Vector, length: i32): void {
  const p0 = work.splat(FIRST_ROUND),
    p1 = work.splat(FIRST_ROUND + 1),
    q0 = work.splat(FIRST_ROUND + 2),
    q1 = work.splat(FIRST_ROUND + 3);
  const r0 = work.splat(SECOND_ROUND),
    r1 = work.splat(SECOND_ROUND + 1),
    s0 = work.splat(SECOND_ROUND + 2),
    s1 = work.splat(SECOND_ROUND + 3);
  let i = 0;
  do {
    const a0 = x0.pair(i),
      b0 = y0.pair(i),
      a1 = x1.pair(i),
      b1 = y1.pair(i);
    const c0 = addProduct(a0, p0, b0),
      d0 = addProduct(b0, q0, a0);
    const c1 = addProduct(a1, p1, b1),
      d1 = addProduct(b1, q1, a1);
    x0.setPair(i, addProduct(c0, r0, d1));
    y1.setPair(i, addProduct(d1, s0, c0));
    x1.setPair(i, addProduct(c1, r1, d0));
    y0.setPair(i, addProduct(d0, s1, c1));
    i += 2;
  } while (i != length);
}


@final @unmanaged export class Rotations {
  squaredNorms: Vector;
  private squaredScales: Vector;
  private signs: Vector;
  /** Row numbers, by decreasing norm as far as the sweep has come, padded with a row of zeros. */
  private order: Integers;
  private work: Vector = Vector.zeros(WORK_LENGTH);
  private length: i32;
  private squaredTolerance: f64;
  /** Leading rows that are kept in cache while the later ones pass them. */
  private group: i32;
  /** Rows before this place are orthogonal to all others, and rotating those among themselves keeps them so. */
  private settled: i32 = 0;
  private unsettled: bool = false;
  /** Squared, over this sweep: the cosine between two rows, and the share of itself by which a row moved. */
  private largestCosine: v128 = both(0);
  private largestTurn: v128 = both(0);
  /** Set when a norm's update cancelled, so that it must be measured again. */
  private stale: bool = false;

  constructor(private factor: SignedFactor) {
    const columns = factor.rows.columns;
    const zeros = factor.rows.rows;
    const order = Integers.range(factor.rank + 4);
    for (let k = factor.rank; k < factor.rank + 4; k++) order[k] = zeros;
    const scales = Vector.zeros(zeros + 1);
    for (let k = 0; k <= zeros; k++) scales[k] = 1;
    this.squaredNorms = Vector.zeros(zeros + 1);
    this.squaredScales = scales;
    this.signs = factor.signs;
    this.order = order;
    this.group = columns > 200 ? 16 : 2;
    this.length = (columns + 1) & -2;
    this.squaredTolerance = max(columns, 16) * (f64.EPSILON * f64.EPSILON);
  }

  /** Visits every pair of rows that may not be orthogonal yet, and returns whether another sweep is needed. */
  sweep(): bool {
    const rank = this.factor.rank,
      order = this.order;
    this.unsettled = false;
    this.largestCosine = this.largestTurn = both(0);
    for (let place = this.settled; place < rank; place++) this.measure(order[place]);
    for (let top = this.settled; top < rank; top += this.group) {
      const end = min(top + this.group, rank);
      // de Rijk's ordering, larger norms first, needs fewer sweeps.
      for (let place = top; place < end; place++) this.bringLargestTo(place);
      // In this arrangement neighbours meet each other.
      for (let i = top; i < end; i += 2) this.rotate(order[i], order[i + 2], order[i + 1], order[i + 3]);
      for (let j = top + 2; j < rank; j += 2) {
        for (let i = top; i < min(end, j); i += 2) this.rotate(order[i], order[i + 1], order[j], order[j + 1]);
      }
      if (!this.unsettled) this.settled = top + this.group;
    }
    // A rotation disturbs another pair by at most its own turn times a cosine, so convergence can be foreseen.
    return this.unsettled && sumLanes(this.largestCosine) * sumLanes(this.largestTurn) > this.squaredTolerance;
  }

  measure(k: i32): void {
    const row = this.factor.rows.row(k);
    if (!(this.squaredScales[k] > 1e-20 && this.squaredScales[k] < 1e20)) {
      scale(row, sqrt(this.squaredScales[k]), row, this.length);
      this.squaredScales[k] = 1;
    }
    this.squaredNorms[k] = this.squaredScales[k] * dot(row, row, this.length);
  }

  private bringLargestTo(place: i32): void {
    const order = this.order,
      norms = this.squaredNorms;
    let largest = place;
    let largestNorm = norms[order[place]];
    for (let j = place + 1, rank = this.factor.rank; j < rank; j++) {
      if (norms[order[j]] > largestNorm) largestNorm = norms[order[(largest = j)]];
    }
    order.swap(place, largest);
  }

  private rotate(i0: i32, i1: i32, j0: i32, j1: i32): void {
    const rows = this.factor.rows,
      work = this.work;
    const x0 = rows.row(i0),
      x1 = rows.row(i1),
      y0 = rows.row(j0),
      y1 = rows.row(j1);
    measureFour(work, x0, x1, y0, y1, this.length);
    const turned = this.plan(work.from(FIRST_ROUND), i0, i1, j0, j1, work.pair(STRAIGHT));
    // The crossed products after the first round follow from those before it.
    const p = work.pair(FIRST_ROUND),
      q = swapped(work.pair(FIRST_ROUND + 2)),
      crossed = work.pair(CROSSED);
    const withX = addProduct(work.splat(X_WITH_X), p, swapped(crossed));
    const after = addProduct(addProduct(crossed, p, work.splat(Y_WITH_Y)), q, withX);
    const turnedAgain = this.plan(work.from(SECOND_ROUND), i0, i1, j1, j0, this.stale ? both(0) : after);
    if (turned || turnedAgain) rotateFour(work, x0, x1, y0, y1, this.length);
    if (!this.stale) return;
    // Cancellation magnifies what was left of the rows' products with the settled ones.
    this.stale = false;
    this.settled = 0;
    this.unsettled = true;
    this.largestCosine = this.largestTurn = both(1);
    this.measure(i0);
    this.measure(i1);
    this.measure(j0);
    this.measure(j1);
  }

  /** Writes the multipliers for i0 with j0 and i1 with j1, updates their norms and scales, and says if any is not 0. */
  @inline private plan(out: Vector, i0: i32, i1: i32, j0: i32, j1: i32, products: v128): bool {
    const norms = this.squaredNorms,
      scales = this.squaredScales;
    const xNorm = gather(norms, i0, i1),
      yNorm = gather(norms, j0, j1);
    const xScale = gather(scales, i0, i1),
      yScale = gather(scales, j0, j1);
    // Everything is relative to the larger norm, so that tiny rows do not underflow.
    const larger = f64x2.pmax(f64x2.pmax(xNorm, yNorm), both(f64.MIN_NORMAL_VALUE));
    const unit = div(both(1), larger);
    const a = mul(xNorm, unit),
      b = mul(yNorm, unit),
      g = mul(products, unit);
    const squaredG = mul(mul(g, g), mul(xScale, yScale));
    const negligible = mul(both(this.squaredTolerance), mul(a, b));
    const wanted = f64x2.gt(squaredG, negligible);
    if (!v128.any_true(wanted)) {
      out.setPair(0, both(0));
      out.setPair(2, both(0));
      return false;
    }
    const s = mul(gather(this.signs, i0, i1), gather(this.signs, j0, j1));
    const d = sub(a, mul(s, b));
    const root = v128.or(f64x2.sqrt(addProduct(mul(d, d), mul(both(4), s), squaredG)), v128.and(d, both(-0.0)));
    const tOverG = v128.and(div(both(2), add(d, root)), wanted);
    out.setPair(0, mul(tOverG, mul(mul(g, s), yScale)));
    out.setPair(2, mul(tOverG, f64x2.neg(mul(g, xScale))));
    const tg = mul(tOverG, squaredG);
    const stretch = mul(mul(s, tOverG), tg);
    const shrink = div(stretch, add(both(1), stretch));
    scatter(scales, i0, i1, sub(xScale, mul(xScale, shrink)));
    scatter(scales, j0, j1, sub(yScale, mul(yScale, shrink)));
    const xAfter = addProduct(xNorm, mul(s, larger), tg),
      yAfter = sub(yNorm, mul(larger, tg));
    scatter(norms, i0, i1, xAfter);
    scatter(norms, j0, j1, yAfter);
    const cosine = v128.and(div(squaredG, mul(a, b)), wanted);
    this.largestCosine = f64x2.pmax(this.largestCosine, cosine);
    this.largestTurn = f64x2.pmax(this.largestTurn, mul(cosine, mul(tOverG, tOverG)));
    const cancelled = v128.or(f64x2.lt(xAfter, mul(both(0.1), xNorm)), f64x2.lt(yAfter, mul(both(0.1), yNorm)));
    if (v128.any_true(cancelled)) this.stale = true;
    if (v128.any_true(f64x2.gt(squaredG, mul(both(UNSETTLED), negligible)))) this.unsettled = true;
    return true;
  }
}
