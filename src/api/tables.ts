import * as v from "valibot";
import { type Matrix, toRows } from "../model/matrix.ts";
import type { Network } from "../model/network.ts";
import { checkNetwork } from "../model/parse-network.ts";
import { conform } from "../model/schema.ts";
import type { Range } from "../model/statistics.ts";
import { counted, quoted } from "../model/text.ts";
import { genericNames } from "../target/problem.ts";
import { expectedColumns } from "../target/tabulated.ts";
import type { TableOptions } from "../target/table/read.ts";
import { type ColumnChoice, selectInputs } from "../target/table/select.ts";
import { READING, type Table } from "../target/table/table.ts";
import type { CsvRow } from "../target/table/write.ts";
import { checkedEncoded, predict } from "./primitives.ts";

/** Reads a table as people save it, from the bytes of a text or xlsx file, or from text. The result is a target. */
export async function readTable(content: Uint8Array | string, given: TableOptions = {}): Promise<Table> {
  const options = conform(v.strictObject({ ...READING, source: v.optional(v.string()) }), given, "Bad option");
  // An xlsx file is a zip archive.
  const zipped = content instanceof Uint8Array && [0x50, 0x4b, 3, 4].every((byte, i) => content[i] === byte);
  if (zipped) return (await import("../target/table/workbook.ts")).parseWorkbook(content, options);
  return (await import("../target/table/read.ts")).parseTable(content, options);
}

/** CSV text in which names stay text when a spreadsheet opens it. */
export async function writeCsv(header: readonly string[], rows: Iterable<CsvRow>): Promise<string> {
  const { csvPieces } = await import("../target/table/write.ts");
  return [...csvPieces(header, rows)].join("");
}

export interface Prediction {
  /** The columns that were used. */
  readonly inputs: readonly string[];
  readonly outputNames: readonly string[];
  /** A row for each of the table's, of nulls where an input is missing. */
  readonly outputs: (number | null)[][];
  readonly notes: readonly string[];
}

function rowsOutside({ rows, columns, data }: Matrix, domain: readonly Range[]): number {
  let count = 0;
  for (let i = 0; i < rows; i++) {
    if (domain.some(([low, high], k) => data[i * columns + k] < low || data[i * columns + k] > high)) count++;
  }
  return count;
}

/** For each row that was kept, its place among all the table's rows of data, the empty ones included. */
function placesOf({ emptyRows }: Table, count: number, keptRows: ArrayLike<number> | null | undefined): Uint32Array {
  let empties = 0;
  return new Uint32Array(count).map((_, k) => {
    const row = keptRows?.[k] ?? k;
    while (emptyRows[empties] <= row) empties++;
    return row + empties;
  });
}

/** Predicts for each row of a table. Columns are matched by the names saved with the network, unless chosen. */
export function predictTable(
  network: Network,
  table: Table,
  options: { readonly inputs?: ColumnChoice } = {},
): Prediction {
  const checked = checkNetwork(network);
  const { x, inputs, notes, keptRows, rowCount } = selectInputs(table, {
    ...options,
    expected: expectedColumns(checked),
  });
  const places = placesOf(table, x.rows, keptRows);
  checkedEncoded(
    checked.encoding?.inputs,
    x,
    (row, column) => `${table.source}, data row ${places[row] + 1}, column ${quoted(inputs[column])}`,
  );
  const predicted = predict(checked, x);
  const outputNames = checked.fittedTo?.outputs ?? genericNames("y", predicted.columns);
  const rows = toRows(predicted);
  let outputs: (number | null)[][] = rows;
  if (keptRows || table.emptyRows.length > 0) {
    outputs = Array.from({ length: rowCount + table.emptyRows.length }, () => outputNames.map(() => null));
    rows.forEach((values, k) => (outputs[places[k]] = values));
  }
  const outside = checked.fittedTo ? rowsOutside(x, checked.fittedTo.domain) : 0;
  const warning = `${counted(outside, "row lies", "rows lie")} outside the range that the network was fitted on, where it cannot be trusted.`;
  return { inputs, outputNames, outputs, notes: outside > 0 ? [...notes, warning] : notes };
}
