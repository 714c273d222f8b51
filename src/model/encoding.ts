// How a user's columns become the numbers that a network's scaling and layers see. Fitting and the core work on
// encoded numbers alone; src/engine/encode.ts takes values across.

import * as v from "valibot";

/**
 * `log` is natural. With `negative`, the column's values are below 0, and it is the log of their magnitude.
 * A `categorical` input's value is its level's place in `levels`, from 0. The layers see a column for each level but the
 * first, which is 1 for that level and 0 for the others.
 */
export type ColumnEncoding =
  | { readonly kind: "linear" }
  | { readonly kind: "log"; readonly negative?: true }
  | { readonly kind: "categorical"; readonly levels: readonly string[] };

export interface Encoding {
  readonly inputs: readonly ColumnEncoding[];
  readonly outputs: readonly ColumnEncoding[];
}

export const LINEAR: ColumnEncoding = { kind: "linear" };

const COLUMN = v.variant("kind", [
  v.strictObject({ kind: v.literal("linear") }),
  v.strictObject({ kind: v.literal("log"), negative: v.optional(v.literal(true)) }),
]);

export const ENCODING = v.strictObject({ inputs: v.array(COLUMN), outputs: v.array(COLUMN) });

export function isLinear(columns: readonly ColumnEncoding[] = []): boolean {
  return columns.every(({ kind }) => kind === "linear");
}

/** The names of the columns that are on a log scale. */
export function logColumns(
  encoding: Encoding | undefined,
  names: { readonly inputs: readonly string[]; readonly outputs: readonly string[] },
): string[] {
  return (["inputs", "outputs"] as const).flatMap((side) =>
    names[side].filter((_, k) => encoding?.[side][k].kind === "log"),
  );
}
