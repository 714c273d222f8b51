import * as v from "valibot";
import { checkedReduction } from "../fibre/checked-reduce.ts";
import type { Reduction } from "../fibre/reduce.ts";
import { InputError } from "../model/errors.ts";
import { hasLeak } from "../model/factors.ts";
import type { Network } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, nonNegative } from "../model/schema.ts";

export interface ReduceOptions {
  /** Weights this close to each other, or to zero, count as equal. The result is then only near the given function. */
  readonly tolerance?: number;
}

const REDUCE_OPTIONS = v.strictObject({ tolerance: v.optional(nonNegative) });

/** The same function in canonical form, with the fewest units, and which units were redundant. */
export function reduce(network: Network, options: ReduceOptions = {}): Reduction {
  const { tolerance } = conform(REDUCE_OPTIONS, options, "Bad option");
  const checked = checkNetwork(network);
  if (hasLeak(checked))
    throw new InputError("A canonical form is known for leaky-relu only with a slope of 0.01. Use shrink instead.");
  return checkedReduction(checked, tolerance);
}
