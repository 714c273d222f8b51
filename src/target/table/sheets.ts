// An xlsx file in, the filled cells of its sheets out. The libraries decode; memory follows the cells, not their places.
import { unzipSync, type UnzipFileInfo } from "fflate";
import type { MergeRange } from "hucre";
import { readXlsx, streamXlsxRows } from "hucre/xlsx";
import { InputError } from "../../model/errors.ts";
import { checkFileSize, checkLimit } from "../../model/limits.ts";
import { grouped } from "../../model/text.ts";

/** An error value is its text, and a formula is its cached value. */
export type Cell = string | number | boolean | Date;

/** The filled cells of a row, which has at least one. */
export interface SheetRow {
  /** The sheet's row number, from 1. */
  readonly line: number;
  /** Where each cell is, from 0 and ascending. */
  readonly columns: readonly number[];
  readonly cells: readonly Cell[];
}

export interface Sheet {
  readonly name: string;
  readonly isHidden: boolean;
  /** Decodes the sheet anew. A chart tab has no rows. */
  readonly rows: () => Promise<SheetRow[]>;
  /** Its merged cells. Refuses a sheet that fails its checksum, which `rows` does not look at. */
  readonly merges: () => Promise<readonly MergeRange[]>;
}

/** Sheets pack about tenfold. Ten times that is taken for a zip bomb. */
const MOST_PACKING = 100;
/** Up to this size, however tightly it was packed, a workbook is quick to read. */
const HARMLESS_BYTES = 32_000_000;
/** The most that deflate can achieve. */
const DEFLATE_PACKING = 1032;

/** The archive's own list, with nothing unpacked. */
function partsOf(bytes: Uint8Array): UnzipFileInfo[] {
  const parts: UnzipFileInfo[] = [];
  unzipSync(bytes, {
    filter: (part) => {
      parts.push(part);
      return false;
    },
  });
  return parts;
}

function checkUnpackedSize(parts: readonly UnzipFileInfo[], packed: number, source: string): void {
  // hucre stops unpacking a part at its declared size, unless that is 0.
  const sizes = parts.map(({ originalSize, size }) => originalSize || size * DEFLATE_PACKING);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  if (total > Math.max(HARMLESS_BYTES, MOST_PACKING * packed)) {
    throw new InputError(
      `${source} would unpack from ${grouped(packed)} to ${grouped(total)} bytes, which is too much for a workbook of its size. Save the table as CSV.`,
    );
  }
  for (const size of sizes) checkLimit("fileBytes", size, `unpacked bytes in a part of ${source}`, "Save it as CSV.");
}

async function filledRows(bytes: Uint8Array, sheet: number): Promise<SheetRow[]> {
  const rows: SheetRow[] = [];
  let previous: readonly number[] = [];
  for await (const { index, values } of streamXlsxRows(bytes, { sheet })) {
    const columns: number[] = [];
    for (let j = 0; j < values.length; j++) if (values[j] !== null && values[j] !== "") columns.push(j);
    if (columns.length === 0) continue;
    // Rows of one shape share their list of columns.
    if (columns.length !== previous.length || columns.some((j, k) => j !== previous[k])) previous = columns;
    rows.push({ line: index + 1, columns: previous, cells: columns.map((j) => values[j]!) });
  }
  return rows;
}

/** Every tab of a workbook, in order. */
export async function openSheets(bytes: Uint8Array, source: string): Promise<Sheet[]> {
  const refuse = (cause: unknown): never => {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${source} is not an xlsx workbook that can be read. Save it as xlsx or CSV.`, { cause });
  };
  checkFileSize(bytes.length, source);
  const sheets: Sheet[] = [];
  try {
    const parts = partsOf(bytes);
    checkUnpackedSize(parts, bytes.length, source);
    // hucre has the same words for a tab that is not a worksheet and for a worksheet that is lost.
    const hasOtherTabs = parts.some(({ name }) => /\/(chart|dialog|macro)sheets\//.test(name));
    const noRows = (error: unknown): SheetRow[] =>
      hasOtherTabs && String(error).includes("missing worksheet file") ? [] : refuse(error);
    await readXlsx(bytes, {
      // The filter sees each tab, and lets none be decoded.
      sheets: ({ name, index, hidden, veryHidden }) => {
        sheets.push({
          name,
          isHidden: Boolean(hidden || veryHidden),
          rows: () => filledRows(bytes, index).catch(noRows),
          merges: () =>
            readXlsx(bytes, { sheets: [index], range: "A1:A1" }).then((book) => book.sheets[0].merges ?? [], refuse),
        });
        return false;
      },
    });
  } catch (error) {
    refuse(error);
  }
  return sheets.length > 0 ? sheets : refuse("no sheets");
}
