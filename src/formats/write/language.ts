// What differs between the source languages, and how an activation's steps are spelled in one.

import type { Activation } from "../../model/activation.ts";
import type { Precision } from "../../model/precision.ts";
import { type LibraryFunction, type Operations, UNITS } from "../../model/units.ts";
import type { Export } from "./format.ts";

export interface Language {
  /** Names that the function may not take, separated by white space. */
  readonly reserved: string;
  readonly reservedPattern?: RegExp;
  /** More of them, which the code that checks a level needs. */
  readonly reservedForLevels?: string;
  /** Each as a built-in function's name, or as the lines of a function of z. */
  readonly functions: Record<"exp" | "log", string> & Record<LibraryFunction, string | readonly string[]>;
  /** If a number is not written as the shortest decimal that reads back. */
  readonly literal?: (value: number, precision: Precision) => string;
  /** Whether a statement runs over several lines only inside brackets. */
  readonly bracketLines?: boolean;
  /** An expression that is 1 if `index` is `level`, and otherwise 0. */
  indicator(index: string, level: number): string;
  choose(condition: string, ifTrue: string, ifFalse: string): string;
  /** A function of z, whose result is an expression or is given by whole lines. */
  define(name: string, body: string | readonly string[]): string;
  table(name: string, numbers: string, count: number): string;
  /** A function of z that gives the place of the last knot that is not beyond it, or 0. */
  search(name: string, knots: string, count: number, firstStep: number): string;
}

/** A short literal that reads back as the same number. */
export function literal(value: number, precision: Precision): string {
  let shown = value;
  for (let digits = 9; precision === "float32" && digits > 0; digits--) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === Math.fround(value)) shown = shorter;
  }
  return /[.e]/.test(String(shown)) ? String(shown) : `${shown}.0`;
}

export function numberIn(language: Language, value: number, precision: Precision): string {
  return (language.literal ?? literal)(value, precision);
}

export function indented(lines: readonly string[], indent: string): string {
  return lines.join("\n").replace(/^/gm, indent);
}

export function braced(signature: string, lines: readonly string[]): string {
  return `${signature} {\n${indented(lines, "  ")}\n}`;
}

/** What C's syntax settles. The signatures are those of a function of z that gives a number, and an index. */
export function bracedSyntax(
  integer: string,
  signatures: Record<"number" | "index", (name: string) => string>,
): Pick<Language, "choose" | "define" | "search"> {
  return {
    choose: (condition, ifTrue, ifFalse) => `${condition} ? ${ifTrue} : ${ifFalse}`,
    define: (name, body) => braced(signatures.number(name), typeof body === "string" ? [`return ${body};`] : body),
    search: (name, knots, count, firstStep) =>
      braced(signatures.index(name), [
        `${integer} found = 0;`,
        braced(`for (${integer} stride = ${firstStep}; stride > 0; stride >>= 1)`, [
          `${integer} next = found + stride < ${count} ? found + stride : ${count - 1};`,
          `found = ${knots}[next] <= z ? next : found;`,
        ]),
        "return found;",
      ]),
  };
}

/** A function's name, and the definitions that it needs. */
export interface Callable {
  readonly name: string;
  readonly helpers: readonly string[];
}

/** How tightly an expression binds: a choice, a sum, a product, or anything that needs no brackets. */
interface Expression {
  readonly text: string;
  readonly rank: 0 | 1 | 2 | 3;
}

/** `kind` ends the name of the unit's own function, if it needs one. */
export function unitIn(language: Language, job: Export, kind: string, activation: Activation, leak?: number): Callable {
  const helpers: string[] = [];
  const atom = (text: string): Expression => ({ text, rank: 3 });
  const within = ({ text, rank }: Expression, least: number): string => (rank < least ? `(${text})` : text);
  const joined =
    (sign: string, rank: 1 | 2) =>
    (a: Expression, b: Expression): Expression => ({ text: `${within(a, rank)} ${sign} ${within(b, rank + 1)}`, rank });
  const number = (value: number): string => numberIn(language, value, job.precision);
  const operations: Operations<Expression> = {
    constant: (value) => atom(number(value)),
    negated: (a) => atom(`-${within(a, 3)}`),
    plus: joined("+", 1),
    times: joined("*", 2),
    over: joined("/", 2),
    call(name, { text }) {
      const known = language.functions[name];
      if (typeof known === "string") return atom(`${known}(${text})`);
      helpers.push(language.define(`${job.name}_${name}`, known));
      return atom(`${job.name}_${name}(${text})`);
    },
    split: (z, threshold, below, otherwise) => ({
      text: language.choose(`${z.text} < ${number(threshold)}`, below(z).text, otherwise(z).text),
      rank: 0,
    }),
  };
  const { text } = UNITS[activation](operations, atom("z"), leak);
  const [, builtIn] = /^([\w.]+)\(z\)$/.exec(text) ?? [];
  const name = builtIn ?? `${job.name}_${kind}`;
  return { name, helpers: builtIn ? helpers : [...helpers, language.define(name, text)] };
}
