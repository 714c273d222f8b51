"""Usage: export_rivals.py EXPRESSION DOMAIN_JSON TOLERANCE

Prints, as JSON, the size and the float32 C of the smallest polynomial, rational function and lookup table that it finds
within a largest error. Each defines `float rival(const float *x)`.
"""

import itertools
import json
import sys

import numpy as np
from numpy.polynomial.chebyshev import chebvander
from scipy.interpolate import RegularGridInterpolator
from scipy.special import erf

expression, domain, tolerance = sys.argv[1], np.array(json.loads(sys.argv[2])), 0.95 * float(sys.argv[3])
inputs = len(domain)
MOST_TERMS, MOST_ENTRIES = 1400, 2e6
NAMES = {"log": np.log, "exp": np.exp, "sqrt": np.sqrt, "sin": np.sin, "pow": np.power, "erf": erf, "pick": np.where}


def target(t):
    return eval(expression, {**NAMES, "x": (domain[:, 0] + (t + 1) / 2 * np.diff(domain)[:, 0]).T})


def points(count, seed):
    """In the cube from -1 to 1, and denser towards its faces."""
    shares = np.linspace(0, 1, count)[:, None] if inputs == 1 else np.random.default_rng(seed).random((count, inputs))
    return np.vstack([np.cos(np.pi * shares), list(itertools.product([-1, 1], repeat=inputs))])


train, check = points(6000, 0), points(20011, 1)
wanted, checked = target(train), target(check)


def terms_up_to(degree):
    picks = itertools.combinations_with_replacement(range(inputs + 1), degree)
    return np.array(sorted({tuple(pick.count(k) for k in range(inputs)) for pick in picks}, key=lambda e: (sum(e), e)))


def design(t, terms):
    return np.prod([chebvander(t[:, k], terms.max())[:, terms[:, k]] for k in range(inputs)], axis=0)


def fit(above, below):
    """Linearised least squares, with Lawson's weights. None unless it is within the tolerance."""
    p, q, weights, divisor = design(train, above), design(train, below)[:, 1:], 1, 1
    p_check, q_check = design(check, above), design(check, below)[:, 1:]
    for _ in range(12 if len(above) < 60 else 3):
        scale = np.sqrt(weights) / divisor * np.ones(len(train))
        solution = np.linalg.lstsq(np.c_[p, -wanted[:, None] * q] * scale[:, None], wanted * scale, rcond=None)[0]
        top, bottom = solution[: len(above)], solution[len(above) :]
        divisors = 1 + q_check @ bottom
        error = np.abs(p_check @ top / divisors - checked).max()
        if error <= tolerance and divisors.min() > 0:
            return top, np.r_[1, bottom]
        divisor = np.abs(1 + q @ bottom) + 1e-12
        weights = weights * (np.abs(p @ top / (1 + q @ bottom) - wanted) + 1e-3 * tolerance)
        weights /= weights.max()
    return None


def least(passes, most):
    """The least count that passes, by doubling and bisection; None if `most` does not."""
    low, high = 0, 1
    while not passes(high):
        if high >= most:
            return None
        low, high = high, min(most, 2 * high)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if passes(middle) else (middle, high)
    return high


def number(value):
    return f"{value:.9e}f"


def series_code(name, terms, values):
    if inputs == 1:
        steps = [f"c = {number(value)} - b + 2 * t0 * a; b = a; a = c;" for value in values[:0:-1]]
        return ["a = b = 0;", *steps, f"float {name} = {number(values[0])} + t0 * a - b;"]
    products = [number(value) + "".join(f" * T{k}_{n}" for k, n in enumerate(e) if n) for e, value in zip(terms, values)]
    return [f"float {name} = {' + '.join(products)};"]


def function(lines, table=""):
    scaled = [f"float t{k} = (x[{k}] - {number((a + b) / 2)}) * {number(2 / (b - a))};" for k, (a, b) in enumerate(domain)]
    return "\n".join([table, "float rival(const float *x) {", *scaled, *lines, "}"])


def ratio_code(above, below, top, bottom):
    lines = ["float a, b, c;"]
    for k in range(inputs if inputs > 1 else 0):
        lines.append(f"float T{k}_0 = 1, T{k}_1 = t{k};")
        lines += [f"float T{k}_{n} = 2 * t{k} * T{k}_{n - 1} - T{k}_{n - 2};" for n in range(2, above.max() + 1)]
    lines += series_code("p", above, top)
    lines += [*series_code("q", below, bottom), "return p / q;"] if len(below) > 1 else ["return p;"]
    return {"size": len(above) + len(below) - 1, "code": function(lines)}


def most_degree(terms):
    return next(d for d in itertools.count(1) if d == 400 or len(terms_up_to(d + 1)) > terms) if inputs > 1 else min(400, terms)


def polynomial():
    one = terms_up_to(0)
    degree = least(lambda d: fit(terms_up_to(d), one), most_degree(MOST_TERMS))
    if degree is None:
        return None
    terms = terms_up_to(degree)
    if inputs > 1:
        # Networks are pruned, so the polynomial is too.
        ranked = terms[np.argsort(-np.abs(fit(terms, one)[0]))]
        terms = ranked[: least(lambda count: fit(ranked[:count], one), len(ranked))]
    return ratio_code(terms, one, *fit(terms, one))


def rational():
    for degree in range(1, min(14, most_degree(MOST_TERMS // 4)) + 1):
        terms = terms_up_to(degree)
        if found := fit(terms, terms):
            return ratio_code(terms, terms, *found)
    return None


def lookup_table():
    def tabulated(count):
        axes = [np.linspace(-1, 1, count)] * inputs
        grid = np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1)
        return axes, target(grid.reshape(-1, inputs)).reshape(grid.shape[:-1])

    def passes(cells):
        return np.abs(RegularGridInterpolator(*tabulated(cells + 1))(check) - checked).max() <= tolerance

    cells = least(passes, int(MOST_ENTRIES ** (1 / inputs)) - 1)
    if cells is None:
        return None
    values = tabulated(cells + 1)[1].ravel()
    lines = ["int at = 0;"]
    for k, (low, high) in enumerate(domain):
        lines.append(f"float u{k} = (x[{k}] - {number(low)}) * {number(cells / (high - low))};")
        lines.append(f"int i{k} = u{k} < {cells - 1} ? (int)u{k} : {cells - 1}; u{k} -= i{k}; at = at * {cells + 1} + i{k};")

    def blend(k, offset):
        if k == inputs:
            return f"table[at + {offset}]"
        return f"mix({blend(k + 1, offset)}, {blend(k + 1, offset + (cells + 1) ** (inputs - 1 - k))}, u{k})"

    table = f"static const float table[] = {{{','.join(map(number, values))}}};"
    mix = "static inline float mix(float a, float b, float u) { return a + u * (b - a); }"
    return {"size": len(values), "code": function([*lines, f"return {blend(0, 0)};"], f"{table}\n{mix}")}


print(json.dumps({"polynomial": polynomial(), "rational": rational(), "lookup table": lookup_table()}))
