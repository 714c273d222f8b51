// Targets for `npm run bench:accuracy`, each with a plain JavaScript version to check the results against.

import type { ToleranceOptions } from "../src/judge/criterion.ts";

export type AccuracyTarget = readonly [
  name: string,
  formula: string,
  domain: string,
  tolerance: ToleranceOptions,
  truth: (...inputs: number[]) => number,
];

const { abs, acos, atan, atan2, cbrt, cos, exp, expm1, hypot, log, log10, log1p, log2, max, PI, sin, sqrt, tan } = Math;

/** By its Taylor series, in the form whose terms are all positive. */
function erf(x: number): number {
  let sum = 0;
  for (let k = 3, term = x; sum + term !== sum; term *= (2 * x * x) / k, k += 2) sum += term;
  return (2 / sqrt(PI)) * exp(-x * x) * sum;
}

function franke(x: number, y: number): number {
  const [u, v] = [9 * x, 9 * y];
  return (
    0.75 * exp(-((u - 2) ** 2 + (v - 2) ** 2) / 4) +
    0.75 * exp(-((u + 1) ** 2) / 49 - (v + 1) / 10) +
    0.5 * exp(-((u - 7) ** 2 + (v - 3) ** 2) / 4) -
    0.2 * exp(-((u - 4) ** 2) - (v - 7) ** 2)
  );
}

function borehole(...[rw, r, tu, hu, tl, hl, l, kw]: number[]): number {
  return (2 * PI * tu * (hu - hl)) / (log(r / rw) * (1 + (2 * l * tu) / (log(r / rw) * rw * rw * kw) + tu / tl));
}

const FRANKE =
  "0.75exp(-((9x-2)^2+(9y-2)^2)/4)+0.75exp(-(9x+1)^2/49-(9y+1)/10)+0.5exp(-((9x-7)^2+(9y-3)^2)/4)-0.2exp(-(9x-4)^2-(9y-7)^2)";
