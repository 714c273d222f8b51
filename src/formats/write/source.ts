// What the source languages share: a network as a list of assignments.

import { levelsOf } from "../../model/encoding.ts";
import { InputError } from "../../model/errors.ts";
import { type Arithmetic, forward } from "../../model/forward.ts";
import type { Network } from "../../model/network.ts";
import type { Range } from "../../model/statistics.ts";
import { quoted } from "../../model/text.ts";
import { searchSteps, type Segment } from "../../spline/segments.ts";
import type { Export } from "./format.ts";
import { columnNames } from "./header.ts";
import { braced, type Callable, indented, type Language, numberIn, unitIn } from "./language.ts";

interface CategoricalInput {
  readonly parameter: string;
  /** The column's own name. */
  readonly column: string;
  readonly levels: readonly string[];
}

interface Program {
  readonly inputs: readonly string[];
  readonly categorical: readonly CategoricalInput[];
  readonly unusedInputs: readonly string[];
  /** Tables and functions that must come first. */
  readonly helpers: readonly string[];
  readonly steps: readonly (readonly [name: string, value: string, isIndex?: boolean])[];
  readonly outputs: readonly string[];
}

/** An expression that needs no brackets, or the terms of a sum, each with its sign. */
type Code = string | readonly string[];

interface Value {
  readonly code: Code;
  /** The inputs and steps that the code names. */
  readonly reads: readonly string[];
}

interface Step {
  readonly name: string;
  readonly code: string;
  readonly reads: readonly string[];
  readonly helpers?: readonly string[];
  readonly isIndex?: boolean;
}

const TERMS_PER_LINE = 3;
const NUMBERS_PER_LINE = 5;
/** Compilers recurse over a sum, and Python's gives up on a long one. */
const TERMS_PER_STEP = 200;

/** Names like x or x2 stay. The rest get a prefix, which no keyword, macro or name of ours has. */
function parameterNames(network: Network): string[] {
  const names = columnNames(network, "inputs").map((name) =>
    /^[a-z]\d{0,9}$/.test(name) ? name : ["in", ...(name.slice(0, 40).match(/[a-z\d]+/gi) ?? ["x"])].join("_"),
  );
  return new Set(names).size === names.length ? names : names.map((name, k) => `${name}_${k + 1}`);
}

function textOf(code: Code): string {
  if (typeof code === "string") return code;
  return code
    .map((term, k) => (k === 0 ? term.replace(/^\+? ?(-?) ?/, "$1") : (k % TERMS_PER_LINE ? " " : "\n    ") + term))
    .join("");
}

/** An arithmetic of text. It adds an assignment to `steps` for each unit, indicator and logarithm. */
function sourceArithmetic(job: Export, language: Language, steps: Step[]): Arithmetic<Value> {
  const { network } = job;
  const number = (value: number): string => numberIn(language, value, job.precision);
  const units = new Map<string, Callable>();
  const term = (weight: number, factor?: string): string => {
    const size = Math.abs(weight);
    return `${weight < 0 ? "-" : "+"} ${factor ? (size === 1 ? factor : `${number(size)} * ${factor}`) : number(size)}`;
  };
  const text = (code: Code): string => textOf(code) || number(0);
  const operand = (code: Code): string => (typeof code === "string" ? code : `(${text(code)})`);
  const statement = (code: Code): string =>
    language.bracketLines && text(code).includes("\n") ? operand(code) : text(code);
  const assign = (step: Step): Value => {
    steps.push(step);
    return { code: step.name, reads: [step.name] };
  };
  // The parts are needed just when their unit is, so the unit answers for what they read.
  const inParts = ({ code, reads }: Value, unit: string): Value => {
    if (typeof code === "string") return { code, reads };
    const [terms, parts] = [[...code], [] as string[]];
    while (terms.length > TERMS_PER_STEP) {
      const part = `${unit}_part${parts.length + 1}`;
      assign({ name: part, code: statement(terms.splice(0, TERMS_PER_STEP, term(1, part))), reads: [] });
      parts.push(part);
    }
    return { code: terms, reads: [...reads, ...parts] };
  };
  return {
    weightedSum(weights, values, bias) {
      const used = [...weights.keys()].filter((k) => weights[k] !== 0);
      return {
        code: [...used.map((k) => term(weights[k], operand(values[k].code))), ...(bias ? [term(bias)] : [])],
        reads: used.flatMap((k) => values[k].reads),
      };
    },
    divide: ({ code, reads }, divisor) => ({ code: [`+ ${operand(code)} / ${number(divisor)}`], reads }),
    activate(activation, sum, layer, index, leak) {
      const unit =
        layer === network.layers.length - 1 && !network.encoding?.link
          ? `out${index + 1}`
          : `unit${layer + 1}_${index + 1}`;
      const { code, reads } = inParts(sum, unit);
      if (activation === "identity") return assign({ name: unit, code: statement(code), reads });
      const kind = activation.replace("-", "_") + (leak === undefined ? "" : layer + 1);
      if (!units.has(kind)) units.set(kind, unitIn(language, job, kind, activation, leak));
      const { name, helpers } = units.get(kind)!;
      return assign({ name: unit, code: `${name}(${text(code)})`, reads, helpers });
    },
    indicator: ({ code, reads }, level) =>
      assign({ name: `indicator${steps.length + 1}`, code: language.indicator(text(code), level), reads }),
    log: ({ code, reads }) =>
      assign({ name: `logarithm${steps.length + 1}`, code: `${language.functions.log}(${text(code)})`, reads }),
    exp: ({ code, reads }) => ({ code: `${language.functions.exp}(${text(code)})`, reads }),
  };
}

