// From the command line's arguments to networks, tables and targets.

import { createReadStream, existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { buffer } from "node:stream/consumers";
import {
  InputError,
  type Model,
  type Network,
  readModel,
  readTable,
  type Table,
  type TableOptions,
  type Target,
} from "../index.ts";
import { checkFileSize } from "../model/limits.ts";
import { isClass, meanNetwork } from "../model/network-class.ts";
import { quoted } from "../model/text.ts";
import { STANDARD_INPUT } from "../target/problem.ts";
import { describeFileError } from "./file-error.ts";

export type TableFlags = Omit<TableOptions, "source">;

function splitReading<Flags extends TableFlags>(flags: Flags): [TableFlags, Omit<Flags, keyof TableFlags>] {
  const { decimal, sheet, skip, header, footer, missing, ...rest } = flags;
  return [{ decimal, sheet, skip, header, footer, missing }, rest];
}

/** Without the flags on how to read a table, which the library's commands do not take. */
export function withoutReading<Flags extends TableFlags>(flags: Flags): Omit<Flags, keyof TableFlags> {
  return splitReading(flags)[1];
}

export interface NetworkFlags {
  readonly activations?: readonly string[];
}

function nameOf(path: string): string {
  return path === "-" ? STANDARD_INPUT : path;
}

function readFile(path: string): Uint8Array {
  try {
    checkFileSize(statSync(path).size, path);
    return readFileSync(path);
  } catch (error) {
    throw describeFileError(error, "read", path);
  }
}

/** A file, a pipe or standard input, in pieces. A pipe has no size to check in advance. */
async function* streamOf(path: string): AsyncGenerator<Uint8Array> {
  let size = 0;
  try {
    if (path !== "-") checkFileSize(statSync(path).size, path);
    for await (const piece of path === "-" ? process.stdin : createReadStream(path, { highWaterMark: 1 << 17 })) {
      checkFileSize((size += (piece as Uint8Array).length), nameOf(path));
      yield piece;
    }
  } catch (error) {
    throw describeFileError(error, "read", nameOf(path));
  }
}

async function readBytes(path: string): Promise<Uint8Array> {
  return path !== "-" && (!existsSync(path) || statSync(path).isFile()) ? readFile(path) : buffer(streamOf(path));
}

export async function readText(path: string): Promise<string> {
  const { legacyHookDecode } = await import("@exodus/bytes/encoding-lite.js");
  return legacyHookDecode(await readBytes(path));
}

export async function loadTable(path: string, flags: TableFlags): Promise<Table> {
  if (/\.json$/i.test(path)) throw new InputError(`Expected a table, such as a CSV file, but ${path} is JSON.`);
  return readTable(streamOf(path), { ...splitReading(flags)[0], source: nameOf(path) });
}

/** True if the name looks like a file's, or there is such a file and no `domain` says that it is a formula. */
export function isFileName(text: string, domain?: unknown): boolean {
  const exists = domain === undefined && existsSync(text) && !statSync(text).isDirectory();
  return text === "-" || exists || /\.[a-z]{2,}$|^[./~]*\//i.test(text.replace(/\.pi$/i, ""));
}

export async function loadTarget(text: string, flags: TableFlags & { readonly domain?: unknown }): Promise<Target> {
  return isFileName(text, flags.domain) ? loadTable(text, flags) : text.trim();
}

/** Reads the files that a model names, each once, and none outside its folder. */
function filesBeside(model: string): (location: string) => Uint8Array | undefined {
  const files = new Map<string, Uint8Array>();
  return (location) => {
    const path = join(dirname(model), location);
    if (model === "-" || !existsSync(path)) return undefined;
    const real = realpathSync(path);
    const route = relative(realpathSync(dirname(model)), real);
    if (route.split(sep)[0] === ".." || isAbsolute(route) || !statSync(real).isFile())
      throw new InputError(`${quoted(location)} is not a file in the model's folder. Copy the data there.`);
    if (!files.has(real)) files.set(real, readFile(real));
    return files.get(real);
  };
}

export async function loadModel(path: string, { activations }: NetworkFlags): Promise<Model> {
  const best = join(path, "best.json");
  if (existsSync(best)) throw new InputError(`${path} is a study's folder. Use ${best}.`);
  return readModel(await readBytes(path), { source: nameOf(path), activations, externalData: filesBeside(path) });
}

export async function loadNetwork(path: string, flags: NetworkFlags): Promise<Network> {
  const model = await loadModel(path, flags);
  return isClass(model) ? meanNetwork(model) : model;
}
