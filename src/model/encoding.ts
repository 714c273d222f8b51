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
  /** Makes the network a classifier, whose layers give logits. */
  readonly link?: Link;
}

const LINKS = ["softmax", "log-softmax", "sigmoid"] as const;

/** `sigmoid` is for one output, which is the probability of the second of two classes. */
export interface Link {
  readonly kind: (typeof LINKS)[number];
  /** The table's column that holds the labels. */
  readonly column?: string;
  /** Each class's label. Without them, the classes are numbered from 0. */
  readonly labels?: readonly string[];
}

export const LINEAR: ColumnEncoding = { kind: "linear" };

const SCALES = [
  v.strictObject({ kind: v.literal("linear") }),
  v.strictObject({ kind: v.literal("log"), negative: v.optional(v.literal(true)) }),
] as const;

const LEVELS = v.pipe(
  v.array(v.string()),
  v.check(
    (levels) => levels.length >= 2 && new Set(levels).size === levels.length,
    "must be two or more texts, all different",
  ),
);

export const ENCODING = v.strictObject({
  inputs: v.array(v.variant("kind", [...SCALES, v.strictObject({ kind: v.literal("categorical"), levels: LEVELS })])),
  outputs: v.array(v.variant("kind", SCALES)),
  link: v.optional(
    v.strictObject({ kind: v.picklist(LINKS), column: v.optional(v.string()), labels: v.optional(LEVELS) }),
  ),
});

/** Undefined for a column of numbers. */
export function levelsOf(column: ColumnEncoding | undefined): readonly string[] | undefined {
  return column?.kind === "categorical" ? column.levels : undefined;
}

export function hasLevels(columns: readonly ColumnEncoding[] = []): boolean {
  return columns.some(levelsOf);
}

export function hasLogScale(columns: readonly ColumnEncoding[] = []): boolean {
  return columns.some(({ kind }) => kind === "log");
}

/** One of the columns that the layers see. */
export interface EncodedColumn {
  /** The place of the user's column that it comes from. */
  readonly source: number;
  readonly column: ColumnEncoding;
  /** For an indicator, the index of the level at which it is 1. */
  readonly level?: number;
}

export function encodedColumns(columns: readonly ColumnEncoding[]): EncodedColumn[] {
  return columns.flatMap(
    (column, source): EncodedColumn[] =>
      levelsOf(column)
        ?.slice(1)
        .map((_, k) => ({ source, column, level: k + 1 })) ?? [{ source, column }],
  );
}

/** A name for each column that the layers see. An indicator's is such as "material = steel". */
export function encodedNames(names: readonly string[], columns: readonly ColumnEncoding[]): string[] {
  return encodedColumns(columns).map(({ source, column, level }) =>
    level ? `${names[source]} = ${levelsOf(column)![level]}` : names[source],
  );
}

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