/** An input, after it is held to its limits if it has any. NaN passes. */
function held(
  input: string,
  limits: Range | null | undefined,
  { precision }: Export,
  language: Language,
  steps: Step[],
): Value {
  if (!limits) return { code: input, reads: [input] };
  const [low, high] = limits.map((end) => numberIn(language, end, precision));
  const code = language.choose(`${input} < ${low}`, low, language.choose(`${input} > ${high}`, high, input));
  steps.push({ name: `held_${input}`, code, reads: [input] });
  return { code: `held_${input}`, reads: [`held_${input}`] };
}

/** A spline's table, its search, and the steps of `networkOn`. */
function lookedUp({ name, precision, segments = [] }: Export, language: Language, x: Value, steps: Step[]): Value {
  const [knots, values, slopes] = ["knots", "values", "slopes"].map((part) => `${name}_${part}`);
  const table = (array: string, part: keyof Segment): string => {
    const numbers = segments.map(
      (segment, k) => (k % NUMBERS_PER_LINE ? " " : "\n    ") + numberIn(language, segment[part], precision),
    );
    return language.table(array, `${numbers.join(",")}\n`, segments.length);
  };
  const search = language.search(`${name}_segment`, knots, segments.length, searchSteps(segments.length)[0]);
  const helpers = [table(knots, "knot"), table(values, "value"), table(slopes, "slope"), search];
  steps.push({ name: "segment", code: `${name}_segment(${textOf(x.code)})`, reads: x.reads, helpers, isIndex: true });
  return {
    code: `${slopes}[segment] * (${textOf(x.code)} - ${knots}[segment]) + ${values}[segment]`,
    reads: ["segment"],
  };
}

/** The inputs and steps that reach an output. */
function neededNames(steps: readonly Step[], outputs: readonly Value[]): Set<string> {
  const needed = new Set(outputs.flatMap(({ reads }) => reads));
  for (const { name, reads } of steps.toReversed()) if (needed.has(name)) for (const read of reads) needed.add(read);
  return needed;
}

export function programOf(job: Export, language: Language): Program {
  const { network, name } = job;
  const inputs = parameterNames(network);
  const categorical = columnNames(network, "inputs").flatMap((column, k) => {
    const levels = levelsOf(network.encoding?.inputs[k]);
    return levels ? { parameter: inputs[k], column, levels } : [];
  });
  const reserved = `in ${language.reserved} ${(categorical.length > 0 && language.reservedForLevels) || ""}`;
  if (reserved.split(/\s+/).includes(name) || language.reservedPattern?.test(name))
    throw new InputError(`${quoted(name)} already has a meaning in that language. Choose another --name.`);
  const steps: Step[] = [];
  const values = inputs.map((input, k) => held(input, job.limits?.[k], job, language, steps));
  const outputs = job.segments
    ? [lookedUp(job, language, values[0], steps)]
    : forward(network, sourceArithmetic(job, language, steps), values);
  const needed = neededNames(steps, outputs);
  const kept = steps.filter((step) => needed.has(step.name));
  return {
    inputs,
    categorical,
    unusedInputs: inputs.filter((input) => !needed.has(input)),
    helpers: [...new Set(kept.flatMap(({ helpers = [] }) => helpers))],
    steps: kept.map((step) => [step.name, step.code, step.isIndex]),
    outputs: outputs.map(({ code }) => textOf(code)),
  };
}

/** Each parameter, and whether it is categorical. */
export function parametersOf({ inputs, categorical }: Program): [name: string, isCategorical: boolean][] {
  return inputs.map((input) => [input, categorical.some(({ parameter }) => parameter === input)]);
}

export function sourceFile(comment: string, { header }: Export, blocks: readonly string[], gap = "\n\n"): string {
  return `${[indented(header, `${comment} `), ...blocks].join(gap)}\n`;
}

/** The function in C's syntax. Several outputs go into a last parameter, `result`, declared with `qualifier`. */
export function typedFunction(
  name: string,
  program: Program,
  type: string,
  qualifier = "",
  first: string[] = [],
): string {
  const { steps, outputs } = program;
  const parameters = parametersOf(program)
    .map(([input, isCategorical]) => `${isCategorical ? "int" : type} ${input}`)
    .join(", ");
  const lines = [...first, ...steps.map(([unit, value, isIndex]) => `${isIndex ? "int" : type} ${unit} = ${value};`)];
  if (outputs.length === 1) return braced(`${type} ${name}(${parameters})`, [...lines, `return ${outputs[0]};`]);
  return braced(`void ${name}(${parameters}, ${qualifier}${type} result[${outputs.length}])`, [
    ...lines,
    ...outputs.map((output, i) => `result[${i}] = ${output};`),
  ]);
}
