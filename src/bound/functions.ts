// The series of each continuous function of one number that a formula or a network can hold. A rule must cover every
// argument for which the evaluator gives a number, infinite ones and −0 included.

import { portableMath } from "../engine/math.ts";
import { type Activation, LEAKY_SLOPE } from "../model/activation.ts";
import { unaryFunction, type UnaryOperation } from "../target/expression.ts";
import {
  add,
  EVERYTHING,
  exactly,
  type Interval,
  mayHold,
  monotone,
  multiply,
  nearly,
  negate,
  ONE,
  wave,
  ZERO,
} from "./interval.ts";
import {
  compose,
  constant,
  convolution,
  joined,
  negated,
  over,
  plus,
  quotientEntry,
  scaled,
  type Series,
  shifted,
  times,
} from "./series.ts";
import type { Rule } from "./taylor.ts";

const NON_NEGATIVE: Interval = [0, Infinity];
const UNIT: Interval = [-1, 1];
const HALF = exactly(0.5);

export const inverse: Rule = (u) => over(constant(ONE, u), u);
const valueOf = (name: UnaryOperation, u: Series, domain?: Interval): Interval =>
  monotone(unaryFunction(name), u[0], domain);

function integral(u: Series, value: Interval, slope: Series): Series {
  return compose(u, value, (k) => slope[k]);
}

/** A monotone function whose derivative is `slope`. */
function antiderivative(name: UnaryOperation, slope: Rule, domain?: Interval): Rule {
  return (u) => integral(u, valueOf(name, u, domain), slope(u));
}

/** w = uᵖ obeys w′ = p·(w/u)·u′. */
function root(u: Series, value: Interval, exponent: Interval): Series {
  return compose(u, value, (k, w, slope) => quotientEntry(multiply(exponent, w[k]), u, slope, k));
}

/** tan obeys w′ = 1 + w², and tanh w′ = 1 − w². */
function riccati(u: Series, value: Interval, sign: (a: Interval) => Interval): Series {
  return compose(u, value, (k, w) => add(k === 0 ? ONE : ZERO, sign(convolution(w, w, k))));
}

/** Each of the pair is the other's derivative, so every pass settles one more entry of each. */
function sinusoids(u: Series): { sin: Series; cos: Series } {
  const { sin, cos } = portableMath();
  let pair = { sin: constant(wave(sin, u[0], 0.5), u), cos: constant(wave(cos, u[0], 0), u) };
  for (let pass = 0; pass < u.length / 2; pass++) {
    const sine = integral(u, pair.sin[0], pair.cos);
    pair = { sin: sine, cos: integral(u, pair.cos[0], negated(sine)) };
  }
  return pair;
}

const exp: Rule = (u) => compose(u, valueOf("exp", u), (k, w) => w[k]);
const log = antiderivative("log", inverse, NON_NEGATIVE);
const sqrt: Rule = (u) => root(u, valueOf("sqrt", u, NON_NEGATIVE), HALF);
const tanh: Rule = (u) => riccati(u, valueOf("tanh", u), negate);
const atan = antiderivative("atan", (u) => inverse(shifted(times(u, u), 1)));
const oneMinusSquare: Rule = (u) => shifted(negated(times(u, u)), 1);
const erfSlope: Rule = (u) => scaled(exp(negated(times(u, u))), nearly(1.1283791670955126));

export const UNARY_RULES: Record<Exclude<UnaryOperation, "sign" | "floor">, Rule> = {
  negate: negated,
  abs: (u) => joined(u, u, negated(u)),
  sqrt,
  cbrt: (u) => root(u, valueOf("cbrt", u), nearly(1 / 3)),
  exp,
  expm1: antiderivative("expm1", exp),
  log,
  log1p: antiderivative("log1p", (u) => inverse(shifted(u, 1)), [-1, Infinity]),
  log2: (u) => scaled(log(u), nearly(Math.LOG2E)),
  log10: (u) => scaled(log(u), nearly(Math.LOG10E)),
  sin: (u) => sinusoids(u).sin,
  cos: (u) => sinusoids(u).cos,
  tan: (u) => riccati(u, mayHold(u[0], 0.5, 1) ? EVERYTHING : valueOf("tan", u), (a) => a),
  asin: antiderivative("asin", (u) => inverse(sqrt(oneMinusSquare(u))), UNIT),
  acos: antiderivative("acos", (u) => negated(inverse(sqrt(oneMinusSquare(u)))), UNIT),
  atan,
  sinh: antiderivative("sinh", (u) => UNARY_RULES.cosh(u)),
  cosh: (u) => scaled(plus(exp(u), exp(negated(u))), HALF),
  tanh,
  asinh: antiderivative("asinh", (u) => inverse(sqrt(shifted(times(u, u), 1)))),
  acosh: antiderivative("acosh", (u) => inverse(sqrt(negated(oneMinusSquare(u)))), [1, Infinity]),
  atanh: antiderivative("atanh", (u) => inverse(oneMinusSquare(u)), UNIT),
  erf: antiderivative("erf", erfSlope),
  erfc: antiderivative("erfc", (u) => negated(erfSlope(u))),
};

export function wholePower(u: Series, exponent: number): Series {
  if (exponent < 0) return inverse(wholePower(u, -exponent));
  if (exponent < 2) return exponent === 1 ? u : constant(ONE, u);
  const half = wholePower(u, Math.floor(exponent / 2));
  return exponent % 2 ? times(times(half, half), u) : times(half, half);
}

/** On the part of u that is not negative. */
export function realPower(u: Series, exponent: number): Series {
  const value = monotone((x) => portableMath().pow(x, exponent), u[0], NON_NEGATIVE);
  return root(u, value, exactly(exponent));
}

const sigmoid: Rule = (u) => shifted(scaled(tanh(scaled(u, HALF)), HALF), 0.5);

function softplus(u: Series): Series {
  const { exp: exponential, log1p } = portableMath();
  return integral(
    u,
    monotone((z) => Math.max(z, 0) + log1p(exponential(-Math.abs(z))), u[0]),
    sigmoid(u),
  );
}

function gelu(u: Series): Series {
  const density = scaled(exp(scaled(times(u, u), exactly(-0.5))), nearly(0.3989422804014327));
  // Far out in the tail, the core's Φ is right only absolutely.
  return times(u, integral(u, add(monotone(portableMath().normalCdf, u[0]), [-1e-16, 1e-16]), density));
}

export const ACTIVATION_RULES: Record<Activation, Rule> = {
  identity: (u) => u,
  tanh,
  sigmoid,
  relu: (u) => joined(u, u, constant(ZERO, u)),
  "leaky-relu": (u) => joined(u, u, scaled(u, nearly(LEAKY_SLOPE))),
  elu: (u) => joined(u, u, UNARY_RULES.expm1(u)),
  softplus,
  gelu,
  silu: (u) => times(u, sigmoid(u)),
  sin: UNARY_RULES.sin,
  rational: (u) => over(u, shifted(times(u, u), 1)),
};

/** `leak` is as in `Layer`. */
export function activationRule(activation: Activation, leak?: number): Rule {
  return leak === undefined ? ACTIVATION_RULES[activation] : (u) => joined(u, u, scaled(u, exactly(leak)));
}
