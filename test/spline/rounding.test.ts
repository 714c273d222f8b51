// What is said of a spline holds for its network, evaluated in float64.

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { knotTable } from "../../src/cli/knot-table.ts";
import { InputError, predict, spline, splineThrough } from "../../src/index.ts";
import { forward, spaced, times, uniform } from "../support/networks.ts";

const step = (end) =>
  [
    [0, 0],
    [0.3, 0],
    [end, 1],
    [1, 1],
  ] as const;

test("a step too steep for float64 is refused, and named", async () => {
  const cause = /slope from x = 0.3 to 0.30000000000000004 is 1.8e16/;
  expect(() => splineThrough(step(0.30000000000000004))).toThrow(cause);
  await expect(spline(step(0.30000000000000004))).rejects.toThrow(cause);
  expect(forward(splineThrough(step(0.300000001)), [0.9])[0]).toBeCloseTo(1, 6);
});

test("slopes that underflow and steps that overflow are refused", () => {
  expect(() =>
    splineThrough([
      [0, 0],
      [1e300, 1e-300],
    ]),
  ).toThrow(InputError);
  expect(() =>
    splineThrough([
      [-1e308, 0],
      [1e308, 1],
    ]),
  ).toThrow(/too large for float64/);
});

test("the stated error holds at every point, or the points are refused", async () => {
  const cases = fc.record({
    seed: fc.nat(1e6),
    count: fc.constantFrom(2, 5, 40, 300),
    offset: fc.constantFrom(0, 1.7e9, 1.7e15),
    lift: fc.constantFrom(0, 1.7e9),
    crowding: fc.constantFrom(0, 4, 9, 16),
    goal: fc.constantFrom({}, { segments: 7 }, { tolerance: 0.3 }, { tolerance: 1e-5 }),
  });
  const property = fc.property(cases, async ({ seed, count, offset, lift, crowding, goal }) => {
    const random = uniform(seed);
    let x = offset;
    const xs = new Set([x, ...times(count, () => (x += 10 ** (-crowding * Math.abs(random())))), x + 1]);
    const points = [...xs].map((input) => [input, lift + random()] as const);
    const result = await spline(points, goal).catch((error) => error);
    if (result instanceof InputError && (crowding > 4 || "tolerance" in goal)) return;
    expect(result).not.toBeInstanceOf(Error);
    const { network, bound } = result;
    for (const outputs of [predict(network, [...xs]), points.map(([input]) => forward(network, [input]))]) {
      const worst = Math.max(...points.map(([, y], k) => Math.abs(outputs[k][0] - y)));
      expect(worst).toBeLessThanOrEqual(Object.keys(goal).length > 0 ? bound.upper : Math.min(bound.upper, 2e-5));
      expect(worst).toBeGreaterThanOrEqual(bound.lower);
    }
    expect(bound.upper).toBeLessThanOrEqual("tolerance" in goal ? goal.tolerance! : Infinity);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["sin(x-1.7e9)", (x) => Math.sin(x - 1.7e9), 1.7e9, 1.7e9 + 6, { tolerance: 1e-3 }],
  ["1e12+x^2", (x) => 1e12 + x * x, 0, 1, { segments: 300 }],
  ["tanh(1e9*(x-0.3))", (x) => Math.tanh(1e9 * (x - 0.3)), 0, 1, { tolerance: 1e-2 }],
  ["x^0.1", (x) => x ** 0.1, 0, 1, { tolerance: 0.05 }],
])("the bound for %s holds for the network", async (formula, f, low, high, goal) => {
  const { network, bound } = await spline(formula, { domain: [low, high], ...goal });
  const worst = Math.max(...spaced(low, high, 2001).map((x) => Math.abs(forward(network, [x])[0] - f(x))));
  expect(worst).toBeLessThanOrEqual(bound.upper!);
});

test("the table tells timestamps apart", () => {
  const table = knotTable([1700000001, 1700000002], [[1e9 + 0.5], [1e9 + 1.5]], [[1]], {
    inputs: ["x"],
    outputs: ["y"],
  });
  expect(table).toMatch(/1\.700000001e9 +1\.0000000005e9.*\n.*1\.700000002e9 +1\.0000000015e9/);
});
