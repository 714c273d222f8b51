import type { Export, Writer } from "./format.ts";
import { braced, type Language, programOf, sourceFile, typedFunction } from "./source.ts";

const KEYWORDS = `alignas alignof asm auto bool break case char const constexpr continue default do double else enum extern
  false float for goto if inline int long main nullptr register restrict return short signed sizeof static struct switch
  true typedef typeof union unsigned void volatile while INFINITY NAN abs exit free isfinite isinf isnan signbit`;

const MATH_FUNCTIONS = `acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh drem erf erfc exp exp2 expm1 fabs
  fdim finite floor fma fmax fmin fmod frexp gamma hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2
  logb lrint lround modf nan nearbyint nextafter nexttoward pow remainder remquo rint round scalb scalbln scalbn
  significand sin sinh sqrt tan tanh tgamma trunc y0 y1 yn`;

/** `f` ends the names of functions and the literals of that type. */
function language(type: string, f: string): Language {
  const decay = `${type} decay = exp${f}(-fabs${f}(z));`;
  return {
    reserved: `${KEYWORDS} ${MATH_FUNCTIONS.replace(/\w+/g, "$& $&f $&l")}`,
    log: `log${f}`,
    exp: `exp${f}`,
    indicator: (index, level) => `${index} == ${level}`,
    suffix: f,
    activations: {
      tanh: `tanh${f}`,
      sin: `sin${f}`,
      sigmoid: [decay, "return (z < 0 ? decay : 1) / (1 + decay);"],
      rational: ["return z / (1 + z * z);"],
      relu: ["return z < 0 ? 0 : z;"],
      "leaky-relu": [`return z > 0 ? z : 0.01${f} * z;`],
      elu: [`return z > 0 ? z : expm1${f}(z);`],
      softplus: [`return (z < 0 ? 0 : z) + log1p${f}(exp${f}(-fabs${f}(z)));`],
      silu: [decay, "return z * ((z < 0 ? decay : 1) / (1 + decay));"],
      gelu: [`return 0.5${f} * z * (1 + erf${f}(z * ${Math.SQRT1_2}${f}));`],
    },
  };
}

function write(job: Export, isHeader: boolean): string {
  const [type, suffix] = job.precision === "float32" ? ["float", "f"] : ["double", ""];
  const program = programOf(job, language(type, suffix));
  const unused = program.unusedInputs.map((input) => `(void)${input};`);
  const { categorical, outputs } = program;
  const giveUp = outputs.length === 1 ? ["return NAN;"] : [...outputs.map((_, i) => `result[${i}] = NAN;`), "return;"];
  const checks = categorical.map(({ parameter, levels }) =>
    braced(`if (${parameter} < 0 || ${parameter} >= ${levels.length})`, giveUp),
  );
  const blocks = [
    "#include <math.h>",
    ...program.helpers.map(([name, lines]) => braced(`static inline ${type} ${name}(${type} z)`, lines)),
    (isHeader ? "static inline " : "") + typedFunction(job.name, program, type, "", [...unused, ...checks]),
  ];
  const guard = `SLOPPYNET_${job.name}_H`;
  return sourceFile("//", job, isHeader ? [`#ifndef ${guard}\n#define ${guard}`, ...blocks, "#endif"] : blocks);
}

export const C: Writer = { precisions: () => ["float64", "float32"], write: (job) => write(job, false) };
export const C_HEADER: Writer = { ...C, write: (job) => write(job, true) };
