// The domains and targets for which a gap has no meaning.

import { InputError } from "../model/errors.ts";
import type { Network } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { brief, quoted } from "../model/text.ts";
import type { Formula } from "../target/expression.ts";

/** "0.5" or "(0.5, 2)". What is only rounding beside a range that holds 0 is shown as 0. */
export function describePlace(point: readonly number[], domain: readonly Range[], digits = 6): string {
  const shown = point.map((value, k) => {
    const [low, high] = domain[k];
    return brief(low <= 0 && high >= 0 && Math.abs(value) < 1e-12 * (high - low) ? 0 : value, digits);
  });
  return shown.length === 1 ? shown[0] : `(${shown.join(", ")})`;
}

export function reachesZero(point: readonly number[], domain: readonly Range[]): InputError {
  return new InputError(
    `The target reaches 0 near ${describePlace(point, domain)}, where a relative gap has no meaning. Choose a domain without that place, or an absolute gap.`,
  );
}

export function checkLogInputs(source: Network | Formula, domain: readonly Range[]): void {
  if (!("layers" in source)) return;
  source.encoding?.inputs.forEach((column, k) => {
    const [low, high] = domain[k];
    if (column.kind !== "log" || (column.negative ? high < 0 : low > 0)) return;
    const name = source.fittedTo ? quoted(source.fittedTo.inputs[k]) : k + 1;
    throw new InputError(
      `The network takes input ${name} on a log scale, but its range is ${brief(low, 6)} to ${brief(high, 6)}. Choose one that lies ${column.negative ? "below" : "above"} 0.`,
    );
  });
}
