// Inputs on either side of a network's encoding.

import { decoded, encodeValue } from "../engine/encode.ts";
import { type ColumnEncoding, encodedNames, isLinear, levelsOf, LINEAR } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { columnLabel, inputCount, type Network, outputCount, withEncoding } from "../model/network.ts";
import type { Range } from "../model/statistics.ts";
import { listed } from "../model/text.ts";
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
  return a.kind === b.kind && signOf(a) === signOf(b) && JSON.stringify(levelsOf(a)) === JSON.stringify(levelsOf(b));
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

/** The columns that are on a log scale, for a message. */
export function logScaleNames(network: Network): string {
  const names = (["inputs", "outputs"] as const).flatMap((side) =>
    columnsOf(network, side).flatMap((column, k) => (signOf(column) ? columnLabel(network, side, k) : [])),
  );
  return listed(names, 6);
}

/** Refuses a range that its input's log scale cannot take, or that is not all of its levels. */
export function checkDomain(network: Network, domain: readonly Range[]): void {
  network.encoding?.inputs.forEach((column, k) => {
    const levels = levelsOf(column);
    if (levels && (domain[k][0] !== 0 || domain[k][1] !== levels.length - 1)) {
      throw new InputError(
        `The network's ${columnLabel(network, "inputs", k)} is categorical, so its range is that of its levels' indexes. Give it 0:${levels.length - 1} in the domain.`,
      );
    }
    if (domain[k].every((end) => Number.isFinite(encodeValue(column, end)))) return;
    throw new InputError(
      `The network's ${columnLabel(network, "inputs", k)} is on a log scale, which cannot take the range from ${domain[k][0]} to ${domain[k][1]}. Give a domain in which it stays ${sideOfZero(column)}.`,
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
  const names = encodedNames(inputs, columnsOf(network, "inputs"));
  return { ...inner, fittedTo: { inputs: names, outputs, domain: encodedDomain(network, domain) } };
}

export function decodedPoint(network: Network, point: readonly number[]): number[] {
  const row = { rows: 1, columns: point.length, data: Float64Array.from(point) };
  return Array.from(decoded(network.encoding?.inputs, row).data);
}
