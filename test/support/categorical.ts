// Networks with categorical inputs, built by hand, and their outputs from one-hot rows written out in full.

import { encodedAs, LINEAR, LOG } from "./encoded.ts";
import { forward, layer, networkOf, times, uniform } from "./networks.ts";

export const MATERIALS = ["steel", "oak", "glass"];
/** Text that would break careless code. */
export const FINISHES = ["it's `${x}` {y} 😀\u{e0001}", 'a */ "b"\n\u2028</script> ??/ \\'];
export const categorical = (levels) => ({ kind: "categorical", levels });

const random = uniform(5);
const dense = (inputs, units, activation) =>
  layer(
    times(units, () => times(inputs, random)),
    activation,
    times(units, random),
  );

const INNER = {
  ...networkOf(dense(5, 4, "tanh"), dense(4, 2, "identity")),
  scaling: {
    inputMean: [0.3, 0.4, 0.5, 1, 2],
    inputScale: [0.5, 0.4, 0.5, 2, 3],
    outputMean: [3, -1],
    outputScale: [2, 5],
  },
};

export const MIXED = {
  ...encodedAs(INNER, [categorical(MATERIALS), categorical(FINISHES), LOG, LINEAR], [LINEAR, LINEAR]),
  fittedTo: {
    inputs: ["material", "finish", "load", "x"],
    outputs: ["a", "b"],
    domain: [
      [0, 2],
      [0, 1],
      [0.1, 100],
      [-3, 5],
    ],
  },
};

export const BY_INDEX = times(12, () => 0).map((_, i) => [i % 3, i % 2, 0.5 + 7 * i, 4 * random()]);
export const BY_TEXT = BY_INDEX.map(([material, finish, ...rest]) => [MATERIALS[material], FINISHES[finish], ...rest]);
export const ONE_HOT = BY_INDEX.map(([material, finish, load, x]) => [
  ...[
    [0, 0],
    [1, 0],
    [0, 1],
  ][material],
  finish,
  Math.log(load),
  x,
]);
export const WANTED = ONE_HOT.map((row) => forward(INNER, row));
export { INNER };
