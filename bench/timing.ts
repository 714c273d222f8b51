import { median } from "../src/model/statistics.ts";
import { brief } from "../src/model/text.ts";

async function repeat(call: () => unknown, budget: number): Promise<number[]> {
  const repeats: number[] = [];
  for (let total = 0; total < budget || (repeats.length < 3 && repeats[0] < 1); total += repeats.at(-1)!) {
    const start = performance.now();
    const result = call();
    if (result instanceof Promise) await result;
    repeats.push((performance.now() - start) / 1000);
  }
  return repeats;
}

/** The median time of a call once the engine has compiled it, by the same rule as in python/peers.py. */
export async function warmSeconds(call: () => unknown, budget = 0.5): Promise<number> {
  await repeat(call, budget);
  return median(await repeat(call, budget));
}

export function euclideanNorm(values: Iterable<number>): number {
  let squares = 0;
  for (const value of values) squares += value * value;
  return Math.sqrt(squares);
}

export function showTime(seconds: number, digits = 3): string {
  const [scale, unit] = seconds < 1e-3 ? [1e6, "µs"] : seconds < 1 ? [1e3, "ms"] : [1, "s"];
  return `${brief(seconds * scale, digits)} ${unit}`;
}
