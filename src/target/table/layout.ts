// Finds the table in a file's first rows: the longest run of rows of one shape, all that continues it, and its names.

import { InputError } from "../../model/errors.ts";
import { lowest } from "../../model/statistics.ts";
import { counted } from "../../model/text.ts";
import { startsComment } from "./cell.ts";
import { aligned, headerAmong, isUnits, type Shape, startsWithNames } from "./header.ts";
import { filledCount, kindOf, namesAll, roleOf, type Row, type Run, runsOf } from "./rows.ts";

export interface Layout {
  readonly shape: Shape;
  readonly header: Row | undefined;
  /** The rows from the first of the data on. */
  readonly data: readonly Row[];
}

type Options = Omit<Shape, "numeric" | "width">;

/** Another table with this share of the rows, and at least this many, is as likely to be the one that is meant. */
export const RIVAL = { share: 0.5, rows: 4 };

export function twoTables(source: string, first: number, second: number): InputError {
  return new InputError(
    `${source} seems to hold two tables, from row ${first} and from row ${second}. Use --skip ${first - 1} for the first, or --skip ${second - 1} for the second.`,
  );
}

/** A faulty row belongs to the table if a row of numbers or of names stands above it, so that it is reported and not lost. */
function firstRowOf(rows: readonly Row[], run: Run, shape: Shape): number {
  const role = (k: number): string | undefined => rows[k] && roleOf(rows[k], shape.numeric, shape);
  const isNames = (k: number): boolean => role(k) === "words" && namesAll(rows[k], shape.numeric);
  const isMistyped = (k: number): boolean =>
    shape.numeric.every(
      (j) =>
        kindOf(rows[k].cells[j], shape) !== "text" ||
        /^\P{L}*\p{L}?\P{L}*\d\P{L}*$|^[\d.,]+\p{L}$/u.test(rows[k].cells[j]),
    );
  let start = run.start;
  for (let k = start - 1; k >= 0; k--) {
    const isUnderNames = role(k - 1) === "words" && (isNames(k - 1) || isNames(k - 2));
    const hasMoreNumbers = kindOf(rows[k].cells[shape.width], shape) === "number";
    const isWhole = role(k) === "data" && (!hasMoreNumbers || role(k - 1) === "data" || isUnderNames);
    const lacksOnlyNumbers =
      rows[k].cells.length === shape.width && shape.numeric.every((j) => rows[k].cells[j] === "");
    if (
      isWhole ||
      (lacksOnlyNumbers && isUnderNames && k + 1 === start) ||
      (role(k) !== "words" && isUnderNames && k + 1 === start) ||
      (role(k) === "mixed" && k + 1 === start && isMistyped(k))
    )
      start = k;
    // A row of words ends the table, unless it is a failed reading between rows of numbers.
    else if (
      role(k - 1) !== "data" ||
      (role(k) === "words" && (namesAll(rows[k], shape.numeric) || filledCount(rows[k]) === 1))
    )
      break;
  }
  return start;
}

/** Without numbers there is only text, whose first row can but be the names. */
function textLayout(rows: readonly Row[], options: Options): Layout {
  const named = options.header === "none" ? 0 : 1;
  return {
    shape: { ...options, numeric: [], width: rows[0].cells.length },
    header: named ? rows[0] : undefined,
    data: rows.slice(named),
  };
}

function layoutOf(head: readonly Row[], rows: readonly Row[], run: Run, options: Options): Layout & { top: number } {
  const shape = { ...options, numeric: run.numeric, width: rows[run.start].cells.length };
  const start = firstRowOf(rows, run, shape);
  const at = head.indexOf(rows[start]);
  if (options.header === "none") return { shape, header: undefined, data: head.slice(at), top: rows[start].line };
  const header = headerAmong(head.slice(0, at), shape, rows[start]);
  const sample = rows.slice(start, Math.min(run.end, start + 200));
  if (startsWithNames(sample, shape, header !== undefined))
    return { shape, header: rows[start], data: head.slice(at + 1), top: rows[start].line };
  const [only] = rows;
  if (
    !header &&
    start === 1 &&
    filledCount(only) > 1 &&
    options.delimiter !== " " &&
    roleOf(only, shape.numeric, shape) === "words"
  ) {
    throw new InputError(
      `${options.source}, row ${rows[1].line}: found ${counted(shape.width, "cell")}, but row ${only.line} has ${counted(filledCount(only), "name")}. ` +
        `Give each column a name, or use --skip ${only.line} if that row is a title.`,
    );
  }
  return { shape, header, data: head.slice(at), top: (header ?? rows[start]).line };
}

/** The table under a row that the user named. */
function layoutUnder(head: readonly Row[], line: number, options: Options): Layout {
  const at = head.findIndex((row) => row.line === line);
  if (at < 0)
    throw new InputError(`${options.source} has nothing in row ${line}. Give --header the row that holds the names.`);
  const rows = head.slice(at + 1).filter(({ cells }) => !startsComment(cells[0]));
  const runs = runsOf(rows.slice(0, 20), options);
  const run = runs.find(({ start, end }) => end - start > 1) ?? runs[0];
  if (!run) return textLayout(head.slice(at), options);
  const shape = { ...options, numeric: run.numeric, width: rows[run.start].cells.length };
  const first = rows.find((row) => roleOf(row, shape.numeric, shape) !== "words" || !isUnits(row, shape))!;
  return { shape, header: aligned(head[at], shape, rows[run.start]), data: head.slice(head.indexOf(first)) };
}

/** `head` is not empty. */
export function findLayout(head: readonly Row[], options: Options): Layout {
  if (typeof options.header === "number") return layoutUnder(head, options.header, options);
  const rows = head.filter(({ cells }) => !startsComment(cells[0]));
  const runs = runsOf(rows, options);
  const best = lowest(runs, ({ score }) => -score);
  if (!best) return textLayout(rows.length > 0 ? rows : head.slice(-1), options);
  const layout = layoutOf(head, rows, best, options);
  const isLong = (run: Run): boolean =>
    run.end - run.start >= (options.skip === undefined ? RIVAL.rows : 2) &&
    run.numeric.length >= Math.min(2, best.numeric.length);
  // The same names again only continue a table.
  const names = layout.header && String(layout.header.cells);
  const again = rows.find(({ cells, line }) => line < layout.top && String(cells) === names);
  if (again) return layoutUnder(head, again.line, options);
  const isLikely = (run: Run): boolean =>
    options.skip === undefined ? run.score >= RIVAL.share * best.score : run.start <= 3;
  const earlier = runs.find((run) => rows[run.start].line < layout.top && isLong(run) && isLikely(run));
  if (!earlier) return layout;
  const rival = layoutOf(head, rows, earlier, options);
  if (options.skip !== undefined) return rival;
  throw twoTables(options.source, rival.top, layout.top);
}
