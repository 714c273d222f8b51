// Lays a workbook's sheet out as rows of text, as a clean delimited file would have them.
import type { MergeRange } from "hucre";
import { InputError } from "../../model/errors.ts";
import { quoted } from "../../model/text.ts";
import { TableBuilder } from "./build.ts";
import { defaultSheet, holdsNumber, namedSheet } from "./sheet-choice.ts";
import { type Cell, openSheets, type SheetRow } from "./sheets.ts";
import { PREVIEW, type Reading, type Table, type TablePreview } from "./table.ts";

/** A longer run of empty rows is left out. */
const MOST_EMPTY_ROWS = 1000;
/** A longer run of empty columns counts as one, so that a far cell makes no long row. */
const MOST_EMPTY_COLUMNS = 100;

/** A workbook's numbers have no decimal mark to doubt, so they are written in a form that cannot be misread. */
function cellText(cell: Cell, decimal: string): string {
  if (typeof cell === "number")
    return Number.isSafeInteger(cell) ? String(cell) : cell.toExponential().replace(".", decimal);
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? "date" : cell.toISOString();
  return typeof cell === "boolean" ? String(cell).toUpperCase() : cell;
}

/** How many cells each column has. */
function cellCounts(rows: readonly SheetRow[]): number[] {
  const width = rows.reduce((most, { columns }) => Math.max(most, columns.at(-1)! + 1), 0);
  const counts = Array.from({ length: width }, () => 0);
  for (const { columns } of rows) for (const j of columns) counts[j]++;
  return counts;
}

/** For each column with cells, its place in a row of text. */
function placesOf(counts: readonly number[]): number[] {
  let [previous, dropped] = [-1, 0];
  return counts.map((count, j) => {
    if (count === 0) return -1;
    const gap = j - previous - 1;
    if (gap > MOST_EMPTY_COLUMNS) dropped += gap - 1;
    previous = j;
    return j - dropped;
  });
}

/** The main block spans the well-filled columns, those that a heading names, and those that adjoin them. */
function lastMainColumn(rows: readonly SheetRow[], counts: readonly number[]): number {
  const fullest = Math.max(...counts);
  let last = counts.findLastIndex((count) => 2 * count > fullest);
  for (const { columns, cells } of rows) {
    if (cells.some(holdsNumber)) break;
    last = Math.max(last, columns.at(-1)!);
  }
  while (counts[last + 1] > 0) last++;
  return last;
}

/** Each row is as wide as the main block, or wider if it has cells beyond that. A merged cell's value holds for all its rows. */
function addRows(
  builder: TableBuilder,
  rows: readonly SheetRow[],
  merges: readonly MergeRange[],
  decimal: string,
): void {
  const counts = cellCounts(rows);
  const places = placesOf(counts);
  const tall = merges.filter(({ startRow, endRow, startCol }) => endRow > startRow && counts[startCol] > 0);
  const mergedTo = new Map(tall.map(({ startRow, startCol, endRow }) => [`${startRow + 1} ${startCol}`, endRow + 1]));
  const blank = Array.from({ length: places[lastMainColumn(rows, counts)] + 1 }, () => "");
  let open: { place: number; text: string; last: number }[] = [];
  let next = rows[0].line;
  for (const { line, columns, cells } of rows) {
    if (line - next <= MOST_EMPTY_ROWS) for (; next < line; next++) builder.add(blank, next);
    const texts = [...blank];
    while (texts.length <= places[columns.at(-1)!]) texts.push("");
    open = open.filter(({ last }) => last >= line);
    for (const { place, text } of open) if (place < texts.length) texts[place] = text;
    columns.forEach((j, k) => {
      const text = (texts[places[j]] = cellText(cells[k], decimal));
      const last = tall.length > 0 && mergedTo.get(`${line} ${j}`);
      if (last) open.push({ place: places[j], text, last });
    });
    builder.add(texts, line);
    next = line + 1;
  }
}

/** Reads a sheet of an xlsx file: the one asked for, or else the first that holds a table of numbers. */
export async function parseWorkbook(bytes: Uint8Array, options: Reading & { readonly source: string }): Promise<Table> {
  const { source, decimal = ".", sheet: asked } = options;
  const sheets = await openSheets(bytes, source);
  const { sheet, rows, hasRivals } = await (asked === undefined
    ? defaultSheet(sheets, source)
    : namedSheet(sheets, String(asked), source));
  if (rows.length === 0) {
    const advice = sheets.length > 1 ? " Choose another with --sheet." : "";
    throw new InputError(`${source}: the sheet ${quoted(sheet.name)} is empty.${advice}`);
  }
  const builder = new TableBuilder(options);
  addRows(builder, rows, await sheet.merges(), decimal);
  const table = builder.finish();
  if (!hasRivals) return table;
  return { ...table, notes: [`Read the sheet ${quoted(sheet.name)}. Choose another with --sheet.`, ...table.notes] };
}

export async function previewWorkbook(
  bytes: Uint8Array,
  asked: Reading["sheet"],
  source: string,
): Promise<TablePreview> {
  const sheets = await openSheets(bytes, source);
  const shown = (cell: Cell): string => (typeof cell === "number" ? String(cell) : cellText(cell, "."));
  // Where the default is in doubt, the first is shown.
  const { sheet, rows } = await (asked === undefined
    ? defaultSheet(sheets, source).catch(() => namedSheet(sheets, "1", source))
    : namedSheet(sheets, String(asked), source));
  return {
    sheets: sheets.map(({ name }) => name),
    sheet: sheet.name,
    rows: rows.slice(0, PREVIEW.rows).map(({ line, columns, cells }) => ({
      line,
      cells: Array.from({ length: Math.min(PREVIEW.cells, columns.at(-1)! + 1) }, (_, j) =>
        columns.includes(j) ? shown(cells[columns.indexOf(j)]).slice(0, PREVIEW.characters) : "",
      ),
    })),
  };
}
