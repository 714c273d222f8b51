// Rows of cells in, a Table out. Nothing here knows about bytes or quotes.
import { InputError } from "../../model/errors.ts";
import { LIMITS } from "../../model/limits.ts";
import { counted, grouped, quoted } from "../../model/text.ts";
import { Body, trimmed } from "./body.ts";
import { startsComment, withoutApostrophe } from "./cell.ts";
import { findLayout, type Layout } from "./layout.ts";
import { endsInSums, summariesAmong } from "./summaries.ts";
import { type Column, type Reading, REMARKS, type Row, type Table } from "./table.ts";

export interface BuildOptions extends Reading {
  readonly source: string;
  /** What stood between the cells, which hints at what 1.234 means. */
  readonly delimiter?: string;
}

/** The table must start within this many rows, and these many cells. */
export const HEAD_ROWS = 2000;
const HEAD_CELLS = 100_000;

function isEmpty(cells: readonly string[]): boolean {
  return cells.every((cell) => cell.trim() === "");
}

function noteOn(verb: string, lines: readonly number[], reason: string): string[] {
  const rows = lines.length === 1 ? `row ${lines[0]}` : `${counted(lines.length, "row")}, from row ${lines[0]} on`;
  return lines.length > 0 ? [`${verb} ${rows}${reason}`] : [];
}

function checkDistinct(columns: readonly Column[], place: string): void {
  const seen = new Map<string, number>();
  for (const { name, position } of columns) {
    if (seen.has(name))
      throw new InputError(
        `${place}: columns ${seen.get(name)} and ${position} are both named ${quoted(name)}. Rename one.`,
      );
    seen.set(name, position);
  }
}

/** Not a remark beside the table, nor a setting that only the rows of units give a value. */
function isPartOfTable(
  { name, isNamed, position, values, content, spellings }: Column,
  { shape, header }: Layout,
  units: readonly Row[],
): boolean {
  if (content === "nothing")
    return (
      isNamed &&
      !REMARKS.test(name) &&
      !(position > shape.numeric.at(-1)! && units.some(({ cells }) => cells[position - 1]))
    );
  if (isNamed || (header ? position === 1 : position > (shape.numeric[0] ?? 0))) return true;
  const hasWord = (i: number): boolean => !header && content === "text" && spellings?.codes[i] !== 0;
  return 2 * values.filter((value, i) => !Number.isNaN(value) || hasWord(i)).length > values.length;
}

/** The first row that a reading leaves in play. */
export function firstLineOf({ skip = 0, header }: Reading): number {
  return typeof header === "number" ? header : skip + 1;
}

/** Takes a file's rows in turn. It holds the first ones back until they show where the table is. */
export class TableBuilder {
  readonly #options: BuildOptions;
  readonly #head: Row[] = [];
  #headSize = { rows: 0, cells: 0 };
  /** The last rows so far, which `footer` may yet leave out. */
  readonly #held: Row[] = [];
  #heldCount = 0;
  #started?: { layout: Layout; above: Row[]; body: Body };

  constructor(options: BuildOptions) {
    this.#options = options;
  }

