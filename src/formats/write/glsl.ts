import type { Writer } from "./format.ts";
import { bracedSyntax, type Language } from "./language.ts";
import { programOf, sourceFile, typedFunction } from "./source.ts";

/** erfc(|z|) is t·polynomial(t)·exp(−z²), to 1.5e-7, at t = 1/(1 + slope·|z|): Abramowitz and Stegun, 7.1.26. */
const TAIL = { slope: 0.3275911, descending: [1.061405429, -1.453152027, 1.421413741, -0.284496736, 0.254829592] };

const LANGUAGE: Language = {
  reserved: `abs acos acosh active all any asin asinh asm atan atanh atomic_uint attribute bool break buffer case cast ceil centroid
    clamp class coherent common const continue cos cosh cross dFdx dFdy default degrees determinant discard distance do dot double
    else enum equal exp exp2 extern external faceforward false filter fixed flat float floatBitsToInt floatBitsToUint floor fma for fract fwidth goto greaterThan
    greaterThanEqual half highp if inline inout
    input int intBitsToFloat interface invariant inverse inversesqrt isinf isnan layout length lessThan lessThanEqual log log2 long lowp main matrixCompMult
    max mediump min mix mod modf namespace noinline noperspective normalize not notEqual out outerProduct output packed partition patch pow precise
    precision public radians readonly reflect refract resource restrict return round roundEven row_major sample shared short sign
    sin sinh sizeof smooth smoothstep sqrt static step struct subroutine superp switch tan tanh template this
    transpose true trunc typedef uint uintBitsToFloat uniform union unsigned using varying void volatile while writeonly`,
  reservedPattern:
    /^([bdfhiu]?vec[234]|d?mat[234](x[234])?|[iu]?(sampler|image)([123]D|Cube|Buffer|External)\w*|(un)?pack(Snorm|Unorm|Half)2x16|texelFetch\w*|texture([A-Z123]\w*)?|shadow[12]D\w*|noise[1-4]|(gl|GL|webgl)(_\w*)?|\w*_)$/,
  functions: {
    exp: "exp",
    expm1: ["return exp(z) - 1.0;"],
    log: "log",
    log1p: ["return log(1.0 + z);"],
    // Some drivers compute tanh from exponentials, which overflow.
    tanh: ["return tanh(clamp(z, -10.0, 10.0));"],
    sin: "sin",
    erfc: [
      "// Abramowitz and Stegun's formula 7.1.26.",
      `float t = 1.0 / (1.0 + ${TAIL.slope} * abs(z));`,
      "float tail = 0.0;",
      ...TAIL.descending.map((term) => `tail = (${term} + tail) * t;`),
      "tail *= exp(-z * z);",
      "return z < 0.0 ? 2.0 - tail : tail;",
    ],
  },
  indicator: (index, level) => `${index} == ${level} ? 1.0 : 0.0`,
  table: (name, numbers, count) => `const float ${name}[${count}] = float[${count}](${numbers});`,
  ...bracedSyntax("int", { number: (name) => `float ${name}(float z)`, index: (name) => `int ${name}(float z)` }),
};

export const GLSL: Writer = {
  precisions: () => ["float32"],
  whyFloat32: "GLSL has no exp, tanh or sin in float64",
  tables: "always",
  write(job) {
    const program = programOf(job, LANGUAGE);
    const blocks = [...program.helpers, typedFunction(job.name, program, "float", "out ")];
    // Each declaration asks for highp, since the bound needs it and the shader's default is not ours to change.
    return sourceFile(
      "//",
      job,
      blocks.map((block) => block.replace(/\b(?:float|int) (?=\w)/g, "highp $&")),
    );
  },
};
