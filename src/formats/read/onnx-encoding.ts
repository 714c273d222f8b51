// Log scales in a graph: on all columns, or on some parts between a Split and a Concat.

import type { NodeProto } from "onnx-buf";
import { type ColumnEncoding, LINEAR } from "../../model/encoding.ts";
import { argumentOf, type Pattern } from "./onnx-activations.ts";
import type { Graph } from "./onnx-graph.ts";
import { attribute, checkNode, nodeError } from "./onnx-node.ts";

/** Neighbouring columns with one encoding. Without a width, it is all of them. */
export interface Run {
  readonly column: ColumnEncoding;
  readonly width?: number;
}

export interface EncodingStep {
  readonly kind: "encoding";
  /** Logarithms encode the inputs, and exponentials decode the outputs. */
  readonly side: "inputs" | "outputs";
  readonly runs: readonly Run[];
}

interface Part extends Run {
  readonly side?: EncodingStep["side"];
  readonly argument: string;
}

const SPELLINGS: readonly (readonly [EncodingStep["side"], ColumnEncoding, Pattern])[] = [
  ["inputs", { kind: "log", negative: true }, ["Log", ["Neg", "z"]]],
  ["inputs", { kind: "log" }, ["Log", "z"]],
  ["outputs", { kind: "log", negative: true }, ["Neg", ["Exp", "z"]]],
  ["outputs", { kind: "log" }, ["Exp", "z"]],
];

function partOf(graph: Graph, name: string): Part {
  for (const [side, column, pattern] of SPELLINGS) {
    const argument = argumentOf(graph, name, pattern);
    if (argument !== undefined) return { side, column, argument };
  }
  return { column: LINEAR, argument: argumentOf(graph, name, ["Identity", "z"]) ?? name };
}

function joined(graph: Graph, concat: NodeProto): [string, EncodingStep] {
  const parts = concat.input.map((name) => partOf(graph, name));
  const split = graph.producers.get(parts[0]?.argument);
  const sides = [...new Set(parts.flatMap(({ side }) => side ?? []))];
  if (
    split?.opType !== "Split" ||
    split.output.length !== parts.length ||
    parts.some(({ argument }, k) => argument !== split.output[k]) ||
    sides.length !== 1
  )
    throw nodeError(
      concat,
      "may only rejoin the parts of one Split, in order, after Log or Exp of some of them: branches and skip connections are not supported",
    );
  checkNode(split);
  for (const node of [split, concat])
    if (attribute(node, "axis")?.i !== -1n) throw nodeError(node, "must have axis -1");
  const widths = graph.constant(split.input[1])?.values;
  if (widths?.length !== parts.length || !widths.every((width) => Number.isInteger(width) && width > 0))
    throw nodeError(split, "needs a constant width for each part");
  const runs = parts.map(({ column }, k) => ({ column, width: widths[k] }));
  return [split.input[0], { kind: "encoding", side: sides[0], runs }];
}

/** If the node ends a change of encoding: the name of the value that is changed, and the change. */
export function findEncoding(graph: Graph, node: NodeProto): [string, EncodingStep] | undefined {
  if (node.opType === "Concat") return joined(graph, node);
  const { side, column, argument } = partOf(graph, node.output[0]);
  return side && [argument, { kind: "encoding", side, runs: [{ column }] }];
}
