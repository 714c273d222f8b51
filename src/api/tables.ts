import * as v from "valibot";
import { decodedOutputs } from "../engine/encode.ts";
import { outputsOf } from "../engine/passes.ts";
import { bandAround, meanAndSpread } from "../fit/band.ts";
import { labelOf, likeliest } from "../model/classes.ts";
import { InputError } from "../model/errors.ts";
import { firstNonFinite, type Matrix, toRows } from "../model/matrix.ts";
import { refuseLink } from "../model/network.ts";
import { isClass, type Model, parseClass } from "../model/network-class.ts";
import { parseNetwork } from "../model/parse-network.ts";
import { conform, positive, unchecked } from "../model/schema.ts";
import type { Range } from "../model/statistics.ts";
import { counted, quoted } from "../model/text.ts";
import { genericNames } from "../target/problem.ts";
import { expectedColumns } from "../target/tabulated.ts";
import type { TableOptions } from "../target/table/read.ts";
import { type ColumnChoice, selectInputs } from "../target/table/select.ts";
import { READING, type Table, type TablePreview } from "../target/table/table.ts";
import type { CsvRow } from "../target/table/write.ts";
import { checkedEncoded } from "./primitives.ts";

/** An xlsx file is a zip archive. */
function isWorkbook(content: Uint8Array | string): content is Uint8Array {
  return content instanceof Uint8Array && [0x50, 0x4b, 3, 4].every((byte, i) => content[i] === byte);
}

/** Reads a table as people save it, from the bytes of a text or xlsx file, or from text. The result is a target. */
export async function readTable(content: Uint8Array | string, given: TableOptions = {}): Promise<Table> {
  const options = conform(v.strictObject({ ...READING, source: v.optional(v.string()) }), given, "Bad option");
  if (isWorkbook(content)) return (await import("../target/table/workbook.ts")).parseWorkbook(content, options);
  return (await import("../target/table/read.ts")).parseTable(content, options);
}

/** The top of a file as it stands, to choose the options of `readTable` by. */
export async function previewTable(
  content: Uint8Array | string,
  { sheet, source = "The table" }: Pick<TableOptions, "sheet" | "source"> = {},
): Promise<TablePreview> {
  if (isWorkbook(content)) return (await import("../target/table/workbook.ts")).previewWorkbook(content, sheet, source);
  return (await import("../target/table/read.ts")).previewText(content);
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
  /** For a classifier, whose outputs are probabilities: each row's likeliest label, or its number if it has no name. */
  readonly labels?: (string | number | null)[];
  /** With `band`: the ends of the interval in which a new observation should fall, laid out as `outputs`. */
  readonly lower?: (number | null)[][];
  readonly upper?: (number | null)[][];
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

const PREDICT_OPTIONS = v.object({
  inputs: unchecked<ColumnChoice>(),
  band: v.optional(v.pipe(positive, v.ltValue(1, "must be a fraction under 1, such as 0.95"))),
});

/** Predicts for each row of a table. Columns are matched by the names saved with the network, unless chosen. */
export function predictTable(
  model: Model,
  table: Table,
  options: { readonly inputs?: ColumnChoice; readonly band?: number } = {},
): Prediction {
  const { inputs: chosen, band } = conform(PREDICT_OPTIONS, options, "Bad option");
  const whole = isClass(model) ? parseClass(model) : parseNetwork(model);
  const members = isClass(whole) ? whole.members : [whole];
  const [first] = members;
  const calibration = whole.accuracy?.calibration;
  if (band) refuseLink(first, "and its probabilities already say how sure it is. Leave out --band.");
  if (band && !calibration) {
    throw new InputError(
      "This network has no held-out errors to make a band from. Use class.json, best.json or smallest.json from a study of a table, or of a formula with --noise.",
    );
  }
  const { x, inputs, notes, keptRows, rowCount } = selectInputs(table, {
    inputs: chosen,
    expected: expectedColumns(first),
  });
  const places = placesOf(table, x.rows, keptRows);
  const points = checkedEncoded(
    first.encoding?.inputs,
    x,
    (row, column) => `${table.source}, data row ${places[row] + 1}, column ${quoted(inputs[column])}`,
  );
  const laidOut = (values: Matrix): (number | null)[][] => {
    const bad = firstNonFinite(values.data);
    if (bad >= 0)
      throw new InputError(
        `${table.source}, data row ${places[Math.floor(bad / values.columns)] + 1}: the result overflows. Check the inputs' units.`,
      );
    const rows = toRows(values);
    if (!keptRows && table.emptyRows.length === 0) return rows;
    const all = Array.from({ length: rowCount + table.emptyRows.length }, () => rows[0].map((): number | null => null));
    rows.forEach((row, k) => (all[places[k]] = row));
    return all;
  };
  const { mean, spread } = meanAndSpread(members.map((member) => outputsOf(member, points)));
  const outputs = laidOut(decodedOutputs(first.encoding, mean));
  const link = first.encoding?.link;
  const indexes = link && laidOut({ rows: mean.rows, columns: 1, data: Float64Array.from(likeliest(mean, 0)) });
  const [lower, upper] = band
    ? bandAround({ mean, spread }, points, band, calibration!, first.encoding).map(laidOut)
    : [];
  const outside = first.fittedTo ? rowsOutside(x, first.fittedTo.domain) : 0;
  const warning = `${counted(outside, "row lies", "rows lie")} outside the range that the network was fitted on, where it cannot be trusted.`;
  return {
    inputs,
    outputNames: first.fittedTo?.outputs ?? genericNames("y", mean.columns),
    outputs,
    ...(indexes && { labels: indexes.map(([index]) => (index === null ? null : labelOf(link, index))) }),
    ...(band && { lower, upper }),
    notes: outside > 0 ? [...notes, warning] : notes,
  };
}
