// Inputs on either side of a network's encoding.

import { decodeValue, encodeValue } from "../engine/encode.ts";
import { type ColumnEncoding, isLinear, LINEAR } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { inputCount, type Network, outputCount, withEncoding } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { listed, quoted } from "../model/text.ts";
import { encodedDomain as encodedRanges } from "../target/points.ts";

/** Each column's encoding, whether or not the network has one. */
export function columnsOf(network: Network, side: "inputs" | "outputs"): readonly ColumnEncoding[] {
  const count = side === "inputs" ? inputCount(network) : outputCount(network);
  return network.encoding?.[side] ?? Array.from({ length: count }, () => LINEAR);
}

/** The sign of every value on a log scale, and 0 for a column that takes any. */
export function signOf(column: ColumnEncoding): number {
  return column.kind === "log" ? (column.negative ? -1 : 1) : 0;
}

export function sameColumn(a: ColumnEncoding, b: ColumnEncoding): boolean {
  return a.kind === b.kind && signOf(a) === signOf(b);
}

export function isEncoded(network: Network): boolean {
  return !isLinear(network.encoding?.inputs) || !isLinear(network.encoding?.outputs);
}

export function sameEncoding(a: Network, b: Network): boolean {
  return (["inputs", "outputs"] as const).every((side) => {
    const others = columnsOf(b, side);
    return columnsOf(a, side).every((column, k) => sameColumn(column, others[k]));
  });
}

/** "above 0" or "below 0", for a column on a log scale. */
export function sideOfZero(column: ColumnEncoding): string {
  return signOf(column) < 0 ? "below 0" : "above 0";
}

function nameOf({ fittedTo }: Network, side: "inputs" | "outputs", k: number): string {
  return `${side.slice(0, -1)} ${fittedTo ? quoted(fittedTo[side][k]) : k + 1}`;
}

/** The columns that are on a log scale, for a message. */
export function logScaleNames(network: Network): string {
  const names = (["inputs", "outputs"] as const).flatMap((side) =>
    columnsOf(network, side).flatMap((column, k) => (signOf(column) ? nameOf(network, side, k) : [])),
  );
  return listed(names, 6);
}

/** Refuses a range that its input's log scale cannot take. */
export function checkDomain(network: Network, domain: readonly Range[]): void {
  network.encoding?.inputs.forEach((column, k) => {
    if (domain[k].every((end) => Number.isFinite(encodeValue(column, end)))) return;
    throw new InputError(
      `The network's ${nameOf(network, "inputs", k)} is on a log scale, which cannot take the range from ${domain[k][0]} to ${domain[k][1]}. Give a domain in which it stays ${sideOfZero(column)}.`,
    );
  });
}

export function encodedDomain(network: Network, domain: readonly Range[]): Range[] {
  checkDomain(network, domain);
  return [...encodedRanges(domain, network.encoding)];
}

/** Where the network was fitted, in encoded values. */
export function encodedFittedDomain(network: Network): Range[] | undefined {
  return network.fittedTo && encodedDomain(network, network.fittedTo.domain);
}

/** The network from encoded inputs to encoded outputs. */
export function withinEncoding(network: Network): Network {
  const { fittedTo } = network;
  const inner = withEncoding(network, undefined);
  if (!fittedTo) return inner;
  const { inputs, outputs, domain } = fittedTo;
  return { ...inner, fittedTo: { inputs, outputs, domain: encodedDomain(network, domain) } };
}

export function decodedPoint(network: Network, point: readonly number[]): number[] {
  return columnsOf(network, "inputs").map((column, k) => decodeValue(column, point[k]));
}
