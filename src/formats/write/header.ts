import { columnsOf, sideOfZero, signOf } from "../../fibre/encoded.ts";
import { isLinear, levelsOf } from "../../model/encoding.ts";
import { libraryUse } from "../../model/forward.ts";
import type { Network, Scores } from "../../model/network.ts";
import { halfUlp } from "../../model/precision.ts";
import type { Range } from "../../model/statistics.ts";
import { brief, roundedUp } from "../../model/text.ts";
import { genericNames } from "../../target/problem.ts";
import type { ExportError } from "./error.ts";
import type { Code } from "./format.ts";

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

/** A bound on rounding that is this many times what a simulation shows does not stand alone. */
const PESSIMISTIC = 30;

function errorFigures({ nrmse, maxError, relativeError }: ExportError): string {
  const relative = relativeError === undefined ? "" : ` and ${roundedUp(relativeError)} (relative)`;
  return `NRMSE ${brief(nrmse)}, largest ${roundedUp(maxError)} (absolute)${relative}`;
}

function errorLead({ basis, proven }: ExportError, { accuracy }: Network): string {
  const how = proven
    ? "the largest is proven, the NRMSE sampled"
    : basis === "formula"
      ? "searched for, without a proof"
      : "sampled";
  if (basis === "formula") return `Error against the formula (${how}):`;
  if (basis === "gap") return `Error against the target: not known. Gap to the float64 network (${how}):`;
  const where = accuracy?.fingerprint
    ? `on the ${accuracy.measuredOn} (sampled)`
    : "as its file states it (not checked against these weights)";
  return basis === "stored" ? `Error ${where}:` : `Error ${where}, with float32 rounding: at most about`;
}

function scoreFigures({ logLoss, accuracy }: Scores): string {
  return `log loss ${brief(logLoss)}, accuracy ${brief(100 * accuracy)}%`;
}

function errorLines(network: Network, error: ExportError | null): string[] {
  if (!error) return ["Error: not known."];
  const { scores, heldOutScores, crossValidated } = network.accuracy ?? {};
  if (scores && error.basis !== "gap") {
    return [
      `On the training rows, in float64: ${scoreFigures(scores)}.`,
      ...(heldOutScores ? [`To expect on new rows: ${scoreFigures(heldOutScores)} (cross-validated).`] : []),
    ];
  }
  const heldOut =
    crossValidated === undefined || scores
      ? []
      : [`Error to expect on new rows: NRMSE ${brief(crossValidated)} (cross-validated).`];
  return [`${errorLead(error, network)} ${errorFigures(error)}.`, ...heldOut];
}

function assumption({ network, precision, rounding: { ulps, floor } }: Code): string {
  const { functions, activations } = libraryUse(network);
  const names = [...new Set([...functions, ...(floor > 0 && precision === "float32" ? activations : [])])];
  const least =
    floor > 0 && names.some((name) => name !== "exp")
      ? `, or ${names.includes("exp") ? "but for exp " : ""}within ${roundedUp(2 * ulps * halfUlp(floor, precision), 2)}`
      : "";
  const library =
    names.length > 0
      ? `, and that ${names.join(", ")} ${names.length > 1 ? "are" : "is"} within ${ulps} ulp${least}`
      : "";
  return `It assumes that +, * and / round to the nearest${library}.`;
}

/** How the figure that includes rounding was found, and where it holds. */
function methodLines(code: Code, error: ExportError | null): string[] {
  if (!error || error.basis === "stored") return [];
  const { basis, proven, gap, simulated = Infinity } = error;
  const where = proven
    ? `for every ${basis === "formula" ? `${code.precision} ` : ""}input of the domain`
    : "at the points that were tried";
  return [
    ...(basis === "stored plus gap"
      ? [`float32 moves an output by at most ${roundedUp(gap!.maxError)} (${proven ? "proven" : "sampled"}).`]
      : []),
    ...(basis === "formula" && !proven
      ? ["The search climbed from corners, edges and random points, and added what rounding can do there."]
      : []),
    `That bound holds ${where}, in any order of summation, with or without fused multiplication.`,
    assumption(code),
    ...(gap && gap.maxError > PESSIMISTIC * simulated
      ? [`That is the worst case: in a simulation, no output moved by over ${roundedUp(simulated)}.`]
      : []),
  ];
}

export function headerLines(
  network: Network,
  code: Code,
  domain: readonly Range[] | undefined,
  error: ExportError | null,
  isClamped: boolean,
): string[] {
  const { fittedTo, encoding } = network;
  const [inputScales, outputScales] = (["inputs", "outputs"] as const).map((side) =>
    columnsOf(network, side).map((column) => (signOf(column) ? `, on a log scale (${sideOfZero(column)})` : "")),
  );
  const outputs = fittedTo || !isLinear(encoding?.outputs) ? columnNames(network, "outputs") : [];
  return [
    `A neural network in ${code.precision}, written by sloppynet.`,
    // Python reads an encoding from the first two lines, so they hold none of the user's text.
    ...errorLines(network, error),
    ...methodLines(code, error),
    ...(fittedTo?.formula === undefined ? [] : [`Formula: ${inert(fittedTo.formula)}`]),
    ...columnNames(network, "inputs").map((name, k) => {
      const levels = levelsOf(encoding?.inputs[k])?.map((level, index) => `${index} = ${inert(level)}`);
      if (levels) return `Input ${inert(name)}: categorical, with levels ${levels.join(", ")}`;
      const range = domain ? `from ${domain[k][0]} to ${domain[k][1]}` : "domain not known";
      return `Input ${inert(name)}: ${range}${inputScales[k]}${isClamped ? ", and held to that range" : ""}`;
    }),
    ...(encoding?.link
      ? [`Each output is ${encoding.link.kind === "log-softmax" ? "the logarithm of " : ""}a class's probability.`]
      : []),
    ...outputs.map((name, k) => `Output ${inert(name)}${outputScales[k]}`),
  ];
}
