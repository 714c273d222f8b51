// How Levenberg–Marquardt measures a step. Plain damping holds back a steep unit, whose weights must change by
// thousands to change its shape at all. With relative steps, a hidden unit with incoming parameters θ takes s = T·s̃,
// where T² = I + θθᵀ, and s̃ is what is damped: its steepness then changes by shares, and its place by its own width.
// The penalty that matches this is log(1 + |θ|²) for a hidden unit, in place of |θ|².
// For a sparse fit each parameter stands alone, and T² = 1 + θ²/δ². Its penalty, δ²·log(1 + θ²/δ²), is nearly level far from 0, and so
// counts the parameters that are larger than δ.

import { Integers, Rows, Vector } from "../math/storage";
import { axpy, copy, dot, fill } from "../math/vector";
import { Layer } from "../net/layer";
import { Objective } from "./objective";


@final @unmanaged export class StepMetric {
  /** The free parameters of the hidden units, unit by unit. There are no units for plain steps. */
  private slots: Integers;
  private starts: Integers;
  private units: i32;
  /** Where T was taken. */
  private centre: Vector;
  /** For each unit, α in T = I + αθθᵀ. */
  private gains: Vector;
  /** 1/δ², which multiplies θθᵀ. */
  private sharpness: f64;
  private row: Rows = Rows.zeros(1);

  constructor(
    private objective: Objective,
    relative: bool,
    sparseWidth: f64,
  ) {
    this.sharpness = sparseWidth > 0 ? 1 / (sparseWidth * sparseWidth) : 1;
    const slots = Integers.zeros(objective.size);
    const starts = Integers.zeros(objective.network.parameterCount + 1);
    let units = 0;
    for (; sparseWidth > 0 && units < objective.size; units++) {
      slots[units] = units;
      starts[units + 1] = units + 1;
    }
    for (let layer: Layer = objective.network.first; relative && sparseWidth == 0 && layer.next; layer = layer.next!) {
      for (let unit = 0; unit < layer.units; unit++) {
        let end = starts[units];
        for (let input = 0; input < layer.fan; input++) {
          const slot = objective.slots[layer.index(unit, input)];
          if (slot >= 0) slots[end++] = slot;
        }
        starts[++units] = end;
      }
    }
    this.slots = slots;
    this.starts = starts;
    this.units = units;
    this.centre = Vector.zeros(objective.size);
    this.gains = Vector.zeros(units);
  }

  moveTo(position: Vector): void {
    copy(this.centre, position, this.objective.size);
    const sharpness = this.sharpness;
    for (let u = 0; u < this.units; u++)
      this.gains[u] = sharpness / (1 + sqrt(1 + sharpness * this.unitDot(u, position, position)));
  }

  penalty(position: Vector): f64 {
    if (this.units == 0) return dot(position, position, this.objective.size);
    const first = this.starts[this.units];
    let sum = dot(position.from(first), position.from(first), this.objective.size - first);
    for (let u = 0; u < this.units; u++)
      sum += NativeMath.log1p(this.sharpness * this.unitDot(u, position, position)) / this.sharpness;
    return sum;
  }

  /** v = T·v */
  stretch(v: Vector): void {
    for (let u = 0; u < this.units; u++) this.addCentre(v, u, this.gains[u] * this.unitDot(u, this.centre, v));
  }

  /** v = T⁻¹·v */
  unstretch(v: Vector): void {
    for (let u = 0; u < this.units; u++) {
      const gain = this.gains[u];
      this.addCentre(v, u, (-gain * gain * this.unitDot(u, this.centre, v)) / (this.sharpness - gain));
    }
  }

  /** `stretch` for each column of a Jacobian with a row per free parameter. */
  stretchRows(rows: Rows, width: i32): void {
    const along = this.row.row(0),
      slots = this.slots,
      centre = this.centre;
    for (let u = 0; u < this.units; u++) {
      const start = this.starts[u],
        end = this.starts[u + 1];
      fill(along, 0, width);
      for (let i = start; i < end; i++) axpy(along, along, centre[slots[i]], rows.row(slots[i]), width);
      for (let i = start; i < end; i++) {
        const row = rows.row(slots[i]);
        axpy(row, row, this.gains[u] * centre[slots[i]], along, width);
      }
    }
  }

  private unitDot(unit: i32, a: Vector, b: Vector): f64 {
    let sum: f64 = 0;
    for (let i = this.starts[unit]; i < this.starts[unit + 1]; i++) sum += a[this.slots[i]] * b[this.slots[i]];
    return sum;
  }

  private addCentre(v: Vector, unit: i32, factor: f64): void {
    for (let i = this.starts[unit]; i < this.starts[unit + 1]; i++) {
      const slot = this.slots[i];
      v[slot] += factor * this.centre[slot];
    }
  }
}
