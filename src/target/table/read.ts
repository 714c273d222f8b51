import { getBOMEncoding, legacyHookDecode, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../model/errors.ts";
import { checkLimit } from "../../model/limits.ts";
import { TextSplitter } from "./split.ts";
import { PREVIEW, type Reading, type Table, type TablePreview } from "./table.ts";

export interface TableOptions extends Omit<Reading, "missing"> {
  /** The file's name, for messages. */
  readonly source?: string;
  /** More words, or numbers, that stand for a missing value. */
  readonly missing?: string | readonly (string | number)[];
}

// oxlint-disable-next-line no-control-regex
const BINARY = /[\x01-\x08]/;
/** Text is split this much at a time, so that it is never all in memory. */
const PIECE = 1 << 17;

/** Decodes a file's pieces in turn: as UTF-16 if its byte-order mark says so, and otherwise as UTF-8 or else Windows-1252. */
function decoder(): (piece: Uint8Array | string, isLast: boolean) => string {
  let wide: InstanceType<typeof TextDecoder> | null | undefined;
  let held = new Uint8Array();
  return (piece, isLast) => {
    if (typeof piece === "string") return piece.replace(/^\ufeff/, "");
    const bytes = new Uint8Array(held.length + piece.length);
    bytes.set(held);
    bytes.set(piece, held.length);
    // Only ASCII is sure to end a character.
    const end = isLast || wide ? bytes.length : bytes.findLastIndex((byte) => byte < 0x80) + 1;
    held = bytes.slice(end);
    if (wide === undefined && end > 0)
      wide = getBOMEncoding(bytes)?.startsWith("utf-16") ? new TextDecoder(getBOMEncoding(bytes)!) : null;
    if (wide) return wide.decode(bytes.subarray(0, end), { stream: true });
    const text = legacyHookDecode(bytes.subarray(0, end), "utf-8");
    return text.includes("\ufffd") ? legacyHookDecode(bytes.subarray(0, end), "windows-1252") : text;
  };
}

/** Reads delimited text, as people and spreadsheets write it, from pieces that may end anywhere. */
export async function parseText(
  pieces: AsyncIterable<Uint8Array | string> | Iterable<Uint8Array | string>,
  options: Reading & { readonly source: string },
): Promise<Table> {
  const [splitter, decode] = [new TextSplitter(options), decoder()];
  let size = 0;
  const add = (decoded: string): void => {
    // Some instruments pad their fields with NUL, and some end a file with Ctrl-Z.
    const text = decoded.replaceAll("\0", "").replace("\x1a", "");
    if (size === 0 && BINARY.test(text.slice(0, 4096)))
      throw new InputError(`${options.source} is not a text table. Save it as xlsx, or as CSV in UTF-8.`);
    size += decoded.length;
    splitter.add(text);
  };
  for await (const piece of pieces) {
    checkLimit("fileBytes", size + piece.length, `bytes in ${options.source}`, "Use fewer rows.");
    for (let at = 0; at < piece.length; at += PIECE) add(decode(piece.slice(at, at + PIECE), false));
  }
  add(decode(new Uint8Array(), true));
  return splitter.finish();
}

export function previewText(content: Uint8Array | string): TablePreview {
  const rows = decoder()(content.slice(0, PREVIEW.bytes), false)
    .split(/\r\n?|\n/)
    .flatMap((cell, k) => (cell.trim() ? { line: k + 1, cells: [cell.slice(0, PREVIEW.characters)] } : []));
  return { sheets: [], rows: rows.slice(0, PREVIEW.rows) };
}
