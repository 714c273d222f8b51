/** Items with the same key, in order of first appearance. */
export function groupBy<Item>(items: readonly Item[], key: (item: Item) => string | number): Item[][] {
  const groups = new Map<string | number, Item[]>();
  for (const item of items) (groups.get(key(item)) ?? groups.set(key(item), []).get(key(item))!).push(item);
  return [...groups.values()];
}

const MOST_DOTS = 1500;

/** Leaves out points that others would hide on logarithmic axes, so that a huge study's figures stay small. */
export function thinned(points: readonly [number, number][]): [number, number][] {
  let kept = [...points];
  for (let cell = 0.004; kept.length > MOST_DOTS; cell *= 2) {
    kept = groupBy(kept, (point) => point.map((value) => Math.round(Math.log10(value) / cell)).join()).map(
      ([first]) => first,
    );
  }
  return kept;
}

export function noiseLabel(noise: number): string {
  return noise === 0 ? "no added noise" : `noise ${noise}`;
}
