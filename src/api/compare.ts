import * as v from "valibot";
import { compareNetworks, type Comparison } from "../fibre/compare.ts";
import { InputError } from "../model/errors.ts";
import { checkSameShape, inputCount, type Network } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, unchecked } from "../model/schema.ts";
import { counted, quoted } from "../model/text.ts";
import { type DomainLike, toDomain } from "../target/domain.ts";

export interface CompareOptions {
  /** Where the two must agree: a range for each input, or one for all. By default, everywhere. */
  readonly domain?: DomainLike;
}

const COMPARE_OPTIONS = v.strictObject({ domain: unchecked<DomainLike>() });

/** Whether two networks compute the same function, up to rounding. Inputs and outputs are matched by position. */
export async function compare(a: Network, b: Network, options: CompareOptions = {}): Promise<Comparison> {
  const { domain } = conform(COMPARE_OPTIONS, options, "Bad option");
  const networks = [checkNetwork(a), checkNetwork(b)] as const;
  checkSameShape(...networks);
  if (domain === undefined) return compareNetworks(networks);
  const [{ ranges, names }, inputs] = [await toDomain(domain), inputCount(networks[0])];
  if (ranges.length !== inputs && (ranges.length > 1 || names)) {
    throw new InputError(
      `The domain has ${counted(ranges.length, "range")} but the networks have ${counted(inputs, "input")}.`,
    );
  }
  const known = networks[0].fittedTo?.inputs ?? networks[1].fittedTo?.inputs;
  const rangeOf = (k: number): number => {
    if (!names || !known) return k % ranges.length;
    const at = names.findIndex((name) => name.toLowerCase() === known[k].toLowerCase());
    if (at < 0) throw new InputError(`The domain has no range for the input ${quoted(known[k])}.`);
    return at;
  };
  return compareNetworks(
    networks,
    Array.from({ length: inputs }, (_, k) => ranges[rangeOf(k)]),
  );
}
