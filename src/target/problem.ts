import * as v from "valibot";
import { type Dataset, type DatasetLike, toDataset } from "../model/dataset.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { firstNonFinite, type Matrix } from "../model/matrix.ts";
import { type FittedTo, inputCount, type Network, outputCount } from "../model/network.ts";
import { checkMatches } from "../model/parse-network.ts";
import { unchecked, whole } from "../model/schema.ts";
import { columnRanges, type Range } from "../model/statistics.ts";
import { brief, counted, quoted } from "../model/text.ts";
import { type Domain, type DomainLike, toDomain } from "./domain.ts";
import { evaluateFormula, type Formula } from "./expression.ts";
import { callFunction, type TargetFunction } from "./function.ts";
import { defaultSampleCount, holdoutPoints, slicePoints, trainingPoints } from "./points.ts";
import { suspectedPole } from "./poles.ts";
import { type ColumnChoice, type Expected, selectData } from "./table/select.ts";
import { isTable, type Table } from "./table/table.ts";

/** What a network should match: a formula, a function, arrays as `{ x, y }`, or a table from `readTable`. */
export type Target = string | TargetFunction | DatasetLike | Table;

export interface TargetOptions {
  /** For a formula or function: the range of each input. */
  readonly domain?: DomainLike;
  /** For a formula or function: how many points to train on. By default 256 per input, up to 2,048. */
  readonly samples?: number;
  /** For a table: columns by name or by number from 1. By default the output is the last, and the inputs the rest. */
  readonly inputs?: ColumnChoice;
  readonly outputs?: ColumnChoice;
}

export const TARGET_OPTIONS = {
  domain: unchecked<DomainLike>(),
  samples: v.optional(whole(2)),
  inputs: unchecked<ColumnChoice>(),
  outputs: unchecked<ColumnChoice>(),
};

/** The name of a target that was given as arrays. */
export const ARRAYS = "the data";

/** A target as numbers. */
export interface Problem {
  /** The formula, or the table's source. */
  readonly name: string;
  readonly fittedTo: FittedTo;
  readonly data: Dataset;
  /** Dense, clean samples that are never trained on; null for a table. */
  readonly holdout: Dataset | null;
  /** The outputs at `slicePoints`, for figures; null for a table. */
  readonly slices: readonly Matrix[] | null;
  readonly formula: Formula | null;
  /** What the user should know about how the target was read. */
  readonly notes: readonly string[];
}

export function genericNames(letter: string, count: number): string[] {
  return Array.from({ length: count }, (_, k) => (count === 1 ? letter : `${letter}${k + 1}`));
}

/** "x = 0.5, y = 2", with what is only rounding beside the domain's width shown as 0. */
function describePoint(point: ArrayLike<number>, names: readonly string[], ranges: readonly Range[]): string {
  const shown = (k: number): number => (Math.abs(point[k]) < 1e-12 * (ranges[k][1] - ranges[k][0]) ? 0 : point[k]);
  return names.map((name, k) => `${name} = ${brief(shown(k), 6)}`).join(", ");
}

function refuse(options: TargetOptions, names: readonly (keyof TargetOptions)[], kind: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new InputError(`--${given} does not apply to ${kind}. Leave it out.`);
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

async function sampleProblem(
  target: string | TargetFunction,
  options: TargetOptions,
  network: Network | undefined,
  allowPoles: boolean,
): Promise<Problem> {
  refuse(options, ["inputs", "outputs"], "a formula or function");
  const parse = typeof target === "string" ? (await import("./parse-formula.ts")).parseFormula : null;
  const { ranges, names } = await domainFor(target, options, network);
  const known = network?.fittedTo?.formula === target ? network.fittedTo.inputs : undefined;
  const formula = parse?.(target as string, names ?? known) ?? null;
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
    ...(formula && { formula: name }),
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

/** What a network expects of a table's columns. */
export function expectedColumns(network: Network): Expected {
  const { inputs, outputs } = network.fittedTo ?? {};
  return { inputCount: inputCount(network), outputCount: outputCount(network), inputs, outputs };
}

function tableProblem(target: Table | DatasetLike, options: TargetOptions, network?: Network): Problem {
  refuse(options, ["domain", "samples"], "a table");
  const describe = (name: string, data: Dataset, inputs: string[], outputs: string[], notes: string[]): Problem => {
    return {
      name,
      fittedTo: { inputs, outputs, domain: columnRanges(data.x) },
      data,
      holdout: null,
      slices: null,
      formula: null,
      notes,
    };
  };
  if (isTable(target)) {
    const expected = network && expectedColumns(network);
    const { data, inputs, outputs, notes } = selectData(target, {
      inputs: options.inputs,
      outputs: options.outputs,
      expected,
    });
    return describe(target.source, data, inputs, outputs, notes);
  }
  refuse(options, ["inputs", "outputs"], "arrays");
  if (typeof target !== "object" || target === null || !("x" in target)) {
    throw new InputError("A target is a formula, a function, a table, or arrays as { x, y }.");
  }
  const data = toDataset(target);
  return describe(ARRAYS, data, genericNames("x", data.x.columns), genericNames("y", data.y.columns), []);
}

/** Samples or selects a target. A `network` supplies defaults, and must match the result. */
export async function toProblem(
  target: Target,
  options: TargetOptions,
  network?: Network,
  poles?: "allow poles",
): Promise<Problem> {
  const sampled = typeof target === "string" || typeof target === "function";
  const problem = sampled
    ? await sampleProblem(target, options, network, poles !== undefined)
    : tableProblem(target, options, network);
  if (network) checkMatches(network, problem.data);
  return problem;
}
