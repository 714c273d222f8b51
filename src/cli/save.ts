import { accessSync, constants, existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../model/errors.ts";
import { describeFileError } from "./file-error.ts";

export interface OutputFlags {
  readonly json?: boolean;
  readonly out?: string;
  readonly force?: boolean;
}

/** Long text comes in pieces, so that it is never all in memory. */
export type Content = string | Uint8Array | Iterable<string>;

/** Fails before any work is done if a file could not be written, or is there already and may not be replaced. */
export function checkWritable(path: string | undefined, force: boolean | undefined): void {
  if (path === undefined) return;
  if (path === "") throw new InputError("--out is empty. Give it a name.");
  const existing = existsSync(path) ? statSync(path) : null;
  if (existing && !existing.isFile())
    throw new InputError(`${path} is ${existing.isDirectory() ? "a folder" : "not a file"}. Give --out a file name.`);
  if (existing && !force)
    throw new InputError(`${path} already exists. Choose another --out, or add --force to replace it.`);
  let folder = dirname(resolve(path));
  while (!existsSync(folder)) folder = dirname(folder);
  if (!statSync(folder).isDirectory()) throw new InputError(`Cannot write ${path}: ${folder} is a file, not a folder.`);
  try {
    accessSync(folder, constants.W_OK);
  } catch (error) {
    throw describeFileError(error, "write", path);
  }
}

const DRAFT_ENDING = /\.\d+\.tmp$/;

export function draftOf(path: string): string {
  return `${path}.${process.pid}.tmp`;
}

/** Replaces each file in one step, and none before all are written, so that a crash or a full disk loses nothing. */
export async function saveFiles(files: readonly (readonly [path: string, content: Content])[]): Promise<void> {
  let current = "";
  try {
    for (const [path, content] of files) {
      mkdirSync(dirname((current = path)), { recursive: true });
      await writeFile(draftOf(path), content, { flush: true });
    }
    for (const [path] of files) renameSync(draftOf(path), (current = path));
  } catch (error) {
    for (const [path] of files) if (existsSync(draftOf(path))) rmSync(draftOf(path));
    throw describeFileError(error, "write", current);
  }
}

export function saveFile(path: string, content: Content): Promise<void> {
  return saveFiles([[path, content]]);
}

/** Removes what a killed run had half written of these files. */
export function removeDrafts(folder: string, names: readonly string[]): void {
  for (const entry of readdirSync(folder))
    if (DRAFT_ENDING.test(entry) && names.includes(entry.replace(DRAFT_ENDING, ""))) rmSync(join(folder, entry));
}

/** Makes the first of name, name-2, name-3, … that is not taken. */
export function newFolder(name: string): string {
  for (let count = 1; ; count++) {
    const path = count === 1 ? name : `${name}-${count}`;
    try {
      mkdirSync(path);
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw describeFileError(error, "create", path);
    }
  }
}
