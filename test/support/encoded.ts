// Networks with log scales, built by hand.

import { layer, networkOf, spaced, times, uniform } from "./networks.ts";

export const LINEAR = { kind: "linear" };
export const LOG = { kind: "log" };
export const NEGATIVE = { kind: "log", negative: true };

export const encodedAs = (network, inputs, outputs) => ({ ...network, version: 2, encoding: { inputs, outputs } });

/** Over twelve decades, or from −3 to 5 for a linear column, as `share` goes from 0 to 1. */
const valueAt = (column, share) =>
  column.kind === "linear" ? 8 * share - 3 : column.negative ? -(10 ** (6 - 12 * share)) : 10 ** (12 * share - 6);

/** A random network with two outputs, and 41 points of its domain. */
export function encodedCase(activation, inputs, outputs, seed = 11) {
  const random = uniform(seed);
  const dense = (from, units, kind) =>
    layer(
      times(units, () => times(from, random)),
      kind,
      times(units, random),
    );
  const network = {
    ...encodedAs(networkOf(dense(inputs.length, 4, activation), dense(4, 2, "identity")), inputs, outputs),
    scaling: {
      inputMean: inputs.map(random),
      inputScale: inputs.map(() => 6 + random()),
      outputMean: [3, -1],
      outputScale: [2, 5],
    },
    fittedTo: {
      inputs: inputs.map((_, k) => ["log", "x2", "flow (l/s)", "p"][k]),
      outputs: ["exp", "b"],
      domain: inputs.map((column) => [valueAt(column, 0), valueAt(column, 1)]),
    },
  };
  const points = spaced(0, 1, 41).map((first) =>
    inputs.map((column, k) => valueAt(column, k === 0 ? first : (random() + 1) / 2)),
  );
  return { network, points };
}

export const ENCODED_CASES = [
  { name: "all logs", ...encodedCase("rational", [LOG, LOG], [LOG, LOG]) },
  { name: "all negative", ...encodedCase("tanh", [NEGATIVE], [NEGATIVE, NEGATIVE]) },
  { name: "mixed inputs", ...encodedCase("silu", [LOG, LOG, LINEAR, NEGATIVE], [LINEAR, LINEAR]) },
  { name: "mixed outputs", ...encodedCase("rational", [LINEAR, LINEAR], [NEGATIVE, LINEAR]) },
];

/** factor·x^power, exactly, with a log scale on both sides. */
export const powerLaw = (power, factor, domain, formula) => ({
  ...encodedAs(networkOf(layer([[power]], "identity", [Math.log(factor)])), [LOG], [LOG]),
  fittedTo: { inputs: ["x"], outputs: ["y"], domain: [domain], formula },
});
