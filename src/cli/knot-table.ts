import { largestMagnitude } from "../model/statistics.ts";
import { brief, grouped } from "../model/text.ts";
import { textTable } from "./terminal.ts";

const MOST_ROWS = 40;
const DIGITS = 8;
/** Heights are sums, so their digits past this may be rounding. */
const MOST_HEIGHT_DIGITS = 13;

/** Enough digits to show a step of this size from a value, as between timestamps. */
function digitsFor(value: number, step: number, most: number): number {
  let digits = DIGITS;
  while (digits < most && step > 0 && Math.abs(Number(value.toPrecision(digits)) - value) > step / 1e4) digits++;
  return digits;
}

/** A row for each knot, with each output's value there and its slope from there on, if it goes on. */
export function knotTable(
  knots: readonly number[],
  values: readonly number[][],
  slopes: readonly number[][],
  names: { readonly inputs: readonly string[]; readonly outputs: readonly string[] },
): string {
  const spacing = (k: number): number =>
    Math.min(knots[k] - (knots[k - 1] ?? -Infinity), (knots[k + 1] ?? Infinity) - knots[k]);
  const rises = names.outputs.map((_, i) => largestMagnitude(values.map((row) => row[i] - values[0][i])));
  const rows = knots.slice(0, MOST_ROWS).map((x, k) => [
    brief(x, digitsFor(x, spacing(k), 17)),
    ...values[k].flatMap((y, i) => {
      const nearby = largestMagnitude([values[k - 1]?.[i] ?? 0, values[k + 1]?.[i] ?? 0]);
      const height = brief(Math.abs(y) < 1e-14 * nearby ? 0 : y, digitsFor(y, rises[i], MOST_HEIGHT_DIGITS));
      return [height, slopes[k] ? brief(slopes[k][i], DIGITS) : ""];
    }),
  ]);
  const table = textTable([names.inputs[0], ...names.outputs.flatMap((name) => [name, "slope after"])], rows, 0);
  const hidden = knots.length - rows.length;
  return hidden > 0 ? `${table}\n  … and ${grouped(hidden)} more, which --json lists.` : table;
}
