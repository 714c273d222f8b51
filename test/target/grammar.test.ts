import * as fc from "fast-check";
import { parse } from "mathjs/number";
import { expect, test } from "vitest";
import { bound, fit } from "../../src/index.ts";
import type { Expression } from "../../src/target/expression.ts";
import { parseFormula } from "../../src/target/parse-formula.ts";
import { RELATIONS } from "../../src/target/syntax.ts";
import { toProblem } from "../../src/target/to-problem.ts";
import { binary, CONSTANTS, FUNCTIONS, number, unary } from "../../src/target/vocabulary.ts";
import { anyTree, bracketed, type Tree } from "../support/formulas.ts";

test.each([
  ["(1/sqrt(2pi))exp(-x^2/2)", "(1/sqrt(2*pi))*exp(-x^2/2)"],
  ["1/2x", "(1/2)*x"],
  ["-3/4(x+1)y", "(-3/4)*(x + 1)*y"],
  ["x/2*y", "(x/2)*y"],
  ["x/y/2", "(x/y)/2"],
  ["e^2x", "e^2*x"],
  ["e^{2x}", "e^(2*x)"],
  ["sin(x)^2", "sin(x)^2"],
  ["2^-x", "2^(-x)"],
  ["-x^2", "-x^2"],
  ["(-x)^2", "(-x)^2"],
  ["2^3^2", "2^(3^2)"],
  ["x²³", "x^23"],
  ["2^x⁻¹", "2^(x^(-1))"],
  ["1e3x", "1000*x"],
  ["2e", "2*e"],
  ["2e-x", "2*e - x"],
  ["2e - 1", "2*e - 1"],
  ["0x", "0*x"],
  ["x--1", "x - (-1)"],
  ["|x||y|", "abs(x)*abs(y)"],
  ["|x|y-|x/2|", "abs(x)*y - abs(x/2)"],
  ["|x|-2|y|", "abs(x) - 2*abs(y)"],
  ["√x + √(2π)x", "sqrt(x) + sqrt(2*pi)*x"],
  ["x+1≤2y", "x + 1 <= 2*y"],
  ["2(0<|x|<=1)", "2*(0 < abs(x) <= 1)"],
  ["(x≥0)==(y≠1)", "(x >= 0) == (y != 1)"],
  ["y = IF(x<-1,0,erf(x))", "if(x < -1, 0, erf(x))"],
  ["x==1", "x == 1"],
  ["LOG(X,2)", "log(x, 2)"],
  ["f(x, t) = ceil(x)sigmoid(t); tau;", "ceil(x)*sigmoid(t); tau"],
])("%s is understood as %s", (typed, understood) => {
  expect(parseFormula(typed).understood).toBe(understood);
});

test.each([
  ["1/sqrt(2pi)exp(-x^2/2)", "(1/sqrt(2*pi))*exp(-x^2/2)", "1/(sqrt(2*pi)*exp(-x^2/2))"],
  ["1/x y", "(1/x)*y", "1/(x*y)"],
  ["x/2pi", "(x/2)*pi", "x/(2*pi)"],
  ["x/y(z)", "(x/y)*z", "x/(y*z)"],
  ["x/1/2y", "((x/1)/2)*y", "(x/1)/(2*y)"],
  ["x^1/2y", "(x^1/2)*y", "x^1/(2*y)"],
  ["√2x", "sqrt(2)*x", "sqrt(2*x)"],
  ["|2|x|-1|", "abs(2)*x*abs(-1)", "abs(2*abs(x) - 1)"],
  ["x²^3", "(x^2)^3", "x^(2^3)"],
  ["x + 1 000", "1000", "1*000"],
  ["0x1", "1", "0*x1"],
  ["f(t, x) = x - t", "(t, x)", "(x, t)"],
])("%s is refused, since it may be %s or %s", async (typed, one, other) => {
  await expect(fit(typed, { domain: "-2:2" })).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringContaining(`read as ${one} or as ${other}.`),
  });
});

test.each([
  ["sin^2(x)", "as in sin(x) or sin(x)^2"],
  ["1/sin x", "in brackets"],
  ["x!", "no meaning"],
  ["5%x", "no meaning"],
  ["x'", "no meaning"],
  ["x1.5", "no meaning"],
  ["1.2.3", "no meaning"],
  ["1,5x", "1.5 with a point"],
  ["sin(1,5x)", "1.5 with a point"],
  ["0<x>1", "must run one way"],
  ["x==y==1", "must run one way"],
  ["0<(0<x<1)<2", "within another"],
  ["if(x=1,2,3)", "Compare with =="],
  ["if(x<1,2)", "if cannot take 2 arguments"],
  ["x<", "a value is missing"],
  ["x mod 2", 'Unknown name "mod"'],
  ["1e999x", "too large"],
  ["x)", '")" stands where an operator should be'],
  [`${"|".repeat(51)}x${"|".repeat(51)}`, "nested brackets"],
])("%s is refused with advice", (typed, advice) => {
  expect(() => parseFormula(typed)).toThrow(advice);
});

test("the normal density has its tabulated value", async () => {
  const { data } = await toProblem("(1/sqrt(2pi))exp(-x^2/2)", { domain: "-2:2", samples: 2 });
  expect(data.y).toBeAllclose([0.05399, 0.05399], { absolute: 5e-6 });
});

