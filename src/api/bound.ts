import * as v from "valibot";
import { type Bound, proveGap } from "../bound/prove.ts";
import { InputError } from "../model/errors.ts";
import { JOB_OPTIONS, type JobOptions } from "../model/job.ts";
import { checkSameShape, inputCount, type Network } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform, unchecked } from "../model/schema.ts";
import { pace } from "../pool/pace.ts";
import { type DomainLike, toDomain } from "../target/domain.ts";
import { toProblem } from "../target/to-problem.ts";

export interface BoundOptions extends JobOptions {
  /** By default, the one that the first network was fitted on. */
  readonly domain?: DomainLike;
}

export interface BoundResult extends Bound {
  /** For a formula: how it was read. */
  readonly understood?: string;
}

const BOUND_OPTIONS = v.strictObject({ ...JOB_OPTIONS, domain: unchecked<DomainLike>() });

function checkOneInput(network: Network): Network {
  const checked = checkNetwork(network);
  if (inputCount(checked) === 1) return checked;
  throw new InputError(`A bound can be proven only for one input, and the network has ${inputCount(checked)}.`);
}

/** Proves how far a network with one input can be from a formula or another network, anywhere on a domain. */
export async function bound(
  network: Network,
  other: Network | string,
  options: BoundOptions = {},
): Promise<BoundResult> {
  const { domain: given, ...job } = conform(BOUND_OPTIONS, options, "Bad option");
  const first = checkOneInput(network);
  if (typeof other === "string") {
    // A pole is an answer here, not a fault in the input.
    const { formula, fittedTo } = await toProblem(other, { domain: given }, first, "allow poles");
    return {
      ...(await pace(proveGap(first, formula!, fittedTo.domain[0]), job, "bound", 100)),
      understood: formula!.understood,
    };
  }
  const second = checkOneInput(other);
  checkSameShape(first, second);
  const domain = given ?? first.fittedTo?.domain ?? second.fittedTo?.domain;
  const ranges = domain === undefined ? [] : (await toDomain(domain)).ranges;
  if (ranges.length !== 1) throw new InputError("A bound needs one range for its input, such as --domain=-1:1.");
  return pace(proveGap(first, second, ranges[0]), job, "bound", 100);
}
