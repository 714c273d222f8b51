import { isFiller, isMissing, otherMark, readBoolean, readNumber } from "./cell.ts";
import type { Column, DecimalMark, Fault, Reading } from "./table.ts";

export const MOST_LABELS = 1000;
/** The code of every label beyond those. */
const UNLISTED = MOST_LABELS + 1;

function padded(codes: Uint16Array, length: number): Uint16Array {
  if (codes.length >= length) return codes;
  const longer = new Uint16Array(length);
  longer.set(codes);
  return longer;
}

/** A spelling that differs from another only by case is a slip if that is this many times as common. Aa and AA are not. */
const SLIP_RATIO = 10;

/** Gives each label's other spellings its code, in `codes` and in their `tally`. */
function mergeSpellings(labels: readonly string[], codes: Uint16Array, tally: Uint32Array): void {
  const usual = new Map<string, number>();
  const merged = Uint16Array.from(tally.keys());
  const commonestFirst = labels.map((_, k) => k + 1).sort((a, b) => tally[b] - tally[a]);
  for (const code of commonestFirst) {
    const plain = labels[code - 1].normalize("NFKC");
    const main = usual.get(plain.toLowerCase());
    if (main === undefined) usual.set(plain.toLowerCase(), code);
    else if (plain === labels[main - 1].normalize("NFKC") || tally[main] >= SLIP_RATIO * tally[code]) {
      merged[code] = main;
      [tally[main], tally[code]] = [tally[main] + tally[code], 0];
    }
  }
  if (usual.size < labels.length) codes.set(codes.map((code) => merged[code]));
}

/** Turns a column's cells into numbers as they arrive. Of other cells it keeps a code, and each label once. */
export class ColumnBuilder {
  /** The decimal mark that was given, or that a cell has proved. */
  mark: DecimalMark | undefined;
  hasWholeNumbers = false;
  values = new Float64Array(4);
  /** Like the marks, these reach only as far as is needed: most columns have none. */
  #codes: Uint16Array = new Uint16Array();
  #length = 0;
  readonly #missing: ReadonlySet<string>;
  /** Each label's code, and the row where it first stood. */
  readonly #labels = new Map<string, { code: number; row: number }>();
  readonly #units = new Map<string, Fault & { count: number }>();
  #markFault: Fault | null = null;
  /** With each mark, the first cell like 1,234, whose value waits on the decimal mark. */
  readonly #undecided: Record<DecimalMark, Fault | null> = { ".": null, ",": null };
  /** For each such cell the code of its mark, and 0 for the others. */
  #undecidedMarks: Uint16Array = new Uint16Array();

  constructor({ decimal, missing = [] }: Reading) {
    this.mark = decimal;
    this.#missing = new Set(missing.map((word) => word.toLowerCase()));
  }

