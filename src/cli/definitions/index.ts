// Each command's arguments, flags and help. What it does is in commands/, loaded when it runs.

import type { Command } from "commander";
import { examples, networkFlags } from "../flags.ts";
import { defineConvert } from "./convert.ts";
import { defineCompare, defineReduce } from "./equivalence.ts";
import { defineLab } from "./lab.ts";
import { defineAnalyze, defineFit, definePredict } from "./networks.ts";
import { definePath } from "./path.ts";
import { defineBound, defineShrink } from "./shrinking.ts";
import { defineKnots, defineSpline } from "./splines.ts";
import { defineMerge, defineReport, defineStudy } from "./studies.ts";

export function defineCommands(program: Command): void {
  defineStudy(program);
  defineFit(program);
  defineAnalyze(program);
  definePredict(program);
  defineShrink(program);
  defineBound(program);
  definePath(program);
  defineSpline(program);
  defineKnots(program);
  defineReduce(program);
  defineCompare(program);
  defineConvert(program);
  defineMerge(program);
  defineReport(program);
  defineLab(program);
  program.commands.forEach(networkFlags);
  examples(program, 'study "sin(x)" --domain=-pi:pi', "study data.csv --out results", "study --help");
}
