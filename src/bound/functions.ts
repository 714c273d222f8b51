// The series of each operation that a formula can hold, and of each activation. A rule must cover every
// argument for which the evaluator gives a number, infinite ones and −0 included.

import { portableMath } from "../engine/math.ts";
import { type Activation, LEAKY_SLOPE } from "../model/activation.ts";
import { type BinaryOperation, unaryFunction, type UnaryOperation } from "../target/expression.ts";
import {
  add,
  EVERYTHING,
  exactly,
  hull,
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
  isSteady,
  joined,
  knownOnly,
  negated,
  ORDER,
  over,
  plus,
  quotientEntry,
  rough,
  scaled,
  type Series,
  shifted,
  times,
} from "./series.ts";

type Rule = (u: Series) => Series;

const NON_NEGATIVE: Interval = [0, Infinity];
const UNIT: Interval = [-1, 1];
const HALF = exactly(0.5);

const inverse: Rule = (u) => over(constant(ONE), u);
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
  let pair = { sin: constant(wave(sin, u[0], 0.5)), cos: constant(wave(cos, u[0], 0)) };
  for (let pass = 0; pass <= ORDER / 2; pass++) {
    const sine = integral(u, pair.sin[0], pair.cos);
    pair = { sin: sine, cos: integral(u, pair.cos[0], negated(sine)) };
  }
  return pair;
}

function staircase(name: "sign" | "floor"): Rule {
  return (u) => {
    const value: Interval = [Math[name](u[0][0]), Math[name](u[0][1])];
    return value[0] === value[1] ? constant(value) : rough(u, [value]);
  };
}

const exp: Rule = (u) => compose(u, valueOf("exp", u), (k, w) => w[k]);
const log = antiderivative("log", inverse, NON_NEGATIVE);
const sqrt: Rule = (u) => root(u, valueOf("sqrt", u, NON_NEGATIVE), HALF);
const tanh: Rule = (u) => riccati(u, valueOf("tanh", u), negate);
const atan = antiderivative("atan", (u) => inverse(shifted(times(u, u), 1)));
const oneMinusSquare: Rule = (u) => shifted(negated(times(u, u)), 1);

export const UNARY_RULES: Record<UnaryOperation, Rule> = {
  negate: negated,
  abs: (u) => joined(u, u, negated(u)),
  sign: staircase("sign"),
  floor: staircase("floor"),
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
};

function wholePower(u: Series, exponent: number): Series {
  if (exponent < 0) return inverse(wholePower(u, -exponent));
  if (exponent < 2) return exponent === 1 ? u : constant(ONE);
  const half = wholePower(u, Math.floor(exponent / 2));
  return exponent % 2 ? times(times(half, half), u) : times(half, half);
}

const isFixed = (v: Series): boolean => v[0][0] === v[0][1] && isSteady(v);

/** uᵛ where u is not negative. */
function positivePower(u: Series, v: Series): Series {
  // A Taylor form may be centred where the power is undefined, and must then learn nothing, not even a sign.
  if (u[0][1] < 0) return knownOnly();
  if (!isFixed(v)) return exp(times(v, log(u)));
  const value = monotone((x) => portableMath().pow(x, v[0][0]), u[0], NON_NEGATIVE);
  return root(u, value, v[0]);
}

/** uᵛ wherever the evaluator has a value: a negative base (or −0) takes whole exponents, and −∞ takes any. */
function power(u: Series, v: Series): Series {
  const [low, high] = u[0];
  const [firstWhole, lastWhole] = [Math.ceil(v[0][0]), Math.floor(v[0][1])];
  const hasOneWhole = firstWhole === lastWhole && Number.isSafeInteger(firstWhole);
  if (hasOneWhole && isFixed(v)) return wholePower(u, firstWhole);
  if (low > 0 || (low > -Infinity && firstWhole > lastWhole)) return positivePower(u, v);
  const negative = u.with(0, [low, Math.min(high, 0)]);
  const eitherSign = ([size]: Series): Series => knownOnly(hull(size, negate(size)));
  const ofNegative =
    hasOneWhole && low > -Infinity ? wholePower(negative, firstWhole) : eitherSign(positivePower(negated(negative), v));
  return high < 0 ? ofNegative : knownOnly(hull(ofNegative[0], positivePower(u, v)[0]));
}

function atan2(y: Series, x: Series): Series {
  if (x[0][0] > 0) return atan(over(y, x));
  if (y[0][0] <= 0 && y[0][1] >= 0) return knownOnly(hull(nearly(-Math.PI), nearly(Math.PI)));
  return plus(constant(nearly((Math.sign(y[0][0]) * Math.PI) / 2)), negated(atan(over(x, y))));
}

export const BINARY_RULES: Record<BinaryOperation, (u: Series, v: Series) => Series> = {
  add: plus,
  subtract: (u, v) => plus(u, negated(v)),
  multiply: times,
  divide: over,
  pow: power,
  min: (u, v) => joined(plus(u, negated(v)), v, u),
  max: (u, v) => joined(plus(u, negated(v)), u, v),
  atan2,
};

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
  relu: (u) => joined(u, u, constant(ZERO)),
  "leaky-relu": (u) => joined(u, u, scaled(u, nearly(LEAKY_SLOPE))),
  elu: (u) => joined(u, u, UNARY_RULES.expm1(u)),
  softplus,
  gelu,
  silu: (u) => times(u, sigmoid(u)),
  sin: UNARY_RULES.sin,
  rational: (u) => over(u, shifted(times(u, u), 1)),
};
