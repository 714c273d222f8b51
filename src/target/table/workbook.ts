import readWorkbook from "read-excel-file/universal";
import { InputError } from "../../model/errors.ts";
import { quoted } from "../../model/text.ts";
import { buildTable } from "./build.ts";
import type { TableOptions } from "./read.ts";
import type { Table } from "./table.ts";

/** A workbook's numbers have no decimal mark to doubt, so they are written in a form that cannot be misread. */
function cellText(cell: unknown, decimal: string): string {
  if (typeof cell === "number") return cell.toExponential().replace(".", decimal);
  if (cell instanceof Date) return Number.isNaN(cell.getTime()) ? "date" : cell.toISOString();
  return typeof cell === "string" || typeof cell === "boolean" ? String(cell) : "";
}

/** Reads a sheet of an xlsx file: the one asked for, or else the first that holds numbers. */
export async function parseWorkbook(
  bytes: Uint8Array,
  { source = "The table", decimal, sheet }: TableOptions,
): Promise<Table> {
  const sheets = await readWorkbook(Uint8Array.from(bytes).buffer).catch(() => {
    throw new InputError(`${source} is not an xlsx workbook that can be read. Save it as xlsx or CSV.`);
  });
  const filled = sheets.filter(({ data }) => data.some((row) => row.some((cell) => typeof cell === "number")));
  const named =
    sheets.find((one) => one.sheet.toLowerCase() === String(sheet).toLowerCase()) ?? sheets[Number(sheet) - 1];
  const chosen = sheet === undefined ? (filled[0] ?? sheets[0]) : named;
  if (!chosen)
    throw new InputError(
      `${source} has no sheet ${quoted(String(sheet))}. Its sheets are ${sheets.map((one) => quoted(one.sheet)).join(", ")}.`,
    );
  const table = buildTable(
    (visit) =>
      chosen.data.forEach((row, i) =>
        visit(
          row.map((cell) => cellText(cell, decimal ?? ".")),
          i + 1,
        ),
      ),
    { source, decimal },
  );
  if (sheet !== undefined || filled.length < 2) return table;
  return { ...table, notes: [`Read the sheet ${quoted(chosen.sheet)}. Choose another with --sheet.`, ...table.notes] };
}
