// Formulas are parsed by mathjs, and only an allowed part of its tree is accepted. Import this file lazily.

import { create, parseDependencies } from "mathjs/number";
import type { ConstantNode, FunctionNode, MathNode, OperatorNode, ParenthesisNode, SymbolNode } from "mathjs/number";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { counted, quoted } from "../model/text.ts";
import { type BinaryOperation, constantValue, type Expression, type Formula } from "./expression.ts";
import { namesIn, plainNotation } from "./notation.ts";
import { binary, CONSTANTS, FUNCTIONS, number, unary } from "./vocabulary.ts";

// The ready-made `parse` would bring all of mathjs with it, and take five times as long to load.
const parser = create({ parseDependencies });

const LETTERS = ["x", "y", "z", "t"];
const NUMBERED = /^x_?([1-9]\d{0,2})$/;
const OPERATORS = new Map<string, BinaryOperation>([
  ["+", "add"],
  ["-", "subtract"],
  ["*", "multiply"],
  ["/", "divide"],
  ["^", "pow"],
]);

function translate(node: MathNode, variables: readonly string[]): Expression {
  const each = (nodes: readonly MathNode[]): Expression[] => nodes.map((child) => translate(child, variables));
  if (node.type === "ParenthesisNode") return translate((node as ParenthesisNode).content, variables);
  if (node.type === "ConstantNode" && typeof (node as ConstantNode).value === "number")
    return number((node as ConstantNode).value);
  if (node.type === "SymbolNode") {
    const { name } = node as SymbolNode;
    if (variables.includes(name)) return { kind: "input", index: variables.indexOf(name) };
    const constant = CONSTANTS.get(name);
    if (constant !== undefined) return number(constant);
    throw new Error(`${name} needs its argument in brackets, as in ${name}(x) or ${name}(x)^2`);
  }
  if (node.type === "OperatorNode") {
    const { op, args } = node as OperatorNode;
    const [left, right] = each(args);
    const operation = OPERATORS.get(op);
    if (operation && right) return binary(operation, left, right);
    if (operation) return op === "-" ? unary("negate", left) : left;
  }
  if (node.type === "FunctionNode") {
    const { fn, args } = node as FunctionNode;
    const definition = FUNCTIONS.get(fn.name);
    const [fewest, most] = definition?.takes ?? [0, 0];
    if (definition && args.length >= fewest && args.length <= most) return definition.build(...each(args));
    if (definition) throw new Error(`${fn.name} cannot take ${counted(args.length, "argument")}`);
  }
  throw new Error("it is not arithmetic on numbers and functions");
}

function parsePlain(plain: string, variables: readonly string[], typed: string): Expression {
  if (plain.trim() === "") throw new InputError(`The formula ${quoted(typed)} is empty. Try "sin(x)".`);
  try {
    return translate(parser.parse(plain), variables);
  } catch (error) {
    // The parser's positions refer to the rewritten text.
    const reason = (error as Error).message
      .replace(/ \(char \d+\)/, "")
      .replace(/^[A-Z]/, (first) => first.toLowerCase());
    throw new InputError(`Cannot read the formula ${quoted(typed)}: ${reason}.`);
  }
}

/** x1, x2, … by number, or those of x, y, z and t that occur, in that order. */
function usualVariables(names: readonly string[]): string[] {
  const numbers = names.map((name) => Number(NUMBERED.exec(name)?.[1] ?? 0));
  const count = Math.max(0, ...numbers);
  if (count > 0) return Array.from({ length: count }, (_, k) => names[numbers.indexOf(k + 1)] ?? `x${k + 1}`);
  const letters = LETTERS.filter((letter) => names.includes(letter));
  return letters.length > 0 ? letters : ["x"];
}

function checkNames(names: readonly string[], variables: readonly string[], typed: string, advice: string): void {
  const unknown = names.find((name) => !variables.includes(name) && !CONSTANTS.has(name) && !FUNCTIONS.has(name));
  if (unknown !== undefined) throw new InputError(`Unknown name ${quoted(unknown)} in ${quoted(typed)}. ${advice}`);
}

/** Reads a formula; semicolons separate several outputs. `named` gives the inputs' names, if they are not the usual. */
export function parseFormula(text: string, named?: readonly string[]): Formula {
  checkLimit("formulaLength", text.length, "characters in a formula", "Give it as a function or a table instead.");
  const parts = text.replace(/;\s*$/, "").split(";").map(plainNotation);
  const names = namesIn(parts.join(" "));
  const variables = named?.map((name) => name.toLowerCase()) ?? usualVariables(names);
  const advice =
    `Write products as x*y and calls as sin(x). Inputs are ${named?.join(", ") ?? "x, y, z, t or x1, x2, …, unless --domain names others, as in r=0:1"}. ` +
    `Constants are ${[...CONSTANTS.keys()].join(", ")}. Functions are ${[...FUNCTIONS.keys()].sort().join(", ")}.`;
  checkNames(names, variables, text, advice);
  return { text: text.trim(), variables, outputs: parts.map((part) => parsePlain(part, variables, text)) };
}

/** The value of a formula without inputs, such as 2pi. */
export function parseConstant(text: string): number {
  checkLimit("formulaLength", text.length, "characters in a number", "Write it more briefly.");
  const plain = plainNotation(text);
  checkNames(namesIn(plain), [], text, "Expected a finite number, such as -3 or 2pi.");
  return constantValue(parsePlain(plain, [], text))!;
}
