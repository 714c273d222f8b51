import { isReluLike } from "../model/activation.ts";
import type { Dataset } from "../model/dataset.ts";
import { type Layer, layerParameterCount, type Network } from "../model/network.ts";
import { columnRanges, sum } from "../model/statistics.ts";
import { isTanhLike } from "./groups.ts";
import { reduceNetwork } from "./reduce.ts";

/** Lower bounds on the directions in parameter space along which the loss does not change at all. None is counted twice. */
export interface FlatDirections {
  /** From rescaling ReLU-like units, and from changing the basis of linear ones. */
  readonly symmetries: number;
  /** From silent, constant, matching and opposite units. */
  readonly reducible: number;
  /** From adding one number to all of a classifier's logits. */
  readonly logits: number;
  /** From inputs that are constant on the data. */
  readonly constantInputs: number;
}

/** Layers with no activation between them, which together are one affine map. */
function blocksOf(layers: readonly Layer[]): Layer[][] {
  const blocks: Layer[][] = [];
  layers.forEach((layer, l) =>
    layers[l - 1]?.activation === "identity" ? blocks.at(-1)!.push(layer) : blocks.push([layer]),
  );
  return blocks;
}

/** The most directions in which a block's map can change, if only so many of its inputs and outputs count. */
function freedom(block: readonly Layer[], inputs: number, outputs: number): number {
  const rank = Math.min(inputs, outputs, ...block.map(({ weights }) => weights.length));
  const most = rank * (inputs + outputs - rank) + (block.some(({ biases }) => biases) ? outputs : 0);
  return Math.min(most, sum(block.map(layerParameterCount)));
}

/** Constant inputs do what biases do. Without biases, one that is not 0 takes their place. */
function idleInputs({ layers, scaling }: Network, { x }: Dataset): number {
  const constants = columnRanges(x).flatMap(([low, high], k) =>
    low === high ? low - (scaling?.inputMean[k] ?? 0) : [],
  );
  return constants.length - Number(!layers[0].biases && constants.some((value) => value !== 0));
}

export function flatDirections(network: Network, data: Dataset): FlatDirections {
  const { layers } = network;
  const spares = reduceNetwork(network).units;
  const blocks = blocksOf(layers);
  const isShiftable = Boolean(data.labelled) && data.y.columns > 1 && layers.at(-1)!.activation === "identity";
  const sizes = blocks.map((block, b) => {
    const [inputs, outputs] = [block[0].weights[0].length, block.at(-1)!.weights.length];
    const live = b === 0 ? inputs - idleInputs(network, data) : inputs;
    return { inputs, outputs, live, seen: outputs - Number(isShiftable && b === blocks.length - 1) };
  });
  const counts = { symmetries: 0, reducible: 0, logits: 0, constantInputs: 0 };
  blocks.forEach((block, b) => {
    const { inputs, outputs, live, seen } = sizes[b];
    counts.symmetries += sum(block.map(layerParameterCount)) - freedom(block, inputs, outputs);
    counts.constantInputs += freedom(block, inputs, outputs) - freedom(block, live, outputs);
    counts.logits += freedom(block, live, outputs) - freedom(block, live, seen);
    if (b === blocks.length - 1) return;
    const [layer, [next]] = [block.at(-1)!, blocks[b + 1]];
    const { activation, biases } = layer;
    // Beside linear layers, a unit's freedoms may be among theirs.
    const [incoming, outgoing] = [
      block.length === 1 ? live + Number(biases !== null) : 0,
      blocks[b + 1].length === 1 ? sizes[b + 1].seen : 0,
    ];
    let idle = 0;
    for (const { kind } of spares.filter((unit) => layers[unit.layer] === layer)) {
      if (kind === "silent" || kind === "constant") idle++;
      if (kind === "silent") counts.reducible += incoming;
      // What the next biases can make up for is free, as is weight passed to a twin.
      else if (kind === "constant")
        counts.reducible += next.biases ? outgoing + Number(biases !== null && block.length === 1) : 0;
      else if (kind === "matching" || isTanhLike(activation) || (activation === "sigmoid" && next.biases))
        counts.reducible += outgoing;
    }
    if (isReluLike(activation)) counts.symmetries += outputs - idle;
  });
  return counts;
}

export function flatCount(flat: FlatDirections): number {
  return sum(Object.values(flat));
}
