// The few summaries that the experiments need.

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const sum = (values) => values.reduce((total, value) => total + value, 0);

export function groupBy(items, key) {
  return [...new Set(items.map(key))].map((one) => items.filter((item) => key(item) === one));
}

/** About their mean. Ties share a rank. */
function ranks(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return values.map((value) => (sorted.indexOf(value) + sorted.lastIndexOf(value) - values.length + 1) / 2);
}

/** Spearman's. NaN if either list is constant. */
export function rankCorrelation(first, second) {
  const [a, b] = [ranks(first), ranks(second)];
  return sum(a.map((value, i) => value * b[i])) / Math.hypot(...a) / Math.hypot(...b);
}
