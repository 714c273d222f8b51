// Finds where a table starts. The longest run of like rows gives its shape, and it reaches up as far as lines of that shape do.

import { InputError } from "../../model/errors.ts";
import { lowest } from "../../model/statistics.ts";
import { counted } from "../../model/text.ts";
import { isNumber, startsComment } from "./cell.ts";
import { aligned, isUnits, startsWithNames } from "./header.ts";
import { contentOf, filledCount, isFamiliar, namesAll, patternsOf, roleOf } from "./rows.ts";
import { type Run, runsOf, type Shape, spansTable } from "./rows.ts";
import type { Row } from "./table.ts";

export interface Layout {
  readonly shape: Shape;
  readonly header?: Row;
  /** The line of its first row. */
  readonly first: number;
}

type Options = Omit<Shape, "numeric" | "width" | "patterns">;

/** Another table with this share of the rows, and at least this many, is as likely to be the one that is meant. */
export const RIVAL = { share: 0.5, rows: 4 };
/** How many rows show what a table's cells are like. */
const SAMPLE_ROWS = 200;

export function twoTables(source: string, first: number, second: number): InputError {
  return new InputError(
    `${source} seems to hold two tables, from row ${first} and from row ${second}. Use --skip ${first - 1} for the first, or --skip ${second - 1} for the second.`,
  );
}

function shapeOf(rows: readonly Row[], { start, end, numeric }: Run, options: Options): Shape {
  const shape = { ...options, numeric, width: rows[start].cells.length, patterns: new Set<string>() };
  // The first row may yet hold names, and a line far below may be a remark.
  const sample = rows.slice(start + 1, start + SAMPLE_ROWS);
  const inOrder = sample.filter((row, k) => start + k + 1 < end || row.line === rows[start].line + k + 1);
  const patterns = inOrder.flatMap((row) =>
    /numbers|mixed/.test(contentOf(row, shape)) ? patternsOf(row, options) : [],
  );
  const isUsual = (pattern: string, k: number): boolean =>
    !numeric.includes(parseInt(pattern)) || patterns.indexOf(pattern) < k;
  return { ...shape, patterns: new Set(patterns.filter(isUsual)) };
}

/** The place of the names above the row at `start`, or -1. Faulty rows, rules and marks such as "[Data]" may come between. */
function namesAbove(rows: readonly Row[], start: number, shape: Shape): number {
  const isNames = (k: number): boolean => k >= 0 && roleOf(rows[k], shape) === "names";
  const others = new Set<string>();
  let at = start - 1;
  for (; at >= 0 && !isNames(at); at--) {
    const { cells } = rows[at];
    const isMark = roleOf(rows[at], shape) === "mark";
    // Several marks, or keys with their values, are a preamble.
    if (isMark || (shape.numeric[0] === 0 && /\p{L}{2}/u.test(cells[0]))) others.add(cells[0]);
    if (others.size > (isMark ? 2 : 1) || (isMark && filledCount(rows[at]) > 1 && !isUnits(rows[at], shape))) return -1;
  }
  const yieldsTo = (upper: Row, lower: Row): boolean =>
    upper.line === lower.line - 1 &&
    namesAll(upper, shape) &&
    (isUnits(lower, shape) ||
      isFamiliar(lower, shape) ||
      (filledCount(upper) > 2 && filledCount(upper) >= filledCount(lower)));
  const areUnits = (): boolean => isUnits(rows[at], shape) && isUnits(rows[at - 1], shape) && isNames(at - 2);
  while (isNames(at - 1) && (yieldsTo(rows[at - 1], rows[at]) || areUnits())) at--;
  return at;
}

/** The table under its names, past their units. */
function layoutUnder(head: readonly Row[], header: Row, shape: Shape): Layout {
  const isFirst = (row: Row): boolean => /row|partial/.test(roleOf(row, shape)) || isFamiliar(row, shape);
  return { shape, header, first: head.find((row) => row.line > header.line && isFirst(row))?.line ?? Infinity };
}

/** Names that are no plain row of words: NumPy and gnuplot put them in a comment, and "time,450" has a number for one. */
function unusualNames(above: readonly Row[], shape: Shape, first: Row): Row | undefined {
  const rows = above.slice(-2).map((row) => aligned(row, shape, first));
  const isCommented = above.length > 0 && startsComment(above.at(-1)!.cells[0]);
  const fits = (row: Row): boolean =>
    row.cells.length === shape.width &&
    spansTable(row, shape) &&
    contentOf(row, shape) === (isCommented ? "words" : "mixed");
  const [nearest, before] = rows.toReversed().map((row) => (shape.width > 1 && fits(row) ? row : undefined));
  if (isCommented) return nearest && before && isUnits(nearest, shape) ? before : nearest;
  return rows.length > 1 && contentOf(rows[0], shape) === "mixed" ? undefined : nearest;
}

