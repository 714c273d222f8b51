// Decides which columns are on a log scale: those that were named, or else those for which it is plainly right.

import * as v from "valibot";
import { portableMath } from "../engine/math.ts";
import { type ColumnEncoding, type Encoding, isLinear, LINEAR, type Link } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { median, type Range } from "../model/statistics.ts";
import { brief, listed, quoted } from "../model/text.ts";
import { type ColumnChoice, namesIn } from "./table/lookup.ts";

export interface ScaleOptions {
  /** The inputs and outputs to put on a log scale, by name or number, or `"none"`. The default depends on their ranges. */
  readonly log?: ColumnChoice;
}

export const SCALE_OPTIONS = {
  log: v.optional(
    v.union(
      [v.string(), v.number(), v.array(v.union([v.string(), v.number()]))],
      "must be names or numbers of columns",
    ),
  ),
};

export interface ScaleRequest extends ScaleOptions {
  /** For a table: each column's name, at its place in the file. */
  readonly numbered?: readonly string[];
  /** Whether to choose log scales if none are named. */
  readonly automatic?: boolean;
  /** Whether the tolerance is on the relative error. */
  readonly relative?: boolean;
  /** A network's own, which settles the matter. */
  readonly encoding?: Encoding;
}

export interface Column {
  readonly name: string;
  readonly range: Range;
  /** For a table's input. */
  readonly values?: () => Float64Array;
}

export const THREE_DECADES = 1000;

function folded(name: string): string {
  return name.trim().toLowerCase();
}

/** `numbered` are the names in the order that numbers them from 1. */
export function namedColumns(log: ScaleOptions["log"], names: readonly string[], numbered = names): string[] {
  const find = (wanted: string): string | undefined =>
    names.find((name) => name === wanted) ??
    names.find((name) => folded(name) === folded(wanted)) ??
    names.find((name) => name === numbered[Number(wanted) - 1]);
  if (log === undefined || (typeof log === "string" && folded(log) === "none")) return [];
  return (typeof log !== "string" || find(log) ? [log].flat().map(String) : namesIn(log)).map((wanted) => {
    const name = find(wanted);
    if (name !== undefined) return name;
    throw new InputError(
      `--log has no column ${quoted(wanted)}. Give it none, or some of ${listed(names.map(quoted), 12)}.`,
    );
  });
}

function logOf({ range: [low, high] }: Column): ColumnEncoding | null {
  return low > 0 ? { kind: "log" } : high < 0 ? { kind: "log", negative: true } : null;
}

/** Evenly spread values span decades if one happens to lie near 0, so a table's must also be more even in the log. */
function spansDecades({ range: [low, high], values }: Column): boolean {
  if (!(low > 0 && high >= THREE_DECADES * low * (1 - Number.EPSILON))) return false;
  if (!values) return true;
  const { log } = portableMath();
  const middle = median(values());
  return Math.abs(log(middle / low) / log(high / low) - 0.5) < Math.abs((middle - low) / (high - low) - 0.5);
}

/** `names` are those of all the inputs and outputs. */
export function chooseScales(
  side: "inputs" | "outputs",
  columns: readonly Column[],
  request: ScaleRequest,
  names: readonly string[],
): ColumnEncoding[] {
  const named = namedColumns(request.log, names, request.numbered);
  return columns.map((column, k) => {
    const [own, log] = [request.encoding?.[side][k], logOf(column)];
    if (own ? own.kind !== "log" : !named.includes(column.name)) {
      const isPlain = side === "inputs" ? (): boolean => spansDecades(column) : (): boolean => !!request.relative;
      return (!own && request.automatic && request.log === undefined && isPlain() && log) || LINEAR;
    }
    if (log && (!own || JSON.stringify(own) === JSON.stringify(log))) return log;
    const [low, high] = column.range.map((end) => brief(end, 6));
    throw new InputError(
      `${quoted(column.name)} runs from ${low} to ${high}, which ${own ? "the network's" : "a"} log scale cannot hold. ` +
        (own ? "Keep to the side of 0 on which it was fitted." : "Leave it out of --log."),
    );
  });
}

export function encodingOf(
  inputs: readonly ColumnEncoding[],
  outputs: readonly ColumnEncoding[],
  link?: Link,
): Encoding | undefined {
  if (link) return { inputs, outputs, link };
  return isLinear(inputs) && isLinear(outputs) ? undefined : { inputs, outputs };
}
