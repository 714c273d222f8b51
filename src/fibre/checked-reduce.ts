// A canonical form is handed out only if float64 evaluates it to the given function.

import { hiddenWidths, type Network } from "../model/network.ts";
import { agree, CHECK_WORK } from "./agreement.ts";
import { patchesOf } from "./bends.ts";
import { reduceNetwork, type Reduction } from "./reduce.ts";

export function checkedReduction(given: Network, tolerance = 0): Reduction {
  const reduction = reduceNetwork(given, tolerance);
  const pair = [given, reduction.network] as const;
  if (tolerance > 0 || agree(pair, patchesOf(pair, CHECK_WORK))) return reduction;
  return {
    network: given,
    hidden: hiddenWidths(given),
    exact: false,
    units: [],
    fibreSize: null,
    problem:
      "The network is left as it is: its weights or biases are so large, for what it computes, that rewriting them would change its outputs.",
  };
}
