// Any accuracy, given only the tolerance. Each result is checked on points of the test's own, by plain JavaScript.

import { expect, test } from "vitest";
import { fit, merge, parseStudy, report, shrink, study, studyShard } from "../../src/index.ts";
import { scratch } from "../support/cli.ts";
import { forward, plainNrmse, spaced, times, uniform } from "../support/networks.ts";

const { run } = scratch();
const QUICK = { seeds: 1, activations: ["tanh"], shrink: false };
const worst = (network, points, truth, relative = false) =>
  points.reduce((most, point) => {
    const wanted = truth(...point);
    return Math.max(most, Math.abs((forward(network, point)[0] - wanted) / (relative ? wanted : 1)));
  }, 0);
const line = (low, high) => spaced(0, 1, 20_001).flatMap((t) => [t, t ** 6].map((s) => [low + s * (high - low)]));

test.each([
  ["sqrt(x)", [0, 1], 1e-3, Math.sqrt, 19],
  [
    "if(x < 0.0031308, 12.92x, 1.055x^(1/2.4) - 0.055)",
    [0, 1],
    1e-4,
    (x) => (x < 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055),
    19,
  ],
  ["sin(x)", [-40, 40], 0.01, Math.sin, 49],
])("%s is grown to its largest error, and proven", async (formula, domain, maxError, truth, most) => {
  const result = await study(formula, { domain, maxError });
  for (const { network, bound } of [result.best, result.smallest]) {
    expect(bound.upper).toBeLessThanOrEqual(maxError);
    expect(worst(network, line(...domain), truth)).toBeLessThanOrEqual(bound.upper);
  }
  expect([result.growth.ending, result.best.round > 0, result.version]).toEqual(["met", true, 3]);
  expect(result.smallest.nonzero).toBeLessThanOrEqual(most);
  expect(parseStudy(JSON.stringify(result))).toEqual(result);
  expect(await report(result)).toContain("so the study grew");
});

test("a spike between the samples is fitted, and puts the fits that miss it out of the class", async () => {
  const truth = (x) => Math.sin(x) + 5 * Math.exp(-((2000 * (x - 1)) ** 2));
  const formula = "sin(x)+5exp(-(2000(x-1))^2)";
  const { best, fits, preview } = await study(formula, { domain: "-pi:pi", ...QUICK });
  const x = spaced(-Math.PI, Math.PI, 200_001);
  const measured = plainNrmse(best.network, x, x.map(truth));
  expect(measured).toBeLessThanOrEqual(0.01);
  expect(best.nrmse).toBeAllclose(measured, { relative: 0.03 });
  // The spike's own root mean square is 0.05, against the sine's 0.71.
  expect(Math.min(...fits.filter(({ round }) => !round).map(({ nrmse }) => nrmse))).toBeGreaterThan(0.065);
  expect(Math.max(...preview.detail.y.flat())).toBeGreaterThan(5.7);
  expect((await fit(formula, { domain: "-pi:pi" })).nrmse).toBeAllclose(0.0704, { relative: 0.02 });
});

test("the stated NRMSE counts an error that gathers at a singular end", async () => {
  const { best } = await study("sqrt(1-x^2)", { domain: [-1, 1], tolerance: 1e-4, ...QUICK });
  const x = times(400_000, (i) => (i + 0.5) / 200_000 - 1);
  expect(best.nrmse).toBeAllclose(
    plainNrmse(
      best.network,
      x,
      x.map((value) => Math.sqrt(1 - value * value)),
    ),
    { relative: 0.03 },
  );
});

test("a relative error is fitted on log scales, and the NRMSE stays that of the whole domain", async () => {
  const truth = (x) => x ** 1.5 / (1 + x);
  const { best, target } = await study("x^1.5/(1+x)", { domain: [1e-4, 100], relativeError: 1e-4, ...QUICK });
  expect(target.encoding).toEqual({ inputs: [{ kind: "log" }], outputs: [{ kind: "log" }] });
  expect(best.network.version).toBe(2);
  expect(
    worst(
      best.network,
      spaced(-4, 2, 20_001).map((power) => [10 ** power]),
      truth,
      true,
    ),
  ).toBeLessThanOrEqual(best.bound.upper);
  expect(best.bound.upper).toBeLessThanOrEqual(1e-4);
  const x = spaced(1e-4, 100, 100_001);
  expect(best.nrmse).toBeAllclose(plainNrmse(best.network, x, x.map(truth)), { relative: 0.02 });
});

test("a relative error is met without log scales too, and for a negative target", async () => {
  for (const log of ["none", undefined]) {
    const { best } = await study("-exp(x)", { domain: [0, 6], relativeError: 1e-3, log, ...QUICK });
    expect(best.network.encoding?.outputs).toEqual(log ? undefined : [{ kind: "log", negative: true }]);
    expect(worst(best.network, line(0, 6), (x) => -Math.exp(x), true)).toBeLessThanOrEqual(1e-3);
  }
});

