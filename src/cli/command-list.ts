import type { Command } from "commander";

interface Implementation {
  /** Adds the command's arguments, flags and examples. */
  define(command: Command): void;
  /** Gets the arguments, and then the flags. */
  run(...args: never[]): Promise<void>;
}

/** Each command's summary, and its file. */
export const COMMANDS: Record<string, readonly [string, () => Promise<Implementation>]> = {
  study: [
    "fit many small networks, find those that fit equally well, and keep the best",
    () => import("./commands/study.ts"),
  ],
  fit: ["fit one network", () => import("./commands/fit.ts")],
  analyze: ["show the spectrum of a network's exact Hessian", () => import("./commands/analyze.ts")],
  predict: ["print a network's outputs for a table, as CSV", () => import("./commands/predict.ts")],
  shrink: ["search for a smaller network within a tolerance", () => import("./commands/shrink.ts")],
  bound: [
    "prove the largest gap between a network and a formula or another network",
    () => import("./commands/bound.ts"),
  ],
  reduce: ["find the same function with the fewest units", () => import("./commands/reduce.ts")],
  compare: ["decide whether two networks are the same function", () => import("./commands/compare.ts")],
  align: [
    "match one network's units to another's, and measure the loss barrier between them",
    () => import("./commands/align.ts"),
  ],
  path: [
    "join two equivalent tanh networks by straight segments that keep the function",
    () => import("./commands/path.ts"),
  ],
  spline: ["build a ReLU network from straight segments, without training", () => import("./commands/spline.ts")],
  knots: ["list the knots and slopes of a ReLU network with one input", () => import("./commands/knots.ts")],
  convert: ["write a network as source code, ONNX or safetensors", () => import("./commands/convert.ts")],
  merge: ["join a study's shards into the result of a single run", () => import("./commands/merge.ts")],
  report: ["draw a saved study's report again, without fitting", () => import("./commands/report.ts")],
  lab: ["explore studies, games and splines in a browser", () => import("./commands/lab.ts")],
};
