// Readers of flags' values. They only turn text into numbers and lists; the library checks what those may be.

import { InvalidArgumentError } from "commander";
import * as typed from "../model/typed.ts";

export { words } from "../model/typed.ts";

/** Commander names the flag in errors of its own class. */
function forFlag<Value>(read: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return read(text);
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };
}

export const number = forFlag(typed.number);
export const numbers = forFlag(typed.numbers);
export const wholeNumbers = forFlag(typed.wholeNumbers);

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
