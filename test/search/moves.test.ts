// Each move and the trainer, on targets that are networks themselves, so that the smallest size is known.

import { expect, test } from "vitest";
import { Random } from "../../src/engine/random.ts";
import { STANDARD_RECIPE } from "../../src/fit/recipe.ts";
import { affordable } from "../../src/fit/train.ts";
import { dataset, flatten } from "../../src/index.ts";
import { addUnits } from "../../src/search/add-units.ts";
import { descend, withoutUnits, withoutWeights } from "../../src/search/descend.ts";
import { MOVES } from "../../src/search/moves.ts";
import { Refitter } from "../../src/search/refitter.ts";
import { workloadOf } from "../support/judging.ts";
import { forward, layer, networkOf, plainNrmse, spaced, times } from "../support/networks.ts";

async function refitterFor(formula, domain, { tolerance = 1e-3, metric, dense = false } = {}) {
  return new Refitter(await workloadOf(formula, { domain, metric }), { tolerance, dense, noise: 0 }, 3e9);
}
const tanhs = (first, biases, last) => networkOf(layer(first, "tanh", biases), layer([last], "identity", [0.01]));
const X = spaced(-1, 1, 1001);
/** tanh(2x) + tanh(3y) takes four weights, and this has all nine parameters. */
const TWO = tanhs(
  [
    [2, 0.2],
    [0.1, 3],
  ],
  [0.1, -0.1],
  [1, 1],
);
const two = () => refitterFor("tanh(2x)+tanh(3y)", "-1:1,-1:1");

test("a refit reaches the limit and keeps its zeros, or says that it cannot", async () => {
  const refitter = await refitterFor("tanh(2x)", [-1, 1]);
  const { network } = refitter.refit(refitter.adopt(tanhs([[1]], [0], [0.5])), "start");
  expect(
    plainNrmse(
      network,
      X,
      X.map((x) => Math.tanh(2 * x)),
    ),
  ).toBeLessThan(1e-3);
  expect(network.layers[0].biases).toEqual([0]);
  const even = await refitterFor("x^2", [-1, 1]);
  expect(even.refit(even.adopt(tanhs([[1]], [0.1], [0.5])), "start")).toBeNull();
});

test("a refit for a largest error gets under what least squares can", async () => {
  // The best line for x² on 0:1 is off by 1/8, and the least-squares one by 1/6.
  const refitter = await refitterFor("x^2", [0, 1], { tolerance: 0.14, metric: "largest" });
  const { network } = refitter.refit(refitter.adopt(networkOf(layer([[0.5]], "identity", [0.1]))), "start");
  expect(Math.max(...spaced(0, 1, 101).map((x) => Math.abs(forward(network, [x])[0] - x * x)))).toBeLessThan(0.14);
});

test("twin units merge, and a layer that does nothing goes", async () => {
  const refitter = await refitterFor("tanh(2x)", [-1, 1]);
  const layers = [layer([[2], [2.01], [1.99]], "tanh"), layer([[0.01, 0.01, 0.01]], "tanh"), layer([[33]])];
  const path = withoutUnits(refitter, refitter.refit(refitter.adopt(networkOf(...layers)), "start"));
  expect(path.at(-1).network.layers.map(({ weights }) => weights.length)).toEqual([1, 1]);
  expect(path.at(-1).steps.map(({ move }) => move)).toContain("drop layer");
});

test("single weights go until only the needed ones are left", async () => {
  const refitter = await two();
  const path = withoutWeights(refitter, refitter.refit(refitter.adopt(TWO), "start"), new Random("weights"));
  expect([path[0].size, path.at(-1).size]).toEqual([9, 4]);
});

test("a price on each parameter drives a spare unit to 0, and leaves the fit", async () => {
  const refitter = await refitterFor("tanh(2x)", [-1, 1], { tolerance: 0.01 });
  const network = refitter.sparsened(refitter.adopt(tanhs([[2], [1.5]], [0.1, -0.1], [0.7, 0.3])), 0.02);
  expect(flatten(network).filter((value) => Math.abs(value) > 0.02)).toHaveLength(2);
  expect(
    plainNrmse(
      network,
      X,
      X.map((x) => Math.tanh(2 * x)),
    ),
  ).toBeLessThan(0.01);
});

test.each(Object.keys(MOVES))("%s leads to the smallest network within a few tries", async (name) => {
  const [refitter, random] = [await two(), new Random(name)];
  const leader = refitter.refit(refitter.adopt(TWO), "start");
  const state = { leaders: [leader], size: leader.size, activations: ["tanh"], wins: [] };
  const proposals = times(12, () => MOVES[name](refitter, state, random)).filter(Boolean);
  expect(Math.min(...proposals.map((one) => descend(refitter, one, random).at(-1).size))).toBe(4);
  expect(proposals[0].steps[0].move).toBe(/restart/i.test(name) ? "restart" : "start");
});

test("units are added until the limit is met, with the losses on the way", async () => {
  const refitter = await refitterFor("sin(9x)", [-1, 1], { tolerance: 0.01 });
  const { network, history } = await addUnits(refitter, refitter.adopt(tanhs([[1]], [0.1], [1])), new Random("grow"));
  expect(
    plainNrmse(
      network,
      X,
      X.map((x) => Math.sin(9 * x)),
    ),
  ).toBeLessThan(0.01);
  expect(history[0]).toBeGreaterThan(1000 * history.at(-1));
});

test("L-BFGS takes over from Levenberg–Marquardt for large networks, and later for a fine fit", () => {
  const data = dataset(X, X);
  const choice = (parameters, loss) => affordable(STANDARD_RECIPE, parameters, data, loss).optimizer;
  expect([choice(20), choice(400), choice(400, 1e-8), choice(3000, 1e-8)]).toEqual(["lm", "lbfgs", "lm", "lbfgs"]);
});
