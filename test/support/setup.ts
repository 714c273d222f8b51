import { expect } from "vitest";

function numbersOf(value) {
  return ArrayBuffer.isView(value?.data)
    ? [...value.data]
    : typeof value === "number"
      ? [value]
      : [...value].flatMap(numbersOf);
}

expect.extend({
  /** Each number is within `absolute` + `ofLargest` × the largest expected magnitude + `relative` × its own. */
  toBeAllclose(received, wanted, { absolute = 0, ofLargest = 0, relative = 0 }) {
    const [actual, expected] = [numbersOf(received), numbersOf(wanted)];
    if (actual.length !== expected.length) {
      return { pass: false, message: () => `expected ${expected.length} numbers, got ${actual.length}` };
    }
    const slack = absolute + ofLargest * expected.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
    const at = expected.findIndex((value, i) => !(Math.abs(actual[i] - value) <= slack + relative * Math.abs(value)));
    return {
      pass: at < 0,
      message: () => (at < 0 ? "expected a difference" : `at ${at}: ${actual[at]} is not close to ${expected[at]}`),
    };
  },
});
