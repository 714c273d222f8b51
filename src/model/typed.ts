// Numbers and lists as people type them, in a flag or a field. What they may be is checked where they are used.

import { InputError } from "./errors.ts";

const LONGEST_RANGE = 100_000;

export function number(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (!Number.isFinite(value)) throw new InputError("Expected a number.");
  return value;
}

export function words(text: string): string[] {
  return text.split(",").map((word) => word.trim());
}

export function numbers(text: string): number[] {
  return words(text).map(number);
}

/** 2,4,8 or 1..10, or both: 1..4,8. */
export function wholeNumbers(text: string): number[] {
  return words(text).flatMap((word) => {
    const ends = /^(\d+)\s*(?:\.\.|-|:)\s*(\d+)$/.exec(word)?.slice(1).map(Number);
    if (!ends) return number(word);
    const [first, last] = ends;
    if (last < first || last - first >= LONGEST_RANGE) {
      throw new InputError(`A range runs upwards, as in 1..10, over fewer than ${LONGEST_RANGE} numbers.`);
    }
    return Array.from({ length: last - first + 1 }, (_, k) => first + k);
  });
}
