// The line with which a finished shard ends its journal. It holds the data, so that a merge needs nothing else.

import * as v from "valibot";
import { metricOf } from "../../judge/criterion.ts";
import type { Workload } from "../../judge/workload.ts";
import type { Dataset } from "../../model/dataset.ts";
import { ENCODING } from "../../model/encoding.ts";
import type { Matrix } from "../../model/matrix.ts";
import { FITTED_TO } from "../../model/parse-network.ts";
import { conform, whole } from "../../model/schema.ts";
import type { Expression, Formula } from "../../target/expression.ts";
import { READING } from "../../target/table/table.ts";
import type { StudySettings } from "../result.ts";
import { RECIPE, SETTINGS } from "./fields.ts";
import { lineOf, VECTOR } from "./lines.ts";

/** Shard `index` of `count`, from 1. */
export type Shard = readonly [index: number, count: number];

export interface ShardManifest {
  readonly shard: Shard;
  readonly settings: StudySettings;
  readonly workload: Workload;
}

const MATRIX = v.object({ rows: whole(1), columns: whole(1), data: VECTOR });
const DATASET = v.object({ x: MATRIX, y: MATRIX, weights: v.optional(MATRIX), labelled: v.optional(v.boolean()) });

const UNARY_OPERATIONS = [
  ...(["negate", "abs", "sign", "floor", "sqrt", "cbrt", "exp", "expm1", "log", "log1p", "log2", "log10"] as const),
  ...(["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh"] as const),
  ...(["erf", "erfc"] as const),
];
const BINARY_OPERATIONS = [
  "add",
  "subtract",
  "multiply",
  "divide",
  "pow",
  "min",
  "max",
  "atan2",
  "less",
  "lessOrEqual",
  "equal",
  "notEqual",
] as const;

/** The tree that the samples came from is stored, since a later release may read the text otherwise. */
const branch = v.lazy(() => EXPRESSION);
const EXPRESSION: v.GenericSchema<Expression> = v.variant("kind", [
  v.object({ kind: v.literal("number"), value: v.number() }),
  v.object({ kind: v.literal("input"), index: whole(0) }),
  v.object({ kind: v.literal("unary"), operation: v.picklist(UNARY_OPERATIONS), of: branch }),
  v.object({ kind: v.literal("binary"), operation: v.picklist(BINARY_OPERATIONS), left: branch, right: branch }),
  v.object({ kind: v.literal("if"), condition: branch, ifTrue: branch, ifFalse: branch }),
]);

const FORMULA = v.pipe(
  v.object({
    text: v.string(),
    understood: v.optional(v.string()),
    variables: v.array(v.string()),
    outputs: v.array(EXPRESSION),
  }),
  v.transform((formula): Formula => ({ ...formula, understood: formula.understood ?? formula.text })),
);

const MANIFEST = v.object({
  shard: v.tuple([whole(1), whole(1)]),
  settings: SETTINGS,
  workload: v.object({
    problem: v.object({
      name: v.string(),
      fittedTo: v.object(FITTED_TO),
      encoding: v.optional(ENCODING),
      reading: v.optional(v.object(READING)),
      weights: v.optional(v.string()),
      structure: v.optional(
        v.object({ kind: v.picklist(["groups", "time", "none"]), name: v.string(), values: VECTOR }),
      ),
      data: DATASET,
      holdout: v.nullable(DATASET),
      reserve: v.optional(v.nullable(DATASET), null),
      patched: v.optional(v.object({ data: DATASET, patches: v.array(v.array(v.tuple([v.number(), v.number()]))) })),
      slices: v.nullable(v.array(MATRIX)),
      formula: v.nullable(FORMULA),
      notes: v.array(v.string()),
    }),
    recipe: v.object(RECIPE),
    seed: whole(0),
  }),
});

function storedMatrix({ rows, columns, data }: Matrix): v.InferInput<typeof MATRIX> {
  return { rows, columns, data: Array.from(data) };
}

function storedDataset({ x, y, weights, labelled }: Dataset): v.InferInput<typeof DATASET> {
  return { x: storedMatrix(x), y: storedMatrix(y), weights: weights && storedMatrix(weights), labelled };
}

export function isManifestLine(line: string): boolean {
  return /^\d+ \{"shard":/.test(line);
}

export function lineOfManifest({ shard, settings, workload }: ShardManifest): string {
  const {
    name,
    fittedTo,
    encoding,
    reading,
    weights,
    structure,
    data,
    holdout,
    reserve,
    patched,
    slices,
    formula,
    notes,
  } = workload.problem;
  return lineOf({
    shard,
    settings,
    workload: {
      problem: {
        name,
        fittedTo,
        encoding,
        reading,
        weights,
        structure: structure && { ...structure, values: Array.from(structure.values) },
        data: storedDataset(data),
        holdout: holdout && storedDataset(holdout),
        reserve: reserve && storedDataset(reserve),
        patched: patched && { ...patched, data: storedDataset(patched.data) },
        slices: slices && slices.map(storedMatrix),
        formula: formula && v.parse(FORMULA, formula),
        notes,
      },
      recipe: workload.recipe,
      seed: workload.seed,
    },
  });
}

export function parseManifest(json: string, subject: string): ShardManifest {
  const { shard, settings, workload } = conform(MANIFEST, JSON.parse(json), subject);
  const { problem, recipe, seed } = workload;
  // Version 1 has no reserve, so the training samples stand in.
  const reserve = problem.reserve ?? (problem.holdout && problem.data);
  return {
    shard,
    settings,
    workload: { problem: { ...problem, reserve }, recipe, seed, metric: metricOf(settings), float32: settings.float32 },
  };
}
