// The benchmark's check that a rival does the same Adam study as we do.

import { beforeAll, beforeEach, expect, test } from "vitest";
import { SAME_START, shortAdamSweep } from "../../bench/adam-sweep.ts";
import { rivalResults } from "../../bench/compare.ts";
import { isAvailable } from "../../bench/contestants.ts";

let sweep;
beforeAll(async () => {
  sweep = await shortAdamSweep();
});
beforeEach(({ skip }) => skip(!isAvailable("numpy"), "PYTHON must have NumPy and SciPy"));

const check = (changes, agrees = SAME_START) =>
  rivalResults({ ...sweep.job, ...changes }, ["numpy"], sweep.ours, agrees);

test("a rival that does the same work passes", () => {
  expect(check({})).toHaveLength(1);
});

test("a learning rate that is out by a ten-thousandth fails", () => {
  expect(() => check({ learningRate: 1.0001 * sweep.job.learningRate })).toThrow("but sloppynet gave");
});

test("the counts alone catch a missing step or a missing fit", () => {
  expect(() => check({ steps: sweep.job.steps - 1 }, () => true)).toThrow("updates, but sloppynet");
  expect(() => check({ starts: sweep.job.starts.slice(1) }, () => true)).toThrow("updates, but sloppynet");
});