test.each(["in", "to", "mod", "not", "true", "null", "end", "e", "sec"])("an input may be named %s", async (name) => {
  const { data } = await toProblem(`2${name}^2 - ${name}`, { domain: `${name}=2:3`, samples: 2 });
  expect(data.y).toBeAllclose(
    Array.from(data.x.data, (x) => 2 * x * x - x),
    { relative: 1e-15 },
  );
});

const INPUTS = ["x", "y", "x2"];
const OPERATIONS = {
  "+": "add",
  "-": "subtract",
  "*": "multiply",
  "/": "divide",
  "^": "pow",
  "<": "less",
  "<=": "lessOrEqual",
  "==": "equal",
  "!=": "notEqual",
};
const trees = anyTree(fc.constantFrom(...INPUTS, "0", "1", "2", "30", ".5", "1e-7", "2.5e21"), 4);

function meaning(tree: Tree): Expression {
  if (typeof tree === "string")
    return INPUTS.includes(tree)
      ? { kind: "input", index: INPUTS.indexOf(tree) }
      : number(CONSTANTS.get(tree) ?? +tree);
  const [head, ...operands] = tree;
  const parts = operands.map(meaning);
  if (head === "minus") return unary("negate", parts[0]);
  if (head.startsWith(">")) return binary(OPERATIONS[head.replace(">", "<")], parts[1], parts[0]);
  return FUNCTIONS.get(head)?.build(...parts) ?? binary(OPERATIONS[head], parts[0], parts[1]);
}

const COMPARED = 0.5;
const LEVELS = {
  ...Object.fromEntries(RELATIONS.map((sign) => [sign, COMPARED])),
  "+": 1,
  "-": 1,
  "*": 2,
  "/": 2,
  minus: 3,
  "^": 4,
};

/** With as few brackets as the manual's rules allow. `times` gives each product's sign. */
function terse(tree: Tree, times: () => string, least = 0): string {
  if (typeof tree === "string") return tree;
  const [head, ...operands] = tree;
  const level = LEVELS[head];
  if (!level) return `${head}(${operands.map((operand) => terse(operand, times)).join(",")})`;
  if (level < least) return `(${terse(tree, times)})`;
  if (head === "minus") return `-${terse(operands[0], times, level)}`;
  const left = terse(operands[0], times, head === "^" || level === COMPARED ? level + 0.5 : level);
  const right = terse(operands[1], times, head === "^" ? LEVELS.minus : level + 0.5);
  return left + (head === "*" && !right.startsWith("-") ? times() : head) + right;
}

function understoodOrRefusal(typed: string): string {
  try {
    return parseFormula(typed, INPUTS).understood;
  } catch (error) {
    return error.message;
  }
}

test("a formula with the fewest brackets means its tree, or is refused with that among its readings", async () => {
  const counts = { implicit: 0, refused: 0 };
  const property = fc.property(
    trees,
    fc.iterator(fc.constantFrom(" ", " ", "*"), { minLength: Infinity }),
    (tree, signs) => {
      const explicit = terse(tree, () => "*");
      const { outputs, understood } = parseFormula(explicit, INPUTS);
      expect(outputs).toEqual([meaning(tree)]);
      const typed = terse(tree, () => signs.next().value);
      const reading = understoodOrRefusal(typed);
      const hasTwoNumbers = /^"[-\d.e]+ [-\d.e]+" can be read as/.test(reading);
      const mayFollowDivisor = /\/.* /.test(typed) && reading.includes(`read as ${understood} or as`);
      expect(reading === understood || hasTwoNumbers || mayFollowDivisor).toBe(true);
      if (typed !== explicit) counts[reading === understood ? "implicit" : "refused"]++;
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 3000 });
  expect(counts.refused).toBeGreaterThan(10);
  expect(counts.implicit).toBeGreaterThan(counts.refused);
});

function treeOf(node): Tree {
  if (node.isParenthesisNode) return treeOf(node.content);
  if (!node.args) return String(node.name ?? node.value);
  return [node.fn === "unaryMinus" ? "minus" : (node.op ?? node.name), ...node.args.map(treeOf)];
}

test("the understood text reads back the same, here and in mathjs", async () => {
  const property = fc.property(trees, (tree) => {
    const { understood } = parseFormula(bracketed(tree), INPUTS);
    expect(parseFormula(understood, INPUTS)).toMatchObject({ understood, outputs: [meaning(tree)] });
    expect(meaning(treeOf(parse(understood)))).toEqual(meaning(tree));
  });
  await fc.assert(property, { seed: 2, numRuns: 2000 });
});

test("a result and its network carry the understood text, and the typed text still finds its inputs", async () => {
  const { target, network } = await fit("1/2r²", { domain: "r=0:1", hidden: [3], geometry: false });
  expect(target).toMatchObject({ name: "1/2r²", understood: "(1/2)*r^2" });
  expect(network.fittedTo.formula).toBe("(1/2)*r^2");
  const ofX = await bound(network, "x^2/2");
  expect([(await bound(network, "1/2r²")).upper]).toBeAllclose([ofX.upper], { relative: 0.01 });
});

test("a formula whose understood text is too long to read back is saved as it was typed", async () => {
  const typed = Array(600).fill("2x").join("+");
  expect((await toProblem(typed, { domain: "0:1", samples: 2 })).fittedTo.formula).toBe(typed);
});
