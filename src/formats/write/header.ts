import { inputCount, type Network } from "../../model/network.ts";
import type { Range } from "../../model/statistics.ts";
import { brief } from "../../model/text.ts";
import { genericNames } from "../../target/problem.ts";
import type { ExportError } from "./error.ts";
import type { Precision } from "./format.ts";

/** A user's text in quotes, with nothing that could end a line, a comment or an enclosing script element. */
function inert(text: string): string {
  return JSON.stringify(text).replace(
    /[\p{C}\p{Zl}\p{Zp}<]|(?<=\*)\//gu,
    (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`,
  );
}

export function inputNames(network: Network): readonly string[] {
  return network.fittedTo?.inputs ?? genericNames("x", inputCount(network));
}

function errorLead({ basis }: ExportError, { accuracy }: Network): string {
  if (basis === "formula") return "Error against the formula (sampled) on unseen points:";
  if (basis === "gap") return "Error against the target: not known. Gap to the float64 network (sampled):";
  const where = accuracy?.fingerprint
    ? `on the ${accuracy.measuredOn} (sampled)`
    : "as its file states it (not checked against these weights)";
  return basis === "stored" ? `Error ${where}:` : `Error ${where}, with float32 rounding: at most about`;
}

export function headerLines(
  network: Network,
  precision: Precision,
  domain: readonly Range[] | undefined,
  error: ExportError | null,
): string[] {
  const { formula, outputs = [] } = network.fittedTo ?? {};
  return [
    `A neural network in ${precision}, written by sloppynet.`,
    // Python reads an encoding from the first two lines, so they hold none of the user's text.
    error
      ? `${errorLead(error, network)} NRMSE ${brief(error.nrmse)}, largest ${brief(error.maxError)} (absolute).`
      : "Error: not known.",
    ...(formula === undefined ? [] : [`Formula: ${inert(formula)}`]),
    ...inputNames(network).map(
      (name, k) => `Input ${inert(name)}: ${domain ? `from ${domain[k][0]} to ${domain[k][1]}` : "domain not known"}`,
    ),
    ...outputs.map((name) => `Output ${inert(name)}`),
  ];
}