/** `top` is the first row in the run that gave the shape. */
function layoutAround(head: readonly Row[], shape: Shape, top: Row): Layout {
  const rows = head
    .filter((row) => roleOf(row, shape) !== "comment")
    .map((row) => (row.line < top.line && contentOf(row, shape) === "words" ? aligned(row, shape, top) : row));
  // Names end the table only if a blank line or a mark sets them apart from any rows above.
  let [start, isHeaded] = [rows.indexOf(top), false];
  for (let k = start - 1; k >= 0; k--) {
    const role = roleOf(rows[k], shape);
    if (isHeaded && (role === "mark" || rows[k].line < rows[k + 1].line - 1)) break;
    if (role === "row") start = k;
    isHeaded = role === "names" || (isHeaded && role !== "row");
  }
  const first = rows[start];
  if (shape.header === "none") return { shape, first: first.line };
  const at = namesAbove(rows, start, shape);
  const sample = rows
    .slice(start, start + SAMPLE_ROWS)
    .filter((row) => row === first || contentOf(row, shape) === "numbers");
  if (!(at >= 0 && namesAll(rows[at], shape)) && startsWithNames(sample, shape, at < 0))
    return layoutUnder(head, first, shape);
  const above = head.filter(({ line }) => line < first.line);
  const header = rows[at] ?? unusualNames(above, shape, first);
  if (header) return layoutUnder(head, header, shape);
  if (start === 1 && filledCount(rows[0]) > 1 && shape.delimiter !== " " && contentOf(rows[0], shape) === "words") {
    throw new InputError(
      `${shape.source}, row ${first.line}: found ${counted(shape.width, "cell")}, but row ${rows[0].line} has ${counted(filledCount(rows[0]), "name")}. ` +
        `Give each column a name, or use --skip ${rows[0].line} if that row is a title.`,
    );
  }
  while (start > 0 && contentOf(rows[start - 1], shape) === "numbers" && rows[start - 1].cells.length === shape.width)
    start--;
  return { shape, first: rows[start].line };
}

/** The rows that show a table's shape. Those that start with # count only if no others have numbers. */
function plainRows(head: readonly Row[]): Row[] {
  const rows = head.filter(({ cells }) => !startsComment(cells[0]));
  return rows.some(({ cells }) => cells.some(isNumber))
    ? rows
    : head.filter(({ cells }) => !/^#[\s#]|^\/\//.test(cells[0]));
}

/** The table under a row that is known to hold its names. Without numbers, there is only text. */
function layoutNamed(head: readonly Row[], names: Row, options: Options): Layout {
  const rows = plainRows(head.filter(({ line }) => line > names.line));
  const runs = runsOf(rows, options);
  const run = runs.find(({ start, end }) => end - start > 1) ?? runs[0];
  const shape = run
    ? shapeOf(rows, run, options)
    : { ...options, numeric: [], width: names.cells.length, patterns: new Set<string>() };
  if (run) return layoutUnder(head, aligned(names, shape, rows[run.start]), shape);
  return options.header === "none" ? { shape, first: names.line } : { shape, header: names, first: names.line + 1 };
}

/** `head` is the top of a file, and is not empty. */
export function findLayout(head: readonly Row[], options: Options): Layout {
  if (typeof options.header === "number") {
    if (head[0].line === options.header) return layoutNamed(head, head[0], options);
    throw new InputError(
      `${options.source} has nothing in row ${options.header}. Give --header the row that holds the names.`,
    );
  }
  const rows = plainRows(head);
  const runs = runsOf(rows, options);
  const best = lowest(runs, ({ score }) => -score);
  if (!best) return layoutNamed(head, rows[0] ?? head.at(-1), options);
  const around = (run: Run): Layout => layoutAround(head, shapeOf(rows, run, options), rows[run.start]);
  const layout = around(best);
  const topOf = ({ header, first }: Layout): number => header?.line ?? first;
  // The same names again only continue a table.
  const names = layout.header && String(layout.header.cells);
  const again = rows.find(({ cells, line }) => line < topOf(layout) && String(cells) === names);
  if (again) return layoutNamed(head, again, options);
  const isDecided = options.skip !== undefined;
  const earlier = runs.find(
    ({ start, end, numeric, score }) =>
      rows[start].line < topOf(layout) &&
      end - start >= (isDecided ? 2 : RIVAL.rows) &&
      numeric.length >= Math.min(2, best.numeric.length) &&
      (isDecided ? start <= 3 : score >= RIVAL.share * best.score),
  );
  if (!earlier) return layout;
  const rival = around(earlier);
  if (isDecided) return rival;
  throw twoTables(options.source, topOf(rival), topOf(layout));
}
