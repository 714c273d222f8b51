import { isPlaceholder, otherMark, readNumber } from "./cell.ts";
import type { Column, DecimalMark, Fault } from "./table.ts";

/** Turns a column's cells into numbers as they arrive, keeping no text but that of the first fault. */
export class ColumnBuilder {
  /** The decimal mark that was given, or that a cell has proved. */
  mark: DecimalMark | undefined;
  hasWholeNumbers = false;
  #values = new Float64Array(4);
  #length = 0;
  #numbers = 0;
  #words = 0;
  #fault: Fault | null = null;
  /** With each mark, the first cell like 1,234, whose value waits on the decimal mark. */
  readonly #undecided: Record<DecimalMark, Fault | null> = { ".": null, ",": null };
  /** For each such cell the code of its mark, and 0 for the others. */
  #undecidedMarks = new Uint8Array(4);

  constructor(mark: DecimalMark | undefined) {
    this.mark = mark;
  }

  add(cell: string, row: number): void {
    if (this.#length === this.#values.length) this.#grow();
    // The usual cell needs no pattern: all that Number wrongly accepts (blank, hex, Infinity) is whole.
    let value = this.mark === "." ? Number(cell) : NaN;
    if (Math.floor(value) < value) this.#numbers++;
    else value = this.#read(cell.trim(), row);
    this.#values[this.#length++] = value;
  }

  #grow(): void {
    const values = new Float64Array(2 * this.#length);
    const marks = new Uint8Array(2 * this.#length);
    values.set(this.#values);
    marks.set(this.#undecidedMarks);
    [this.#values, this.#undecidedMarks] = [values, marks];
  }

  #read(cell: string, row: number): number {
    if (cell === "") return NaN;
    const number = readNumber(cell);
    if (!number) {
      if (!isPlaceholder(cell)) this.#words++;
      this.#fault ??= { row, cell, kind: "not-a-number" };
      return NaN;
    }
    this.#numbers++;
    if (number.mark === null) this.hasWholeNumbers = true;
    else if (number.isAmbiguous) {
      this.#undecided[number.mark] ??= { row, cell, kind: "ambiguous" };
      this.#undecidedMarks[this.#length] = number.mark.charCodeAt(0);
    } else {
      this.mark ??= number.mark;
      if (this.mark !== number.mark) this.#fault ??= { row, cell, kind: "other-decimal-mark" };
    }
    return number.value;
  }

  /** Settles the undecided cells. The column's own mark comes first, then the table's, then the habit of points. */
  finish(tableMark: DecimalMark | undefined, trustsPoints: boolean): Pick<Column, "values" | "content" | "fault"> {
    const values = this.#values.slice(0, this.#length);
    const mark = this.mark ?? tableMark;
    let fault = this.#fault;
    if (!mark) fault ??= this.#undecided[","] ?? (trustsPoints ? null : this.#undecided["."]);
    else {
      const thousands = otherMark(mark).charCodeAt(0);
      for (let i = 0; i < values.length; i++)
        if (this.#undecidedMarks[i] === thousands) values[i] = Math.round(values[i] * 1000);
    }
    const hasNumbers = this.#numbers > 0 && this.#numbers >= this.#words;
    return { values, content: hasNumbers ? "numbers" : fault ? "text" : "nothing", fault };
  }
}
