// Accounts for every line under a table's names: it is a row, a comment, a part of what follows the table, or an error.

import { InputError } from "../../model/errors.ts";
import { checkLimit, LIMITS } from "../../model/limits.ts";
import { counted, listed, quoted } from "../../model/text.ts";
import { isNumber, startsComment } from "./cell.ts";
import { ColumnBuilder, MOST_LEVELS } from "./column-builder.ts";
import { type Layout, RIVAL, twoTables } from "./layout.ts";
import { contentOf, isFamiliar, kindOf, roleOf, type Shape } from "./rows.ts";
import { type Candidate, isSummaryLabel } from "./summaries.ts";
import type { Row } from "./table.ts";

/** A wide table keeps less text for each column of numbers. */
const MOST_TEXTS = 1_000_000;
/** More lines than this between two rows end the table. */
const MOST_REMARKS = 10_000;

export function trimmed(cells: readonly string[], line: number): Row {
  return { cells: cells.map((cell) => cell.trim()), line };
}

/** A quick test that passes nearly every number. */
function isBetweenDigits(cell: string): boolean {
  const [first, last] = [cell.charCodeAt(0), cell.charCodeAt(cell.length - 1)];
  return first >= 43 && first <= 57 && first !== 47 && last >= 48 && last <= 57;
}

function keyOf({ cells }: Row): string {
  return cells[0].split(/[=:]/)[0];
}

export class Body {
  readonly columns: ColumnBuilder[];
  readonly summaries: Candidate[] = [];
  /** For each empty row, how many rows come before it. */
  readonly emptyRows: number[] = [];
  /** The lines of the rows that each note is about. */
  readonly noted = { commented: [] as number[], repeated: [] as number[], hashed: [] as number[] };
  /** The lines since the last row, which are outside the table unless another row comes. */
  readonly remarks: Row[] = [];
  rowCount = 0;
  firstLine = 0;
  lastLine = 0;
  /** How many lines follow the table, and how many of those hold several numbers. */
  below = { lines: 0, rows: 0 };
  readonly #shape: Shape;
  readonly #top: number;
  /** The row that sets the width. */
  readonly #model: Row;
  /** The names and any rows of units, which a file may repeat. */
  readonly #heading: readonly Row[];
  readonly #preambleKeys: ReadonlySet<string>;
  readonly #textColumns: readonly number[];
  #comments: Row[] = [];
  /** Where another table starts, and whether anything sets it off from this one. */
  #next: { readonly row: Row; readonly isApart: boolean } | undefined;

