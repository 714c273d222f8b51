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

export const CASES = ACTIVATIONS.map((activation) => [activation, awkward(activation)]);
export const POINTS = spaced(-3, 5, 41).map((x) => [x, 100 + 10 * random()]);
/** Far enough out for a careless exponential to overflow. */
export const FAR_POINTS = [
  [1e5, 100],
  [-1e5, 100],
];
/** Out there a unit's sum is near 2e5, where float64 is spaced 3e-11 apart; a sine passes that on. */
export const FAR_TOLERANCE = { ofLargest: 1e-13, absolute: 3e-10 };
export const expected = (network, points) => points.map((point) => forward(network, point));
