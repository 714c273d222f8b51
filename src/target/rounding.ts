/** How far the sums that made a column may have scattered one value. Timestamps and other huge counts are exact. */
export function roundingNear(value: number): number {
  const size = Math.abs(value);
  return size * (size < 1e12 ? 1e-13 : 4 * Number.EPSILON);
}
