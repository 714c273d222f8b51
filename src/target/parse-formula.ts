// From a formula's text to its expressions: what each name stands for, and which names are the inputs.

import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { counted, quoted } from "../model/text.ts";
import { type BinaryOperation, constantValue, type Expression, type Formula } from "./expression.ts";
import { COMMA_ADVICE, readSyntax } from "./grammar.ts";
import { type Notation, readNotation, type Token, unreadable } from "./notation.ts";
import { type Operator, plainText, type Relation, type Syntax } from "./syntax.ts";
import { binary, CONSTANTS, FUNCTIONS, number, unary } from "./vocabulary.ts";

const LETTERS = ["x", "y", "z", "t"];
const NUMBERED = /^x_?([1-9]\d{0,2})$/;
const OPERATIONS: Record<Operator, BinaryOperation> = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "^": "pow",
};

const COMPARE: Record<Relation, (a: Expression, b: Expression) => Expression> = {
  "<": (a, b) => binary("less", a, b),
  "<=": (a, b) => binary("lessOrEqual", a, b),
  ">": (a, b) => binary("less", b, a),
  ">=": (a, b) => binary("lessOrEqual", b, a),
  "==": (a, b) => binary("equal", a, b),
  "!=": (a, b) => binary("notEqual", a, b),
};

function toExpression(syntax: Syntax, variables: readonly string[], typed: string): Expression {
  const convert = (part: Syntax): Expression => toExpression(part, variables, typed);
  if (syntax.kind === "number") return number(syntax.value);
  if (syntax.kind === "minus") return unary("negate", convert(syntax.of));
  if (syntax.kind === "operator")
    return binary(OPERATIONS[syntax.operator], convert(syntax.left), convert(syntax.right));
  if (syntax.kind === "comparison") {
    const sides = syntax.sides.map(convert);
    const links = syntax.relations.map((relation, k) => COMPARE[relation](sides[k], sides[k + 1]));
    return links.reduce((all, link) => binary("multiply", all, link));
  }
  if (syntax.kind === "name") {
    const index = variables.indexOf(syntax.name);
    return index >= 0 ? { kind: "input", index } : number(CONSTANTS.get(syntax.name)!);
  }
  const { takes, build } = FUNCTIONS.get(syntax.name)!;
  const count = syntax.args.length;
  if (count >= takes[0] && count <= takes[1]) return build(...syntax.args.map(convert));
  throw unreadable(typed, `${syntax.name} cannot take ${counted(count, "argument")}. ${COMMA_ADVICE}`);
}

/** The names that stand for values, which is all but those of called functions. */
function valueNames(tokens: readonly Token[]): string[] {
  return tokens
    .filter(({ kind, text }, k) => kind === "name" && !(FUNCTIONS.has(text) && tokens[k + 1]?.text === "("))
    .map(({ text }) => text);
}

function unknownName(names: readonly string[], variables: readonly string[]): string | undefined {
  return names.find((name) => !variables.includes(name) && !CONSTANTS.has(name));
}

function checkNames(names: readonly string[], variables: readonly string[], typed: string, advice: string): void {
  const name = unknownName(names, variables);
  if (name === undefined) return;
  throw FUNCTIONS.has(name)
    ? unreadable(typed, `${name} needs its argument in brackets, as in ${name}(x) or ${name}(x)^2`)
    : new InputError(`Unknown name ${quoted(name)} in ${quoted(typed)}. ${advice}`);
}

/** x1, x2, … by number, or those of x, y, z and t that occur, in that order. */
function usualVariables(names: readonly string[]): string[] {
  const numbers = names.map((name) => Number(NUMBERED.exec(name)?.[1] ?? 0));
  const count = Math.max(0, ...numbers);
  if (count > 0) return Array.from({ length: count }, (_, k) => names[numbers.indexOf(k + 1)] ?? `x${k + 1}`);
  const letters = LETTERS.filter((letter) => names.includes(letter));
  return letters.length > 0 ? letters : ["x"];
}

/** f(t, x) = … suggests another order for the domain's ranges than the usual one. */
function checkOrder({ declared }: Notation, usual: readonly string[], typed: string): void {
  const written = declared.filter((name) => usual.includes(name));
  const sorted = usual.filter((name) => declared.includes(name));
  if (String(written) === String(sorted)) return;
  throw new InputError(
    `The inputs of ${quoted(typed)} can be read as (${written.join(", ")}) or as (${sorted.join(", ")}). ` +
      `Name the ranges, as in --domain=${written.map((name) => `${name}=0:1`).join(",")}.`,
  );
}

/**
 * Reads a formula; semicolons separate several outputs. Its inputs are those `named`; otherwise those `saved` with a
 * network, if it uses no others; otherwise the usual ones.
 */
export function parseFormula(text: string, named?: readonly string[], saved?: readonly string[]): Formula {
  checkLimit("formulaLength", text.length, "characters in a formula", "Give it as a function or a table instead.");
  const parts = text
    .replace(/;\s*$/, "")
    .split(";")
    .map((part) => readNotation(part, text));
  const names = parts.flatMap(({ tokens }) => valueNames(tokens));
  const given = named ?? (saved && unknownName(names, saved) === undefined ? saved : undefined);
  const variables = given?.map((name) => name.toLowerCase()) ?? usualVariables(names);
  const advice =
    `Write products as x*y and calls as sin(x). Inputs are ${named?.join(", ") ?? "x, y, z, t or x1, x2, …, unless --domain names others, as in r=0:1"}. ` +
    `Constants are ${[...CONSTANTS.keys()].join(", ")}. Functions are ${[...FUNCTIONS.keys()].sort().join(", ")}.`;
  checkNames(names, variables, text, advice);
  if (!given) for (const part of parts) checkOrder(part, variables, text);
  const outputs = parts.map(({ tokens }) => readSyntax(tokens, text));
  return {
    text: text.trim(),
    understood: outputs.map(plainText).join("; "),
    variables,
    outputs: outputs.map((output) => toExpression(output, variables, text)),
  };
}

/** The understood text, unless its added signs and brackets take it past the limits on what can be read back. */
export function textToSave({ text, understood, variables }: Formula): string {
  try {
    return parseFormula(understood, variables).text;
  } catch (error) {
    if (error instanceof InputError) return text;
    throw error;
  }
}

/** The value of a formula without inputs, such as 2pi. */
export function parseConstant(text: string): number {
  checkLimit("formulaLength", text.length, "characters in a number", "Write it more briefly.");
  const { tokens } = readNotation(text, text);
  checkNames(valueNames(tokens), [], text, "Expected a finite number, such as -3 or 2pi.");
  return constantValue(toExpression(readSyntax(tokens, text), [], text))!;
}
