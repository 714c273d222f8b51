import { isFiller, isMissing, otherMark, readBoolean, readNumber } from "./cell.ts";
import type { Column, DecimalMark, Fault, Reading } from "./table.ts";

export const MOST_LEVELS = 1000;

/** Pages that are never written cost nothing, and copies do, so an array grows fourfold. */
function withRoom<Values extends Float64Array | Uint16Array>(values: Values, length: number): Values {
  if (length < values.length) return values;
  const longer = new (values.constructor as new (length: number) => Values)(4 * length + 4);
  longer.set(values);
  return longer;
}

/** Turns a column's cells into numbers as they arrive, and keeps their text for as long as they could be levels. */
export class ColumnBuilder {
  /** The decimal mark that was given, or that a cell has proved. */
  mark: DecimalMark | undefined;
  hasWholeNumbers = false;
  #values: Float64Array = new Float64Array();
  #length = 0;
  readonly #missing: ReadonlySet<string>;
  readonly #mostTexts: number;
  /** Each text's code, and the row where it first stood. Null once there are too many. */
  #texts: Map<string, { code: number; row: number }> | null = new Map();
  #codes: Uint16Array = new Uint16Array();
  #wordCount = 0;
  #firstWord: Fault | null = null;
  readonly #units = new Map<string, Fault & { count: number }>();
  #markFault: Fault | null = null;
  /** With each mark, the first cell like 1,234, whose value waits on the decimal mark. */
  readonly #undecided: Record<DecimalMark, Fault | null> = { ".": null, ",": null };
  /** For each such cell the code of its mark, and 0 for the others. */
  #undecidedMarks: Uint16Array = new Uint16Array();

  constructor({ decimal, missing = [] }: Reading, mostTexts: number) {
    this.mark = decimal;
    this.#missing = new Set(missing.map((word) => word.toLowerCase()));
    this.#mostTexts = mostTexts;
  }

  get values(): Float64Array {
    return this.#values.subarray(0, this.#length);
  }

  add(cell: string, row: number): void {
    if (this.#length === this.#values.length) this.#values = withRoom(this.#values, this.#length);
    // The usual cell needs no pattern: all that Number wrongly accepts (blank, hex, Infinity) is whole.
    const value = this.mark === "." && !this.#texts ? Number(cell) : NaN;
    this.#values[this.#length] = Math.floor(value) < value ? value : this.#read(cell.trim(), row);
    this.#length++;
  }

  clear(index: number): void {
    [this.#values[index], this.#codes[index]] = [NaN, 0];
  }

  #spell(cell: string, row: number): void {
    if (!this.#texts!.has(cell)) this.#texts!.set(cell, { code: this.#texts!.size + 1, row });
    this.#codes = withRoom(this.#codes, this.#length);
    this.#codes[this.#length] = this.#texts!.get(cell)!.code;
    if (this.#texts!.size > this.#mostTexts) [this.#texts, this.#codes] = [null, new Uint16Array()];
  }

  #read(cell: string, row: number): number {
    if (cell === "" || (this.#missing.size > 0 && this.#missing.has(cell.toLowerCase()))) return NaN;
    if (this.#texts) this.#spell(cell, row);
    const number = readNumber(cell);
    if (!number) {
      if (isMissing(cell) || isFiller(cell)) return NaN;
      this.#wordCount++;
      this.#firstWord ??= { row, cell, kind: "not-a-number" };
      return NaN;
    }
    if (number.unit) {
      if (!this.#units.has(number.unit)) this.#units.set(number.unit, { row, cell, kind: "other-unit", count: 0 });
      this.#units.get(number.unit)!.count++;
    }
    if (number.mark === null) this.hasWholeNumbers = true;
    else if (number.isAmbiguous) {
      this.#undecided[number.mark] ??= { row, cell, kind: "ambiguous" };
      this.#undecidedMarks = withRoom(this.#undecidedMarks, this.#length);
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
      for (let i = 0; i < values.length; i++)
        if (this.#undecidedMarks[i] === thousands) values[i] = Math.round(values[i] * 1000);
    }
    for (const word of this.#missing) {
      const sentinel = readNumber(word)?.value;
      for (let i = 0; sentinel !== undefined && i < values.length; i++) if (values[i] === sentinel) this.clear(i);
    }
  }

  /** The first `count` rows. */
  finish(count: number): Pick<Column, "values" | "content" | "fault" | "spellings"> {
    const values = this.#values.subarray(0, count);
    const texts = [...(this.#texts?.keys() ?? [])];
    const codes = this.#texts ? withRoom(this.#codes, count - 1).subarray(0, count) : this.#codes;
    const counts = texts.map(() => 0);
    for (const code of codes) if (code > 0) counts[code - 1]++;
    let [wordCount, firstWord] = [this.#wordCount, this.#firstWord];
    if (this.#texts) {
      const used = texts.filter((text, k) => counts[k] > 0 && !isMissing(text) && !readNumber(text));
      let words = used.filter((text) => !isFiller(text));
      if (
        words.length > 0 &&
        words.every((word) => readBoolean(word) !== undefined) &&
        !used.some((text) => /none/i.test(text))
      ) {
        const truths = texts.map(readBoolean);
        codes.forEach((code, i) => (values[i] = truths[code - 1] ?? values[i]));
        words = [];
      }
      wordCount = words.reduce((total, word) => total + counts[this.#texts!.get(word)!.code - 1], 0);
      firstWord =
        words.length > 0 ? { row: this.#texts.get(words[0])!.row, cell: words[0], kind: "not-a-number" } : null;
    }
    let numbers = 0;
    // Only the comparison with the words matters.
    for (let i = 0; i < count && numbers <= wordCount; i++) if (!Number.isNaN(values[i])) numbers++;
    // 12% beside 0.12 could be either, and so could two currencies.
    const percent = this.#units.get("%");
    const isPercentMixed = percent && percent.count < values.filter((value) => Math.abs(value) > 0).length;
    return {
      values,
      content: numbers > 0 && numbers >= wordCount ? "numbers" : wordCount > 0 ? "text" : "nothing",
      fault: firstWord ?? this.#markFault ?? [...this.#units.values()][1] ?? (isPercentMixed ? percent : null),
      spellings: this.#texts && { texts, counts, codes },
    };
  }
}
