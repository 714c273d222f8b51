// A formula or function as a problem: its values at points to train on, and at denser ones to be judged on.

import { encoded } from "../engine/encode.ts";
import { type Dataset, finiteSamples, joinSamples } from "../model/dataset.ts";
import { isLinear } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { firstNonFinite, type Matrix, rowOf } from "../model/matrix.ts";
import type { FittedTo, Network } from "../model/network.ts";
import { columnRanges } from "../model/statistics.ts";
import { counted, quoted } from "../model/text.ts";
import { describePoint, type Domain, toDomain } from "./domain.ts";
import { evaluateFormula, type Formula } from "./expression.ts";
import { callFunction, type TargetFunction } from "./function.ts";
import { parseFormula, textToSave } from "./parse-formula.ts";
import { defaultSampleCount, encodedDomain, holdoutPoints, slicePoints, trainingPoints, userPoints } from "./points.ts";
import { suspectedPole, suspectedZero } from "./poles.ts";
import { genericNames, type Problem, refuse, type Sampler, type Target, type TargetOptions } from "./problem.ts";
import { withQuadrature } from "./quadrature.ts";
import { MOST_FEATURES, withPatches, withVarianceCovered } from "./refine.ts";
import { pointsBetween, sampleReserve } from "./reserve.ts";
import { chooseScales, encodingOf, type ScaleRequest } from "./scales.ts";

/** Null for a table, and for a function that is no longer at hand. */
export function samplerOf(formula: Formula | null, target?: Target): Sampler | null {
  if (formula) return async (x) => evaluateFormula(formula, x);
  return typeof target === "function" ? (x) => callFunction(target, x) : null;
}

export function refuseZero(subject: string, point: ArrayLike<number>, { inputs, domain }: FittedTo): never {
  throw new InputError(
    `${subject} reaches 0 at ${describePoint(point, inputs, domain)}, where a relative error has no meaning. ` +
      "Use --max-error, or keep away from that place.",
  );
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
  scales: ScaleRequest,
  allowPoles: boolean,
): Promise<Problem> {
  refuse(options, ["inputs", "outputs", "weights", "groups", "time"], "a formula or function");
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

  const evaluate = samplerOf(formula, target)!;
  const outputNames = (outputs: number): string[] =>
    genericNames(inputs.some((input) => input.startsWith("y")) ? "f" : "y", outputs);
  const outputCount = async (): Promise<number> =>
    formula?.outputs.length ?? (scales.log === undefined ? 0 : (await evaluate(trainingPoints(ranges, 2))).columns);
  const allNames = [...inputs, ...outputNames(await outputCount())];
  const inputScales = {
    inputs: chooseScales(
      "inputs",
      inputs.map((input, k) => ({ name: input, range: ranges[k] })),
      scales,
      allNames,
    ),
  };
  const box = encodedDomain(ranges, inputScales);
  const evaluateEncoded = (x: Matrix): Promise<Matrix> => evaluate(userPoints(x, ranges, inputScales));
  const place = (point: ArrayLike<number>): Float64Array =>
    userPoints({ rows: 1, columns: inputs.length, data: Float64Array.from(point) }, ranges, inputScales).data;
  const sample = async (x: Matrix): Promise<Dataset> => {
    const y = await evaluateEncoded(x);
    const bad = allowPoles
      ? y.data.findIndex((value, i) => Number.isNaN(value) && Number.isNaN(y.data[i + y.columns]))
      : firstNonFinite(y.data);
    if (bad < 0) return { x, y };
    const where = describePoint(place(rowOf(x, Math.floor(bad / y.columns))), inputs, ranges);
    throw new InputError(
      `${subject} is not finite at ${where}: it gives ${y.data[bad]}. Choose a domain where it is defined.`,
    );
  };
  const data = await sample(trainingPoints(box, count));
  const even = await sample(holdoutPoints(box, count));
  const { reserve, steep } = await sampleReserve(evaluateEncoded, box);
  // Where a fit can follow the target finely, it must be judged finely too. With several inputs and a log scale,
  // the mean's weight lies where few of the even points reach.
  const more =
    ranges.length > 1 && !isLinear(inputScales.inputs)
      ? encoded(inputScales.inputs, holdoutPoints(ranges, count))
      : pointsBetween(reserve, box, even.x.rows);
  const holdout = more ? joinSamples(even, finiteSamples({ x: more, y: await evaluateEncoded(more) })) : even;
  const outputs = outputNames(data.y.columns);
  const fittedTo = { inputs, outputs, domain: ranges, ...(formula && { formula: textToSave(formula) }) };

  const all = joinSamples(data, holdout, reserve);
  const zero = scales.relative && (await suspectedZero(evaluateEncoded, all, box));
  if (zero) refuseZero(subject, place(zero), fittedTo);
  const pole = await suspectedPole(evaluateEncoded, even, box);
  const near = pole && describePoint(place(pole), inputs, ranges);
  const outputColumns = columnRanges(all.y).map((range, k) => ({ name: outputs[k], range }));
  const encoding = encodingOf(inputScales.inputs, chooseScales("outputs", outputColumns, scales, allNames));
  const encode = ({ x, y }: Dataset): Dataset => ({ x, y: encoded(encoding?.outputs, y) });
  let problem: Problem = {
    name,
    fittedTo,
    ...(encoding && { encoding }),
    data: withQuadrature(encode(data), { fittedTo, encoding }),
    holdout: withQuadrature(encode(holdout), { fittedTo, encoding }, [], "holdout"),
    reserve: encode(reserve),
    slices: await Promise.all(slicePoints(ranges, encoding).map(evaluate)),
    formula,
    notes: near
      ? [`${subject} seems to have a pole near ${near}, between samples. No network can follow it there.`]
      : [],
  };
  for (const middle of allowPoles || pole || steep.length > MOST_FEATURES ? [] : steep)
    problem = await withPatches(problem, evaluate, Array.from(place([middle])));
  return allowPoles || pole || ranges.length === 1 ? problem : withVarianceCovered(problem, evaluate);
}
