import { accessSync, constants, existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { InputError } from "../model/errors.ts";
import { describeFileError } from "./file-error.ts";

export interface OutputFlags {
  readonly json?: boolean;
  readonly out?: string;
  readonly force?: boolean;
}

/** Fails before any work is done if a file could not be written, or is there already and may not be replaced. */
export function checkWritable(path: string, force: boolean | undefined): void {
  if (path === "") throw new InputError("--out is empty. Give it a name.");
  if (existsSync(path) && statSync(path).isDirectory())
    throw new InputError(`${path} is a folder. Give --out a file name.`);
  if (existsSync(path) && !force)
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

/** Replaces the file in one step, so that a crash or a full disk never leaves half of it. */
export function saveFile(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, content, { flush: true });
    renameSync(draft, path);
  } catch (error) {
    if (existsSync(draft)) rmSync(draft);
    throw describeFileError(error, "write", path);
  }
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
