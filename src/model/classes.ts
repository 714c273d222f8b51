// Labels, and the probabilities that stand for them. A single output stands for two classes.

import * as v from "valibot";
import { type Link, LINEAR } from "./encoding.ts";
import { InputError } from "./errors.ts";
import { foldFactors } from "./factors.ts";
import { type Matrix, rowOf } from "./matrix.ts";
import { inputCount, type Network, noScaling, outputCount, withEncoding } from "./network.ts";
import { withScaling } from "./scaling.ts";

export const LOSSES = ["mse", "cross-entropy"] as const;
export type Loss = (typeof LOSSES)[number];

export const lossName = v.pipe(v.string(), v.toLowerCase(), v.picklist(LOSSES));

export function classCount(outputs: number): number {
  return Math.max(2, outputs);
}

export function linkFor(outputs: number): Link["kind"] {
  return outputs > 1 ? "softmax" : "sigmoid";
}

/** The targets for some classes' numbers. `placeOf` names a row, for the error about one that is no class's number. */
export function oneHot(indexes: Float64Array, outputs: number, placeOf: (row: number) => string): Matrix {
  const data = new Float64Array(indexes.length * outputs);
  const count = classCount(outputs);
  indexes.forEach((index, row) => {
    if (!(Number.isInteger(index) && index >= 0 && index < count))
      throw new InputError(
        `${placeOf(row)}: ${index} is not a label. The network has ${count} classes, numbered from 0 to ${count - 1}.`,
      );
    if (outputs > 1) data[row * outputs + index] = 1;
    else data[row] = index;
  });
  return { rows: indexes.length, columns: outputs, data };
}

/** The number of each row's likeliest class. `even` is the value at which a single output favours neither. */
export function likeliest(outputs: Matrix, even: number): Uint32Array {
  return new Uint32Array(outputs.rows).map((_, n) => {
    const row = rowOf(outputs, n);
    return row.length === 1 ? Number(row[0] > even) : row.reduce((best, value, k) => (value > row[best] ? k : best), 0);
  });
}

export function labelOf(link: Link, index: number): string | number {
  return link.labels?.[index] ?? index;
}

/** The loss to take for a network, where the data does not decide. */
export function lossFor(network: Network | undefined, asked: Loss | undefined): Loss | undefined {
  const link = network?.encoding?.link;
  if (link && asked === "mse")
    throw new InputError(
      `The network is a classifier that ends in a ${link.kind}, so its loss is cross-entropy. Leave out --loss.`,
    );
  return link ? "cross-entropy" : asked;
}

/** The same parameters, with the outputs read as logits. A last sigmoid of one unit becomes the link. */
export function asClassifier(given: Network, link?: Link): Network {
  if (given.encoding?.link) return link ? withEncoding(given, { ...given.encoding, link }) : given;
  const outputs = outputCount(given);
  const last = given.layers.at(-1)!;
  const { outputMean, outputScale } = noScaling(given);
  const isScaled =
    given.scaling &&
    String([given.scaling.outputMean, given.scaling.outputScale]) !== String([outputMean, outputScale]);
  if (given.encoding?.outputs.some(({ kind }) => kind === "log"))
    throw new InputError("The network's outputs are on a log scale, so they are not logits. Use --loss mse.");
  if (last.activation === "sigmoid" && (outputs > 1 || isScaled || last.amplitudes))
    throw new InputError(
      "Cross-entropy takes logits, a softmax, or a sigmoid of one output, but the network ends in other sigmoids.",
    );
  const layers =
    last.activation === "sigmoid" ? given.layers.with(-1, { ...last, activation: "identity" }) : given.layers;
  const network = isScaled
    ? withScaling(foldFactors(given), { ...given.scaling!, outputMean, outputScale })
    : { ...given, layers };
  return withEncoding(network, {
    inputs: given.encoding?.inputs ?? Array.from({ length: inputCount(given) }, () => LINEAR),
    outputs: outputMean.map(() => LINEAR),
    link: link ?? { kind: linkFor(outputs) },
  });
}
