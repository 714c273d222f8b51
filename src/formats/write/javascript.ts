import type { Export, Writer } from "./format.ts";
import { inert } from "./header.ts";
import { braced, type Language, parametersOf, programOf, sourceFile } from "./source.ts";

const DECAY = "const decay = Math.exp(-Math.abs(z));";

const LANGUAGE: Language = {
  reserved: `Math arguments await break case catch class const continue debugger default delete do else enum eval export
    extends false finally for function if implements import instanceof interface let new null package private protected
    public return static super switch this throw true try typeof undefined var void while with yield`,
  log: "Math.log",
  exp: "Math.exp",
  indicator: (index, level) => `${index} === ${level} ? 1 : 0`,
  reservedForLevels: "JSON RangeError",
  activations: {
    tanh: "Math.tanh",
    sin: "Math.sin",
    sigmoid: [DECAY, "return (z < 0 ? decay : 1) / (1 + decay);"],
    rational: ["return z / (1 + z * z);"],
    relu: ["return Math.max(z, 0);"],
    "leaky-relu": ["return z > 0 ? z : 0.01 * z;"],
    elu: ["return z > 0 ? z : Math.expm1(z);"],
    softplus: ["return Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)));"],
    silu: [DECAY, "return z * ((z < 0 ? decay : 1) / (1 + decay));"],
    gelu: [
      "// z times the normal distribution function, which is summed as a series.",
      "if (!(Math.abs(z) < 8.5)) return Math.max(z, 0);",
      "let sum = 0;",
      "for (let k = 3, term = z; sum + term !== sum; term *= (z * z) / k, k += 2) sum += term;",
      "return z * (0.5 + (sum * Math.exp(-0.5 * z * z)) / Math.sqrt(2 * Math.PI));",
    ],
  },
};

const LEVEL_LOOKUP = [
  'const index = typeof value === "number" ? value : levels.indexOf(value);',
  "if (levels[index] !== undefined) return index;",
  'const shown = typeof value === "string" ? JSON.stringify(value) : value;',
  "throw new RangeError(`${shown} is not a level of ${column}. Give one of ${JSON.stringify(levels)}, or its index from 0.`);",
];

function write(job: Export, typed: boolean): string {
  const program = programOf(job, LANGUAGE);
  const { categorical, helpers, steps, outputs } = program;
  const list = (items: readonly string[]): string => (items.length === 1 ? items[0] : `[${items.join(", ")}]`);
  const [type, resultType] = typed ? [": number", `: ${list(outputs.map(() => "number"))}`] : ["", ""];
  const levelType = typed ? ": string | number" : "";
  const parameters = parametersOf(program).map(([input, isCategorical]) => input + (isCategorical ? levelType : type));
  const lookup = `${job.name}_level`;
  const lookupParameters = typed ? `column: string, levels: string[], value${levelType}` : "column, levels, value";
  return sourceFile("//", job, [
    ...(categorical.length > 0 ? [braced(`function ${lookup}(${lookupParameters})${type}`, LEVEL_LOOKUP)] : []),
    ...helpers.map(([name, lines]) => braced(`function ${name}(z${type})${type}`, lines)),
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

export const JAVASCRIPT: Writer = { precisions: () => ["float64"], write: (job) => write(job, false) };
export const TYPESCRIPT: Writer = { precisions: () => ["float64"], write: (job) => write(job, true) };
