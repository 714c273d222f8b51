import type { Export, Writer } from "./format.ts";
import { inert } from "./header.ts";
import { braced, bracedSyntax, type Language } from "./language.ts";
import { parametersOf, programOf, sourceFile } from "./source.ts";

function language(type: string): Language {
  const signature = (name: string): string => `function ${name}(z${type})${type}`;
  return {
    reserved: `Math arguments await break case catch class const continue debugger default delete do else enum eval export
    extends false finally for function if implements import instanceof interface let new null package private protected
    public return static super switch this throw true try typeof undefined var void while with yield`,
    reservedForLevels: "JSON RangeError",
    functions: {
      exp: "Math.exp",
      expm1: "Math.expm1",
      log: "Math.log",
      log1p: "Math.log1p",
      tanh: "Math.tanh",
      sin: "Math.sin",
      erfc: [
        "// 1 - erf(z), which is summed as a series.",
        "if (!(Math.abs(z) < 6)) return 1 - Math.sign(z);",
        "let sum = 0;",
        "for (let k = 3, term = z; sum + term !== sum; term *= (2 * z * z) / k, k += 2) sum += term;",
        "return 1 - (2 * sum * Math.exp(-z * z)) / Math.sqrt(Math.PI);",
      ],
    },
    indicator: (index, level) => `${index} === ${level} ? 1 : 0`,
    table: (name, numbers) => `const ${name} = [${numbers}];`,
    ...bracedSyntax("let", { number: signature, index: signature }),
  };
}

const LEVEL_LOOKUP = [
  'const index = typeof value === "number" ? value : levels.indexOf(value);',
  "if (levels[index] !== undefined) return index;",
  'const shown = typeof value === "string" ? JSON.stringify(value) : value;',
  "throw new RangeError(`${shown} is not a level of ${column}. Give one of ${JSON.stringify(levels)}, or its index from 0.`);",
];

function write(job: Export, typed: boolean): string {
  const program = programOf(job, language(typed ? ": number" : ""));
  const { categorical, helpers, steps, outputs } = program;
  const list = (items: readonly string[]): string => (items.length === 1 ? items[0] : `[${items.join(", ")}]`);
  const [type, resultType] = typed ? [": number", `: ${list(outputs.map(() => "number"))}`] : ["", ""];
  const levelType = typed ? ": string | number" : "";
  const parameters = parametersOf(program).map(([input, isCategorical]) => input + (isCategorical ? levelType : type));
  const lookup = `${job.name}_level`;
  const lookupParameters = typed ? `column: string, levels: string[], value${levelType}` : "column, levels, value";
  return sourceFile("//", job, [
    ...(categorical.length > 0 ? [braced(`function ${lookup}(${lookupParameters})${type}`, LEVEL_LOOKUP)] : []),
    ...helpers,
    braced(`export function ${job.name}(${parameters.join(", ")})${resultType}`, [
      ...categorical.map(
        ({ parameter, column, levels }) =>
          `${parameter} = ${lookup}(${inert(column)}, [${levels.map((level) => inert(level)).join(", ")}], ${parameter});`,
      ),
      ...steps.map(([unit, value]) => `const ${unit} = ${value};`),
      `return ${list(outputs)};`,
    ]),
  ]);
}

export const JAVASCRIPT: Writer = {
  precisions: () => ["float64"],
  tables: "always",
  write: (job) => write(job, false),
};
export const TYPESCRIPT: Writer = { ...JAVASCRIPT, write: (job) => write(job, true) };
