// Rows that sum up others. A row is one only if its label says so and its numbers bear that out.

import { InputError } from "../../model/errors.ts";
import { median, sum } from "../../model/statistics.ts";
import { quoted } from "../../model/text.ts";

type Statistic = (values: Float64Array) => number[];

function variances(values: Float64Array): number[] {
  const centre = sum(values) / values.length;
  const squares = sum(values.map((value) => (value - centre) * (value - centre)));
  return [squares / (values.length - 1), squares / values.length];
}

/** Each label, what it may stand for, and whether it can hardly mean anything else. */
const STATISTICS: readonly (readonly [string, Statistic, isPlain: boolean])[] = [
  ["(grand )?totals?|sub-? ?total.*|sum(me)?|gesamt|totale", (values) => [sum(values)], true],
  [".* total|total .*", (values) => [sum(values)], false],
  ["mean|average|avg|mittelwert|moyenne", (values) => [sum(values) / values.length], true],
  ["median", (values) => [median(values)], true],
  ["min(imum)?", (values) => [values.reduce((a, b) => Math.min(a, b))], false],
  ["max(imum)?", (values) => [values.reduce((a, b) => Math.max(a, b))], false],
  ["s\\.?d|st(an)?d?(ard)?\\.? ?(dev(iation)?)?", (values) => variances(values).map(Math.sqrt), false],
  ["s\\.?e\\.?m?", (values) => variances(values).map((variance) => Math.sqrt(variance / values.length)), false],
  ["var(iance)?", variances, false],
  ["n|count", (values) => [values.length], false],
];
const LABEL = new RegExp(`^\\s*(?:${STATISTICS.map(([label], k) => `(?<s${k}>${label})`).join("|")})\\W*$`, "i");

export function isSummaryLabel(cell: string): boolean {
  return LABEL.test(cell);
}

/** A row with such a label. */
export interface Candidate {
  /** Its place among the table's rows. */
  readonly index: number;
  /** Its line, and that of the row before it. */
  readonly line: number;
  readonly previous: number;
  readonly label: string;
}

/** Whether `stated` is `exact` to the digits that it has. */
function agrees(stated: number, exact: number): boolean {
  const lastDigit = Number(`1e-${String(stated).split(".")[1]?.length ?? 0}`);
  return Math.abs(stated - exact) <= Math.min(0.5 * lastDigit, 0.1 * Math.abs(stated)) + 1e-3 * Math.abs(exact);
}

function statisticOf(label: string): (typeof STATISTICS)[number] {
  const { groups } = LABEL.exec(label)!;
  return STATISTICS.find((_, k) => groups![`s${k}`] !== undefined)!;
}

/** Tests a candidate against the rows next to it, up to the next candidate, and if `isOnly` against them all. */
function tester(
  candidates: readonly Candidate[],
  columns: readonly Float64Array[],
): (row: Candidate, isOnly: boolean) => boolean {
  const isCandidate = new Set(candidates.map(({ index }) => index));
  const count = columns[0]?.length ?? 0;
  const group = (index: number, step: number): number[] => {
    for (let passed = 0; passed <= STATISTICS.length && isCandidate.has(index); passed++) index += step;
    let end = index;
    while (end >= 0 && end < count && !isCandidate.has(end)) end += step;
    return step > 0 ? [index, end] : [end + 1, index + 1];
  };
  return ({ index, label }, isOnly) => {
    const [, statistic, isPlain] = statisticOf(label);
    const below = group(index, 1);
    const spans = [
      group(index, -1),
      ...(isPlain ? [below] : []),
      ...(isOnly && (isPlain || below[0] >= count) ? [[0, count]] : []),
    ];
    return spans.some(([from, to]) => {
      const checks = columns.flatMap((column) => {
        const values = column
          .subarray(from, to)
          .filter((value, i) => !Number.isNaN(value) && !isCandidate.has(from + i));
        if (Number.isNaN(column[index]) || values.length === 0) return [];
        return {
          holds: statistic(values).some((exact) => agrees(column[index], exact)),
          varies: values.some((value) => value !== values[0]),
        };
      });
      // A row of totals may leave some columns to other figures.
      if (isPlain && checks.some(({ holds, varies }) => holds && varies)) return true;
      return checks.length > 0 && checks.every(({ holds }) => holds) && (isPlain || to - from > 1);
    });
  };
}

/** The places of the candidates that are summaries. Refuses what can be called neither a summary nor a row. */
export function summariesAmong(
  candidates: readonly Candidate[],
  columns: readonly Float64Array[],
  source: string,
): Set<number> {
  const byLabel = new Map<string, Candidate[]>();
  for (const one of candidates) if (!byLabel.get(one.label)?.push(one)) byLabel.set(one.label, [one]);
  const isOnly = ({ label }: Candidate): boolean => byLabel.get(label)!.length === 1;
  const isPlain = (row: Candidate): boolean => statisticOf(row.label)[2] && (isOnly(row) || /^sub/i.test(row.label));
  // A label that mostly fails is a level or a name, and its rows count towards the others.
  const first = tester(candidates, columns);
  const kept = [...byLabel.values()].flatMap((rows) =>
    isPlain(rows[0]) || 2 * rows.filter((row) => first(row, isOnly(row))).length >= rows.length ? rows : [],
  );
  const second = tester(kept, columns);
  const failing = kept.find((row) => !first(row, isOnly(row)) && !second(row, isOnly(row)));
  const refuse = ({ line, label }: Candidate, fault: string): never => {
    throw new InputError(
      `${source}, row ${line}: ${quoted(label)} labels a summary, but ${fault}. Start a row with "# " to skip it, or use --footer 0 to keep every row.`,
    );
  };
  if (failing) refuse(failing, "the other rows do not bear out its numbers");
  const summaries = new Set(kept.map(({ index }) => index));
  for (const row of candidates)
    if (isOnly(row) && summaries.has(row.index - 1) && row.index > summaries.size) summaries.add(row.index);
  const closing = kept.find(
    (row) => isOnly(row) && row.index >= summaries.size && !/^sub|\S total|^total \S/i.test(row.label),
  );
  const hasValues = (i: number): boolean => !summaries.has(i) && columns.some((column) => !Number.isNaN(column[i]));
  for (let i = closing?.index ?? Infinity; i < columns[0]?.length; i++)
    if (hasValues(i)) refuse(closing!, "rows of numbers follow it");
  return summaries;
}

/** Whether the last value of every column is the sum of those above it, and there are too many for chance. */
export function endsInSums(columns: readonly Float64Array[]): boolean {
  const filled = columns.filter((column) => Math.abs(column.at(-1)!) > 0);
  const isSum = (column: Float64Array): boolean =>
    Math.abs(column.reduce((total, value) => total + (value || 0), 0) / column.at(-1)! - 2) < 1e-4;
  return filled.length > 0 && filled[0].length > (filled.length > 1 ? 4 : 8) && filled.every(isSum);
}
