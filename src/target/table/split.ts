// Chooses the delimiter, and has papaparse split the text with it, a piece at a time.
import Papa from "papaparse";
import { InputError } from "../../model/errors.ts";
import { lowest, sum } from "../../model/statistics.ts";
import { quoted } from "../../model/text.ts";
import { type BuildOptions, firstLineOf, HEAD_ROWS, TableBuilder } from "./build.ts";
import { isNumber, startsComment } from "./cell.ts";
import type { Table } from "./table.ts";

/** In order of preference. A space stands for any run of spaces and tabs. */
const DELIMITERS = [",", ";", "\t", "|", " "];
const SAMPLE_LENGTH = 200_000;
/** The delimiter is chosen from this much text, and no quoted cell is longer. */
const HEAD_LENGTH = 1_000_000;
const DECLARATION = /^"?sep=([^\n"])"?[,;\t]*(?=\n|$)/i;

/** papaparse sees a quote only at the very start of a cell, and takes no spaces after the text's last one. */
function prepared(text: string, delimiter: string): string {
  if (delimiter === " ") return text.replaceAll("\t", " ").replace(/" +$/, '"');
  if (!text.includes('"')) return text;
  const startsCell = (at: number): boolean => at === 0 || text[at - 1] === delimiter || text[at - 1] === "\n";
  const unpadded = text.includes(' "')
    ? text.replace(/ *((?:"[^"]*")+)| +/g, (match, cell: string | undefined, at: number) =>
        cell && startsCell(at) ? cell : match,
      )
    : text;
  return unpadded.trimEnd().endsWith('"') ? unpadded.replace(/ +$/, "") : unpadded;
}

function eachRow(
  text: string,
  delimiter: string,
  visit: (cells: string[], result: Papa.ParseStepResult<string[]>) => void,
): void {
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    // With a step, fast mode is the slower.
    fastMode: false,
    step: (result) => visit(delimiter === " " ? result.data.filter(Boolean) : result.data, result),
  });
}

function sampleLines(text: string): string[] {
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const plain = lines.filter((line) => !startsComment(line));
  let length = 0;
  return (plain.length > 1 ? plain : lines)
    .slice(0, HEAD_ROWS)
    .filter((line) => (length += line.length) - line.length < SAMPLE_LENGTH)
    .map((line) => line.slice(0, SAMPLE_LENGTH));
}

/** The digits that end up in numbers tell `1,5;2,5` from `1,5,2,5`, which papaparse's own guess cannot. */
function digitsInNumbers(lines: readonly string[], delimiter: string): number {
  let digits = 0;
  let splitRows = 0;
  // A stray quote would swallow the lines after it.
  const isPaired = (line: string): boolean => line.split('"').length % 2 === 1;
  eachRow(prepared(lines.filter(isPaired).join("\n"), delimiter), delimiter, (cells) => {
    if (cells.length < 2) return;
    splitRows++;
    const numbers = cells.filter((cell) => isNumber(cell.trim()));
    // A row with one number may be a preamble's key and value.
    digits += sum(numbers.map((cell) => cell.replace(/\D/g, "").length)) * (numbers.length > 1 ? 1 : 0.01);
  });
  return splitRows > 0 ? digits : -1;
}

/** What separates the cells if the comma in `1,5` or in `1,5, 2,5` is a decimal mark. Without `decimal`, that cannot be known. */
function besideDecimalCommas(
  text: string,
  lines: readonly string[],
  { source, decimal }: BuildOptions,
): string | undefined {
  const [first, ...rest] = lines.map((line) => line.trim());
  if (decimal === "." || first === undefined) return undefined;
  const spaced = lines.filter(
    (line) => /\d,\d/.test(line) && line.includes(", ") && line.split(", ").every((cell) => isNumber(cell.trim())),
  );
  const isOneColumn = rest.every(isNumber) && (isNumber(first) ? decimal === "," : !first.includes(","));
  const isSpaced = 2 * spaced.length > lines.filter((line) => /\d,\d/.test(line)).length;
  const example = isSpaced
    ? spaced[0].split(", ").find((cell) => cell.includes(","))
    : rest.find((line) => line.includes(","));
  if (decimal === ",") return isSpaced ? ", " : isOneColumn ? ";" : undefined;
  if (example === undefined || !(isSpaced || isOneColumn)) return undefined;
  const row = text.slice(0, text.indexOf(example)).split("\n").length;
  throw new InputError(
    `${source}, row ${row}: ${quoted(example)} could be one number or two. Use --decimal , for one or --decimal . for two.`,
  );
}

