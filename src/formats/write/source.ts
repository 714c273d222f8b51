// What the source languages share: a network as a list of assignments.

import type { Activation } from "../../model/activation.ts";
import { InputError } from "../../model/errors.ts";
import type { Network } from "../../model/network.ts";
import { quoted } from "../../model/text.ts";
import type { Export, Precision } from "./format.ts";
import { inputNames } from "./header.ts";

export interface Language {
  /** Names that the function may not take, separated by white space. */
  readonly reserved: string;
  /** Each activation as a built-in function's name, or as the lines of a function of z. */
  readonly activations: Record<Exclude<Activation, "identity">, string | readonly string[]>;
  readonly suffix?: string;
  /** Whether a statement runs over several lines only inside brackets. */
  readonly bracketLines?: boolean;
}

interface Program {
  readonly inputs: readonly string[];
  readonly unusedInputs: readonly string[];
  readonly helpers: readonly (readonly [name: string, lines: readonly string[]])[];
  readonly steps: readonly (readonly [name: string, value: string])[];
  readonly outputs: readonly string[];
}

const TERMS_PER_LINE = 3;
/** Compilers recurse over a sum, and Python's gives up on a long one. */
const TERMS_PER_STEP = 200;

/** A short literal that reads back as the same number. */
export function literal(value: number, precision: Precision): string {
  let shown = value;
  for (let digits = 9; precision === "float32" && digits > 0; digits--) {
    const shorter = Number(value.toPrecision(digits));
    if (Math.fround(shorter) === Math.fround(value)) shown = shorter;
  }
  return /[.e]/.test(String(shown)) ? String(shown) : `${shown}.0`;
}

/** Names like x or x2 stay. The rest get a prefix, which no keyword, macro or name of ours has. */
function parameterNames(network: Network): string[] {
  const names = inputNames(network).map((name) =>
    /^[a-z]\d{0,9}$/.test(name) ? name : ["in", ...(name.slice(0, 40).match(/[a-z\d]+/gi) ?? ["x"])].join("_"),
  );
  return new Set(names).size === names.length ? names : names.map((name, k) => `${name}_${k + 1}`);
}

/** For the inputs and then each layer, which values reach an output. */
function neededValues({ layers }: Network): boolean[][] {
  const needed = [layers.at(-1)!.weights.map(() => true)];
  for (const { weights } of layers.toReversed())
    needed.unshift(weights[0].map((_, k) => weights.some((row, i) => needed[0][i] && row[k] !== 0)));
  return needed;
}

export function programOf({ network, precision, name }: Export, language: Language): Program {
  if (name === "in" || language.reserved.split(/\s+/).includes(name))
    throw new InputError(`${quoted(name)} already has a meaning in that language. Choose another --name.`);
  const number = (value: number): string => literal(value, precision) + (language.suffix ?? "");
  const term = (weight: number, factor?: string): string => {
    const size = Math.abs(weight);
    return `${weight < 0 ? "-" : "+"} ${factor ? (size === 1 ? factor : `${number(size)} * ${factor}`) : number(size)}`;
  };
  const total = (terms: readonly string[]): string =>
    terms
      .map((text, k) => (k === 0 ? text.replace(/^\+? ?(-?) ?/, "$1") : (k % TERMS_PER_LINE ? " " : "\n    ") + text))
      .join("") || number(0);

  const helpers = new Map<string, readonly string[]>();
  const call = (activation: Activation, sum: string): string => {
    if (activation === "identity") return language.bracketLines && sum.includes("\n") ? `(${sum})` : sum;
    const definition = language.activations[activation];
    if (typeof definition === "string") return `${definition}(${sum})`;
    const helper = `${name}_${activation.replace("-", "_")}`;
    helpers.set(helper, definition);
    return `${helper}(${sum})`;
  };

  const inputs = parameterNames(network);
  const needed = neededValues(network);
  const steps: [string, string][] = [];
  const outputs = network.layers.reduce(
    (values, { weights, biases, activation }, l) =>
      weights.map((row, i) => {
        const unit = l === network.layers.length - 1 ? `out${i + 1}` : `unit${l + 1}_${i + 1}`;
        if (!needed[l + 1][i]) return unit;
        const terms = row.flatMap((weight, k) => (weight === 0 ? [] : term(weight, values[k])));
        if (biases?.[i]) terms.push(term(biases[i]));
        for (let part = 1; terms.length > TERMS_PER_STEP; part++) {
          const partial = `${unit}_part${part}`;
          steps.push([partial, call("identity", total(terms.splice(0, TERMS_PER_STEP, term(1, partial))))]);
        }
        steps.push([unit, call(activation, total(terms))]);
        return unit;
      }),
    inputs,
  );
  return { inputs, unusedInputs: inputs.filter((_, k) => !needed[0][k]), helpers: [...helpers], steps, outputs };
}

export function indented(lines: readonly string[], indent: string): string {
  return lines.join("\n").replace(/^/gm, indent);
}

export function braced(signature: string, lines: readonly string[]): string {
  return `${signature} {\n${indented(lines, "  ")}\n}`;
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
  const { inputs, steps, outputs } = program;
  const parameters = inputs.map((input) => `${type} ${input}`).join(", ");
  const lines = [...first, ...steps.map(([unit, value]) => `${type} ${unit} = ${value};`)];
  if (outputs.length === 1) return braced(`${type} ${name}(${parameters})`, [...lines, `return ${outputs[0]};`]);
  return braced(`void ${name}(${parameters}, ${qualifier}${type} result[${outputs.length}])`, [
    ...lines,
    ...outputs.map((output, i) => `result[${i}] = ${output};`),
  ]);
}
