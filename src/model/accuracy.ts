// A stated error is tied to its network by a fingerprint, so no edit, in this program or outside it, can keep it.

import { hashOf } from "./hash.ts";
import type { Accuracy, Network } from "./network.ts";

/** Covers all that an error depends on: the function, and the target and domain that it was measured against. */
function fingerprintOf({ layers, scaling, encoding, fittedTo }: Network): string {
  const parts = [
    layers.map(({ weights, biases, activation, leak, gains, amplitudes }) =>
      (leak ?? gains ?? amplitudes) === undefined
        ? [weights, biases, activation]
        : [weights, biases, activation, leak, gains, amplitudes],
    ),
    scaling && [scaling.inputMean, scaling.inputScale, scaling.outputMean, scaling.outputScale],
    fittedTo?.domain,
    fittedTo?.formula,
    ...(encoding ? [encoding.inputs, encoding.outputs] : []),
    ...(encoding?.link ? [encoding.link.kind, encoding.link.labels] : []),
  ];
  return hashOf(JSON.stringify(parts)).toString(16);
}

/** The only way in which a network gets figures. They must have been measured on this very one. */
export function withAccuracy(network: Network, measured: Omit<Accuracy, "fingerprint">): Network {
  return { ...network, accuracy: { ...measured, fingerprint: fingerprintOf(network) } };
}

/** Drops figures that were measured on another network. */
export function withoutStaleAccuracy(network: Network): Network {
  const { accuracy, ...rest } = network;
  return accuracy?.fingerprint === undefined || accuracy.fingerprint === fingerprintOf(network) ? network : rest;
}
