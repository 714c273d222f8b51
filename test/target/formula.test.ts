import { expect, test } from "vitest";
import { fit } from "../../src/index.ts";
import { parseConstant } from "../../src/target/parse-formula.ts";
import { toProblem } from "../../src/target/to-problem.ts";
import { rowsOf } from "../support/networks.ts";

const { abs, cos, E, exp, log, PI, sin, sqrt } = Math;

test.each([
  ["2x+3", (x) => 2 * x + 3],
  ["x**2", (x) => x * x],
  ["y = x² − 1", (x) => x * x - 1],
  ["|x|", abs],
  ["||x|-1|", (x) => abs(abs(x) - 1)],
  ["2|x||x-1|", (x) => 2 * abs(x) * abs(x - 1)],
  ["ln(x+3)", (x) => log(x + 3)],
  ["-x^2", (x) => -x * x],
  ["2^-x^2", (x) => 2 ** (-x * x)],
  ["x(x+1)^2", (x) => x * (x + 1) ** 2],
  ["(x+1)(x-1)^2", (x) => (x + 1) * (x - 1) ** 2],
  ["sin(x)(x+1)", (x) => sin(x) * (x + 1)],
  ["sin(x)cos(2pi x)", (x) => sin(x) * cos(2 * PI * x)],
  ["2e-x", (x) => 2 * E - x],
  ["2e-1x", (x) => 0.2 * x],
  ["1/2x", (x) => x / 2],
  ["np.exp(-x**2)", (x) => exp(-x * x)],
  ["sqrt(x^2+y^2)", (x, y) => sqrt(x * x + y * y)],
  ["x2 - 3x1", (a, b) => b - 3 * a],
  ["x y - z", (x, y, z) => x * y - z],
  ["(x >= 2.5) - (x < -2) + 2(x == -2) + 4(x != 2.5)", (x) => (x === 2.5 ? 1 : x === -2 ? 6 : 4)],
  ["-1 < x ≤ 1", (x) => Number(x > -1 && x <= 1)],
  ["2 > x + 1 > y", (x, y) => Number(x < 1 && x + 1 > y)],
  ["if(x > 0, log(x), sqrt(-x))", (x) => (x > 0 ? log(x) : sqrt(-x))],
  ["sin(x); cos(x)", (x) => [sin(x), cos(x)]],
])("%s is read as it is meant", async (formula, meaning) => {
  const { data } = await toProblem(formula, { domain: Array(meaning.length).fill([-2, 2.5]), samples: 20 });
  expect(data.y).toBeAllclose(
    rowsOf(data.x).map((row) => meaning(...row)),
    { ofLargest: 1e-14 },
  );
});

test.each([
  ["foo(x)", "0:1", /Unknown name "foo"/],
  ["constructor(x)", "0:1", /Unknown name/],
  ["sin x", "0:1", /brackets/],
  ["sin(x", "0:1", /parenthesis/],
  ["|x", "0:1", /Cannot read/],
  ["x+", "0:1", /Cannot read/],
  ["sin(x,x)", "0:1", /2 arguments/],
  ["x & 1", "0:1", /no meaning/],
  ["", "0:1", /empty/],
  ["x*y", "0:1", /2 inputs/],
  ["log(x)", "-1:1", /not finite at x = -/],
  ["sqrt(x) < 1", "-1:1", /not finite at x = -/],
  ["if(sqrt(x), 1, 2)", "-1:1", /not finite at x = -/],
  ["x", "1:1", /empty/],
  ["x", "1:0", /reversed/],
  ["x", "0:1/0", /finite/],
  ["x", undefined, /needs a domain/],
])("%j on %s is refused", async (formula, domain, message) => {
  await expect(fit(formula, { domain })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});

test.each([
  ["tan(x)", 1],
  ["exp(x)", 0],
  ["1/(x^2+0.001)", 0],
])("%s on ±10 gets %i notes of a pole", async (formula, count) => {
  const { target } = await fit(formula, { domain: "-10:10", steps: 1 });
  expect(target.notes.filter((note) => note.includes("pole"))).toHaveLength(count);
});

// From mpmath, at 40 digits.
test.each([
  [1e-300, 1.1283791670955126e-300, 1],
  [1e-8, 1.1283791670955126e-8, 0.9999999887162083],
  [0.3, 0.3286267594591274, 0.6713732405408726],
  [-0.49, -0.511668261188523, 1.511668261188523],
  [0.5, 0.5204998778130465, 0.4795001221869535],
  [0.999, 0.8422852702064969, 0.15771472979350307],
  [1, 0.8427007929497149, 0.15729920705028513],
  [-1.7, -0.9837904585907745, 1.9837904585907746],
  [2.5, 0.999593047982555, 0.0004069520174449589],
  [5.9, 0.9999999999999999, 7.190409783550478e-17],
  [12.3, 1, 9.029925149482068e-68],
  [26.1, 1, 3.081217493314593e-298],
  [-1e300, -1, 2],
  [1e300, 1, 0],
])("erf and erfc are right at %d to a few units in the last place", (x, erf, erfc) => {
  expect([parseConstant(`erf(${x})`), parseConstant(`erfc(${x})`)]).toBeAllclose([erf, erfc], {
    relative: 4 * Number.EPSILON,
  });
});
