import * as v from "valibot";
import { InputError } from "./errors.ts";
import { quoted } from "./text.ts";

/** In the order of `sweepOf` in assembly/math/activations.ts. */
export const ACTIVATIONS = [
  "identity",
  "tanh",
  "sigmoid",
  "relu",
  "leaky-relu",
  "elu",
  "softplus",
  "gelu",
  "silu",
  "sin",
  "rational",
] as const;

export const LEAKY_SLOPE = 0.01;

/** `leaky-relu` has slope 0.01 below zero, `gelu` is the exact form, with erf, and `rational` is z/(1 + z²). */
export type Activation = (typeof ACTIVATIONS)[number];

const OTHER_NAMES = new Map<string, Activation>([
  ["linear", "identity"],
  ["logistic", "sigmoid"],
  ["leakyrelu", "leaky-relu"],
  ["swish", "silu"],
  ["sine", "sin"],
]);

/** Reads an activation's name as other libraries spell it too: `ReLU`, `leaky_relu`, `linear`. */
export function parseActivation(name: string): Activation {
  const plain = name.toLowerCase().replace(/[-_\s]/g, "");
  const activation = ACTIVATIONS.find((known) => known === plain) ?? OTHER_NAMES.get(plain);
  if (!activation) throw new InputError(`${quoted(name)} is not an activation. Choose from ${ACTIVATIONS.join(", ")}.`);
  return activation;
}

export const activationName = v.pipe(v.string(), v.transform(parseActivation));

/** Whether f(c·z) = c·f(z) for c > 0, so that a unit can be rescaled without changing the function. */
export function isReluLike(activation: Activation): boolean {
  return activation === "relu" || activation === "leaky-relu";
}
