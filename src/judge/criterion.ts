// The options that say which error counts, and how large it may be.

import * as v from "valibot";
import type { Metric } from "../fit/error.ts";
import { InputError } from "../model/errors.ts";
import { positive } from "../model/schema.ts";
import { flagOf } from "../model/text.ts";

export interface ToleranceOptions {
  /** ε, the largest NRMSE. The default depends on the noise, or on the table. */
  readonly tolerance?: number;
  /** The largest absolute error, in the target's units, as the tolerance in place of an NRMSE. */
  readonly maxError?: number;
  /** The largest |error|/|target|, as the tolerance. */
  readonly relativeError?: number;
  /** Makes the tolerance hold for exported float32 code. By default, the units are then those that need no maths library. */
  readonly float32?: boolean;
}

export const TOLERANCE_OPTIONS = {
  float32: v.optional(v.boolean()),
  tolerance: v.optional(positive),
  maxError: v.optional(positive),
  relativeError: v.optional(v.pipe(positive, v.ltValue(1, "must be a fraction under 1, such as 0.001 for 0.1%"))),
};

/** The option that sets each metric's tolerance. */
export const TOLERANCE_NAMES = { nrmse: "tolerance", largest: "maxError", relative: "relativeError" } as const;

export function metricOf(options: ToleranceOptions): Metric {
  const given = (Object.keys(TOLERANCE_NAMES) as Metric[]).filter((metric) => options[TOLERANCE_NAMES[metric]]);
  const flags = given.map((metric) => flagOf(TOLERANCE_NAMES[metric]));
  if (given.length > 1) throw new InputError(`Give ${flags[0]} or ${flags[1]}, not both.`);
  if ("weights" in options && options.weights !== undefined && given[0] && given[0] !== "nrmse")
    throw new InputError(`--weights has no bearing on a largest error. Leave out it or ${flags[0]}.`);
  return given[0] ?? "nrmse";
}

export function givenTolerance(options: ToleranceOptions): number | undefined {
  return options[TOLERANCE_NAMES[metricOf(options)]];
}