test("a table's input gets a log scale if it is spread over decades, but not if it only comes near 0", async () => {
  const x = times(300, (i) => [10 ** (((i * 37) % 300) / 60), (((i * 91) % 300) + 0.1) / 300]);
  const y = x.map(([a, b]) => Math.log(a) + b);
  const { network } = await fit({ x, y }, { hidden: [] });
  expect(network.encoding.inputs).toEqual([{ kind: "log" }, { kind: "linear" }]);
  expect(forward(network, [Math.E ** 3, 0.5])).toBeAllclose([3.5], { absolute: 1e-6 });
  expect((await fit({ x, y }, { hidden: [], log: "none" })).network.version).toBe(1);
  await expect(fit({ x, y: y.map((value) => value - 5) }, { log: "y" })).rejects.toThrow("log scale cannot hold");
});

test("two inputs are proven, and five are searched as far as their corners", async () => {
  const next = uniform(3);
  const cube = (count) => [
    ...times(2 ** count, (i) => times(count, (k) => (i >> k) & 1)),
    ...times(50_000, () => times(count, () => Math.abs(next()))),
  ];
  const two = await study("exp(x*y)*sin(4x)", { domain: "0:1,0:1", maxError: 1e-3, ...QUICK });
  expect(worst(two.best.network, cube(2), (x, y) => Math.exp(x * y) * Math.sin(4 * x))).toBeLessThanOrEqual(
    two.best.bound.upper,
  );
  expect(two.best.bound.upper).toBeLessThanOrEqual(1e-3);
  const friedman = (a, b, c, d, e) => 10 * Math.sin(Math.PI * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e;
  const { best } = await study(friedman, { domain: times(5, () => [0, 1]), ...QUICK });
  expect(best.bound.upper).toBeNull();
  expect(worst(best.network, cube(5), friedman)).toBeLessThanOrEqual(1.05 * best.network.accuracy.maxError);
});

test("growth gives the same bits with any workers, from shards, and from a journal that was cut off", async () => {
  const [formula, options] = ["erf(20x)*cbrt(x+1.001)", { domain: [-1, 1], maxError: 1e-3, seeds: 1, effort: 0.3 }];
  const newJournal = (text = "") => ({ lines: () => text.split("\n"), append: (more) => (text += more) });
  const journals = [newJournal(), newJournal()];
  const alone = await study(formula, { ...options, workers: 0 });
  expect(alone.growth.ending).toBe("met");
  for (const [k, journal] of journals.entries()) await studyShard(formula, [k + 1, 2], { ...options, journal });
  const merged = await merge(
    journals.map((journal, k) => [`shard ${k}`, journal]),
    { workers: 3 },
  );
  const resumed = await study(formula, {
    ...options,
    journal: newJournal(journals[0].lines().join("\n").slice(0, 40_000)),
  });
  expect([JSON.stringify(merged), JSON.stringify(resumed)]).toEqual([JSON.stringify(alone), JSON.stringify(alone)]);
});

test.each([{ widths: [1, 2] }, { depths: [1] }, { samples: 200 }, { steps: 50 }])(
  "a sweep with %j is run as given",
  async (given) => {
    const options = { domain: [1e-3, 60], ...QUICK, ...given };
    const { best, fits, target } = await study("sin(3x)", options);
    expect([best, target.encoding, fits.filter(({ round }) => round)]).toEqual([null, undefined, []]);
  },
);

test("shrink grows a network that is outside the tolerance", async () => {
  const { network } = await fit("sqrt(x)", { domain: [0, 1], hidden: [1] });
  const result = await shrink(network, "sqrt(x)", { maxError: 2e-3, effort: 0.3 });
  expect([result.withinTolerance, result.growth.ending]).toEqual([true, "met"]);
  expect(worst(result.network, line(0, 1), Math.sqrt)).toBeLessThanOrEqual(2e-3);
});

test.each([
  ["floor(x) --domain=0.5:1.7 --max-error 0.1", 1, /jumps by 1 at x = 1,/],
  ["floor(x) --domain=0.5:1.7 --max-error 0.1 --widths 2", 1, /jumps by 1 at x = 1,/],
  ["tan(x) --domain=0:3", 1, /pole near x = 1.5708, which no network/],
  ["sin(3000x) --domain=0:3", 1, /too little to get there. Try a narrower --domain.\n/],
  ["sin(9x) --domain=-3:3 --widths 2", 1, /Add --grow/],
  ["cos(x) --domain=0:2 --relative-error 0.01", 2, /reaches 0 at x = 1.5708/],
  ["(x-0.3)^2 --domain=0:2 --relative-error 0.01", 2, /reaches 0 at x = 0.3/],
  ["x --domain=1:2 --relative-error 0.01 --max-error 1", 2, /not both/],
  ["exp(x) --domain=0:20", 0, /spans 8 decades.*at x = 0 .*--relative-error/],
  ["sin(x)/x --domain=-3:2.9 --max-error 1e-3", 0, /a search found .* not proven/],
])("study %s ends with %d, and says why", (words, status, message) => {
  const result = run(`study ${words} --seeds 1 --no-shrink --no-report`);
  expect([result.status, result.stdout + result.stderr]).toEqual([status, expect.stringMatching(message)]);
});
