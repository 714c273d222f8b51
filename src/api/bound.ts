import * as v from "valibot";
import { MOST_PROVEN_INPUTS } from "../bound/gap.ts";
import { type Bound, proveGap } from "../bound/prove.ts";
import { searchGap } from "../bound/sampled.ts";
import { InputError } from "../model/errors.ts";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import { checkSameShape, inputCount, type Network, refuseLevels, refuseLink } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, positive, unchecked } from "../model/schema.ts";
import type { Range } from "../model/statistics.ts";
import { pace } from "../pool/pace.ts";
import { type DomainLike, rangesOfInputs } from "../target/domain.ts";
import type { Formula } from "../target/expression.ts";
import { toProblem } from "../target/to-problem.ts";

export interface BoundOptions extends JobOptions {
  /** By default, the one that the first network was fitted on. */
  readonly domain?: DomainLike;
  /** The gap is |network − other|/|other|. By default it is, if the network was saved with a relative tolerance. */
  readonly relative?: boolean;
  /** Multiplies a proof's budget; 1 by default. */
  readonly effort?: number;
}

export interface BoundResult extends Bound {
  readonly relative: boolean;
  /** True beyond three inputs, where the gap is searched for and `upper` is null. */
  readonly searched: boolean;
  /** The ranges that the result is for. */
  readonly domain: readonly Range[];
  /** For a formula: how it was read. */
  readonly understood?: string;
}

const BOUND_OPTIONS = v.strictObject({
  ...JOB_OPTIONS,
  domain: unchecked<DomainLike>(),
  relative: v.optional(v.boolean()),
  effort: v.optional(positive),
});

const NO_LINK = "for which there is no bound. Use compare or align.";
const NO_BOUND =
  "and a bound covers only ranges of numbers. Use analyze for its error on a table, or compare for two networks.";

async function comparison(
  first: Network,
  other: Network | string,
  given: DomainLike | undefined,
): Promise<{ second: Network | Formula; domain: readonly Range[] }> {
  refuseLevels(first, NO_BOUND);
  refuseLink(first, NO_LINK);
  if (typeof other === "string") {
    // A pole is an answer here, not a fault in the input.
    const { formula, fittedTo } = await toProblem(other, { domain: given }, first, "allow poles");
    return { second: formula!, domain: fittedTo.domain };
  }
  const second = checkNetwork(other);
  refuseLevels(second, NO_BOUND);
  refuseLink(second, NO_LINK);
  checkSameShape(first, second);
  const fittedTo = first.fittedTo ?? second.fittedTo;
  const domain = given ?? fittedTo?.domain;
  if (domain === undefined) throw new InputError("A bound needs a range for each input, such as --domain=-1:1.");
  const names = inputCount(first) > 1 ? fittedTo?.inputs : undefined;
  return { second, domain: await rangesOfInputs(domain, inputCount(first), names) };
}

/**
 * Proves how far a network can be from a formula or another network, anywhere on a domain. Beyond three inputs it
 * searches for the largest gap instead.
 */
export async function bound(
  network: Network,
  other: Network | string,
  options: BoundOptions = {},
): Promise<BoundResult> {
  const { domain: given, relative: asked, effort, ...job } = conform(BOUND_OPTIONS, options, "Bad option");
  const first = checkNetwork(network);
  const relative = asked ?? "relativeError" in (network.accuracy?.tolerance ?? {});
  const { second, domain } = await comparison(first, other, given);
  const searched = domain.length > MOST_PROVEN_INPUTS;
  const result = searched
    ? await searchGap(first, second, domain, { relative, signal: job.signal })
    : await pace(proveGap(first, second, domain, { relative, effort }), job, "bound", 100);
  return { ...result, relative, searched, domain, ...("understood" in second && { understood: second.understood }) };
}
