import type { Writer } from "./format.ts";
import { indented, type Language, programOf, sourceFile } from "./source.ts";

const DECAY = "decay = math.exp(-abs(z))";

const LANGUAGE: Language = {
  reserved: `False None True abs and as assert async await break class continue def del elif else except finally for from
    global if import is lambda math max nonlocal not or pass raise return try while with yield`,
  log: "math.log",
  exp: "math.exp",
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

const define = (signature: string, lines: readonly string[]): string => `def ${signature}:\n${indented(lines, "    ")}`;

export const PYTHON: Writer = {
  precisions: () => ["float64"],
  write(job) {
    const { inputs, helpers, steps, outputs } = programOf(job, LANGUAGE);
    const main = define(`${job.name}(${inputs.join(", ")})`, [
      ...steps.map(([unit, value]) => `${unit} = ${value}`),
      `return ${outputs.join(", ")}`,
    ]);
    const blocks = ["import math", ...helpers.map(([name, lines]) => define(`${name}(z)`, lines)), main];
    return sourceFile("#", job, blocks, "\n\n\n");
  },
};
