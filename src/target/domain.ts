import { InputError } from "../model/errors.ts";
import type { FittedTo } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { brief, counted, quoted } from "../model/text.ts";
import { parseConstant } from "./parse-formula.ts";

/** `[0, 1]`, a list of such ranges with one per input, or text such as `"-pi:pi"`, `"0:1,0:5"` or `"r=0:1"`. */
export type DomainLike = string | readonly number[] | readonly (readonly number[])[];

export interface Domain {
  readonly ranges: readonly Range[];
  /** The inputs' names, if the domain gave them. */
  readonly names?: readonly string[];
}

function checkRange(range: unknown, shown: string): Range {
  if (!Array.isArray(range) || range.length !== 2 || !range.every(Number.isFinite)) {
    throw new InputError(
      `The domain ${shown} needs two finite numbers for each input, as in --domain=-1:1 or --domain=0:1,0:2pi.`,
    );
  }
  const [low, high] = range as number[];
  if (low === high) throw new InputError(`The domain ${shown} is empty: its ends are equal.`);
  if (low > high) throw new InputError(`The domain ${shown} is reversed. Put the lower end first.`);
  if (!Number.isFinite(high - low)) throw new InputError(`The domain ${shown} is too wide for float64.`);
  return [low + 0, high + 0];
}

function parseDomain(text: string): Domain {
  const parts = text.split(",").map((part) => /^\s*(?:([a-z_]\w*)\s*=)?(.*)$/is.exec(part)!);
  const ranges = parts.map(([, , range]) => {
    const ends = range.split(/:|\.\./);
    return checkRange(ends.length === 2 && ends.every((end) => end.trim()) && ends.map(parseConstant), quoted(text));
  });
  const names = parts.flatMap(([, name]) => name ?? []);
  if (names.length === 0) return { ranges };
  if (new Set(names.map((name) => name.toLowerCase())).size < ranges.length) {
    throw new InputError(`The domain ${quoted(text)} must give each input a name of its own, or name none.`);
  }
  return { ranges, names };
}

export async function toDomain(domain: DomainLike): Promise<Domain> {
  if (typeof domain === "string") return parseDomain(domain);
  const ranges: readonly unknown[] = Array.isArray(domain) && Array.isArray(domain[0]) ? domain : [domain];
  return { ranges: ranges.map((range) => checkRange(range, `[${String(range)}]`)) };
}

/** A range for each of a network's inputs: by name if both have names, else in order. One unnamed range serves all. */
export async function rangesOfInputs(domain: DomainLike, count: number, inputs?: readonly string[]): Promise<Range[]> {
  const { ranges, names } = await toDomain(domain);
  if (ranges.length !== count && (ranges.length > 1 || names)) {
    throw new InputError(
      `The network has ${counted(count, "input")} but the domain has ${counted(ranges.length, "range")}. Give one for each.`,
    );
  }
  if (!names || !inputs) return Array.from({ length: count }, (_, k) => ranges[k % ranges.length]);
  return inputs.map((input) => {
    const at = names.findIndex((name) => name.toLowerCase() === input.toLowerCase());
    if (at >= 0) return ranges[at];
    throw new InputError(`The domain has no range for the input ${quoted(input)}. Give the ranges in order, unnamed.`);
  });
}

/** "x = 0.5, y = 2", with what is only rounding beside the width of a domain that holds 0 shown as 0. */
export function describePoint(point: ArrayLike<number>, names: readonly string[], ranges: readonly Range[]): string {
  const shown = (k: number): number => {
    const [low, high] = ranges[k];
    return low <= 0 && high >= 0 && Math.abs(point[k]) < 1e-12 * (high - low) ? 0 : point[k];
  };
  return names.map((name, k) => `${name} = ${brief(shown(k), 6)}`).join(", ");
}

function showEnd(value: number): string {
  const multiple = [1, -1, 2, -2].find((count) => count * Math.PI === value);
  return multiple ? `${String(multiple).replace("1", "")}pi` : String(value);
}

/** As --domain takes it. */
export function domainText({ inputs, domain }: Pick<FittedTo, "inputs" | "domain">): string {
  const named = inputs.join() !== "x";
  return domain.map((range, k) => `${named ? `${inputs[k]}=` : ""}${range.map(showEnd).join(":")}`).join();
}