  add(cells: readonly string[], line: number): void {
    const { footer = 0 } = this.#options;
    if (line < firstLineOf(this.#options)) return;
    if (footer === 0) return this.#take(cells, line);
    const counts = (row: readonly string[]): number => Number(!isEmpty(row) && !startsComment(row[0]));
    this.#held.push({ cells, line });
    this.#heldCount += counts(cells);
    while (this.#heldCount > footer) {
      const row = this.#held.shift()!;
      this.#heldCount -= counts(row.cells);
      this.#take(row.cells, row.line);
    }
  }

  #take(cells: readonly string[], line: number): void {
    const body = this.#started?.body;
    if (body) return isEmpty(cells) ? body.addEmpty(cells.length) : body.add(cells, line);
    this.#head.push(trimmed(cells, line));
    if (isEmpty(cells) || startsComment(cells[0])) return;
    const size = (this.#headSize = { rows: this.#headSize.rows + 1, cells: this.#headSize.cells + cells.length });
    if (size.rows === HEAD_ROWS || (size.rows > 100 && size.cells > HEAD_CELLS)) this.#start();
  }

  #start(): { layout: Layout; above: Row[]; body: Body } {
    const { source, skip } = this.#options;
    const filled = this.#head.filter(({ cells }) => !isEmpty(cells));
    if (filled.length === 0) throw new InputError(`${source} is empty${skip ? ` after row ${skip}` : ""}.`);
    const layout = findLayout(filled, this.#options);
    const above = filled.filter(({ line }) => line < layout.first);
    const rows = filled.slice(above.length);
    if (rows.length === 0) throw new InputError(`${source} has no rows of numbers.`);
    const model =
      layout.header ??
      rows.find(({ cells }) => cells.length === layout.shape.width && !startsComment(cells[0])) ??
      rows[0];
    // A column stands for an input or an output unit.
    if (model.cells.length > LIMITS.units)
      throw new InputError(
        `${source} has more than ${counted(LIMITS.units, "column")}. Put each sample on its own row.`,
      );
    this.#started = { layout, above, body: new Body(layout, above, model) };
    const top = layout.header ? above.at(-1)!.line : rows[0].line - 1;
    for (const { cells, line } of this.#head.splice(0)) if (line > top) this.#take(cells, line);
    return this.#started;
  }

  finish(): Table {
    const { source, delimiter = ",", ...given } = this.#options;
    const { layout, above, body } = this.#started ?? this.#start();
    const { header, shape } = layout;
    body.close();
    const marks = new Set(body.columns.flatMap(({ mark }) => mark ?? []));
    for (const builder of body.columns) {
      // Semicolons go with decimal commas, and 1.234 among whole numbers may well be one of them.
      const trustsPoints = marks.size === 0 && (delimiter === "," || (delimiter !== ";" && !builder.hasWholeNumbers));
      builder.settle(marks.size === 1 ? [...marks][0] : undefined, trustsPoints);
    }
    const numbers = shape.numeric.flatMap((j) => body.columns[j]?.values ?? []);
    const isAsked = given.footer !== undefined;
    const summaries = summariesAmong(isAsked ? [] : body.summaries, numbers, source);
    const isTotal = !isAsked && summaries.size === 0 && endsInSums(numbers);
    for (const index of summaries) for (const builder of body.columns) builder.clear(index);
    let rowCount = body.rowCount;
    while (summaries.delete(rowCount - 1)) rowCount--;
    if (rowCount === 0) throw new InputError(`${source} has no rows of numbers.`);

    const all = body.columns.map((builder, j): Column => {
      const name = withoutApostrophe(header?.cells[j] ?? "");
      return { name: name || `column ${j + 1}`, isNamed: name !== "", position: j + 1, ...builder.finish(rowCount) };
    });
    const remarks = above.filter(({ line }) => line !== header?.line);
    const units = remarks.filter(({ line }) => header && line > header.line);
    const columns = all.filter((column) => isPartOfTable(column, layout, units));
    checkDistinct(columns, `${source}, row ${header?.line}`);
    const aside = [
      [remarks.filter(({ cells }) => !startsComment(cells[0])).length, "row", "above"],
      [body.rowCount - rowCount + body.remarks.length + this.#heldCount, "row", "below"],
      [summaries.size, "summary row", "within"],
      [all.filter((column) => column.content !== "nothing" && !columns.includes(column)).length, "column", "beside"],
    ] as const;
    const setAside = aside.flatMap(([count, noun, where]) => (count > 0 ? `${counted(count, noun)} ${where}` : []));
    const end = body.summaries.find(({ index }) => index === rowCount)?.previous ?? body.lastLine;
    const lines = `rows ${grouped(body.firstLine)} to ${grouped(end)}${header ? `, named in row ${grouped(header.line)}` : ""}`;
    const emptyRows = body.emptyRows.filter((before) => before < rowCount);
    const isDoubleSpaced = rowCount > 2 && new Set(emptyRows).size >= rowCount - 1;
    return {
      kind: "table",
      source,
      hasHeader: header !== undefined,
      rowCount,
      emptyRows: isDoubleSpaced ? [] : emptyRows,
      columns,
      extent: setAside.length > 0 ? `${lines}, and set aside ${setAside.join(", ")}` : null,
      remarks: [...remarks, ...body.remarks],
      ...(isTotal && numbers.length > 1 && { unlabelledTotal: end }),
      reading: Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)),
      notes: [
        ...noteOn("Skipped", body.noted.commented, ": commented out."),
        ...noteOn("Skipped", body.noted.repeated, ": the names again."),
        ...noteOn("Kept", body.noted.hashed, ', where # starts a word. To skip a row, start it with "# ".'),
        ...noteOn("Kept", isTotal ? [end] : [], ", though it is the sum of those above. For a total, add --footer 1."),
      ],
    };
  }
}
