import { largestMagnitude } from "../model/statistics.ts";
import { brief, grouped } from "../model/text.ts";
import { textTable } from "./terminal.ts";

const MOST_ROWS = 40;

/** A row for each knot, with each output's value there and its slope from there on, if it goes on. */
export function knotTable(
  knots: readonly number[],
  values: readonly number[][],
  slopes: readonly number[][],
  names: { readonly inputs: readonly string[]; readonly outputs: readonly string[] },
): string {
  const rows = knots.slice(0, MOST_ROWS).map((x, k) => [
    brief(x, 8),
    ...values[k].flatMap((y, i) => {
      const nearby = largestMagnitude([values[k - 1]?.[i] ?? 0, values[k + 1]?.[i] ?? 0]);
      return [brief(Math.abs(y) < 1e-14 * nearby ? 0 : y, 8), slopes[k] ? brief(slopes[k][i], 8) : ""];
    }),
  ]);
  const table = textTable([names.inputs[0], ...names.outputs.flatMap((name) => [name, "slope after"])], rows, 0);
  const hidden = knots.length - rows.length;
  return hidden > 0 ? `${table}\n  … and ${grouped(hidden)} more, which --json lists.` : table;
}
