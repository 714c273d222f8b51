import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../model/errors.ts";
import { checkLimit } from "../../model/limits.ts";
import { buildTable } from "./build.ts";
import { splitText } from "./split.ts";
import { PREVIEW, type Reading, type Table, type TablePreview } from "./table.ts";

export interface TableOptions extends Omit<Reading, "missing"> {
  /** The file's name, for messages. */
  readonly source?: string;
  /** More words, or numbers, that stand for a missing value. */
  readonly missing?: string | readonly (string | number)[];
}

// oxlint-disable-next-line no-control-regex
const BINARY = /[\x01-\x08]/;

function decode(content: Uint8Array | string): string {
  if (typeof content === "string") return content.replace(/^\ufeff/, "");
  // A byte-order mark overrides the encoding that is asked for.
  const text = legacyHookDecode(content, "utf-8");
  return text.includes("\ufffd") ? legacyHookDecode(content, "windows-1252") : text;
}

/** Reads delimited text, as people and spreadsheets write it. */
export function parseTable(content: Uint8Array | string, options: Reading & Pick<TableOptions, "source"> = {}): Table {
  const { source = "The table" } = options;
  if (typeof content !== "string" && !ArrayBuffer.isView(content))
    throw new InputError(`${source} must be a string or a Uint8Array.`);
  checkLimit("fileBytes", content.length, `bytes in ${source}`, "Use fewer rows.");
  const decoded = decode(content);
  // Some instruments pad their fields with NUL, and some end a file with Ctrl-Z.
  const text = (decoded.includes("\0") ? decoded.replaceAll("\0", "") : decoded).replace("\x1a", "");
  if (BINARY.test(text.slice(0, 4096)))
    throw new InputError(`${source} is not a text table. Save it as xlsx, or as CSV in UTF-8.`);
  const { rows, delimiter } = splitText(text, { ...options, source });
  return buildTable(rows, { ...options, source, delimiter });
}

export function previewText(content: Uint8Array | string): TablePreview {
  const text = decode(content).slice(0, PREVIEW.bytes);
  const rows = text
    .split(/\r\n?|\n/)
    .flatMap((cell, k) => (cell.trim() ? { line: k + 1, cells: [cell.slice(0, PREVIEW.characters)] } : []));
  return { sheets: [], rows: rows.slice(0, PREVIEW.rows) };
}
