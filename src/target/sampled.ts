// A formula or function as a problem: its values at points to train on, and at denser ones to be judged on.

import type { Dataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { firstNonFinite, type Matrix } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { brief, counted, quoted } from "../model/text.ts";
import { type Domain, toDomain } from "./domain.ts";
import { evaluateFormula } from "./expression.ts";
import { callFunction, type TargetFunction } from "./function.ts";
import { parseFormula, textToSave } from "./parse-formula.ts";
import { defaultSampleCount, holdoutPoints, slicePoints, trainingPoints } from "./points.ts";
import { suspectedPole } from "./poles.ts";
import { genericNames, type Problem, refuse, type TargetOptions } from "./problem.ts";

/** "x = 0.5, y = 2", with what is only rounding beside the domain's width shown as 0. */
function describePoint(point: ArrayLike<number>, names: readonly string[], ranges: readonly Range[]): string {
  const shown = (k: number): number => (Math.abs(point[k]) < 1e-12 * (ranges[k][1] - ranges[k][0]) ? 0 : point[k]);
  return names.map((name, k) => `${name} = ${brief(shown(k), 6)}`).join(", ");
}

async function domainFor(
  target: string | TargetFunction,
  options: TargetOptions,
  network: Network | undefined,
): Promise<Domain> {
  const domain = options.domain ?? network?.fittedTo?.domain;
  if (domain !== undefined) return toDomain(domain);
  const subject = typeof target === "string" ? `${quoted(target)} is read as a formula, which` : "A function";
  throw new InputError(`${subject} needs a domain, such as --domain=-1:1.`);
}

export async function sampleProblem(
  target: string | TargetFunction,
  options: TargetOptions,
  network: Network | undefined,
  allowPoles: boolean,
): Promise<Problem> {
  refuse(options, ["inputs", "outputs"], "a formula or function");
  const { ranges, names } = await domainFor(target, options, network);
  const saved = network?.fittedTo?.formula === undefined ? undefined : network.fittedTo.inputs;
  const formula = typeof target === "string" ? parseFormula(target, names, saved) : null;
  const inputs = formula?.variables ?? names ?? genericNames("x", ranges.length);
  const name = formula?.text ?? "the function";
  const subject = formula ? quoted(name) : "The function";
  if (inputs.length !== ranges.length) {
    throw new InputError(
      `${subject} has ${counted(inputs.length, "input")} (${inputs.join(", ")}) but the domain has ${counted(ranges.length, "range")}. ` +
        `Give one for each, as in --domain=${inputs.map(() => "0:1").join(",")}.`,
    );
  }
  const count = options.samples ?? defaultSampleCount(ranges.length);
  checkLimit("samples", count, "samples", "Lower --samples.");
  checkLimit("values", count * (ranges.length + (formula?.outputs.length ?? 1)), "sampled numbers", "Lower --samples.");

  const evaluate = async (x: Matrix): Promise<Matrix> =>
    formula ? evaluateFormula(formula, x) : callFunction(target as TargetFunction, x);
  const sample = async (x: Matrix): Promise<Dataset> => {
    const y = await evaluate(x);
    const bad = allowPoles
      ? y.data.findIndex((value, i) => Number.isNaN(value) && Number.isNaN(y.data[i + y.columns]))
      : firstNonFinite(y.data);
    if (bad < 0) return { x, y };
    const place = describePoint(x.data.subarray(Math.floor(bad / y.columns) * x.columns), inputs, ranges);
    throw new InputError(
      `${subject} is not finite at ${place}: it gives ${y.data[bad]}. Choose a domain where it is defined.`,
    );
  };
  const data = await sample(trainingPoints(ranges, count));
  const holdout = await sample(holdoutPoints(ranges, count));
  const pole = await suspectedPole(evaluate, holdout, ranges);
  const notes = pole
    ? [
        `${subject} seems to have a pole near ${describePoint(pole, inputs, ranges)}, between samples. No network can follow it there.`,
      ]
    : [];
  const fittedTo = {
    inputs,
    outputs: genericNames(inputs.some((input) => input.startsWith("y")) ? "f" : "y", data.y.columns),
    domain: ranges,
    ...(formula && { formula: textToSave(formula) }),
  };
  return {
    name,
    fittedTo,
    data,
    holdout,
    slices: await Promise.all(slicePoints(ranges).map(evaluate)),
    formula,
    notes,
  };
}
