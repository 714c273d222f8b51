// The constants and functions that a formula may name, each in terms of the operations in expression.ts.

import { type BinaryOperation, type Expression, UNARY_OPERATIONS, type UnaryOperation } from "./expression.ts";

export const number = (value: number): Expression => ({ kind: "number", value });
export const unary = (operation: UnaryOperation, of: Expression): Expression => ({ kind: "unary", operation, of });
export const binary = (operation: BinaryOperation, left: Expression, right: Expression): Expression => ({
  kind: "binary",
  operation,
  left,
  right,
});

export const CONSTANTS = new Map([
  ["pi", Math.PI],
  ["tau", 2 * Math.PI],
  ["e", Math.E],
]);

interface Definition {
  /** The fewest and the most arguments. */
  readonly takes: readonly [number, number];
  readonly build: (...args: Expression[]) => Expression;
}

const one = (build: (x: Expression) => Expression): Definition => ({ takes: [1, 1], build });
const alias = (operation: UnaryOperation): Definition => one((x) => unary(operation, x));
const chain = (operation: BinaryOperation, most: number): Definition => ({
  takes: [2, most],
  build: (...args) => args.reduce((left, right) => binary(operation, left, right)),
});
const reciprocal = (x: Expression): Expression => binary("divide", number(1), x);
const decay = (x: Expression): Expression => unary("exp", unary("negate", x));

export const FUNCTIONS = new Map<string, Definition>([
  ...UNARY_OPERATIONS.filter((name) => name !== "negate").map((name) => [name, alias(name)] as const),
  ["ln", alias("log")],
  ["arcsin", alias("asin")],
  ["arccos", alias("acos")],
  ["arctan", alias("atan")],
  ["sgn", alias("sign")],
  [
    "log",
    {
      takes: [1, 2],
      build: (x, base) => (base ? binary("divide", unary("log", x), unary("log", base)) : unary("log", x)),
    },
  ],
  ["ceil", one((x) => unary("negate", unary("floor", unary("negate", x))))],
  ["sec", one((x) => reciprocal(unary("cos", x)))],
  ["csc", one((x) => reciprocal(unary("sin", x)))],
  ["cot", one((x) => reciprocal(unary("tan", x)))],
  ["sech", one((x) => reciprocal(unary("cosh", x)))],
  ["sigmoid", one((x) => reciprocal(binary("add", number(1), decay(x))))],
  ["relu", one((x) => binary("max", x, number(0)))],
  ["pow", chain("pow", 2)],
  ["atan2", chain("atan2", 2)],
  ["min", chain("min", 20)],
  ["max", chain("max", 20)],
  ["if", { takes: [3, 3], build: (condition, ifTrue, ifFalse) => ({ kind: "if", condition, ifTrue, ifFalse }) }],
]);
