// Problems whose truth is known, because as many fresh rows as are wanted can be drawn from their source.

import type { Random } from "../src/engine/random.ts";
import type { StudyOptions } from "../src/index.ts";
import { sum } from "../src/model/statistics.ts";

export interface Row {
  readonly x: number[];
  readonly y: number | string;
}

export interface CalibrationProblem {
  readonly draw: (rows: number) => Row[];
  /** The rows of the table that is studied, or else the formula. */
  readonly target: number | string;
  readonly options?: StudyOptions;
  /** Whether the inputs say nothing of the output, so that a study should find no winner. */
  readonly isUseless?: true;
  /** How far the stated error may be under and over the real one, if not by the usual. */
  readonly range?: readonly [number, number];
}

const [FEW_ROWS, EXACT, FORMULA] = [
  [0.7, 1.45],
  [0.7, 4],
  [0.93, 1.15],
] as const;

function many<Item>(length: number, make: (place: number) => Item): Item[] {
  return Array.from({ length }, (_, place) => make(place));
}

export function calibrationProblems(random: Random): Record<string, () => CalibrationProblem> {
  type Truth = (x: number[]) => Row["y"];
  const point = (inputs: number): number[] => many(inputs, () => random.uniform());
  const scattered = (inputs: number, truth: Truth) => (rows: number) =>
    many(rows, () => point(inputs)).map((x) => ({ x, y: truth(x) }));
  /** A sum of ridges, with noise. */
  const ridges = (inputs: number, noise: number, shape = Math.cos, count = 3): ((x: number[]) => number) => {
    const parts = many(count, () => ({
      slopes: many(inputs, () => (3 * random.normal()) / Math.sqrt(inputs)),
      offset: random.normal(),
    }));
    return (x) =>
      sum(parts.map(({ slopes, offset }) => shape(offset + sum(slopes.map((slope, k) => slope * (x[k] - 0.5)))))) +
      noise * random.normal();
  };
  const repeated = (truth: (x: number[]) => number) => (rows: number) => {
    const conditions = many(rows / 6, () => point(3)).map((x) => ({ x, y: truth(x) }));
    return Array.from(random.permutation(rows), (place) => conditions[place % conditions.length]).map(({ x, y }) => ({
      x: x.map((value) => value + 1e-3 * random.normal()),
      y: y + 0.05 * random.normal(),
    }));
  };
  const record = (rows: number, level = random.normal()): number[] =>
    many(rows, () => (level = 0.97 * level + random.normal() / 4));
  const records = (rows: number): number[][] => {
    const columns = many(4, () => record(rows));
    return many(rows, (row) => columns.map((column) => column[row]));
  };
  const formula = (target: string, inputs: number, truth: Truth, tolerance?: number): CalibrationProblem => ({
    target,
    draw: scattered(inputs, truth),
    options: { domain: many(inputs, () => [0, 1] as const), tolerance },
    range: FORMULA,
  });
  const WORDS = ["ash", "elm", "oak"];
  return {
    "noisy table": () => ({ target: 300, draw: scattered(5, ridges(5, 0.2)) }),
    "60 rows": () => ({ target: 60, draw: scattered(2, ridges(2, 0.2)), range: FEW_ROWS }),
    "exact curve": (bend = random.uniform(2, 4)) => ({
      target: 39,
      draw: (rows) =>
        many(rows, (row) => row / (rows - 1)).map((t) => ({ x: [Math.exp(bend * (3 - t) * -t)], y: 100 * t })),
      options: { maxError: 0.1, float32: true },
      range: EXACT,
    }),
    "exact surface": () => ({
      target: 300,
      draw: scattered(2, ridges(2, 0)),
      options: { maxError: 0.01 },
      range: EXACT,
    }),
    teacher: () => ({ target: 600, draw: scattered(4, ridges(4, 0, Math.tanh, 4)), range: EXACT }),
    replicates: () => ({ target: 360, draw: repeated(ridges(3, 0.4)), range: FEW_ROWS }),
    "replicates of noise": () => ({
      target: 150,
      draw: repeated(() => random.normal()),
      isUseless: true,
      range: FEW_ROWS,
    }),
    "interleaved records": () => ({
      target: 400,
      draw(rows) {
        const both = many(2, () => records(rows));
        return many(rows, (row) => both[row % 2][row >> 1]).map(([y, ...x]) => ({ x, y }));
      },
      isUseless: true,
      range: FEW_ROWS,
    }),
    labels() {
      const score = ridges(3, 0.3);
      const sorted = many(300, () => score(point(3))).sort((a, b) => a - b);
      const labelOf = (value: number): string => WORDS[Number(value > sorted[100]) + Number(value > sorted[200])];
      return { target: 300, draw: scattered(3, (x) => labelOf(score(x))) };
    },
    "labels in runs": () => ({
      target: 300,
      draw(rows) {
        const runs = many(rows, () => WORDS[random.integer(3)]);
        return records(rows).map(([, ...x], row) => ({ x, y: runs[Math.floor(row / 25)] }));
      },
      isUseless: true,
      range: FEW_ROWS,
    }),
    "formula with a corner": (rate = 6 + random.integer(4)) =>
      formula(`exp(${rate}*(x1+x2+x3))`, 3, (x) => Math.exp(rate * sum(x))),
    "formula of six inputs": (power = 1 + random.integer(11) / 10) =>
      formula(`(x1*x2*x3*x4*x5*x6)^${power}`, 6, (x) => x.reduce((product, value) => product * value) ** power, 0.05),
  };
}
