// What the text of one cell means.
import type { DecimalMark } from "./table.ts";

interface CellNumber {
  readonly value: number;
  /** The decimal mark under which the cell has this value; null if it has it under both. */
  readonly mark: DecimalMark | null;
  /** Like 1,234: under the other decimal mark it is a thousand times as large. */
  readonly isAmbiguous: boolean;
}

const PLAIN = /^[-+]?(?:\d+(?:[.,]\d+|\.)?|[.,]\d+)(?:e[-+]?\d+)?$/i;
const AMBIGUOUS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^([-+]?[1-9]\d{0,2}([., \u00a0\u2009\u202f'’])\d{3}(?:\2\d{3}){0,9})(?:(?!\2)([.,])(\d+))?$/;
const MISSING = /^(?:n\/?a|nan|null|none|[-+]?inf(?:inity)?|[-?.]+|#n\/a|#[a-z/0]+[!?])$/i;

export function otherMark(mark: DecimalMark): DecimalMark {
  return mark === "." ? "," : ".";
}

function readPlain(text: string): CellNumber | null {
  const isAmbiguous = AMBIGUOUS.test(text);
  if (!isAmbiguous && !PLAIN.test(text)) return null;
  const mark = text.includes(".") ? "." : text.includes(",") ? "," : null;
  const value = Number(mark === "," ? text.replace(",", ".") : text);
  return Number.isFinite(value) ? { value, mark, isAmbiguous } : null;
}

function readGrouped(text: string): CellNumber | null {
  const match = GROUPED.exec(text);
  if (!match) return null;
  const [, whole, separator, written, fraction = "0"] = match;
  const implied = separator === "." || separator === "," ? otherMark(separator) : null;
  const value = Number(`${whole.replaceAll(separator, "")}.${fraction}`);
  return { value, mark: (written as DecimalMark | undefined) ?? implied, isAmbiguous: false };
}

/** The finite number in a trimmed cell, with either decimal mark, or null. */
export function readNumber(cell: string): CellNumber | null {
  const plain = readPlain(cell);
  if (plain) return plain;
  const respelled = cell.replace(/[−–]/g, "-").replace(/d/i, "e");
  return readPlain(respelled) ?? readGrouped(respelled);
}

export function isNumber(cell: string): boolean {
  return readNumber(cell) !== null;
}

/** Whether a cell stands where a number should, as "n/a" and "#DIV/0!" do. */
export function isPlaceholder(cell: string): boolean {
  return MISSING.test(cell);
}

/** Whether a cell is neither a number, a mistyped one such as "1.5x", nor a placeholder. */
export function isWord(cell: string): boolean {
  return cell !== "" && !/^[-+−–]?[.,]?\d/.test(cell) && !isPlaceholder(cell);
}

/** Whether a row that starts with this cell is a comment. */
export function startsComment(cell: string): boolean {
  return (cell.startsWith("#") || cell.startsWith("//")) && !isPlaceholder(cell);
}

/** Names written behind an apostrophe, lest they be taken for a formula, a comment or a number. */
export const NEEDS_APOSTROPHE = /^[-=+@\t\r'#/.\d]/;

export function withoutApostrophe(name: string): string {
  return name.startsWith("'") && NEEDS_APOSTROPHE.test(name.slice(1)) ? name.slice(1) : name;
}
