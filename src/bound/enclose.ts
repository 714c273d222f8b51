// Networks and formulas on a box, as Taylor models.

import { type Arithmetic, forward } from "../model/forward.ts";
import type { Network } from "../model/network.ts";
import { COMPARISONS, constantValue, type Expression, type Formula, operandsOf } from "../target/expression.ts";
import { activationRule, UNARY_RULES } from "./functions.ts";
import { EVERYTHING, exactly, hull } from "./interval.ts";
import { BINARY, type Branch, logarithm, over, signsOfDifference, unary } from "./operations.ts";
import { apply, type Model, negated, weightedSum, within } from "./taylor.ts";

/**
 * A function's outputs in each of some cases, one of which holds at each point of the box. There are several only
 * where a formula may jump.
 */
export type Enclosure = (inputs: readonly Model[]) => Model[][];

const TAYLOR: Arithmetic<Model> = {
  // A mere change of sign keeps an input's logarithm.
  weightedSum: (weights, values, bias) =>
    weights.length === 1 && weights[0] === -1 && bias === 0 ? negated(values[0]) : weightedSum(weights, values, bias),
  divide: (value, divisor) => over(value, within(value.space, exactly(divisor))),
  activate: (activation, sum, _layer, _unit, leak) =>
    activation === "identity" ? sum : apply(activationRule(activation, leak), sum),
  indicator() {
    throw new Error("A Taylor model cannot enclose a categorical input.");
  },
  log: logarithm,
  exp: (value) => apply(UNARY_RULES.exp, value),
};

/** Beyond this many open questions in one box, the rest are answered by a range. */
const MOST_QUESTIONS = 2;

/** Gives the `Branch` for a question, such as how x compares with 1. Within a case, a question has one answer. */
type Ask = (question: string) => Branch;
type Compiled = (inputs: readonly Model[], ask: Ask) => Model;

/** So that x < 1 and x >= 1 are never both taken to hold, both ask for the sign of the same difference. */
function branchOf(expression: Expression): (ask: Ask) => Branch {
  const operation = "operation" in expression ? expression.operation : "if";
  let operands: string[] | undefined;
  return (ask) => (outcomes, follow) => {
    if (outcomes.length === 1) return follow(outcomes[0]);
    operands ??= operandsOf(expression).map((operand) => JSON.stringify(operand));
    if (!(operation in COMPARISONS)) return ask(`${operation} ${String(operands)}`)(outcomes, follow);
    const way = operands[0] < operands[1] ? 1 : -1;
    return ask(String(operands.toSorted()))(
      outcomes.map((sign) => way * sign),
      (sign) => follow(way * sign),
    );
  };
}

/** A part without inputs, such as 2pi, stands for its float64 value. */
function compile(expression: Expression): Compiled {
  const value = constantValue(expression);
  if (value !== null) return ([{ space }]) => within(space, Number.isFinite(value) ? exactly(value) : EVERYTHING);
  if (expression.kind === "input") return (inputs) => inputs[expression.index];
  const [first, second, third] = operandsOf(expression).map(compile);
  const branch = branchOf(expression);
  if (expression.kind === "unary") return (inputs, ask) => unary(expression.operation, first(inputs, ask), branch(ask));
  if (expression.kind === "binary")
    return (inputs, ask) => BINARY[expression.operation](first(inputs, ask), second(inputs, ask), branch(ask));
  return (inputs, ask) => {
    const truths = new Set(signsOfDifference(first(inputs, ask)).map(Math.abs));
    return branch(ask)([...truths], (isTrue) => (isTrue ? second : third)(inputs, ask));
  };
}

function encloseFormula(formula: Formula): Enclosure {
  const outputs = formula.outputs.map(compile);
  return (inputs) => {
    const cases: Model[][] = [];
    const pending = [new Map<string, number>()];
    for (const answers of pending) {
      const ask: Ask = (question) => (outcomes, follow) => {
        if (!answers.has(question)) {
          if (answers.size === MOST_QUESTIONS)
            return within(inputs[0].space, outcomes.map((outcome) => follow(outcome).range).reduce(hull));
          for (const outcome of outcomes.slice(1)) pending.push(new Map(answers).set(question, outcome));
          answers.set(question, outcomes[0]);
        }
        return follow(answers.get(question)!);
      };
      cases.push(outputs.map((output) => output(inputs, ask)));
    }
    return cases;
  };
}

export function enclose(source: Network | Formula): Enclosure {
  return "layers" in source ? (inputs) => [forward(source, TAYLOR, inputs)] : encloseFormula(source);
}
