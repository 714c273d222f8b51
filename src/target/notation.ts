// Turns a formula as people type it into the notation that the parser reads.

import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { quoted } from "../model/text.ts";
import { FUNCTIONS } from "./vocabulary.ts";

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const NUMBER_OR_NAME = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[a-z_]\w*/g;

const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/\s/g, " "],
  [/^ *[a-z]\w* *(\([\w, ]*\))? *=(?!=)/, ""],
  [/\b(math|np|numpy|torch)\./g, ""],
  [/\*\*/g, "^"],
  [/[×·⋅]/g, "*"],
  [/[−–]/g, "-"],
  [/÷/g, "/"],
  [/π/g, " pi "],
  [/√ *([\w.]+)/g, " sqrt($1)"],
  [/√/g, " sqrt"],
  [/\{/g, "("],
  [/\}/g, ")"],
];

/** |a| becomes abs(a). A bar closes one that is open if it follows a value. */
function replaceBars(text: string): string {
  const open: string[] = [];
  let result = "";
  for (const character of text) {
    if (character === "(") open.push(character);
    else if (character === ")") open.pop();
    if (character !== "|") result += character;
    else if (open.at(-1) === "|" && /[\w.)] *$/.test(result)) {
      open.pop();
      result += ")";
    } else {
      open.push(character);
      result += " abs(";
    }
    checkLimit("formulaNesting", open.length, "nested brackets", "Simplify the formula.");
  }
  return result;
}

/** Lower case, in ASCII, with a space after each number so that 2e-x and 0x are products. */
export function plainNotation(formula: string): string {
  let text = formula.toLowerCase().replace(/⁻?[⁰¹²³⁴-⁹]+/g, (power) => {
    return `^(${power.replace(/./g, (digit) => (digit === "⁻" ? "-" : String(SUPERSCRIPTS.indexOf(digit))))})`;
  });
  for (const [pattern, plain] of SPELLINGS) text = text.replace(pattern, plain);
  const stray = /[^\w .,+\-*/^()|]/u.exec(text);
  if (stray) throw new InputError(`${quoted(formula)}: ${quoted(stray[0])} has no meaning in a formula.`);
  // x(x+1)^2 is a product, but the parser would read it as a call and then square that.
  return replaceBars(text).replace(NUMBER_OR_NAME, (token: string, at: number, whole: string) => {
    const isName = /^[a-z_]/.test(token);
    if (!isName) return `${token} `;
    return !FUNCTIONS.has(token) && /^ *\(/.test(whole.slice(at + token.length)) ? `${token}*` : token;
  });
}

/** The names in plain notation, each once. */
export function namesIn(text: string): string[] {
  return [...new Set(text.match(NUMBER_OR_NAME) ?? [])].filter((token) => /^[a-z_]/.test(token));
}
