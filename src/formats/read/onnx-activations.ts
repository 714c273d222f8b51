// The ways in which exporters spell each activation.

import type { NodeProto } from "onnx-buf";
import { type Activation, LEAKY_SLOPE } from "../../model/activation.ts";
import { brief } from "../../model/text.ts";
import type { Graph } from "./onnx-graph.ts";
import { attribute, checkNode, nodeError } from "./onnx-node.ts";

/** The activation's argument, a constant, or an operator with its operands. */
export type Pattern = "z" | number | readonly [string, ...Pattern[]];

const GATES: readonly Pattern[] = [
  ["Add", ["Erf", ["Div", "z", Math.SQRT2]], 1],
  ["Add", ["Erf", ["Mul", "z", Math.SQRT1_2]], 1],
  ["Sub", 1, ["Erf", ["Mul", ["Neg", "z"], Math.SQRT1_2]]],
  ["Sub", 1, ["Erf", ["Div", ["Neg", "z"], Math.SQRT2]]],
  ["Sub", 1, ["Erf", ["Mul", "z", -Math.SQRT1_2]]],
];

/** Longer spellings come first, as they may end in a shorter one. */
const SPELLINGS: readonly (readonly [Activation, Pattern])[] = [
  ...GATES.flatMap((gate): [Activation, Pattern][] => [
    ["gelu", ["Mul", "z", ["Mul", gate, 0.5]]],
    ["gelu", ["Mul", 0.5, ["Mul", gate, "z"]]],
    ["gelu", ["Mul", gate, ["Mul", "z", 0.5]]],
  ]),
  ["silu", ["Mul", "z", ["Sigmoid", "z"]]],
  ["silu", ["Div", "z", ["Add", 1, ["Exp", ["Neg", "z"]]]]],
  ["rational", ["Div", "z", ["Add", 1, ["Mul", "z", "z"]]]],
  ["rational", ["Div", "z", ["Add", 1, ["Pow", "z", 2]]]],
  ["softplus", ["Where", ["Greater", "z", 20], "z", ["Softplus", "z"]]],
  ["tanh", ["Tanh", "z"]],
  ["sigmoid", ["Sigmoid", "z"]],
  ["relu", ["Relu", "z"]],
  ["leaky-relu", ["LeakyRelu", "z"]],
  ["elu", ["Elu", "z"]],
  ["softplus", ["Softplus", "z"]],
  ["gelu", ["Gelu", "z"]],
  ["silu", ["Swish", "z"]],
  ["sin", ["Sin", "z"]],
];

const COMMUTATIVE = new Set(["Add", "Mul"]);

/** A constant rounded to float32 stands for the exact one. */
function standsFor(stored: number, exact: number): boolean {
  return stored === exact || stored === Math.fround(exact);
}

function checkSettings(node: NodeProto): void {
  checkNode(node);
  const alpha = attribute(node, "alpha")?.f;
  if (alpha !== undefined && alpha !== 1 && node.opType !== "LeakyRelu")
    throw nodeError(node, `has alpha ${brief(alpha, 7)}, but only 1 is supported`);
  const approximate = attribute(node, "approximate");
  if (approximate && new TextDecoder().decode(approximate.s) !== "none")
    throw nodeError(node, "is the tanh approximation, but only the exact form, with erf, is supported");
}

/** Every way in which the value fits the pattern, as the names that stand for its z's. */
function matches(graph: Graph, name: string, pattern: Pattern): string[][] {
  if (pattern === "z") return [[name]];
  if (typeof pattern === "number") {
    const values = graph.constant(name)?.values;
    return values?.length === 1 && standsFor(values[0], pattern) ? [[]] : [];
  }
  const [node, [operator, ...operands]] = [graph.producers.get(name), pattern];
  if (node?.opType !== operator || node.input.length !== operands.length) return [];
  checkSettings(node);
  return (COMMUTATIVE.has(operator) ? [node.input, node.input.toReversed()] : [node.input]).flatMap((inputs) =>
    operands.reduce<string[][]>(
      (ways, operand, k) => ways.flatMap((way) => matches(graph, inputs[k], operand).map((more) => way.concat(more))),
      [[]],
    ),
  );
}

/** The name that stands for z, if the value fits the pattern. */
export function argumentOf(graph: Graph, name: string, pattern: Pattern): string | undefined {
  return matches(graph, name, pattern).find((way) => new Set(way).size === 1)?.[0];
}

/** The activation that gives the value, and the name of its argument. */
export function findActivation(graph: Graph, name: string): { activation: Activation; argument: string } | undefined {
  for (const [activation, pattern] of SPELLINGS) {
    const argument = argumentOf(graph, name, pattern);
    if (argument !== undefined) return { activation, argument };
  }
  return undefined;
}

/** A leaky ReLU's slope, unless it is the usual one. It is the shortest decimal that the stored float32 stands for. */
export function leakOf(node: NodeProto): number | undefined {
  const stored = node.opType === "LeakyRelu" ? attribute(node, "alpha")?.f : undefined;
  if (stored === undefined || standsFor(stored, LEAKY_SLOPE)) return undefined;
  return (
    Array.from({ length: 9 }, (_, k) => Number(stored.toPrecision(k + 1))).find((short) => standsFor(stored, short)) ??
    stored
  );
}
