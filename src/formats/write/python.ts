import type { Writer } from "./format.ts";
import { inert } from "./header.ts";
import { indented, type Language, programOf, sourceFile } from "./source.ts";

const DECAY = "decay = math.exp(-abs(z))";

const LANGUAGE: Language = {
  reserved: `False None True abs and as assert async await break class continue def del elif else except finally for from
    global if import is lambda math max nonlocal not or pass raise return try while with yield`,
  log: "math.log",
  exp: "math.exp",
  indicator: (index, level) => `1.0 if ${index} == ${level} else 0.0`,
  reservedForLevels: "Real ValueError bool isinstance len range",
  bracketLines: true,
  activations: {
    tanh: "math.tanh",
    sin: "math.sin",
    sigmoid: [DECAY, "return (decay if z < 0 else 1.0) / (1.0 + decay)"],
    rational: ["return z / (1.0 + z * z)"],
    relu: ["return max(z, 0.0)"],
    "leaky-relu": ["return z if z > 0 else 0.01 * z"],
    elu: ["return z if z > 0 else math.expm1(z)"],
    softplus: ["return max(z, 0.0) + math.log1p(math.exp(-abs(z)))"],
    silu: [DECAY, "return z * ((decay if z < 0 else 1.0) / (1.0 + decay))"],
    gelu: ["return 0.5 * z * math.erfc(-z / math.sqrt(2.0))"],
  },
};

// True equals 1 in Python, but is no index.
const LEVEL_LOOKUP = [
  "if value in levels:",
  "    return levels.index(value)",
  "if isinstance(value, Real) and not isinstance(value, bool) and value in range(len(levels)):",
  "    return value",
  'raise ValueError(f"{value!r} is not a level of {column}. Give one of {levels}, or its index from 0.")',
];

const stringLiteral = (text: string): string => inert(text, (hex) => `\\U${hex.padStart(8, "0")}`);

const define = (signature: string, lines: readonly string[]): string => `def ${signature}:\n${indented(lines, "    ")}`;

export const PYTHON: Writer = {
  precisions: () => ["float64"],
  write(job) {
    const { inputs, categorical, helpers, steps, outputs } = programOf(job, LANGUAGE);
    const lookup = `${job.name}_level`;
    const main = define(`${job.name}(${inputs.join(", ")})`, [
      ...categorical.map(
        ({ parameter, column, levels }) =>
          `${parameter} = ${lookup}(${stringLiteral(column)}, [${levels.map(stringLiteral).join(", ")}], ${parameter})`,
      ),
      ...steps.map(([unit, value]) => `${unit} = ${value}`),
      `return ${outputs.join(", ")}`,
    ]);
    const opening =
      categorical.length > 0
        ? ["import math\nfrom numbers import Real", define(`${lookup}(column, levels, value)`, LEVEL_LOOKUP)]
        : ["import math"];
    const blocks = [...opening, ...helpers.map(([name, lines]) => define(`${name}(z)`, lines)), main];
    return sourceFile("#", job, blocks, "\n\n\n");
  },
};
