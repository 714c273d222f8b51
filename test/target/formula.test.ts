import { expect, test } from "vitest";
import { fit } from "../../src/index.ts";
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
  ["x > 1", "0:1", /no meaning/],
  ["", "0:1", /empty/],
  ["x*y", "0:1", /2 inputs/],
  ["log(x)", "-1:1", /not finite at x = -/],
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