  /** True if the cell is text. */
  add(cell: string, row: number): boolean {
    if (this.#length === this.values.length) this.#grow();
    // The usual cell needs no pattern: all that Number wrongly accepts (blank, hex, Infinity) is whole.
    let value = this.mark === "." ? Number(cell) : NaN;
    const isUsual = Math.floor(value) < value;
    if (!isUsual) value = this.#read(cell.trim(), row);
    this.values[this.#length++] = value;
    return !isUsual && this.#codes[this.#length - 1] > 0;
  }

  /** The rows, among the first `count`, whose label passes a test. */
  rowsLabelled(test: (label: string) => boolean, count: number): number[] {
    const codes = new Set([...this.#labels].flatMap(([label, { code }]) => (test(label) ? code : [])));
    return codes.size === 0 ? [] : [...this.#codes.subarray(0, count).keys()].filter((i) => codes.has(this.#codes[i]));
  }

  clear(index: number): void {
    [this.values[index], this.#codes[index]] = [NaN, 0];
  }

  #grow(): void {
    // Pages that are never written cost nothing, and copies do.
    const values = new Float64Array(4 * this.#length);
    values.set(this.values);
    this.values = values;
  }

  #read(cell: string, row: number): number {
    const number = cell === "" ? null : readNumber(cell);
    if (!number) {
      if (!this.#labels.has(cell) && (isMissing(cell) || this.#missing.has(cell.toLowerCase()))) return NaN;
      if (!this.#labels.has(cell) && this.#labels.size < MOST_LABELS)
        this.#labels.set(cell, { code: this.#labels.size + 1, row });
      this.#codes = padded(this.#codes, this.values.length);
      this.#codes[this.#length] = this.#labels.get(cell)?.code ?? UNLISTED;
      return NaN;
    }
    if (number.unit) {
      if (!this.#units.has(number.unit)) this.#units.set(number.unit, { row, cell, kind: "other-unit", count: 0 });
      this.#units.get(number.unit)!.count++;
    }
    if (number.mark === null) this.hasWholeNumbers = true;
    else if (number.isAmbiguous) {
      this.#undecided[number.mark] ??= { row, cell, kind: "ambiguous" };
      this.#undecidedMarks = padded(this.#undecidedMarks, this.values.length);
      this.#undecidedMarks[this.#length] = number.mark.charCodeAt(0);
    } else {
      this.mark ??= number.mark;
      if (this.mark !== number.mark) this.#markFault ??= { row, cell, kind: "other-decimal-mark" };
    }
    return number.value;
  }

  /** Settles the undecided cells. The column's own mark comes first, then the table's, then the habit of points. */
  settle(tableMark: DecimalMark | undefined, trustsPoints: boolean): void {
    const { values } = this;
    const mark = this.mark ?? tableMark;
    if (!mark) this.#markFault ??= this.#undecided[","] ?? (trustsPoints ? null : this.#undecided["."]);
    else if (this.#undecided[otherMark(mark)]) {
      const thousands = otherMark(mark).charCodeAt(0);
      for (let i = 0; i < this.#length; i++)
        if (this.#undecidedMarks[i] === thousands) values[i] = Math.round(values[i] * 1000);
    }
    for (const word of this.#missing) {
      const sentinel = readNumber(word)?.value;
      for (let i = 0; sentinel !== undefined && i < this.#length; i++) if (values[i] === sentinel) values[i] = NaN;
    }
  }

  /** The first `count` rows, the last of which is on `lastRow` of the file. */
  finish(count: number, lastRow: number): Pick<Column, "values" | "content" | "fault" | "words"> {
    const [values, codes] = [
      this.values.slice(0, count),
      this.#labels.size > 0 ? padded(this.#codes, count).slice(0, count) : this.#codes,
    ];
    const tally = new Uint32Array(UNLISTED + 1);
    for (let i = 0; this.#labels.size > 0 && i < count; i++) tally[codes[i]]++;
    const labels = [...this.#labels.keys()];
    if (labels.length > 1) mergeSpellings(labels, codes, tally);
    const used = [...this.#labels].filter(([, { code }]) => tally[code] > 0);
    const telling = used.filter(([label]) => !isFiller(label));
    const words = used.length > 0 && tally[UNLISTED] === 0 ? { labels, codes } : null;
    const isBoolean =
      telling.length > 0 &&
      telling.every(([label]) => readBoolean(label) !== undefined) &&
      !used.some(([label]) => /none/i.test(label));
    if (isBoolean) codes.forEach((code, i) => code > 0 && (values[i] = readBoolean(labels[code - 1]) ?? NaN));
    const wordCount = isBoolean ? 0 : telling.reduce((total, [, { code }]) => total + tally[code], tally[UNLISTED]);
    let numbers = 0;
    // Only the comparison with the words matters.
    for (let i = 0; i < count && numbers <= wordCount; i++) if (!Number.isNaN(values[i])) numbers++;
    const [first] = isBoolean ? [] : telling;
    // 12% beside 0.12 could be either, and so could two currencies.
    const percent = this.#units.get("%");
    const faults: (Fault | null | undefined)[] = [
      first && { row: first[1].row, cell: first[0], kind: "not-a-number" },
      this.#markFault,
      [...this.#units.values()][1] ??
        (percent && percent.count < values.filter((value) => Math.abs(value) > 0).length ? percent : null),
    ];
    const fault = faults.find((one) => one && one.row <= lastRow) ?? null;
    return {
      values,
      content: numbers > 0 && numbers >= wordCount ? "numbers" : wordCount > 0 ? "text" : "nothing",
      fault,
      words,
    };
  }
}
