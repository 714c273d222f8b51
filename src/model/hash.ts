/** 53 bits from a text that may come in pieces, through two multiplicative hashes. Seeds and stored checksums depend on it. */
export class Hash {
  #low = 0x811c9dc5;
  #high = 0x9e3779b9;

  add(text: string): this {
    let [low, high] = [this.#low, this.#high];
    for (let i = 0; i < text.length; i++) {
      low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
      high = Math.imul(high ^ (high >>> 15) ^ text.charCodeAt(i), 0x85ebca6b);
    }
    [this.#low, this.#high] = [low, high];
    return this;
  }

  get value(): number {
    return (this.#high >>> 11) * 0x100000000 + (this.#low >>> 0);
  }
}

export function hashOf(...parts: readonly (string | number)[]): number {
  return new Hash().add(parts.join("/")).value;
}
