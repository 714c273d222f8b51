// The parts that study.json and the journal share, as they are stored. Nothing here takes a name or a default from the
// program's own types and options: those may change, and stored files may not.

import * as v from "valibot";
import { ACTIVATIONS } from "../../model/activation.ts";
import { finiteNumber, nonNegative, positive, whole } from "../../model/schema.ts";

export const numbers = v.array(finiteNumber);
export const signed = v.nullable(finiteNumber);
export const size = v.nullable(nonNegative);

function listOf<Item>(item: v.GenericSchema<unknown, Item>): v.GenericSchema<unknown, Item[]> {
  return v.pipe(v.array(item), v.nonEmpty("must not be empty"));
}

export const IDENTITY = {
  hidden: v.array(whole(1)),
  activation: v.picklist(ACTIVATIONS),
  seed: whole(0),
  noise: nonNegative,
};

export const MEASURES = {
  parameters: whole(1),
  flops: whole(1),
  nrmse: size,
  r2: signed,
  trainingNrmse: size,
  classError: size,
  effectiveRank: size,
  singularValueRatio: size,
  ratioIsLowerBound: v.boolean(),
  decrement: v.optional(size),
  largestWeight: size,
  steps: whole(0),
  stopReason: v.picklist(["steps", "converged", "stalled", "target", "diverged"]),
  failed: v.boolean(),
};

export const RECIPE = {
  optimizer: v.picklist(["lm", "adam", "lbfgs"]),
  steps: whole(0),
  learningRate: v.optional(positive),
  batchSize: v.optional(whole(1)),
  weightDecay: v.union([v.picklist(["auto", "evidence"]), nonNegative]),
  initialization: v.picklist(["spread", "glorot", "lecun"]),
  standardize: v.picklist(["both", "inputs", "outputs", "none"]),
  stopAt: v.optional(positive),
};

export const SETTINGS = v.object({
  depths: listOf(whole(0)),
  widths: v.optional(listOf(whole(1))),
  activations: listOf(v.picklist(ACTIVATIONS)),
  seeds: whole(1),
  seed: whole(0),
  noise: listOf(nonNegative),
  ...RECIPE,
  top: whole(1),
  tolerance: v.optional(positive),
  maxError: v.optional(positive),
  relativeError: v.optional(positive),
  float32: v.optional(v.literal(true)),
  dense: v.optional(v.boolean()),
  effort: v.optional(positive),
  shrink: v.optional(v.boolean()),
  grow: v.optional(v.literal(true)),
  loss: v.optional(v.picklist(["mse", "cross-entropy"])),
  log: v.optional(v.array(v.string())),
});
