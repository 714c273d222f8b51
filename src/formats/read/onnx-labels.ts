// A scikit-learn classifier has two outputs: its probabilities, and the label of the largest. The second only names the classes.

import type { GraphProto, NodeProto } from "onnx-buf";
import type { Graph } from "./onnx-graph.ts";
import { attribute } from "./onnx-node.ts";

/** The node that makes a value, past operators of these kinds. */
function maker(graph: Graph, name: string, passed: RegExp): NodeProto | undefined {
  let node = graph.producers.get(name);
  while (node && passed.test(node.opType)) node = graph.producers.get(node.input[0]);
  return node;
}

/** The names of the outputs that hold numbers, and the classes' labels unless they are 0, 1, 2, …. */
export function withoutLabelOutput(graph: Graph, proto: GraphProto): { outputs: string[]; labels?: string[] } {
  const names = proto.output.map(({ name }) => name);
  const sources = names.map((name) => maker(graph, name, /^(?:Identity|Cast|Reshape|ZipMap)$/));
  const lookup = sources.find((node) => node?.opType === "ArrayFeatureExtractor");
  const choice = lookup && graph.producers.get(lookup.input[1]);
  const scores = choice?.opType === "ArgMax" && maker(graph, choice.input[0], /^Identity$/);
  const classes = proto.initializer.find(({ name }) => name === lookup?.input[0]);
  if (
    names.length !== 2 ||
    !scores ||
    !sources.includes(scores) ||
    !classes ||
    ![1n, -1n].includes(attribute(choice, "axis")?.i ?? 0n)
  )
    return { outputs: names };
  const labels =
    classes.stringData.length > 0
      ? classes.stringData.map((text) => new TextDecoder().decode(text))
      : graph.constant(classes.name)!.values.map(String);
  return { outputs: [scores.output[0]], ...(labels.some((label, k) => label !== String(k)) && { labels }) };
}
