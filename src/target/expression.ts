// A formula as plain data, and its values. Nothing here runs text as code.

import { portableMath } from "../engine/math.ts";
import { columnOf, fromColumns, type Matrix } from "../model/matrix.ts";

export const UNARY_OPERATIONS = [
  ...(["negate", "abs", "sign", "floor", "sqrt", "cbrt", "exp", "expm1", "log", "log1p", "log2", "log10"] as const),
  ...(["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"] as const),
  ...(["erf", "erfc"] as const),
] as const;
export type UnaryOperation = (typeof UNARY_OPERATIONS)[number];
export type Comparison = "less" | "lessOrEqual" | "equal" | "notEqual";
export type BinaryOperation = Comparison | "add" | "subtract" | "multiply" | "divide" | "pow" | "min" | "max" | "atan2";

export type Expression =
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "input"; readonly index: number }
  | { readonly kind: "unary"; readonly operation: UnaryOperation; readonly of: Expression }
  | {
      readonly kind: "binary";
      readonly operation: BinaryOperation;
      readonly left: Expression;
      readonly right: Expression;
    }
  | {
      readonly kind: "if";
      readonly condition: Expression;
      readonly ifTrue: Expression;
      readonly ifFalse: Expression;
    };

export interface Formula {
  /** As it was typed. */
  readonly text: string;
  /** As it was read, with every * and with brackets wherever the order could be doubted. */
  readonly understood: string;
  /** The inputs' names, in order. */
  readonly variables: readonly string[];
  readonly outputs: readonly Expression[];
}

export function unaryFunction(operation: UnaryOperation): (x: number) => number {
  if (operation === "negate") return (x) => -x;
  // These four are exact in every engine.
  if (operation === "abs" || operation === "sign" || operation === "floor" || operation === "sqrt")
    return Math[operation];
  return portableMath()[operation];
}

/** 1 or 0, and undefined where either side is. */
function comparison(holds: (a: number, b: number) => boolean): (a: number, b: number) => number {
  return (a, b) => (Number.isNaN(a) || Number.isNaN(b) ? NaN : Number(holds(a, b)));
}

export const COMPARISONS: Record<Comparison, (a: number, b: number) => number> = {
  less: comparison((a, b) => a < b),
  lessOrEqual: comparison((a, b) => a <= b),
  equal: comparison((a, b) => a === b),
  notEqual: comparison((a, b) => a !== b),
};

const ARITHMETIC = {
  ...COMPARISONS,
  add: (a: number, b: number): number => a + b,
  subtract: (a: number, b: number): number => a - b,
  multiply: (a: number, b: number): number => a * b,
  divide: (a: number, b: number): number => a / b,
  min: Math.min,
  max: Math.max,
};

function binaryFunction(operation: BinaryOperation): (a: number, b: number) => number {
  return operation === "pow" || operation === "atan2" ? portableMath()[operation] : ARITHMETIC[operation];
}

export function operandsOf(expression: Expression): Expression[] {
  if (expression.kind === "unary") return [expression.of];
  if (expression.kind === "binary") return [expression.left, expression.right];
  return expression.kind === "if" ? [expression.condition, expression.ifTrue, expression.ifFalse] : [];
}

/** The expression's value at each row of `x`. */
function evaluateExpression(expression: Expression, x: Matrix): Float64Array {
  if (expression.kind === "number") return new Float64Array(x.rows).fill(expression.value);
  if (expression.kind === "input") return columnOf(x, expression.index);
  if (expression.kind === "unary") {
    const values = evaluateExpression(expression.of, x);
    const apply = unaryFunction(expression.operation);
    for (let i = 0; i < values.length; i++) values[i] = apply(values[i]);
    return values;
  }
  if (expression.kind === "if") {
    const [condition, ifTrue, ifFalse] = operandsOf(expression).map((part) => evaluateExpression(part, x));
    return condition.map((value, i) => (Number.isNaN(value) ? NaN : value ? ifTrue[i] : ifFalse[i]));
  }
  const left = evaluateExpression(expression.left, x);
  const right = evaluateExpression(expression.right, x);
  const apply = binaryFunction(expression.operation);
  for (let i = 0; i < left.length; i++) left[i] = apply(left[i], right[i]);
  return left;
}

function usesInput(expression: Expression): boolean {
  return expression.kind === "input" || operandsOf(expression).some(usesInput);
}

/** Null if the expression depends on an input. */
export function constantValue(expression: Expression): number | null {
  return usesInput(expression)
    ? null
    : evaluateExpression(expression, { rows: 1, columns: 0, data: new Float64Array() })[0];
}

export function evaluateFormula(formula: Formula, x: Matrix): Matrix {
  return fromColumns(formula.outputs.map((output) => evaluateExpression(output, x)));
}