function chooseDelimiter(text: string, options: BuildOptions): string {
  const lines = sampleLines(text);
  const beside = besideDecimalCommas(text, lines, options);
  if (beside) return beside;
  const scores = new Map(DELIMITERS.map((delimiter) => [delimiter, digitsInNumbers(lines, delimiter)]));
  // Spaces occur in names, so they separate cells only where that yields numbers.
  if (scores.get(" ") === 0) scores.delete(" ");
  // A preamble's numbers favour spaces a little, but only tabs keep empty cells and names with spaces.
  const endsInTabs = lines.slice(-5).filter((line) => /\S *\t/.test(line)).length > 2;
  if (endsInTabs && scores.get("\t")! > 0 && 2 * scores.get("\t")! > scores.get(" ")!) scores.delete(" ");
  return lowest(scores, ([, score]) => -score)?.[0] ?? ",";
}

/** Whether the lines that quotes have joined into one row would be rows by themselves. */
function swallowsRows(cells: readonly string[], lines: readonly string[], delimiter: string): boolean {
  const holdsNumber = (row: readonly string[]): boolean => row.some((cell) => isNumber(cell.trim()));
  const rows = lines.map((line) => line.split(delimiter)).filter((row) => row.length >= cells.length);
  if (holdsNumber(cells)) return startsComment(cells[0]) || rows.filter(holdsNumber).length > 1;
  return startsComment(cells[0]) || (cells.length > 1 && rows.length > 1) || rows.some(holdsNumber);
}

/** Takes a text in pieces that may end anywhere. */
export class TextSplitter {
  readonly #options: BuildOptions;
  #waiting = "";
  #wanted = HEAD_LENGTH;
  #line = 1;
  #started?: { readonly builder: TableBuilder; readonly delimiter: string };

  constructor(options: BuildOptions) {
    this.#options = options;
  }

  add(piece: string): void {
    this.#waiting += piece;
    // A last \r may be half of \r\n.
    const end = Math.max(piece.lastIndexOf("\n"), piece.slice(0, -1).lastIndexOf("\r"));
    if (end < 0 || (!this.#started && this.#waiting.length < this.#wanted)) return;
    const lines = this.#waiting.slice(0, this.#waiting.length - piece.length + end + 1);
    this.#waiting = this.#split(lines, false) + piece.slice(end + 1);
  }

  finish(): Table {
    this.#split(this.#waiting, true);
    return this.#started!.builder.finish();
  }

  /** Returns the end of the text, if that must wait for more. */
  #split(raw: string, isLast: boolean): string {
    let text = raw.includes("\r") ? raw.replace(/\r\n?/g, "\n") : raw;
    if (!this.#started) {
      const declared = DECLARATION.exec(text);
      // Lines to skip are emptied, so that their quotes do no harm.
      const first = firstLineOf(this.#options) - 1;
      text = text
        .slice(declared?.[0].length)
        .split("\n")
        .map((line, k) => (k < first ? "" : line))
        .join("\n");
      this.#wanted *= 2;
      if (!isLast && text.replace(/^ *(?:# |\/\/).*/gm, "").trim().length < SAMPLE_LENGTH) return raw;
      const delimiter = declared?.[1] ?? chooseDelimiter(text, this.#options);
      this.#started = { builder: new TableBuilder({ ...this.#options, delimiter }), delimiter };
    }
    const { builder, delimiter } = this.#started;
    text = prepared(text, delimiter);
    const hasQuotes = text.includes('"');
    let [start, rest] = [0, ""];
    eachRow(text.endsWith("\n") ? text.slice(0, -1) : text, delimiter, (cells, { errors, meta }) => {
      const lines =
        hasQuotes && cells.some((cell) => cell.includes("\n"))
          ? text.slice(start, meta.cursor).trimEnd().split("\n")
          : null;
      if (!isLast && errors[0]?.code === "MissingQuotes" && text.length - start < HEAD_LENGTH) rest = text.slice(start);
      else if (errors.length > 0 || (lines && swallowsRows(cells, lines, delimiter))) {
        throw new InputError(
          `${this.#options.source}, row ${this.#line}: a quoted cell does not end with a quote${errors.length > 0 ? "" : " in its own row"}. Close it, and double any quote inside it, or pass it with --skip.`,
        );
      } else {
        builder.add(cells, this.#line);
        this.#line += lines?.length ?? 1;
      }
      start = meta.cursor;
    });
    if (text === "\n") this.#line++;
    return rest;
  }
}
