// A journal's first line, which says what was fitted.

import * as v from "valibot";
import { REVISION } from "../../fit/revision.ts";
import type { Workload } from "../../judge/workload.ts";
import { logColumns } from "../../model/encoding.ts";
import { hashOf } from "../../model/hash.ts";
import { conform, fromJson, header, whole } from "../../model/schema.ts";
import { holdoutCount } from "../../target/points.ts";
import { optionOf } from "../../target/structure.ts";
import { RECIPE } from "./fields.ts";

const SETTINGS = v.object({
  ...RECIPE,
  seed: whole(0),
  maxError: v.boolean(),
  relativeError: v.optional(v.literal(true)),
  float32: v.optional(v.literal(true)),
  log: v.optional(v.string()),
  groups: v.optional(v.string()),
  time: v.optional(v.string()),
  loss: v.optional(v.literal("cross-entropy")),
});

const HEADER = v.object({
  // Version 2 has revisions. A release that knows nothing of them must refuse it.
  ...header("sloppynet/journal", 1, 2),
  revision: v.optional(whole(1), 1),
  data: v.number(),
  settings: SETTINGS,
});
export type Header = v.InferOutput<typeof HEADER>;

const HASHED_AT_ONCE = 4096;

function hashOfNumbers(values: Float64Array): number {
  let hash = 0;
  for (let start = 0; start < values.length; start += HASHED_AT_ONCE)
    hash = hashOf(hash, values.subarray(start, start + HASHED_AT_ONCE).join());
  return hash;
}

/** Everything that a fit depends on besides its identity. */
export function headerOf({
  problem: { data, holdout, encoding, fittedTo, structure },
  recipe,
  seed,
  metric,
  float32,
}: Workload): Header {
  // Only the even points count, as in version 1. They come first.
  const even = holdout && holdoutCount(data.x.columns, data.x.rows) * holdout.y.columns;
  const hashes = [data.x, data.y, holdout && { ...holdout.y, data: holdout.y.data.subarray(0, even!) }].map((matrix) =>
    matrix ? `${matrix.columns} ${hashOfNumbers(matrix.data)}` : "",
  );
  const settings: Header["settings"] = {
    ...recipe,
    seed,
    maxError: metric === "largest",
    ...(metric === "relative" && { relativeError: true }),
    ...(float32 && { float32 }),
    ...(structure && {
      [optionOf(structure)]: `${structure.name} ${hashOfNumbers(structure.values)}`,
    }),
    ...(data.labelled && { loss: "cross-entropy" }),
    ...(encoding && { log: logColumns(encoding, fittedTo).join() }),
  };
  return {
    format: "sloppynet/journal",
    version: 2,
    revision: REVISION,
    data: hashOf(...hashes, ...(!holdout && data.weights ? [hashOfNumbers(data.weights.data)] : [])),
    settings: v.parse(SETTINGS, settings),
  };
}

export function parseHeader(json: string | null, subject: string): Header {
  return conform(HEADER, fromJson(json, subject), subject);
}
