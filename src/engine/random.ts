import { portableMath } from "./math.ts";

/** A 53-bit seed from the parts of a name, through two multiplicative hashes. */
export function seedOf(...name: readonly (string | number)[]): number {
  const text = name.join("/");
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ text.charCodeAt(i), 0x85ebca6b);
  }
  return (high >>> 11) * 0x100000000 + (low >>> 0);
}

/** A stream of random numbers that depends on its name alone, and is the same in every engine. */
export class Random {
  private readonly math = portableMath();
  private readonly seed: number;
  private drawn = 0;

  constructor(...name: readonly (string | number)[]) {
    this.seed = seedOf(...name);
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
