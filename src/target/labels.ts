// A column of labels, as the targets of a classifier.

import { classCount, linkFor, oneHot } from "../model/classes.ts";
import type { Link } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import type { Matrix } from "../model/matrix.ts";
import { type Network, outputCount } from "../model/network.ts";
import { counted, listed, quoted } from "../model/text.ts";
import { listedNames } from "./table/lookup.ts";
import type { LabelColumn } from "./table/table.ts";

interface Classes {
  readonly link: Link;
  readonly y: Matrix;
  /** A name for each output. */
  readonly outputs: string[];
  readonly notes: string[];
}

/** A class with fewer rows cannot be both learnt and checked. */
const FEWEST_ROWS = 3;

/** Numbers in their order, and words as most libraries sort them. */
function inOrder(labels: readonly (string | number)[]): (string | number)[] {
  const distinct = [...new Set(labels)];
  return distinct.every((label) => typeof label === "number")
    ? distinct.sort((a, b) => a - b)
    : distinct.map(String).sort();
}

/** Letter case counts only where two labels differ by it. */
function indexesAmong(known: readonly string[], { name, labels, placeOf }: LabelColumn): Float64Array {
  const places = new Map(known.map((label, k) => [label, k]));
  return Float64Array.from(labels, (given, row) => {
    const label = String(given);
    const alike = places.has(label) ? [label] : known.filter((one) => one.toLowerCase() === label.toLowerCase());
    if (alike.length === 1) return places.get(alike[0])!;
    throw new InputError(
      `${placeOf(row)}: the network never saw ${quoted(label)} in ${quoted(name)}. Its labels are ${listedNames(known)}.`,
    );
  });
}

function checkLearnable({ name, labels, placeOf }: LabelColumn, distinct: number): void {
  const fraction = labels.findIndex((label) => typeof label === "number" && !Number.isInteger(label));
  if (fraction >= 0)
    throw new InputError(
      `${placeOf(fraction)}: ${labels[fraction]} in ${quoted(name)} is not a label. Cross-entropy needs words or whole numbers.`,
    );
  if (distinct < 2)
    throw new InputError(`Every row of ${quoted(name)} has the same label, so there is nothing to fit.`);
  if (distinct > 2 && 2 * distinct > labels.length)
    throw new InputError(
      `${quoted(name)} has ${counted(distinct, "label")} in ${counted(labels.length, "row")}, too many to learn. Choose another column with --outputs.`,
    );
}

function rareNotes(names: readonly string[], indexes: Float64Array): string[] {
  const counts = names.map(() => 0);
  for (const index of indexes) counts[index]++;
  const rare = names.flatMap((name, k) =>
    counts[k] < FEWEST_ROWS ? `${quoted(name)} (${counted(counts[k], "row")})` : [],
  );
  return rare.length > 0
    ? [`Some labels are too rare to be learnt well, and will seldom be predicted: ${listed(rare, 12)}.`]
    : [];
}

/** A `network` has already decided the classes. Without labels of its own, it takes numbers from 0, or words in order. */
export function classesOf(column: LabelColumn, network: Network | undefined): Classes {
  const found = inOrder(column.labels);
  const own = network?.encoding?.link;
  if (!network) checkLearnable(column, found.length);
  const outputs = network ? outputCount(network) : found.length > 2 ? found.length : 1;
  checkLimit("values", column.labels.length * outputs, "rows × classes", "Use fewer rows or labels.");
  const areNumbers = network ? typeof found[0] === "number" : found.every((label, k) => label === k);
  const labels = own?.labels ?? (areNumbers ? undefined : found.map(String));
  if (labels && labels.length !== classCount(outputs)) {
    throw new InputError(
      `The network has ${counted(classCount(outputs), "class", "classes")}, but ${quoted(column.name)} has ${counted(labels.length, "label")}: ${listedNames(labels)}. Give each row its class's number, from 0.`,
    );
  }
  const indexes = labels ? indexesAmong(labels, column) : Float64Array.from(column.labels as number[]);
  const names = labels ?? Array.from({ length: classCount(outputs) }, (_, k) => String(k));
  const guess = `The network has no labels, so its classes were taken to be ${listedNames(names)}, in that order. For another, give numbers from 0.`;
  return {
    link: { kind: own?.kind ?? linkFor(outputs), column: column.name, ...(labels && { labels }) },
    y: oneHot(indexes, outputs, column.placeOf),
    outputs: names.slice(-outputs).map((label) => `${column.name} = ${label}`),
    notes: !network ? rareNotes(names, indexes) : labels && !own?.labels ? [guess] : [],
  };
}