  /** `above` are the lines over the first row. */
  constructor({ shape, header, first }: Layout, above: readonly Row[], model: Row) {
    [this.#shape, this.#model, this.#top] = [shape, model, header?.line ?? first];
    this.#heading = above.filter(({ cells, line }) => header && line >= header.line && /\w/.test(String(cells)));
    const keys = above.filter(({ line }) => line < this.#top).map(keyOf);
    this.#preambleKeys = new Set(keys.filter((key) => /\p{L}/u.test(key)));
    const numeric = new Set(shape.numeric);
    const mostTexts = Math.min(MOST_LEVELS, MOST_TEXTS / numeric.size);
    this.columns = model.cells.map((_, j) => new ColumnBuilder(shape, numeric.has(j) ? mostTexts : MOST_LEVELS));
    this.#textColumns = [...model.cells.keys()].filter((j) => !numeric.has(j));
  }

  /** A bare line break is a row only where a row needs no separator. */
  addEmpty(cellCount: number): void {
    if (cellCount > this.#model.cells.findLastIndex(Boolean)) this.emptyRows.push(this.rowCount + this.remarks.length);
  }

  add(cells: readonly string[], line: number): void {
    const { numeric } = this.#shape;
    const isUsual = cells.length === this.#shape.width && numeric.every((j) => isBetweenDigits(cells[j]));
    if (this.#isRepeat(cells)) this.noted.repeated.push(line);
    else if (isUsual && this.below.lines + this.#comments.length === 0 && !startsComment(cells[0]))
      this.#addRow(cells, line);
    else this.#addLine(trimmed(cells, line));
  }

  #isRepeat(cells: readonly string[]): boolean {
    const last = cells.length - 1;
    return this.#heading.some(
      (row) => row.cells[last] === cells[last].trim() && String(row.cells) === String(trimmed(cells, 0).cells),
    );
  }

  /** Whether a line that is not beyond doubt is a row all the same, since nothing sets it apart from the last. */
  #continues(row: Row): boolean {
    const shape = this.#shape;
    const [content, label] = [contentOf(row, shape), row.cells.find(Boolean)!];
    if (this.remarks.length > 0) return content === "numbers" && this.remarks[0].line === this.lastLine + 1;
    if (content === "words") return isFamiliar(row, shape);
    const isNext = this.rowCount === 0 || row.line === this.lastLine + 1;
    const isLikeRest = row.cells.length === shape.width && !(content === "mixed" && isSummaryLabel(label));
    return content === "numbers" || kindOf(label, shape) === "number" || (isNext && isLikeRest);
  }

  /** The start of a second table among the remarks: its names, or the preamble over again. */
  #findNext(): { row: Row; isApart: boolean } | undefined {
    if (this.#shape.footer !== undefined || this.rowCount === 0) return undefined;
    const again = this.#comments.length > 1 && this.#comments.find((row) => this.#preambleKeys.has(keyOf(row)));
    if (again) return { row: again, isApart: true };
    const row = this.remarks.find(
      (one) => contentOf(one, this.#shape) === "words" && one.cells.filter((cell) => /\p{L}/u.test(cell)).length > 1,
    );
    const isApart =
      this.remarks[0]?.line > this.lastLine + 1 || this.remarks.some((one) => roleOf(one, this.#shape) === "mark");
    return row && { row, isApart };
  }

  #addLine(row: Row): void {
    const role = roleOf(row, this.#shape);
    if (role === "comment") {
      if (row.cells.length === this.#shape.width && row.cells.some(isNumber)) this.noted.commented.push(row.line);
      else if (this.#comments.length < MOST_REMARKS) this.#comments.push(row);
      return;
    }
    if (startsComment(row.cells[0])) this.noted.hashed.push(row.line);
    const belongs = !this.#next && this.remarks.length < MOST_REMARKS && (role === "row" || this.#continues(row));
    if (belongs) this.#next = this.#findNext();
    if (belongs && !this.#next) {
      for (const { cells, line } of [...this.remarks.splice(0), row]) this.#addChecked({ cells, line });
      [this.below, this.#comments] = [{ lines: 0, rows: 0 }, []];
      return;
    }
    if (this.remarks.length < MOST_REMARKS) this.remarks.push(row);
    this.below.lines++;
    if (row.cells.filter(isNumber).length >= Math.min(2, this.#shape.numeric.length)) this.below.rows++;
  }

  /** Remarks may follow a row, but one cell too many with a number in the wrong place means that its cells have shifted. */
  #addChecked({ cells, line }: Row): void {
    const { source, numeric } = this.#shape;
    const named = this.#model.cells.findLastIndex(Boolean) + 1;
    const isShifted =
      cells.length > this.#model.cells.length &&
      [named, ...this.#textColumns.filter((j) => j > numeric[0] && j < named)].some((j) => isNumber(cells[j]));
    if (isShifted || cells.length <= (numeric.at(-1) ?? 0)) {
      throw new InputError(
        `${source}, row ${line}: found ${counted(cells.findLastIndex(Boolean) + 1, "cell")}, but row ${this.#model.line} has ` +
          `${named}. Give each row a cell per column, start a row with "# " to skip it, or use --skip or --footer to leave out rows at either end.`,
      );
    }
    // A subtotal may have its label among the numbers.
    const label = numeric.find((j) => this.#shape.footer === undefined && isSummaryLabel(cells[j]));
    this.#addRow(label === undefined ? cells : cells.with(label, ""), line, cells[label!]);
  }

  #addRow(cells: readonly string[], line: number, ownLabel?: string): void {
    const { columns } = this;
    const label = ownLabel ?? cells[this.#textColumns.find((j) => isSummaryLabel(cells[j] ?? ""))!]?.trim();
    if (label && cells.some((cell) => isNumber(cell.trim())))
      this.summaries.push({ index: this.rowCount, line, previous: this.lastLine, label });
    this.firstLine ||= line;
    this.lastLine = line;
    if (++this.rowCount > LIMITS.samples || this.rowCount * columns.length > LIMITS.values) {
      checkLimit("samples", this.rowCount, "rows", "Use fewer rows.");
      checkLimit("values", this.rowCount * columns.length, "cells", "Use fewer rows or columns.");
    }
    for (let j = 0; j < columns.length; j++) columns[j].add(cells[j] ?? "", line);
  }

  /** Refuses if what follows the table may as well be the table, or more of it. */
  close(): void {
    const { source, skip, header, footer } = this.#shape;
    if (footer !== undefined) for (const row of this.remarks.splice(0)) this.#addChecked(row);
    const next = this.#next ?? this.#findNext();
    if (!next) return;
    if (this.#next && !next.isApart) {
      throw new InputError(
        `${source}, row ${next.row.line}: ${listed(next.row.cells.filter(Boolean).map(quoted), 4)} stands between rows of numbers. If those are missing values, name them with --missing. ` +
          `If another table starts there, use --footer ${this.below.lines} for the first or --skip ${next.row.line - 1} for the second.`,
      );
    }
    const isDecided = skip !== undefined || typeof header === "number";
    if (!isDecided && this.below.rows >= Math.max(RIVAL.rows, RIVAL.share * this.rowCount))
      throw twoTables(source, this.#top, next.row.line);
  }
}
