// Splits a formula as people type it into tokens, in lower case and with one spelling for each sign.

import { InputError } from "../model/errors.ts";
import { quoted } from "../model/text.ts";

export interface Token {
  readonly kind: "number" | "name" | "superscript" | "sign";
  /** A superscript's text is in ordinary digits. */
  readonly text: string;
}

export interface Notation {
  /** The names in brackets on the left of `f(x, y) = …`, if there are any. */
  readonly declared: readonly string[];
  readonly tokens: readonly Token[];
}

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const LEFT_SIDE = /^\s*[a-z]\w*\s*(?:\(([\w,\s]*)\))?\s*=(?!=)/;
const TOKEN =
  /(?<hex>0x[\da-f]+\b)|(?<number>(?:\d+\.?\d*|(?<!\w)\.\d+)(?:e[-+]?\d+)?)|(?<name>[a-z_]\w*)|(?<superscript>⁻?[⁰¹²³⁴-⁹]+)|(?<sign>[<>=!]=|[-+*/^(),|√<>])|\S/gu;

const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/\b(math|np|numpy|torch)\./g, ""],
  [/\*\*/g, "^"],
  [/[×·⋅]/g, "*"],
  [/[−–]/g, "-"],
  [/÷/g, "/"],
  [/≤/g, "<="],
  [/≥/g, ">="],
  [/≠/g, "!="],
  [/π/g, " pi "],
  [/\{/g, "("],
  [/\}/g, ")"],
];

export function unreadable(typed: string, reason: string): InputError {
  return new InputError(`Cannot read the formula ${quoted(typed)}: ${reason}.`);
}

export function ambiguous(typed: string, one: string, other: string): InputError {
  return new InputError(`${quoted(typed)} can be read as ${one} or as ${other}. Write the one that you mean.`);
}

function toToken({ 0: text, groups }: RegExpExecArray, typed: string): Token {
  const { hex, number, name, superscript, sign } = groups!;
  if (hex) throw ambiguous(text, String(Number(text)), `0*${text.slice(1)}`);
  if (number && !Number.isFinite(Number(text))) throw unreadable(typed, `${text} is too large for float64`);
  if (number || name || sign) return { kind: number ? "number" : name ? "name" : "sign", text };
  if (text === "=") throw unreadable(typed, `"=" has no meaning here. Compare with ==, <= or >=`);
  if (!superscript) throw new InputError(`${quoted(typed)}: ${quoted(text)} has no meaning in a formula.`);
  const plain = text.replace(/./g, (digit) => (digit === "⁻" ? "-" : String(SUPERSCRIPTS.indexOf(digit))));
  return { kind: "superscript", text: plain };
}

/** `part` is one output of the formula `typed`, which errors quote. */
export function readNotation(part: string, typed: string): Notation {
  const lower = part.toLowerCase();
  const plain = SPELLINGS.reduce((text, [from, to]) => text.replace(from, to), lower.replace(LEFT_SIDE, ""));
  const tokens = Array.from(plain.matchAll(TOKEN), (match) => toToken(match, typed));
  const second = tokens.findIndex(({ kind }, k) => kind === "number" && tokens[k - 1]?.kind === "number");
  if (second > 0) {
    const [a, b] = [tokens[second - 1].text, tokens[second].text];
    throw ambiguous(`${a} ${b}`, a + b, `${a}*${b}`);
  }
  return { declared: LEFT_SIDE.exec(lower)?.[1]?.match(/\w+/g) ?? [], tokens };
}
