import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../model/errors.ts";
import { checkLimit } from "../../model/limits.ts";
import { quoted } from "../../model/text.ts";
import { buildTable } from "./build.ts";
import { splitText } from "./split.ts";
import type { DecimalMark, Table } from "./table.ts";

export interface TableOptions {
  /** The file's name, for messages. */
  readonly source?: string;
  /** Settles what 1,234 and 1.234 mean. */
  readonly decimal?: DecimalMark;
  /** For a workbook: a sheet's name, or its number from 1. */
  readonly sheet?: string | number;
}

// oxlint-disable-next-line no-control-regex
const BINARY = /[\0-\x08]/;

function decode(content: Uint8Array | string): string {
  if (typeof content === "string") return content.replace(/^\ufeff/, "");
  // A byte-order mark overrides the encoding that is asked for.
  const text = legacyHookDecode(content, "utf-8");
  return text.includes("\ufffd") ? legacyHookDecode(content, "windows-1252") : text;
}

/** Reads delimited text, as people and spreadsheets write it. */
export function parseTable(content: Uint8Array | string, options: TableOptions = {}): Table {
  const { source = "The table", decimal } = options;
  if (typeof content !== "string" && !ArrayBuffer.isView(content))
    throw new InputError(`${source} must be a string or a Uint8Array.`);
  if (decimal !== undefined && decimal !== "." && decimal !== ",") {
    throw new InputError(`The decimal mark must be "." or ",", not ${quoted(String(decimal))}.`);
  }
  checkLimit("fileBytes", content.length, `bytes in ${source}`, "Use fewer rows.");
  const text = decode(content);
  if (BINARY.test(text.slice(0, 4096)))
    throw new InputError(`${source} is not a text table. Save it as xlsx, or as CSV in UTF-8.`);
  const { rows, delimiter } = splitText(text, { source, decimal });
  return buildTable(rows, { source, decimal, delimiter });
}
