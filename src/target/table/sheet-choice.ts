// Decides which sheet of a workbook is meant, from the user's choice or else from where the numbers are.
import { InputError } from "../../model/errors.ts";
import { quoted } from "../../model/text.ts";
import { isNumber } from "./cell.ts";
import type { Cell, Sheet, SheetRow } from "./sheets.ts";

export interface SheetChoice {
  readonly sheet: Sheet;
  readonly rows: readonly SheetRow[];
  /** Whether other sheets might have been meant. */
  readonly hasRivals: boolean;
}

/** Fewer numbers together are strays, such as a cover's year and version. */
const SMALLEST_TABLE = 3;
/** A later table this many times as large is as likely to be meant as the first. */
const DOUBTFUL_RATIO = 4;

export function holdsNumber(cell: Cell): boolean {
  return typeof cell === "number" || (typeof cell === "string" && isNumber(cell.trim()));
}

/** The first number, and each that continues a row or column of numbers: all of a block, but one of many strays. */
function tableSize(rows: readonly SheetRow[]): number {
  const lastRowOf: number[] = [];
  let size = 0;
  rows.forEach(({ columns, cells }, i) =>
    columns.forEach((j, k) => {
      if (!holdsNumber(cells[k])) return;
      if (size === 0 || lastRowOf[j] === i - 1 || lastRowOf[j - 1] === i) size++;
      lastRowOf[j] = i;
    }),
  );
  return size;
}

/** The sheet with this name, or else with this number from 1. */
export async function namedSheet(sheets: readonly Sheet[], name: string, source: string): Promise<SheetChoice> {
  const sheet = sheets.find((one) => one.name.toLowerCase() === name.toLowerCase()) ?? sheets[Number(name) - 1];
  if (!sheet) {
    const names = sheets.map((one) => quoted(one.name)).join(", ");
    throw new InputError(`${source} has no sheet ${quoted(name)}. Its sheets are ${names}.`);
  }
  return { sheet, rows: await sheet.rows(), hasRivals: false };
}

/** The first visible sheet with a table. Failing that, it is the one that comes closest. */
export async function defaultSheet(sheets: readonly Sheet[], source: string): Promise<SheetChoice> {
  const visible = sheets.filter(({ isHidden }) => !isHidden);
  let best = { sheet: visible[0] ?? sheets[0], rows: [] as SheetRow[], size: 0 };
  let hasRivals = false;
  for (const sheet of visible) {
    const rows = await sheet.rows();
    const size = tableSize(rows);
    if (best.size < SMALLEST_TABLE) {
      if (size > best.size || best.rows.length === 0) best = { sheet, rows, size };
    } else if (size >= DOUBTFUL_RATIO * best.size) {
      const [first, larger] = [quoted(best.sheet.name), quoted(sheet.name)];
      throw new InputError(
        `${source} has a table on the sheet ${first} and a much larger one on ${larger}. ` +
          `Choose with --sheet ${first} or --sheet ${larger}.`,
      );
    } else if (size >= SMALLEST_TABLE) hasRivals = true;
  }
  return { sheet: best.sheet, rows: best.rows, hasRivals };
}
