import * as v from "valibot";
import { compareNetworks, type Comparison } from "../fibre/compare.ts";
import { withoutLeaks } from "../model/factors.ts";
import { checkSameShape, type Network, userInputCount } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, unchecked } from "../model/schema.ts";
import { type DomainLike, rangesOfInputs } from "../target/domain.ts";

export interface CompareOptions {
  /** Where the two must agree: a range for each input, or one for all. By default, everywhere. */
  readonly domain?: DomainLike;
}

const COMPARE_OPTIONS = v.strictObject({ domain: unchecked<DomainLike>() });

/** Whether two networks compute the same function, up to rounding. Inputs and outputs are matched by position. */
export async function compare(a: Network, b: Network, options: CompareOptions = {}): Promise<Comparison> {
  const { domain } = conform(COMPARE_OPTIONS, options, "Bad option");
  const networks = [withoutLeaks(checkNetwork(a)), withoutLeaks(checkNetwork(b))] as const;
  checkSameShape(...networks);
  if (domain === undefined) return compareNetworks(networks);
  const names = networks[0].fittedTo?.inputs ?? networks[1].fittedTo?.inputs;
  return compareNetworks(networks, await rangesOfInputs(domain, userInputCount(networks[0]), names));
}
