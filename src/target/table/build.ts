// Rows of cells in, a Table out. Nothing here knows about bytes or quotes.
import { InputError } from "../../model/errors.ts";
import { checkLimit, LIMITS } from "../../model/limits.ts";
import { counted, quoted } from "../../model/text.ts";
import { isNumber, startsComment, withoutApostrophe } from "./cell.ts";
import { ColumnBuilder } from "./column-builder.ts";
import { findLayout, type Row } from "./layout.ts";
import type { Column, DecimalMark, Table } from "./table.ts";

/** Calls `visit` with each row in turn and its line, from 1. */
export type RowSource = (visit: (cells: readonly string[], line: number) => void) => void;

export interface BuildOptions {
  readonly source: string;
  readonly decimal?: DecimalMark;
  /** What stood between the cells, which hints at what 1.234 means. */
  readonly delimiter?: string;
}

/** How many rows are searched for the header. */
export const HEAD_ROWS = 200;
/** A column stands for an input or an output unit. */
const MOST_COLUMNS = LIMITS.units;

function isFilled(cell: string): boolean {
  return cell.trim() !== "";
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
  readonly #options: BuildOptions;
  readonly #header: Row | undefined;
  /** The row that sets the width. */
  readonly #model: Row;
  /** The width without trailing separators. */
  readonly #neededCells: number;
  readonly #columns: ColumnBuilder[];
  readonly #titleLines: number[];
  readonly #commentedLines: number[] = [];
  /** Empty rows that have been read but not yet placed, in order. */
  readonly #unplaced: Row[];
  readonly #emptyRows: number[] = [];
  #rowCount = 0;

  constructor(head: readonly Row[], unplaced: Row[], options: BuildOptions) {
    const { header, titles, data } = findLayout(head);
    if (data.length === 0) throw new InputError(`${options.source} ${header ? "has no rows of numbers" : "is empty"}.`);
    this.#options = options;
    this.#header = header;
    this.#unplaced = unplaced;
    this.#model = header ?? data[0];
    this.#neededCells = this.#model.cells.findLastIndex(isFilled) + 1;
    this.#titleLines = titles.map(({ line }) => line);
    if (this.#model.cells.length > MOST_COLUMNS) {
      throw new InputError(
        `${options.source} has more than ${counted(MOST_COLUMNS, "column")}. Put each sample on its own row.`,
      );
    }
    this.#columns = this.#model.cells.map(() => new ColumnBuilder(options.decimal));
    for (const { cells, line } of data) this.add(cells, line);
  }

  add(cells: readonly string[], line: number): void {
    const columns = this.#columns;
    if (startsComment(cells[0].trimStart())) {
      if (cells.length === columns.length && cells.some((cell) => isNumber(cell.trim())))
        this.#commentedLines.push(line);
      return;
    }
    if (cells.length !== columns.length) this.#checkWidth(cells, line);
    if (this.#unplaced.length > 0) this.#placeEmptyRows(line);
    this.#rowCount++;
    checkLimit("samples", this.#rowCount, "rows", "Use fewer rows.");
    checkLimit("values", this.#rowCount * columns.length, "cells", "Use fewer rows or columns.");
    for (let j = 0; j < columns.length; j++) columns[j].add(cells[j] ?? "", line);
  }

  /** A bare line break is a row only where a row needs no separator. */
  #placeEmptyRows(before: number): void {
    const count = this.#unplaced.findLastIndex(({ line }) => line < before) + 1;
    for (const { cells, line } of this.#unplaced.splice(0, count))
      if (line > this.#model.line && cells.length >= this.#neededCells) this.#emptyRows.push(this.#rowCount);
  }

  #checkWidth(cells: readonly string[], line: number): void {
    if (cells.length >= this.#neededCells && cells.findLastIndex(isFilled) < this.#columns.length) return;
    throw new InputError(
      `${this.#options.source}, row ${line}: found ${counted(cells.length, "cell")}, but row ${this.#model.line} has ` +
        `${this.#neededCells}. Give each row a cell per column, or start a row with # to skip it.`,
    );
  }

  finish(): Table {
    const { source, delimiter = "," } = this.#options;
    if (this.#rowCount === 0) throw new InputError(`${source} has no rows of numbers.`);
    const marks = new Set(this.#columns.flatMap(({ mark }) => mark ?? []));
    const tableMark = marks.size === 1 ? [...marks][0] : undefined;
    const columns = this.#columns
      .map((builder, j): Column => {
        // Semicolons go with decimal commas, and 1.234 among whole numbers may well be one of them.
        const trustsPoints = marks.size === 0 && (delimiter === "," || (delimiter !== ";" && !builder.hasWholeNumbers));
        const name = withoutApostrophe(this.#header?.cells[j] ?? "");
        return {
          name: name || `column ${j + 1}`,
          isNamed: name !== "",
          position: j + 1,
          ...builder.finish(tableMark, trustsPoints),
        };
      })
      .filter(({ isNamed, content }) => isNamed || content !== "nothing");
    checkDistinct(columns, `${source}, row ${this.#model.line}`);
    const notes = [
      ...skippedNote(this.#titleLines, "text above the table"),
      ...skippedNote(this.#commentedLines, "commented out"),
    ];
    const rowCount = this.#rowCount;
    const isDoubleSpaced = rowCount > 2 && new Set(this.#emptyRows).size >= rowCount - 1;
    const emptyRows = isDoubleSpaced ? [] : this.#emptyRows;
    return { kind: "table", source, hasHeader: this.#header !== undefined, rowCount, emptyRows, columns, notes };
  }
}

export function buildTable(rows: RowSource, options: BuildOptions): Table {
  const head: Row[] = [];
  const empty: Row[] = [];
  let uncommented = 0;
  let body: Body | undefined;
  rows((cells, line) => {
    if (!cells.some(isFilled)) return void empty.push({ cells, line });
    if (body) return body.add(cells, line);
    head.push({ cells: cells.map((cell) => cell.trim()), line });
    if (!startsComment(cells[0]) && ++uncommented === HEAD_ROWS) body = new Body(head, empty, options);
  });
  return (body ?? new Body(head, empty, options)).finish();
}
