/** 53 bits from the parts of a text, through two multiplicative hashes. Seeds and stored checksums depend on it. */
export function hashOf(...parts: readonly (string | number)[]): number {
  const text = parts.join("/");
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ text.charCodeAt(i), 0x85ebca6b);
  }
  return (high >>> 11) * 0x100000000 + (low >>> 0);
}
