import { type Command, InvalidArgumentError } from "commander";
import { examples, NETWORK_HELP, outputFlags, TARGET_HELP, targetFlags } from "../flags.ts";
import { number, numbers } from "../values.ts";
import { define } from "./define.ts";

function points(text: string): number[][] {
  const pairs = text
    .split(";")
    .filter((pair) => pair.trim())
    .map((pair) => numbers(pair));
  if (pairs.some((pair) => pair.length !== 2)) throw new InvalidArgumentError('Write x,y pairs, as in "0,0;1,2;3,1".');
  return pairs;
}

export function defineSpline(program: Command): void {
  const command = define(
    program,
    "spline",
    "build a ReLU network from straight segments, without training",
    () => import("../commands/spline.ts"),
  );
  targetFlags(command.argument("[target]", TARGET_HELP))
    .option("--points <pairs>", 'in place of the target, as in "0,0;1,2;3,1"', points)
    .optionsGroup("Knots (default: one at each point or row):")
    .option("--segments <n>", "this many segments, evenly spaced", number)
    .option("--tolerance <e>", "the largest absolute error, met with as few segments as possible", number);
  examples(
    outputFlags(command, ["file", "where to save the network"]),
    'spline "sqrt(x)" --domain=0:1 --tolerance 1e-3 --out sqrt.json',
    'spline --points "-3,-1;-1,0;1,2;3,-2"',
    "spline data.csv --segments 10",
  );
}

export function defineKnots(program: Command): void {
  const command = define(
    program,
    "knots",
    "list the knots and slopes of a ReLU network with one input",
    () => import("../commands/knots.ts"),
  ).argument("<network>", NETWORK_HELP);
  examples(outputFlags(command, ["file", "where to save them, as JSON"]), "knots sqrt.json");
}
