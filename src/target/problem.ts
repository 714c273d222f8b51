import * as v from "valibot";
import { type Loss, lossName } from "../model/classes.ts";
import type { Dataset, DatasetLike } from "../model/dataset.ts";
import type { Encoding } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import type { Matrix } from "../model/matrix.ts";
import type { FittedTo } from "../model/network.ts";
import { unchecked, whole } from "../model/schema.ts";
import type { Range } from "../model/statistics.ts";
import type { DomainLike } from "./domain.ts";
import type { Formula } from "./expression.ts";
import type { TargetFunction } from "./function.ts";
import type { Structure, StructureOptions } from "./structure.ts";
import type { ColumnChoice } from "./table/lookup.ts";
import type { Reading, Table } from "./table/table.ts";

/** What a network should match: a formula, a function, arrays as `{ x, y }`, or a table from `readTable`. */
export type Target = string | TargetFunction | DatasetLike | LabelledArrays | Table;

export interface LabelledArrays {
  readonly x: DatasetLike["x"];
  readonly y: readonly string[];
}

export interface TargetOptions {
  /** For a formula or function: the range of each input. */
  readonly domain?: DomainLike;
  /** For a formula or function: how many points to train on. By default 256 per input, up to 2,048. */
  readonly samples?: number;
  /** For a table: columns by name or by number from 1. By default the output is the last, and the inputs the rest. */
  readonly inputs?: ColumnChoice;
  readonly outputs?: ColumnChoice;
  /** For a table: the column that weights its rows. For arrays: a weight for each row. */
  readonly weights?: string | number | ArrayLike<number>;
  /** By default cross-entropy for an output of repeated words, or for a network that is a classifier. */
  readonly loss?: Loss;
}

export const TARGET_OPTIONS = {
  domain: unchecked<DomainLike>(),
  samples: v.optional(whole(2)),
  inputs: unchecked<ColumnChoice>(),
  outputs: unchecked<ColumnChoice>(),
  weights: unchecked<TargetOptions["weights"]>(),
  loss: v.optional(lossName),
};

/** The name of a target that was given as arrays. */
export const ARRAYS = "the data";
export const STANDARD_INPUT = "standard input";

/** A box of the encoded domain that has samples of its own, since it holds a feature that the others missed. */
export type Patch = readonly Range[];

/** Evaluates a formula or function, in the user's units. */
export type Sampler = (x: Matrix) => Promise<Matrix>;

/** A target as numbers. Its samples are encoded, and any weights make their mean one over the whole domain. */
export interface Problem {
  /** The formula, or the table's source. */
  readonly name: string;
  readonly fittedTo: FittedTo;
  readonly encoding?: Encoding;
  readonly data: Dataset;
  /** Dense, clean samples that are never trained on; null for a table. */
  readonly holdout: Dataset | null;
  /** Dense, clean samples that a fit may draw on, with the ends, the corners and the worst points found; null for a table. */
  readonly reserve: Dataset | null;
  /** Once there are patches: `data` with their samples. */
  readonly patched?: { readonly data: Dataset; readonly patches: readonly Patch[] };
  /** The outputs at `slicePoints`, for figures; null for a table. */
  readonly slices: readonly Matrix[] | null;
  readonly formula: Formula | null;
  /** For a table from a file: the options that it was read with, if any. */
  readonly reading?: Reading;
  /** The column that weights a table's rows. */
  readonly weights?: string;
  /** How a table's rows are related, if the user said so. */
  readonly structure?: Structure;
  /** What the user should know about how the target was read. */
  readonly notes: readonly string[];
}

export function genericNames(letter: string, count: number): string[] {
  return Array.from({ length: count }, (_, k) => (count === 1 ? letter : `${letter}${k + 1}`));
}

export function refuse(
  options: TargetOptions & StructureOptions,
  names: readonly (keyof (TargetOptions & StructureOptions))[],
  kind: string,
): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new InputError(`--${given} does not apply to ${kind}. Leave it out.`);
}

/** A table has only its rows. Any other target also gives clean samples that are never trained on. */
export function isTable({ holdout }: Pick<Problem, "holdout">): boolean {
  return holdout === null;
}
