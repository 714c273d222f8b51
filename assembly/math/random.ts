import { Integers } from "./storage";

/** Draw number `counter` of stream `seed`, uniform on [0, 1): Steele, Lea and Flood's SplitMix64. */
export function uniform(seed: f64, counter: f64): f64 {
  let bits = u64(seed) * 0xd1342543de82ef95 + (u64(counter) + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return f64(i64((bits ^ (bits >> 31)) >> 11)) * (f64.EPSILON / 2);
}

/** Fisher–Yates, using the `length` draws that follow `counter`. */
export function shuffle(values: Integers, length: i32, seed: f64, counter: f64): void {
  for (let i = length - 1; i > 0; i--) values.swap(i, i32(uniform(seed, counter + i) * (i + 1)));
}
