import { hashOf } from "../model/hash.ts";
import { portableMath } from "./math.ts";

/** A stream of random numbers that depends on its name alone, and is the same in every engine. */
export class Random {
  private readonly math = portableMath();
  private readonly seed: number;
  private drawn = 0;

  constructor(...name: readonly (string | number)[]) {
    this.seed = hashOf(...name);
  }

  uniform(low = 0, high = 1): number {
    return low + (high - low) * this.math.uniform(this.seed, this.drawn++);
  }

  /** From 0 to count − 1. */
  integer(count: number): number {
    return Math.floor(this.uniform(0, count));
  }

  /** Box and Muller's transform. */
  normal(): number {
    return Math.sqrt(-2 * this.math.log(1 - this.uniform())) * this.math.cos(this.uniform(0, 2 * Math.PI));
  }

  /** 0 to count − 1, in random order. */
  permutation(count: number): Uint32Array {
    const order = new Uint32Array(count);
    for (let i = 0; i < count; i++) {
      const j = this.integer(i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }
}
