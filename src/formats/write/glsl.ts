import { NORMAL_TAIL } from "./float32.ts";
import type { Writer } from "./format.ts";
import { braced, type Language, literal, programOf, sourceFile, typedFunction } from "./source.ts";

const DECAY = "float decay = exp(-abs(z));";

const LANGUAGE: Language = {
  reserved: `abs acos acosh active all any asin asinh asm atan atanh attribute bool break buffer case cast ceil centroid
    clamp class coherent common const continue cos cosh cross default degrees determinant discard distance do dot double
    else enum exp exp2 extern external false filter fixed flat float floor fma for fract goto half highp if inline inout
    input int interface invariant inverse inversesqrt isinf isnan layout length log log2 long lowp main mat2 mat3 mat4
    max mediump min mix mod modf namespace noinline noperspective normalize not out output partition patch pow precise
    precision public radians readonly reflect refract resource restrict return round sample sampler2D shared short sign
    sin sinh sizeof smooth smoothstep sqrt static step struct subroutine superp switch tan tanh template texture this
    transpose true trunc typedef uint uniform union unsigned using varying void volatile while writeonly
    ${"vec2 vec3 vec4".replace(/\w+/g, "$& b$& d$& i$& u$&")}`,
  log: "log",
  exp: "exp",
  indicator: (index, level) => `${index} == ${level} ? 1.0 : 0.0`,
  activations: {
    // Some drivers compute tanh from exponentials, which overflow.
    tanh: ["return tanh(clamp(z, -10.0, 10.0));"],
    sin: "sin",
    sigmoid: [DECAY, "return (z < 0.0 ? decay : 1.0) / (1.0 + decay);"],
    rational: ["return z / (1.0 + z * z);"],
    relu: ["return max(z, 0.0);"],
    "leaky-relu": ["return z > 0.0 ? z : 0.01 * z;"],
    elu: ["return z > 0.0 ? z : exp(z) - 1.0;"],
    softplus: ["return max(z, 0.0) + log(1.0 + exp(-abs(z)));"],
    silu: [DECAY, "return z * ((z < 0.0 ? decay : 1.0) / (1.0 + decay));"],
    gelu: [
      "// The normal distribution's tail, by Abramowitz and Stegun's formula 7.1.26.",
      `float t = 1.0 / (1.0 + ${literal(NORMAL_TAIL.slope, "float32")} * abs(z));`,
      "float tail = 0.0;",
      ...NORMAL_TAIL.descending.map((term) => `tail = (${literal(term, "float32")} + tail) * t;`),
      "return max(z, 0.0) - abs(z) * (tail * exp(-0.5 * z * z));",
    ],
  },
};

export const GLSL: Writer = {
  precisions: () => ["float32"],
  whyFloat32: "GLSL has no exp, tanh or sin in float64",
  elementary: true,
  write(job) {
    const program = programOf(job, LANGUAGE);
    return sourceFile("//", job, [
      ...program.helpers.map(([name, lines]) => braced(`float ${name}(float z)`, lines)),
      typedFunction(job.name, program, "float", "out "),
    ]);
  },
};
