// Each judge's figures, against networks whose errors are known in closed form.

import { expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import { judgeOf } from "../../src/judge/judge-of.ts";
import { withoutStaleAccuracy } from "../../src/model/accuracy.ts";
import { samplerOf } from "../../src/target/sampled.ts";
import { workloadOf } from "../support/judging.ts";
import { layer, networkOf, sum, times } from "../support/networks.ts";

const line = (weights, bias = 0) => networkOf(layer([weights], "identity", [bias]));
async function verdictOn(network, target, { tolerance = 10, ...options } = {}) {
  const workload = await workloadOf(target, options);
  return judgeOf(workload, 0).confirm({ network, tolerance, noise: 0 }, samplerOf(workload.problem.formula));
}

test.each([
  // The mean and the mean square of each factor, whose powers are those of the product.
  ["exp(12*(x1+x2+x3))", 3, Math.expm1(12) / 12, Math.expm1(24) / 24],
  ["(x1*x2*x3*x4*x5*x6)^3", 6, 1 / 4, 1 / 7],
])("the deviation of %s, which lies in a corner, is measured to 3%", async (formula, inputs, mean, square) => {
  const { network } = await verdictOn(line(times(inputs, () => 0)), formula, { domain: times(inputs, () => [0, 1]) });
  expect(network.accuracy.deviations).toBeAllclose([Math.sqrt(square ** inputs - mean ** (2 * inputs))], {
    relative: 0.03,
  });
});

test("so is an error that lies in a corner, and a tolerance holds only with that margin", async () => {
  const [formula, domain] = ["x1+x2+x3+x4+(x1*x2*x3*x4)^8", times(4, () => [0, 1])];
  // The corner's term has mean square 17⁻⁴, and adds under 0.1% to the deviation.
  const wanted = Math.sqrt(17 ** -4 / (4 / 12));
  const verdict = await verdictOn(line([1, 1, 1, 1]), formula, { domain });
  const { nrmse } = verdict.network.accuracy;
  expect(nrmse).toBeAllclose(wanted, { relative: 0.03 });
  const holds = async (share) =>
    (await verdictOn(line([1, 1, 1, 1]), formula, { domain, tolerance: share * nrmse })).holds;
  expect([await holds(1.02), await holds(1.04)]).toEqual([false, true]);
});

test("on a log scale the mean is still even in the user's units", async () => {
  const { network } = await verdictOn(line([0, 0]), "x*y", { domain: "1e-3:1,1e-3:1", log: "x,y" });
  expect(network.accuracy.deviations).toBeAllclose([Math.sqrt(1 / 9 - 1 / 16)], { relative: 0.03 });
});

test("a largest error is proven, or refuted with a point", async () => {
  const at = (tolerance) => verdictOn(line([1], -0.125), "x^2", { domain: [0, 1], metric: "largest", tolerance });
  const [loose, tight] = [await at(0.13), await at(0.12)];
  expect([loose.holds, tight.holds, tight.counterexamples.length > 0]).toEqual([true, false, true]);
  expect(loose.bound.upper).toBeAllclose(0.125, { relative: 0.04 });
});

test("figures belong to the network that was judged, and to no other", async () => {
  const { network } = await verdictOn(line([1]), "x^2", { domain: [0, 1] });
  expect(withoutStaleAccuracy(network).accuracy).toBeDefined();
  expect(withoutStaleAccuracy({ ...network, layers: line([1.1]).layers }).accuracy).toBeUndefined();
});

const random = new Random("table");
const X = times(2000, () => random.normal());
const TABLE = { x: X, y: X.map((x) => x + 0.1 * random.normal()) };

test.each([0, 0.1, 1])(
  "on a table, a line that is off by %d states its own error and band, not its refits'",
  async (bias) => {
    const { network } = await verdictOn(line([1], bias), TABLE);
    const { crossValidated, deviations, calibration } = network.accuracy;
    expect(crossValidated * deviations[0]).toBeAllclose(Math.hypot(0.1, bias), { relative: 0.03 });
    const half = calibration.residuals[0][179];
    const covered = sum(times(4000, () => Number(Math.abs(bias + 0.1 * random.normal()) <= half))) / 4000;
    expect(covered).toBeCloseTo(0.9, 1.3);
  },
);

test("repeating every row does not lower the estimate, and the aim is its inverse", async () => {
  const judgeFor = async (copies) =>
    judgeOf(
      await workloadOf({ x: times(20 * copies, (i) => i % 20), y: times(20 * copies, (i) => Math.sin(i % 20)) }),
      0,
    );
  const [once, often] = [await judgeFor(1), await judgeFor(5)];
  expect([once.expected(0.3, 5), often.expected(0.3, 5)]).toBeAllclose([0.4, 0.4], { absolute: 1e-12 });
  expect(often.aim(0.4, networkOf(layer([[1], [1]], "tanh"), layer([[1, 1]], "identity", [1])))).toBeCloseTo(0.3, 12);
  expect(often.expected(0.3, 11)).toBe(Infinity);
});

test("a taught judge adds a network's loss against its teachers to theirs", async () => {
  const teachers = { members: [line([0.9]), line([1.1])], byFold: [], loss: 0.01 };
  const judge = judgeOf({ ...(await workloadOf(TABLE)), teachers }, 0);
  const deviation = Math.sqrt(sum(TABLE.y.map((y) => y * y)) / 2000 - (sum(TABLE.y) / 2000) ** 2);
  expect(judge.estimate(line([1], 0.2))).toBeCloseTo(Math.hypot(0.1, 0.2 / deviation), 9);
  expect(judge.aim(Math.hypot(0.1, 0.2))).toBeCloseTo(0.2, 12);
});

test("a classifier is judged by its log loss", async () => {
  // One row in four is "b" whatever x is, and the network says one in two.
  const data = { x: times(400, (i) => i % 5), y: times(400, (i) => "aaab"[i % 4]) };
  const { crossValidated, network } = await verdictOn(line([0]), data);
  expect(crossValidated).toBeAllclose(Math.LN2, { relative: 0.03 });
  expect(network.accuracy.heldOutScores.logLoss).toBeCloseTo(crossValidated, 12);
});