const BOREHOLE = [
  "2pi*tu*(hu-hl)/(ln(r/rw)*(1+2l*tu/(ln(r/rw)*rw^2*kw)+tu/tl))",
  "rw=0.05:0.15,r=100:50000,tu=63070:115600,hu=990:1110,tl=63.1:116,hl=700:820,l=1120:1680,kw=9855:12045",
] as const;
const FRIEDMAN = ["10sin(pi*x1*x2)+20(x3-0.5)^2+10x4+5x5", "0:1,0:1,0:1,0:1,0:1"] as const;
const friedman = (...[a, b, c, d, e]: number[]): number => 10 * sin(PI * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e;

/** The constants of the search were chosen on these. */
// prettier-ignore
export const TUNED: readonly AccuracyTarget[] = [
  ["thermistor", "1/(1/298.15+ln(x/(1-x))/3950)-273.15", "0.0347:0.9757", { maxError: 0.01 }, (x) => 1 / (1 / 298.15 + log(x / (1 - x)) / 3950) - 273.15],
  ["log2", "log2(x)", "1:2", { maxError: 1e-6 }, log2],
  ["erf", "erf(x)", "0:4", { maxError: 1e-5 }, erf],
  ["sRGB", "if(x < 0.0031308, 12.92x, 1.055x^(1/2.4) - 0.055)", "0:1", { maxError: 1e-4 }, (x) => (x < 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055)],
  ["sqrt", "sqrt(x)", "0:1", { maxError: 1e-3 }, sqrt],
  ["1/x", "1/x", "0.1:10", { maxError: 1e-4 }, (x) => 1 / x],
  ["resonance", "1/sqrt((1-x^2)^2+(x/50)^2)", "0:2", { maxError: 0.05 }, (x) => 1 / hypot(1 - x * x, x / 50)],
  ["long sine", "sin(x)", "-40:40", { maxError: 0.01 }, sin],
  ["exp, relative", "exp(x)", "0:20", { relativeError: 1e-4 }, exp],
  ["1/x, relative", "1/x", "0.1:10", { relativeError: 1e-4 }, (x) => 1 / x],
  ["spike", "sin(x)+5exp(-(2000(x-1))^2)", "-pi:pi", {}, (x) => sin(x) + 5 * exp(-((2000 * (x - 1)) ** 2))],
  ["pipe friction", "0.25/log10(k/3.7+5.74/Re^0.9)^2", "Re=4e3:1e8,k=1e-6:0.05", { relativeError: 1e-3 }, (re, k) => 0.25 / log10(k / 3.7 + 5.74 / re ** 0.9) ** 2],
  ["Franke", FRANKE, "0:1,0:1", { maxError: 1e-3 }, franke],
  ["atan2", "atan2(y, x)", "x=0.01:1,y=-1:1", { maxError: 0.02 }, (x, y) => atan2(y, x)],
  ["borehole", ...BOREHOLE, {}, borehole],
  ["borehole, largest", ...BOREHOLE, { maxError: 1 }, borehole],
  ["Friedman", ...FRIEDMAN, {}, friedman],
  ["Friedman, largest", ...FRIEDMAN, { maxError: 0.1 }, friedman],
];

/** Only the price of a parameter was chosen on any of these: on waves, Ishigami and ringing. */
// prettier-ignore
export const FRESH: readonly AccuracyTarget[] = [
  ["Runge", "1/(1+25x^2)", "-1:1", { maxError: 1e-6 }, (x) => 1 / (1 + 25 * x * x)],
  ["acos", "acos(x)", "-1:1", { maxError: 1e-3 }, acos],
  ["cube root", "cbrt(x)", "-1:1", { maxError: 0.01 }, cbrt],
  ["tan", "tan(x)", "0:1.55", { maxError: 1e-3 }, tan],
  ["chirp", "sin(x^2)", "0:8", { maxError: 0.01 }, (x) => sin(x * x)],
  ["ringing", "exp(-x/4)*cos(5x)", "0:12", { maxError: 1e-3 }, (x) => exp(-x / 4) * cos(5 * x)],
  ["rectified sine", "abs(sin(x))", "0:10", { maxError: 2e-3 }, (x) => abs(sin(x))],
  ["entropy", "-x*log2(x)-(1-x)*log2(1-x)", "1e-2:0.99", { maxError: 1e-6 }, (x) => -x * log2(x) - (1 - x) * log2(1 - x)],
  ["Planck", "x^3/expm1(x)", "0.01:30", { relativeError: 1e-4 }, (x) => x ** 3 / expm1(x)],
  ["Lennard-Jones", "4(1/x^12-1/x^6)", "0.85:3", { maxError: 1e-4 }, (x) => 4 * (x ** -12 - x ** -6)],
  ["vapour pressure", "10^(8.07131-1730.63/(233.426+x))", "1:100", { relativeError: 1e-6 }, (x) => 10 ** (8.07131 - 1730.63 / (233.426 + x))],
  ["softplus tail", "log1p(exp(x))", "-30:30", { relativeError: 1e-4 }, (x) => log1p(exp(x))],
  ["semicircle", "sqrt(1-x^2)", "-1:1", { tolerance: 1e-4 }, (x) => sqrt(1 - x * x)],
  ["square wave", "sign(sin(x))", "-7:7", {}, (x) => Math.sign(sin(x))],
  ["two lines", "1/(1+(300(x-0.3))^2)+0.5/(1+(1000(x-0.7))^2)", "0:1", { maxError: 2e-3 }, (x) => 1 / (1 + (300 * (x - 0.3)) ** 2) + 0.5 / (1 + (1000 * (x - 0.7)) ** 2)],
  ["hypot", "sqrt(x^2+y^2)", "-1:1,-1:1", { maxError: 0.01 }, hypot],
  ["waves", "sin(3x)*cos(2y)+max(x*y,0)", "-1:1,-1:1", { maxError: 0.02 }, (x, y) => sin(3 * x) * cos(2 * y) + max(x * y, 0)],
  ["Monod", "x*y/(x+y)", "0.01:100,0.01:100", { relativeError: 1e-3 }, (x, y) => (x * y) / (x + y)],
  ["phase", "atan((x*y-1/(x*z))/2)", "1:3,0.5:2,0.2:1", { maxError: 5e-3 }, (x, y, z) => atan((x * y - 1 / (x * z)) / 2)],
  ["Ishigami", "sin(x)+7sin(y)^2+0.1z^4*sin(x)", "-pi:pi,-pi:pi,-pi:pi", { tolerance: 3e-3 }, (x, y, z) => sin(x) + 7 * sin(y) ** 2 + 0.1 * z ** 4 * sin(x)],
];
