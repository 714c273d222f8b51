// Usage: npm run bench:exports [NAME…]. Size, error and time per call of float32 C, under gcc -O2, beside the usual ways
// to replace a function. PYTHON names an interpreter with NumPy and SciPy.

import { writeFileSync } from "node:fs";
import type { Network } from "../src/index.ts";
import { brief, grouped } from "../src/model/text.ts";
import { TUNED } from "./accuracy-targets.ts";
import { here, PYTHON, runProcess, scratchPath } from "./contestants.ts";
import { sloppynet } from "./library.ts";

interface Contestant {
  readonly size?: number;
  readonly code: string;
}

/** Each of `TUNED`'s names, with its tolerance here, and its formula as both C and NumPy read it. */
// prettier-ignore
const TARGETS: Record<string, readonly [number, string]> = {
  thermistor: [0.01, "1/(1/298.15+log(x[0]/(1-x[0]))/3950)-273.15"],
  erf: [1e-5, "erf(x[0])"],
  log2: [1e-5, "log(x[0])*1.4426950408889634"],
  sRGB: [1e-4, "pick(x[0]<0.0031308,12.92*x[0],1.055*pow(x[0],1/2.4)-0.055)"],
  sqrt: [1e-3, "sqrt(x[0])"],
  Franke: [0.01, "0.75*exp(-(pow(9*x[0]-2,2)+pow(9*x[1]-2,2))/4)+0.75*exp(-pow(9*x[0]+1,2)/49-(9*x[1]+1)/10)+0.5*exp(-(pow(9*x[0]-7,2)+pow(9*x[1]-3,2))/4)-0.2*exp(-pow(9*x[0]-4,2)-pow(9*x[1]-7,2))"],
  Friedman: [0.1, "10*sin(3.141592653589793*x[0]*x[1])+20*pow(x[2]-0.5,2)+10*x[3]+5*x[4]"],
};

function measured(
  code: string,
  truth: string,
  { domain }: NonNullable<Network["fittedTo"]>,
  everyFloat: boolean,
): string {
  const [source, object, program] = ["rival.c", "rival.o", "rival"].map(scratchPath);
  writeFileSync(source, code);
  const macros = {
    INPUTS: domain.length,
    LOWS: domain.map(([low]) => low),
    HIGHS: domain.map(([, high]) => high),
    TRUTH: truth,
    ...(everyFloat && { EVERY_FLOAT: 1 }),
  };
  const defined = Object.entries(macros).map(([name, value]) => `-D${name}=${String(value)}`);
  runProcess(["gcc", "-O2", "-fsingle-precision-constant", "-c", source, "-o", object]);
  runProcess(["gcc", "-O2", ...defined, here("time-export.c"), object, "-o", program, "-lm"]);
  const [error, ...times] = runProcess([program]).output.split(" ").map(Number);
  return [Number.isFinite(error) ? brief(error, 2) : "fails in float32", ...times.map((time) => brief(time, 2))].join(
    " | ",
  );
}

console.log("| Target, tolerance | Method | Numbers | Largest error | ns in a loop | ns in a chain |");
console.log(`|${" --- |".repeat(6)}`);
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(TARGETS)) {
  const [[maxError, truth], [, formula, domain]] = [TARGETS[name], TUNED.find(([known]) => known === name)!];
  const { network, nonzero } = (await sloppynet.study(formula, { domain, maxError, float32: true })).smallest!;
  const { content, error } = await sloppynet.convert(network, "h", { float32: true });
  const fittedTo = network.fittedTo!;
  const inputs = fittedTo.inputs.map((_, k) => `x[${k}]`).join();
  const rivals = runProcess(
    [PYTHON, here("python/export_rivals.py"), truth, JSON.stringify(fittedTo.domain), String(maxError)],
    false,
  );
  const contestants: Record<string, Contestant | null> = {
    [`network, header ${brief(error!.maxError)}`]: {
      size: nonzero,
      code: `${content as string}float rival(const float *x) { return network(${inputs}); }`,
    },
    ...(JSON.parse(rivals.output) as Record<string, Contestant | null>),
    formula: {
      code: `#include <math.h>\n#define pick(c, a, b) ((c) ? (a) : (b))\nfloat rival(const float *x) { return ${truth.replace(/(log|exp|erf|pow|sin|sqrt)\(/g, "$1f(")}; }`,
    },
  };
  Object.entries(contestants).forEach(([method, one], k) => {
    const cells = one
      ? `${one.size ? grouped(one.size) : ""} | ${measured(one.code, truth, fittedTo, name === "log2")}`
      : "none found | | |";
    console.log(`| ${k === 0 ? `${name}, ${brief(maxError)}` : ""} | ${method} | ${cells} |`);
  });
}
