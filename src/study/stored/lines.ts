// A journal's lines: each is a checksum and a JSON document, so that one that was cut off or damaged is known.

import * as v from "valibot";
import { hashOf } from "../../model/hash.ts";

/** It starts with a line break, so that it never joins a line that was cut off. */
export function lineOf(document: object): string {
  const json = JSON.stringify(document);
  return `\n${hashOf(json)} ${json}`;
}

/** A line's JSON; null if it was cut off or damaged. */
export function jsonOf(line: string): string | null {
  const space = line.indexOf(" ");
  const json = line.slice(space + 1).trimEnd();
  return line.slice(0, space) === String(hashOf(json)) ? json : null;
}

/** Whether a line was written as one of these, even if it is not whole. */
export function isJournalLine(line: string): boolean {
  return /^\d{8,} \{"/.test(line);
}

function toNumbers(list: (number | null)[]): Float64Array {
  const numbers = new Float64Array(list.length);
  for (let i = 0; i < list.length; i++) numbers[i] = list[i] ?? NaN;
  return numbers;
}

/** A long list of numbers, with null for those that are not finite. The checksum vouches for its entries. */
export const VECTOR = v.pipe(v.custom<(number | null)[]>(Array.isArray, "must be a list"), v.transform(toNumbers));
