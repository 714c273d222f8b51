import { C_FLOAT32 } from "../../bound/rounding.ts";
import { libraryUse } from "../../model/forward.ts";
import { type Precision, ROUND } from "../../model/precision.ts";
import type { Export, Writer } from "./format.ts";
import { braced, bracedSyntax, type Language } from "./language.ts";
import { programOf, sourceFile, typedFunction } from "./source.ts";

/** C++ counts too, since it includes C's headers. */
const KEYWORDS = `alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class
  co_await co_return co_yield compl concept const const_cast consteval constexpr constinit continue decltype default delete do
  double dynamic_cast else enum explicit export extern false float for friend goto if inline int long main mutable namespace
  new noexcept not not_eq nullptr operator or or_eq private protected public register reinterpret_cast requires restrict return
  short signed sizeof static static_assert static_cast std struct switch template this thread_local throw true try typedef
  typeid typename typeof typeof_unqual union unsigned using virtual void volatile wchar_t while xor xor_eq`;

/** What <math.h> brings, what compilers predefine, and the rest of the C library that they know without a header. */
const LIBRARY = `INFINITY NAN NULL MAXFLOAT NFDBITS RAND_MAX WCONTINUED WEXITED WEXITSTATUS WNOHANG WNOWAIT WSTOPPED WSTOPSIG WTERMSIG WUNTRACED
  abort abs aligned_alloc alloca assert bcmp bcopy bzero calloc errno exit fd_mask fd_set fork fpclassify free imaxabs index iscanonical
  iseqsig isfinite isgreater isgreaterequal isless islessequal islessgreater isnormal issignaling issubnormal isunordered iszero labs lerp
  linux llabs malloc math_errhandling posix_memalign realloc rindex signgam uint ulong unix ushort`;

const MATH_FUNCTIONS = `acos acosh asin asinh atan atan2 atanh canonicalize cbrt ceil copysign cos cosh drem erf erfc exp exp10 exp2 expm1 fabs
  fadd fdim fdiv ffma finite floor fma fmax fmaximum fmin fminimum fmod fmul frexp fsqrt fsub gamma hypot ilogb isinf isnan j0 j1 jn ldexp lgamma llogb llrint llround log log10 log1p log2
  logb lrint lround modf nan nearbyint nextafter nextdown nexttoward nextup pow pow10 remainder remquo rint round roundeven scalb scalbln scalbn
  signbit significand sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn
  cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp cimag clog clog10 conj cpow cproj creal csin csinh csqrt ctan ctanh`;

/** Families of names, each as a whole-name pattern. A mathematical function has a name for each type. */
const FAMILIES = [
  `(f\\d+x?)?(${MATH_FUNCTIONS.replace(/\s+/g, "|")})([fl]|[fd]\\d+x?)?(_r)?`,
  "(M|FP|FD|MB|HUGE|MATH|EXIT)_[A-Z\\d].*|.*_t|.*_ENDIAN|BYTE_ORDER|[bl]e(16|32|64)toh|hto[bl]e(16|32|64)|SNAN.*|WIF[A-Z]+|u_(char|int|long|short)",
  "(v?(f|s|sn)?(printf|scanf)|f?put[cs]|putchar|fwrite)(_unlocked)?|(d|dc)?gettext|exec[lv][ep]?|ffs(l|ll|imax)?",
  "isw?(alnum|alpha|ascii|blank|cntrl|x?digit|graph|lower|print|punct|space|upper)|tow?(ascii|lower|upper)",
  "mem(chr|cmp|p?cpy|move|set)|st[pr]n?(cpy|cat|cmp|casecmp|dup|len)|str(r?chr|c?spn|fmon|ftime|pbrk|str)",
  "fe(clear|hold|raise|test)except|fe[gs]et(env|exceptflag|round)|feupdateenv",
];

/** A compiler may read a literal with more precision than its type has. A float32 is written in full, and 21 digits hold a float64 even in the x87's format. */
function exactLiteral(value: number, precision: Precision): string {
  const [digits, exponent] = ROUND[precision](value)
    .toPrecision(precision === "float32" ? 100 : 21)
    .split("e");
  return (
    (digits.includes(".") ? digits.replace(/(?<=\.\d+?)0+$/, "") : `${digits}.0`) + (exponent ? `e${exponent}` : "")
  );
}

/** `f` ends the names of functions and the literals of that type. */
function language(type: string, f: string): Language {
  const signature =
    (result: string) =>
    (name: string): string =>
      `static inline ${result} ${name}(${type} z)`;
  return {
    reserved: `${KEYWORDS} ${LIBRARY}`,
    reservedPattern: new RegExp(`^(?:${FAMILIES.join("|")})$`),
    functions: {
      exp: `exp${f}`,
      expm1: `expm1${f}`,
      log: `log${f}`,
      log1p: `log1p${f}`,
      tanh: `tanh${f}`,
      sin: `sin${f}`,
      erfc: `erfc${f}`,
    },
    literal: (value, precision) => exactLiteral(value, precision) + f,
    indicator: (index, level) => `${index} == ${level}`,
    table: (name, numbers, count) => `static const ${type} ${name}[${count}] = {${numbers}};`,
    ...bracedSyntax("int", { number: signature(type), index: signature("int") }),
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
    ...(libraryUse(job.network).functions.length + checks.length > 0 ? ["#include <math.h>"] : []),
    ...program.helpers,
    (isHeader ? "static inline " : "") + typedFunction(job.name, program, type, "", [...unused, ...checks]),
  ];
  const guard = `SLOPPYNET_${job.name}_H`;
  return sourceFile("//", job, isHeader ? [`#ifndef ${guard}\n#define ${guard}`, ...blocks, "#endif"] : blocks);
}

export const C: Writer = {
  precisions: () => ["float64", "float32"],
  float32: C_FLOAT32,
  tables: "always",
  write: (job) => write(job, false),
};
export const C_HEADER: Writer = { ...C, write: (job) => write(job, true) };
