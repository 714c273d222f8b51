import { InputError } from "./errors.ts";
import { foldFactors } from "./factors.ts";
import { checkLimit } from "./limits.ts";
import { firstNonFinite } from "./matrix.ts";
import { flatten, type Layer, type Network, noScaling, withParameters } from "./network.ts";
import { withScaling } from "./scaling.ts";
import { type Precision, ROUND } from "./precision.ts";

/** Folding in a mean this many times its scale would cancel four bits. */
const LARGE_OFFSET = 16;

function subtraction(offsets: readonly number[]): Layer {
  checkLimit("parameters", offsets.length * offsets.length, "weights to shift the inputs", "Centre the inputs first.");
  return {
    weights: offsets.map((_, i) => offsets.map((__, k) => Number(i === k))),
    biases: offsets.map((offset) => -offset),
    activation: "identity",
  };
}

/**
 * The network without a scaling, rounded to a precision. Large input offsets get a first layer of their own. Like the
 * scaling, it comes after the logarithm of an input on a log scale.
 */
export function plainNetwork(given: Network, precision: Precision): Network {
  const network = foldFactors(given);
  const round = ROUND[precision];
  const none = noScaling(network);
  const { inputMean, inputScale } = network.scaling ?? none;
  const offsets = inputMean.map((mean, k) => (Math.abs(mean / inputScale[k]) > LARGE_OFFSET ? round(mean) : 0));
  const { scaling: _, ...folded } = withScaling(network, { ...none, inputMean: offsets });
  const plain = offsets.some(Boolean) ? { ...folded, layers: [subtraction(offsets), ...folded.layers] } : folded;
  const parameters = flatten(plain).map(round);
  if (firstNonFinite(parameters) >= 0)
    throw new InputError(`In your units the network's weights overflow ${precision}. Rescale the data and fit again.`);
  return withParameters(plain, parameters);
}
