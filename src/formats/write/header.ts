import { columnsOf, sideOfZero, signOf } from "../../fibre/encoded.ts";
import { isLinear, levelsOf } from "../../model/encoding.ts";
import type { Network } from "../../model/network.ts";
import type { Range } from "../../model/statistics.ts";
import { brief, roundedUp } from "../../model/text.ts";
import { genericNames } from "../../target/problem.ts";
import type { ExportError } from "./error.ts";
import type { Precision } from "./format.ts";

/**
 * A user's text in quotes, with nothing that could end a line, a comment or an enclosing script element. It is a string
 * literal of JavaScript, or of the language whose `escape` spells a code point, given in hexadecimal.
 */
export function inert(text: string, escape = (hex: string): string => `\\u{${hex}}`): string {
  return JSON.stringify(text).replace(/[\p{C}\p{Zl}\p{Zp}<]|(?<=\*)\//gu, (character) =>
    escape(character.codePointAt(0)!.toString(16)),
  );
}

export function columnNames(network: Network, side: "inputs" | "outputs"): readonly string[] {
  return network.fittedTo?.[side] ?? genericNames(side === "inputs" ? "x" : "y", columnsOf(network, side).length);
}

function errorFigures({ nrmse, maxError, relativeError }: ExportError): string {
  const relative = relativeError === undefined ? "" : ` and ${roundedUp(relativeError)} (relative)`;
  return `NRMSE ${brief(nrmse)}, largest ${roundedUp(maxError)} (absolute)${relative}`;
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
  const { fittedTo, encoding } = network;
  const heldOut = network.accuracy?.crossValidated;
  const [inputScales, outputScales] = (["inputs", "outputs"] as const).map((side) =>
    columnsOf(network, side).map((column) => (signOf(column) ? `, on a log scale (${sideOfZero(column)})` : "")),
  );
  const outputs = fittedTo || !isLinear(encoding?.outputs) ? columnNames(network, "outputs") : [];
  return [
    `A neural network in ${precision}, written by sloppynet.`,
    // Python reads an encoding from the first two lines, so they hold none of the user's text.
    error ? `${errorLead(error, network)} ${errorFigures(error)}.` : "Error: not known.",
    ...(error && heldOut !== undefined
      ? [`Error to expect on new rows: NRMSE ${brief(heldOut)} (cross-validated).`]
      : []),
    ...(fittedTo?.formula === undefined ? [] : [`Formula: ${inert(fittedTo.formula)}`]),
    ...columnNames(network, "inputs").map((name, k) => {
      const levels = levelsOf(encoding?.inputs[k])?.map((level, index) => `${index} = ${inert(level)}`);
      if (levels) return `Input ${inert(name)}: categorical, with levels ${levels.join(", ")}`;
      const range = domain ? `from ${domain[k][0]} to ${domain[k][1]}` : "domain not known";
      return `Input ${inert(name)}: ${range}${inputScales[k]}`;
    }),
    ...outputs.map((name, k) => `Output ${inert(name)}${outputScales[k]}`),
  ];
}
