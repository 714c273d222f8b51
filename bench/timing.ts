const BUDGET_SECONDS = 0.5;

async function repeat(call: () => unknown): Promise<number[]> {
  const repeats: number[] = [];
  for (let total = 0; total < BUDGET_SECONDS || (repeats.length < 3 && repeats[0] < 1); total += repeats.at(-1)!) {
    const start = performance.now();
    const result = call();
    if (result instanceof Promise) await result;
    repeats.push((performance.now() - start) / 1000);
  }
  return repeats;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The median time of a call once the engine has compiled it, by the same rule as in python/peers.py. */
export async function warmSeconds(call: () => unknown): Promise<number> {
  await repeat(call);
  return median(await repeat(call));
}

export function euclideanNorm(values: Iterable<number>): number {
  let squares = 0;
  for (const value of values) squares += value * value;
  return Math.sqrt(squares);
}
