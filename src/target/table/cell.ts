// What the text of one cell means.
import type { DecimalMark } from "./table.ts";

interface CellNumber {
  readonly value: number;
  /** The decimal mark under which the cell has this value; null if it has it under both. */
  readonly mark: DecimalMark | null;
  /** Like 1,234: under the other decimal mark it is a thousand times as large. */
  readonly isAmbiguous: boolean;
  /** A percent or currency sign. */
  readonly unit?: string;
}

const PLAIN = /^[-+]?(?:\d+(?:[.,]\d+|\.)?|[.,]\d+)(?:e[-+]?\d+)?$/i;
const AMBIGUOUS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = /^([-+]?[1-9]\d{0,2}([., \u00a0\u2009\u202f'’])\d{3}(?:\2\d{3}){0,9})(?:(?!\2)([.,])(\d+))?$/;
/** A sign, a currency and another sign; the digits; and a currency or a percent sign. */
const WITH_UNIT = /^([-+]?)((?:[A-Z]{1,2})?\p{Sc})? ?([-+]?)([\d.,][\d.,' e+-]*?) ?(\p{Sc}|%)?$/u;
/** These currencies are written with a decimal point. */
const POINT_CURRENCY = /^[$£¥₹]$/;
const MISSING = /^(?:n\/?a|-?nan|null|\?|<na>|#n\/a|#[a-z/0_]+[!?]|err:\d{3})$/i;
/** Missing among numbers, but levels like any other among words. */
const FILLER = /^(?:none|nil|[-–—.?]+)$/i;
const BOOLEANS = new Map([
  ["true", 1],
  ["false", 0],
  ["yes", 1],
  ["no", 0],
]);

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

function readWithUnit(text: string): CellNumber | null {
  // Accountants put a negative amount in brackets.
  const bracketed = /^\((.*\p{Sc}.*)\)$|^(\p{Sc}) ?\((.*)\)$/u.exec(text);
  const signed = bracketed ? `-${bracketed[1] ?? bracketed[2] + bracketed[3]}` : text;
  const [, before, prefix, after, digits, suffix] = WITH_UNIT.exec(signed) ?? [];
  const unit = prefix ?? suffix;
  const number =
    unit && !(prefix && suffix) && (readPlain(before + after + digits) ?? readGrouped(before + after + digits));
  if (!number) return null;
  if (!number.isAmbiguous || !POINT_CURRENCY.test(prefix ?? "")) return { ...number, unit };
  return {
    value: number.mark === "," ? Math.round(1000 * number.value) : number.value,
    mark: ".",
    isAmbiguous: false,
    unit,
  };
}

/** The finite number in a trimmed cell, with either decimal mark, or null. 12% is 12. */
export function readNumber(cell: string): CellNumber | null {
  const plain = readPlain(cell);
  if (plain) return plain;
  const respelled = cell
    .normalize("NFKC")
    .replace(/[−–]/g, "-")
    .replace(/(?<=[\d.])d/i, "e");
  // That would make 10² into 102.
  if (/[²³¹⁰-₉¼-¾]/.test(cell)) return null;
  // Ledgers write −2.50 as (2.50) or 2.50-. A whole number in brackets may be a column's label instead.
  const signed = respelled.replace(/^\((\d[\d ]*[.,][\d.,]+)\)$|^(\d[\d.,]*)-$/, "-$1$2");
  return readPlain(signed) ?? readGrouped(signed) ?? readWithUnit(signed);
}

export function isNumber(cell: string): boolean {
  return readNumber(cell) !== null;
}

/** Whether a cell says that it has no value, as "NA" and "#DIV/0!" do. */
export function isMissing(cell: string): boolean {
  return cell === "" || MISSING.test(cell);
}

export function isFiller(cell: string): boolean {
  return FILLER.test(cell);
}

export function readBoolean(cell: string): number | undefined {
  return BOOLEANS.get(cell.toLowerCase());
}

/** Like 2024-01-31, 31/1/24, 31 Jan 2024 or 08:15. */
export function isDate(cell: string): boolean {
  return /^(?:\d{4}-\d\d|\d+[-/. ](?:\d+|\p{L}{3,9})[-/. ]\d{2,4}\b|\p{L}{3,9} \d+, \d{4}|\d+:\d\d)/u.test(cell);
}

/** A number with a unit, like "12 kg" or "1.5V". */
export function isQuantity(cell: string): boolean {
  return /^(?:[-+]?[\d.,]+ \D+|[-+]?\d*[.,]\d+\D+|[A-Z]{3} [\d.,]+)$/u.test(cell);
}

/** Whether a row that starts with this cell is a comment. */
export function startsComment(cell: string): boolean {
  return /^\s*(?:#|\/\/)/.test(cell) && !isMissing(cell.trim());
}

/** Names written behind an apostrophe, lest they be taken for a formula, a comment or a number. */
export const NEEDS_APOSTROPHE = /^[-=+@\t\r'#/.\d]/;

export function withoutApostrophe(name: string): string {
  return name.startsWith("'") && NEEDS_APOSTROPHE.test(name.slice(1)) ? name.slice(1) : name;
}
