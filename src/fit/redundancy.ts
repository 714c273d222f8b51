// Where a network's spare directions come from. Each is counted once, for the first cause that covers it.

import { flatCount, flatDirections } from "../fibre/flat.ts";
import { gaussNewtonOf } from "../geometry/geometry.ts";
import { smoothnessCap } from "../geometry/polynomials.ts";
import { determinedDirections } from "../geometry/spectrum.ts";
import { isReluLike } from "../model/activation.ts";
import { balanced } from "../model/balance.ts";
import type { Dataset } from "../model/dataset.ts";
import { foldFactors } from "../model/factors.ts";
import { type Network, parameterCount } from "../model/network.ts";
import { sum } from "../model/statistics.ts";
import { subsample } from "./proxies.ts";
import { type Cost, type SpareUnit, spareUnits, stays } from "./spare-units.ts";

/** Its costs are those of taking out all the `units` together. */
export interface Redundancy extends Cost {
  /** The directions that do not matter. The next five add up to this. */
  readonly spare: number;
  /** Those that are exactly flat. */
  readonly exact: number;
  readonly fromUnits: number;
  readonly fromSmoothness: number;
  /** No more directions can matter than the data has values. */
  readonly fromFewRows: number;
  readonly unexplained: number;
  /** Set for a classifier, whose costs are mean divergences of the probabilities. */
  readonly costsInNats?: true;
  readonly units: SpareUnit[];
  /** For one input: the most directions that smoothness lets matter. Null if it says nothing. */
  readonly smoothnessCap: number | null;
}

const MOST_ROWS = 4096;

/** `network` is in standard form, and `determined` of its directions matter at the scaled tolerance. */
export function redundancyOf(network: Network, data: Dataset, tolerance: number, determined: number): Redundancy {
  const exactCount = (one: Network): number => flatCount(flatDirections(foldFactors(one), data));
  const spare = parameterCount(network) - determined;
  const exact = Math.min(spare, exactCount(network));
  const some = data.x.rows > MOST_ROWS ? subsample(data, MOST_ROWS) : data;
  const { network: smaller, units, predicted, measured } = spareUnits(network, some, tolerance);
  const lines = units.filter(stays);
  const stillDetermined =
    units.length > lines.length
      ? determinedDirections(gaussNewtonOf(balanced(smaller), data, false).spectrum.eigenvalues, tolerance)
      : determined;
  const remaining = parameterCount(smaller) - exactCount(smaller);
  // A straight unit's scale and offset can be undone by the next layer. For some, the scale is a symmetry already.
  const ofLines = sum(
    lines.map(({ layer }) => {
      const { activation, biases } = network.layers[layer];
      return Number(!isReluLike(activation)) + Number(Boolean(biases && network.layers[layer + 1].biases));
    }),
  );
  const inexact = spare - exact;
  const open = Math.min(inexact, Math.max(0, remaining - stillDetermined - ofLines));
  const cap = smoothnessCap(network, data, tolerance);
  const beyond = (most: number): number => Math.min(open, Math.max(0, remaining - ofLines - most));
  const fromSmoothness = beyond(cap ?? Infinity);
  const fromFewRows = Math.max(0, beyond(data.y.data.length) - fromSmoothness);
  return {
    spare,
    exact,
    fromUnits: inexact - open,
    fromSmoothness,
    fromFewRows,
    unexplained: open - fromSmoothness - fromFewRows,
    units,
    predicted,
    measured,
    smoothnessCap: cap,
    ...(data.labelled && { costsInNats: true }),
  };
}
