import { ACTIVATIONS } from "../../src/index.ts";
import { forward, layer, networkOf, spaced, times, uniform } from "./networks.ts";

const random = uniform(7);
const dense = (inputs, units, activation) =>
  layer(
    times(units, () => times(inputs, random)),
    activation,
    times(units, random),
  );

/** Two inputs and two outputs, with a scaling and names that would break careless code. */
export const awkward = (activation) => ({
  ...networkOf(dense(2, 5, activation), dense(5, 2, "identity")),
  scaling: { inputMean: [1, 100], inputScale: [0.5, 2], outputMean: [3, -1], outputScale: [2, 5] },
  fittedTo: {
    inputs: ["class", 'a */ "b"\n\u2028#error coding: x ??/ \\'],
    outputs: ["</script>", "°C\\"],
    domain: [
      [-3, 5],
      [90, 110],
    ],
  },
});

const withFirstLayer = (network, fields) => ({
  ...network,
  version: 2,
  layers: network.layers.with(0, { ...network.layers[0], ...fields }),
});
const linear = [{ kind: "linear" }, { kind: "linear" }];
const classifier = (kind) => {
  const network = awkward("tanh");
  const scaling = { ...network.scaling, outputMean: [0, 0], outputScale: [1, 1] };
  return { ...network, version: 2, scaling, encoding: { inputs: linear, outputs: linear, link: { kind } } };
};

export const CASES = [
  ...ACTIVATIONS.map((activation) => [activation, awkward(activation)]),
  ["a leak of its own", withFirstLayer(awkward("leaky-relu"), { leak: 0.3 })],
  ["constant factors", withFirstLayer(awkward("tanh"), { gains: [3, -1, 2, 1, 0.5], amplitudes: [2, 2, -1, 0.3, 1] })],
  ...["softmax", "log-softmax"].map((kind) => [kind, classifier(kind)]),
];
export const POINTS = spaced(-3, 5, 41).map((x) => [x, 100 + 10 * random()]);
/** Far enough out for a careless exponential to overflow. */
export const FAR_POINTS = [
  [1e5, 100],
  [-1e5, 100],
];
/** Out there a unit's sum is near 2e5, where float64 is spaced 3e-11 apart; a sine passes that on. */
export const FAR_TOLERANCE = { ofLargest: 1e-13, absolute: 3e-10 };
export const expected = (network, points) => points.map((point) => forward(network, point));
