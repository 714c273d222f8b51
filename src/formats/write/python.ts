import { libraryUse } from "../../model/forward.ts";
import type { Writer } from "./format.ts";
import { inert } from "./header.ts";
import { indented, type Language } from "./language.ts";
import { programOf, sourceFile } from "./source.ts";

const define = (signature: string, lines: readonly string[]): string => `def ${signature}:\n${indented(lines, "    ")}`;

const LANGUAGE: Language = {
  reserved: `False None True and as assert async await bisect_right break class continue def del elif else except finally for from
    global if import is lambda math nonlocal not or pass raise return try while with yield`,
  reservedForLevels: "Real ValueError bool isinstance len range",
  functions: {
    exp: "math.exp",
    expm1: "math.expm1",
    log: "math.log",
    log1p: "math.log1p",
    tanh: "math.tanh",
    sin: "math.sin",
    erfc: "math.erfc",
  },
  bracketLines: true,
  indicator: (index, level) => `1.0 if ${index} == ${level} else 0.0`,
  choose: (condition, ifTrue, ifFalse) => `${ifTrue} if ${condition} else ${ifFalse}`,
  define: (name, body) => define(`${name}(z)`, typeof body === "string" ? [`return ${body}`] : body),
  table: (name, numbers) => `${name} = (${numbers})`,
  search: (name, knots) => define(`${name}(z)`, [`return bisect_right(${knots}, z, 1) - 1`]),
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

export const PYTHON: Writer = {
  precisions: () => ["float64"],
  tables: "always",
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
    const imports = [
      ...(libraryUse(job.network).functions.length > 0 ? ["import math"] : []),
      ...(job.segments ? ["from bisect import bisect_right"] : []),
      ...(categorical.length > 0 ? ["from numbers import Real"] : []),
    ];
    const lookups = categorical.length > 0 ? [define(`${lookup}(column, levels, value)`, LEVEL_LOOKUP)] : [];
    const blocks = [imports.join("\n"), ...lookups, ...helpers, main].filter(Boolean);
    return sourceFile("#", job, blocks, "\n\n\n");
  },
};
