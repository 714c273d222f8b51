// Rows of cells in, a Table out. Nothing here knows about bytes or quotes.
import { InputError } from "../../model/errors.ts";
import { checkLimit, LIMITS } from "../../model/limits.ts";
import { counted, grouped, quoted } from "../../model/text.ts";
import { isNumber, startsComment, withoutApostrophe } from "./cell.ts";
import { ColumnBuilder } from "./column-builder.ts";
import { isSubtotal, type PlacedRow, tableLength } from "./footer.ts";
import type { Shape } from "./header.ts";
import { findLayout } from "./layout.ts";
import type { Row } from "./rows.ts";
import type { Column, Reading, Table } from "./table.ts";

/** Calls `visit` with each row in turn and its line, from 1. */
export type RowSource = (visit: (cells: readonly string[], line: number) => void) => void;

export interface BuildOptions extends Reading {
  readonly source: string;
  /** What stood between the cells, which hints at what 1.234 means. */
  readonly delimiter?: string;
}

/** The table must start within this many rows, and these many cells. */
export const HEAD_ROWS = 2000;
const HEAD_CELLS = 100_000;
/** A column stands for an input or an output unit. */
const MOST_COLUMNS = LIMITS.units;
/** Rows at the end that are kept as text, in case they are summaries. */
const LAST_ROWS = 64;
const MOST_ODD_ROWS = 10_000;
const REMARKS = /^(?:comment|note|remark)s?$/i;

function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}

function trimmed(cells: readonly string[]): string[] {
  return cells.map((cell) => cell.trim());
}

function skippedNote(lines: readonly number[], reason: string): string[] {
  if (lines.length === 0) return [];
  const rows = lines.length === 1 ? `row ${lines[0]}` : `${counted(lines.length, "row")}, from row ${lines[0]} on`;
  return [`Skipped ${rows}: ${reason}.`];
}

function checkDistinct(columns: readonly Column[], place: string): void {
  const seen = new Map<string, number>();
  for (const { name, position } of columns) {
    if (seen.has(name)) {
      throw new InputError(
        `${place}: columns ${seen.get(name)} and ${position} are both named ${quoted(name)}. Rename one.`,
      );
    }
    seen.set(name, position);
  }
}

/** The rows under the header, gathered by column. */
class Body {
  readonly #shape: Shape;
  readonly #header: Row | undefined;
  /** The row that sets the width. */
  readonly #model: Row;
  /** The names and any rows of units, which a file may repeat. */
  readonly #heading: readonly Row[];
  /** The rows above the data that are neither names nor comments. */
  readonly #aboveCount: number;
  readonly #firstLine: number;
  readonly #columns: ColumnBuilder[];
  readonly #isNumeric: boolean[];
  readonly #oddRows: PlacedRow[] = [];
  readonly #lastRows: PlacedRow[] = [];
  readonly #commentedLines: number[] = [];
  readonly #repeatedLines: number[] = [];
  /** Empty rows that have been read but not yet placed, in order. */
  readonly #unplaced: Row[];
  readonly #emptyRows: number[] = [];
  #rowCount = 0;
  #lastLine = 0;

