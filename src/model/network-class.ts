// Networks that predict together: class.json.

import * as v from "valibot";
import { withoutStaleAccuracy } from "./accuracy.ts";
import { InputError } from "./errors.ts";
import { foldFactors, hasLeak } from "./factors.ts";
import { checkLimit } from "./limits.ts";
import { type Accuracy, type Layer, type Network, withoutClaims } from "./network.ts";
import { ACCURACY, parseNetwork } from "./parse-network.ts";
import { conform, fromJson, header } from "./schema.ts";
import { sum } from "./statistics.ts";

/** Its prediction is the members' mean, taken before the outputs are decoded. They differ only in widths and weights. */
export interface NetworkClass {
  readonly format: "sloppynet/class";
  readonly version: 1;
  readonly members: readonly Network[];
  /** Of the mean. */
  readonly accuracy?: Accuracy;
}

export type Model = Network | NetworkClass;

export function isClass(model: unknown): model is NetworkClass {
  return (model as { format?: unknown } | null)?.format === "sloppynet/class";
}

function zeros(length: number): number[] {
  return Array<number>(length).fill(0);
}

/** Hidden layers lie side by side, and the last one averages. */
function joined(layers: readonly Layer[], sharesInputs: boolean, averages: boolean): Layer {
  const fans = layers.map(({ weights }) => weights[0].length);
  const fan = sharesInputs ? fans[0] : sum(fans);
  const { activation, weights: first } = layers[0];
  const units = averages ? first.length : sum(layers.map(({ weights }) => weights.length));
  checkLimit("parameters", units * fan, "parameters in a class's mean", "Use fewer members.");
  const [weights, biases] = [zeros(units).map(() => zeros(fan)), zeros(units)];
  const share = averages ? 1 / layers.length : 1;
  let [top, left] = [0, 0];
  for (const layer of layers) {
    for (const [i, row] of layer.weights.entries()) {
      for (const [j, weight] of row.entries()) weights[top + i][left + j] += share * weight;
      biases[top + i] += share * (layer.biases?.[i] ?? 0);
    }
    if (!averages) top += layer.weights.length;
    if (!sharesInputs) left += layer.weights[0].length;
  }
  return { weights, biases, activation };
}

/** The one network that computes a class's mean. */
export function meanNetwork({ members, accuracy }: NetworkClass): Network {
  const last = members[0].layers.length - 1;
  const layers = members[0].layers.map((_, l) =>
    joined(
      members.map((member) => member.layers[l]),
      l === 0,
      l === last,
    ),
  );
  return withoutStaleAccuracy({ ...withoutClaims(members[0]), layers, ...(accuracy && { accuracy }) });
}

const CLASS = v.strictObject({
  ...header("sloppynet/class", 1),
  members: v.pipe(v.array(v.unknown()), v.nonEmpty("must not be empty")),
  accuracy: v.optional(ACCURACY),
});

function frameOf({ layers, scaling, encoding }: Network): string {
  const ends = [layers[0].weights[0].length, layers.at(-1)!.weights.length];
  return JSON.stringify([ends, layers.map(({ activation }) => activation), scaling, encoding]);
}

/** Reads a class from JSON text or a parsed object, and checks all of it. `subject` names it in errors. */
export function parseClass(json: unknown, subject = "The class"): NetworkClass {
  const { accuracy: stated, ...stored } = conform(CLASS, fromJson(json, subject), subject);
  const members = stored.members.map((member, k) => parseNetwork(member, `${subject}, member ${k + 1}`));
  if (members.some((member) => hasLeak(member) || foldFactors(member) !== member))
    throw new InputError(`${subject}: a member cannot have a leak, gains or amplitudes.`);
  const odd = members.findIndex((member) => frameOf(member) !== frameOf(members[0]));
  if (odd >= 0)
    throw new InputError(
      `${subject}: member ${odd + 1} differs from the first in its columns, scaling, depth or activations.`,
    );
  if (members[0].layers.at(-1)!.activation !== "identity")
    throw new InputError(`${subject}: the members' last layer must be linear.`);
  const { accuracy } = parseNetwork(meanNetwork({ ...stored, members, accuracy: stated }), subject);
  return { ...stored, members, ...(accuracy && { accuracy }) };
}
