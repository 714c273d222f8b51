import type { Network } from "../model/network.ts";
import { constantValue, type Expression, type Formula } from "../target/expression.ts";
import { ACTIVATION_RULES, BINARY_RULES, UNARY_RULES } from "./functions.ts";
import { EVERYTHING, exactly, reciprocal } from "./interval.ts";
import { constant, plus, scaled, type Series, shifted } from "./series.ts";

/** A function of one input, as the series of each of its outputs. */
export type Enclosure = (x: Series) => Series[];

function compile(expression: Expression): (x: Series) => Series {
  const value = constantValue(expression);
  if (value !== null) return () => constant(Number.isFinite(value) ? exactly(value) : EVERYTHING);
  if (expression.kind === "unary") {
    const of = compile(expression.of);
    return (x) => UNARY_RULES[expression.operation](of(x));
  }
  if (expression.kind !== "binary") return (x) => x;
  const [left, right] = [compile(expression.left), compile(expression.right)];
  return (x) => BINARY_RULES[expression.operation](left(x), right(x));
}

/** A part without the input, such as 2pi, stands for its float64 value. */
export function encloseFormula(formula: Formula): Enclosure {
  const outputs = formula.outputs.map(compile);
  return (x) => outputs.map((output) => output(x));
}

export function encloseNetwork({ layers, scaling }: Network): Enclosure {
  return (x) => {
    let signals = [scaling ? scaled(shifted(x, -scaling.inputMean[0]), reciprocal(exactly(scaling.inputScale[0]))) : x];
    for (const { weights, biases, activation } of layers) {
      const inputs = signals;
      signals = weights.map((row, unit) => {
        const total = row.reduce(
          (sum, weight, k) => plus(sum, scaled(inputs[k], exactly(weight))),
          constant(exactly(biases?.[unit] ?? 0)),
        );
        return ACTIVATION_RULES[activation](total);
      });
    }
    return scaling
      ? signals.map((y, k) => shifted(scaled(y, exactly(scaling.outputScale[k])), scaling.outputMean[k]))
      : signals;
  };
}