  constructor(head: readonly Row[], unplaced: Row[], options: BuildOptions) {
    if (head.length === 0)
      throw new InputError(`${options.source} is empty${options.skip ? ` after row ${options.skip}` : ""}.`);
    const { shape, header, data } = findLayout(head, options);
    if (data.length === 0) throw new InputError(`${options.source} has no rows of numbers.`);
    const above = head.slice(0, head.length - data.length).filter(({ cells }) => !startsComment(cells[0]));
    this.#shape = shape;
    this.#header = header;
    this.#model = header ?? data.find(({ cells }) => cells.length === shape.width) ?? data[0];
    this.#heading = header ? above.filter(({ line }) => line >= header.line) : [];
    this.#aboveCount = above.filter(({ line }) => line !== header?.line).length;
    this.#firstLine = data[0].line;
    this.#unplaced = unplaced;
    if (this.#model.cells.length > MOST_COLUMNS)
      throw new InputError(
        `${options.source} has more than ${counted(MOST_COLUMNS, "column")}. Put each sample on its own row.`,
      );
    this.#columns = this.#model.cells.map(() => new ColumnBuilder(options));
    const numeric = new Set(shape.numeric);
    this.#isNumeric = this.#model.cells.map((_, j) => numeric.has(j));
    for (const { cells, line } of data) this.add(cells, line);
  }

  add(cells: readonly string[], line: number): void {
    const columns = this.#columns;
    if (this.#isRepeat(cells)) return void this.#repeatedLines.push(line);
    if (startsComment(cells[0])) {
      if (cells.length === columns.length && cells.some((cell) => isNumber(cell.trim())))
        this.#commentedLines.push(line);
      return;
    }
    if (this.#unplaced.length > 0) this.#placeEmptyRows(line);
    const row = { cells, line, index: this.#rowCount++, previous: this.#lastLine };
    this.#lastLine = line;
    if (this.#rowCount > LIMITS.samples || this.#rowCount * columns.length > LIMITS.values) {
      checkLimit("samples", this.#rowCount, "rows", "Use fewer rows.");
      checkLimit("values", this.#rowCount * columns.length, "cells", "Use fewer rows or columns.");
    }
    let isOdd = cells.length !== columns.length && this.#isMisshapen(cells);
    for (let j = 0; j < columns.length; j++)
      if (columns[j].add(cells[j] ?? "", line) && this.#isNumeric[j]) isOdd = true;
    if (isOdd && this.#oddRows.length < MOST_ODD_ROWS) this.#oddRows.push({ ...row, cells: trimmed(cells) });
    this.#lastRows[row.index % LAST_ROWS] = row;
  }

  #isRepeat(cells: readonly string[]): boolean {
    const last = cells.length - 1;
    for (const row of this.#heading)
      if (row.cells[last] === cells[last].trim() && String(row.cells) === String(trimmed(cells))) return true;
    return false;
  }

  /** A bare line break is a row only where a row needs no separator. */
  #placeEmptyRows(before: number): void {
    const count = this.#unplaced.findLastIndex(({ line }) => line < before) + 1;
    const after = this.#heading.at(-1)?.line ?? this.#firstLine;
    const needed = this.#model.cells.findLastIndex(isFilled) + 1;
    for (const { cells, line } of this.#unplaced.splice(0, count))
      if (line > after && cells.length >= needed) this.#emptyRows.push(this.#rowCount);
  }

  /** Remarks may follow a row, but a number just beyond its end means that its cells have shifted. */
  #isMisshapen(cells: readonly string[]): boolean {
    const width = this.#columns.length;
    return cells.length < width ? cells.length <= (this.#shape.numeric.at(-1) ?? 0) : isNumber(cells[width].trim());
  }

  #checkWidths(length: number): void {
    const row = this.#oddRows.find(
      ({ cells, index }) => index < length && cells.length !== this.#columns.length && this.#isMisshapen(cells),
    );
    if (!row) return;
    throw new InputError(
      `${this.#shape.source}, row ${row.line}: found ${counted(row.cells.length, "cell")}, but row ${this.#model.line} has ` +
        `${this.#model.cells.findLastIndex(isFilled) + 1}. Give each row a cell per column, or start a row with # to skip it.`,
    );
  }

  #settleNumbers(): void {
    const { delimiter = "," } = this.#shape;
    const marks = new Set(this.#columns.flatMap(({ mark }) => mark ?? []));
    for (const builder of this.#columns) {
      // Semicolons go with decimal commas, and 1.234 among whole numbers may well be one of them.
      const trustsPoints = marks.size === 0 && (delimiter === "," || (delimiter !== ";" && !builder.hasWholeNumbers));
      builder.settle(marks.size === 1 ? [...marks][0] : undefined, trustsPoints);
    }
  }

  /** Not a remark beside the table, nor a setting that only the rows of units give a value. */
  #isPartOfTable({ name, isNamed, position, values, content, words }: Column): boolean {
    if (content === "nothing")
      return (
        isNamed &&
        !REMARKS.test(name) &&
        !(position > this.#shape.numeric.at(-1)! && this.#heading.slice(1).some(({ cells }) => cells[position - 1]))
      );
    const isBeside = !isNamed && (this.#header ? position > 1 : position <= this.#shape.numeric[0]);
    if (!isBeside) return true;
    const counts = (i: number): boolean =>
      !Number.isNaN(values[i]) || (!this.#header && words?.codes[i] !== 0 && content === "text");
    const filled = values.filter((_, i) => counts(i));
    return 2 * filled.length > values.length;
  }

  finish(): Table {
    const [shape, builders] = [this.#shape, this.#columns];
    const { source, decimal, sheet, skip, header, footer, missing } = shape;
    this.#settleNumbers();
    const lastRows = this.#lastRows
      .map((row) => ({ ...row, cells: trimmed(row.cells) }))
      .sort((a, b) => a.index - b.index);
    const top = this.#header?.line ?? this.#firstLine;
    const rowCount = tableLength({
      shape,
      top,
      rowCount: this.#rowCount,
      columns: builders,
      oddRows: this.#oddRows,
      lastRows,
    });
    if (rowCount === 0) throw new InputError(`${source} has no rows of numbers.`);
    this.#checkWidths(rowCount);
    const lastLine =
      [...this.#oddRows, ...lastRows].find(({ index }) => index === rowCount)?.previous ?? this.#lastLine;
    const subtotals = footer === undefined ? builders[0].rowsLabelled(isSubtotal, rowCount) : [];
    for (const index of subtotals) for (const builder of builders) builder.clear(index);

    const all = builders.map((builder, j): Column => {
      const name = withoutApostrophe(this.#header?.cells[j] ?? "");
      return {
        name: name || `column ${j + 1}`,
        isNamed: name !== "",
        position: j + 1,
        ...builder.finish(rowCount, lastLine),
      };
    });
    const columns = all.filter((column) => this.#isPartOfTable(column));
    checkDistinct(columns, `${source}, row ${this.#model.line}`);
    const aside = [
      [this.#aboveCount, "row", "above"],
      [this.#rowCount - rowCount, "row", "below"],
      [subtotals.length, "subtotal", "within"],
      [all.filter((column) => column.content !== "nothing" && !columns.includes(column)).length, "column", "beside"],
    ] as const;
    const setAside = aside.flatMap(([count, noun, where]) => (count > 0 ? `${counted(count, noun)} ${where}` : []));
    const names = this.#header ? `, named in row ${grouped(this.#header.line)}` : "";
    const emptyRows = this.#emptyRows.filter((before) => before < rowCount);
    const isDoubleSpaced = rowCount > 2 && new Set(emptyRows).size >= rowCount - 1;
    return {
      kind: "table",
      source,
      hasHeader: this.#header !== undefined,
      rowCount,
      emptyRows: isDoubleSpaced ? [] : emptyRows,
      columns,
      extent:
        setAside.length > 0
          ? `rows ${grouped(this.#firstLine)} to ${grouped(lastLine)}${names}, and set aside ${setAside.join(", ")}`
          : null,
      reading: Object.fromEntries(
        Object.entries({ decimal, sheet, skip, header, footer, missing }).filter(([, value]) => value !== undefined),
      ),
      notes: [
        ...skippedNote(this.#commentedLines, "commented out"),
        ...skippedNote(this.#repeatedLines, "the names again"),
      ],
    };
  }
}

/** The first row that a reading leaves in play. */
export function firstLineOf({ skip = 0, header }: Reading): number {
  return typeof header === "number" ? header : skip + 1;
}

export function buildTable(rows: RowSource, options: BuildOptions): Table {
  const [head, empty]: Row[][] = [[], []];
  const firstLine = firstLineOf(options);
  let [uncommented, cellCount] = [0, 0];
  let body: Body | undefined;
  rows((cells, line) => {
    if (line < firstLine) return;
    if (!cells.some(isFilled)) return void empty.push({ cells, line });
    if (body) return body.add(cells, line);
    head.push({ cells: trimmed(cells), line });
    if (startsComment(cells[0])) return;
    cellCount += cells.length;
    if (++uncommented === HEAD_ROWS || (uncommented > 100 && cellCount > HEAD_CELLS))
      body = new Body(head, empty, options);
  });
  return (body ?? new Body(head, empty, options)).finish();
}
