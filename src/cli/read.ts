// From the command line's arguments to networks, tables and targets.

import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { InputError, type Network, parseNetwork, readTable, type Table, type Target } from "../index.ts";
import { checkLimit } from "../model/limits.ts";
import { fromJson } from "../model/schema.ts";
import { describeFileError } from "./file-error.ts";

export interface TableFlags {
  readonly decimal?: "." | ",";
  readonly sheet?: string;
}

export async function readBytes(path: string): Promise<Uint8Array> {
  if (path === "-") return buffer(process.stdin);
  try {
    checkLimit("fileBytes", statSync(path).size, `bytes in ${path}`, "Use a smaller file.");
    return readFileSync(path);
  } catch (error) {
    throw describeFileError(error, "read", path);
  }
}

export async function readText(path: string): Promise<string> {
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  return legacyHookDecode(await readBytes(path));
}

export async function loadTable(path: string, { decimal, sheet }: TableFlags): Promise<Table> {
  if (/\.json$/i.test(path)) throw new InputError(`Expected a table, such as a CSV file, but ${path} is JSON.`);
  return readTable(await readBytes(path), { source: path === "-" ? "standard input" : path, decimal, sheet });
}

/** True if there is a file of that name or the name looks like one; anything else is a formula. */
export function isFileName(text: string): boolean {
  const exists = existsSync(text) && !statSync(text).isDirectory();
  return text === "-" || exists || /\.[a-z]{2,}$|^[./~]*\//i.test(text.replace(/\.pi$/i, ""));
}

export async function loadTarget(text: string, flags: TableFlags): Promise<Target> {
  return isFileName(text) ? loadTable(text, flags) : text.trim();
}

/** A network file, or a command's JSON output that holds a network. */
export async function loadNetwork(path: string): Promise<Network> {
  const best = join(path, "best.json");
  if (existsSync(best)) throw new InputError(`${path} is a study's folder. Use ${best}.`);
  const json = fromJson(await readText(path), path) as {
    format?: unknown;
    network?: unknown;
  } | null;
  if (json?.format === "sloppynet/study")
    throw new InputError(`${path} is a whole study. Use the best.json beside it.`);
  return parseNetwork(json?.network ?? json, path);
}
