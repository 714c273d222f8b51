import * as v from "valibot";
import { InputError } from "../model/errors.ts";
import { checkFileSize } from "../model/limits.ts";
import { conform } from "../model/schema.ts";
import type { TableOptions } from "../target/table/read.ts";
import { READING, type Table, type TablePreview } from "../target/table/table.ts";
import type { CsvRow } from "../target/table/write.ts";

/** An xlsx file is a zip archive. */
function isWorkbook(content: unknown): content is Uint8Array {
  return content instanceof Uint8Array && [0x50, 0x4b, 3, 4].every((byte, i) => content[i] === byte);
}

/**
 * Reads a table as people save it, from text or from the bytes of a text or xlsx file. The result is a target.
 * Text that comes as a stream of bytes is never all in memory.
 */
export async function readTable(
  content: Uint8Array | string | AsyncIterable<Uint8Array>,
  given: TableOptions = {},
): Promise<Table> {
  const { source = "The table", ...reading } = conform(
    v.strictObject({ ...READING, source: v.optional(v.string()) }),
    given,
    "Bad option",
  );
  const isWhole = typeof content === "string" || content instanceof Uint8Array;
  if (!isWhole && !content?.[Symbol.asyncIterator])
    throw new InputError(`${source} must be a string, a Uint8Array or a stream of them.`);
  const stream = (async function* () {
    yield* isWhole ? [content] : content;
  })();
  const start = await stream.next();
  const first = start.done ? "" : start.value;
  if (isWorkbook(first)) {
    const pieces = [first];
    let size = first.length;
    for await (const piece of stream)
      checkFileSize((size += pieces[pieces.push(piece as Uint8Array) - 1].length), source);
    const bytes = isWhole ? first : new Uint8Array(await new Blob(pieces as BlobPart[]).arrayBuffer());
    return (await import("../target/table/workbook.ts")).parseWorkbook(bytes, { ...reading, source });
  }
  const pieces = (async function* () {
    yield first;
    yield* stream;
  })();
  return (await import("../target/table/read.ts")).parseText(pieces, { ...reading, source });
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
