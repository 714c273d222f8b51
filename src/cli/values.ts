// Readers of flags' values. They only turn text into numbers and lists; the library checks what those may be.

import { InvalidArgumentError } from "commander";

const LONGEST_RANGE = 100_000;

export function number(text: string): number {
  const value = text.trim() === "" ? NaN : Number(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError("Expected a number.");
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
      throw new InvalidArgumentError(`A range runs upwards, as in 1..10, over fewer than ${LONGEST_RANGE} numbers.`);
    }
    return Array.from({ length: last - first + 1 }, (_, k) => first + k);
  });
}

export function hiddenWidths(text: string): number[] {
  return text.toLowerCase() === "none" ? [] : numbers(text);
}

export function numberOrName(text: string): number | string {
  return /^[a-z]+$/i.test(text) ? text.toLowerCase() : number(text);
}

export function lowerCase(text: string): string {
  return text.toLowerCase();
}

export function shardOf(text: string): number[] {
  if (!/^\d+\/\d+$/.test(text)) throw new InvalidArgumentError("Expected a shard's number and their count, as in 2/8.");
  return text.split("/").map(Number);
}

export function pointList(text: string): number[][] {
  const pairs = text
    .split(";")
    .filter((pair) => pair.trim())
    .map((pair) => numbers(pair));
  if (pairs.some((pair) => pair.length !== 2)) throw new InvalidArgumentError('Write x,y pairs, as in "0,0;1,2;3,1".');
  return pairs;
}
