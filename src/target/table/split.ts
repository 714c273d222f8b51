// Chooses the delimiter, and has papaparse split the text with it.
import Papa from "papaparse";
import { InputError } from "../../model/errors.ts";
import { lowest, sum } from "../../model/statistics.ts";
import { quoted } from "../../model/text.ts";
import { type BuildOptions, firstLineOf, HEAD_ROWS, type RowSource } from "./build.ts";
import { isNumber, startsComment } from "./cell.ts";

/** In order of preference. A space stands for any run of spaces and tabs. */
const DELIMITERS = [",", ";", "\t", "|", " "];
const SAMPLE_LENGTH = 200_000;
const DECLARATION = /^"?sep=([^\n"])"?[,;\t]*$/im;

/** papaparse sees a quote only at the very start of a cell, and takes no spaces after the file's last one. */
function unpadQuotes(text: string, delimiter: string): string {
  const trimmed = text.trimEnd().endsWith('"') ? text.trimEnd() : text;
  if (!text.includes('"') || !text.includes(' "')) return trimmed;
  const startsCell = (at: number): boolean => at === 0 || text[at - 1] === delimiter || text[at - 1] === "\n";
  return trimmed.replace(/ *((?:"[^"]*")+)| +/g, (match, cell: string | undefined, at: number) =>
    cell && startsCell(at) ? cell : match,
  );
}

function eachRow(text: string, delimiter: string, visit: (cells: string[], isWellQuoted: boolean) => void): void {
  const isSpaced = delimiter === " ";
  Papa.parse<string[]>(isSpaced ? text.replaceAll("\t", " ") : unpadQuotes(text, delimiter), {
    delimiter,
    newline: "\n",
    // Fast mode would hold every line at once.
    fastMode: false,
    step: ({ data, errors }) => visit(isSpaced ? data.filter(Boolean) : data, errors.length === 0),
  });
}

function sampleLines(text: string): string[] {
  const lines: string[] = [];
  let length = 0;
  for (const [line] of text.matchAll(/[^\n]+/g)) {
    if (line.trim() === "" || startsComment(line)) continue;
    lines.push(line.slice(0, SAMPLE_LENGTH));
    length += line.length;
    if (lines.length === HEAD_ROWS || length > SAMPLE_LENGTH) break;
  }
  return lines;
}

/** The digits that end up in numbers tell `1,5;2,5` from `1,5,2,5`, which papaparse's own guess cannot. */
function digitsInNumbers(lines: readonly string[], delimiter: string): number {
  let digits = 0;
  let splitRows = 0;
  // A stray quote in a preamble would swallow the lines after it.
  const isPaired = (line: string): boolean => line.split('"').length % 2 === 1;
  eachRow(lines.filter(isPaired).join("\n"), delimiter, (cells) => {
    if (cells.length < 2) return;
    splitRows++;
    const numbers = cells.filter((cell) => isNumber(cell.trim()));
    // A row with one number may be a preamble's key and value.
    digits += sum(numbers.map((cell) => cell.replace(/\D/g, "").length)) * (numbers.length > 1 ? 1 : 0.01);
  });
  return splitRows > 0 ? digits : -1;
}

/** Whether lines like `1,5` are single numbers. Under a lone name they could be those, or pairs under a title. */
function isOneColumnWithCommas(text: string, lines: readonly string[], { source, decimal }: BuildOptions): boolean {
  const [first, ...rest] = lines.map((line) => line.trim());
  const example = rest.find((line) => line.includes(","));
  if (decimal === "." || first === undefined || !rest.every(isNumber)) return false;
  if (decimal === ",") return isNumber(first) || !first.includes(",");
  if (example === undefined || first.includes(",") || isNumber(first)) return false;
  const row = text.slice(0, text.indexOf(example)).split("\n").length;
  throw new InputError(
    `${source}, row ${row}: ${quoted(example)} could be one number or two. Use --decimal , for one or --decimal . for two.`,
  );
}

function chooseDelimiter(text: string, options: BuildOptions): string {
  const lines = sampleLines(text);
  if (isOneColumnWithCommas(text, lines, options)) return ";";
  const scores = new Map(DELIMITERS.map((delimiter) => [delimiter, digitsInNumbers(lines, delimiter)]));
  // Spaces occur in names, so they separate cells only where that yields numbers.
  if (scores.get(" ") === 0) scores.delete(" ");
  // A preamble's numbers favour spaces a little, but only tabs keep empty cells and names with spaces.
  if (
    scores.get("\t")! > 0 &&
    lines.slice(-5).filter((line) => /\S *\t/.test(line)).length > 2 &&
    2 * scores.get("\t")! > scores.get(" ")!
  )
    scores.delete(" ");
  return lowest(scores, ([, score]) => -score)?.[0] ?? ",";
}

export function splitText(raw: string, options: BuildOptions): { rows: RowSource; delimiter: string } {
  const unified = raw.includes("\r") ? raw.replace(/\r\n?/g, "\n") : raw;
  const declared = DECLARATION.exec(unified.slice(0, 20));
  // Lines to skip are emptied, so that their quotes do no harm.
  const skipped = new RegExp(`^(?:.*\\n){0,${firstLineOf(options) - 1}}`);
  const body = declared?.index === 0 ? unified.slice(declared[0].length) : unified;
  const text = firstLineOf(options) > 1 ? body.replace(skipped, (lines) => lines.replace(/.+/g, "")) : body;
  const delimiter = declared?.index === 0 ? declared[1] : chooseDelimiter(text, options);
  const hasQuotes = text.includes('"');
  const rows: RowSource = (visit) => {
    let line = 1;
    eachRow(text, delimiter, (cells, isWellQuoted) => {
      if (!isWellQuoted) {
        throw new InputError(
          `${options.source}, row ${line}: a quoted cell does not end with a quote. Close it, and double any quote inside it, or pass it with --skip.`,
        );
      }
      visit(cells, line++);
      if (hasQuotes) for (const cell of cells) if (cell.includes("\n")) line += cell.split("\n").length - 1;
    });
  };
  return { rows, delimiter };
}
