// Writing results. A command reserves its files before it works, and saves them together before it prints.

import { randomBytes } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { basename, dirname, extname, join, relative, resolve, sep } from "node:path";
import { InputError } from "../model/errors.ts";
import { describeFileError } from "./file-error.ts";

export interface OutputFlags {
  readonly json?: boolean;
  readonly out?: string;
  readonly force?: boolean;
}

/** Long text comes in pieces, so that it is never all in memory. */
export type Content = string | Uint8Array | Iterable<string>;

/** A file that may be written. Only `reserve` makes one. */
export interface Destination {
  readonly path: string;
  /** What was there when it was reserved. */
  readonly stamp: string | null;
}

/** Changes whenever the file does; null if there is none. A link counts, even one that leads nowhere. */
export function stampOf(path: string): string | null {
  const entry = lstatSync(path, { throwIfNoEntry: false, bigint: true });
  return entry ? `${entry.ino} ${entry.size} ${entry.mtimeNs}` : null;
}

const DRAFT = /^\.(.*)\.sloppynet-[\da-f]{12}\.tmp$/;

/** A name for a file that is still being written, which no other program and no other run would choose. */
export function draftOf(path: string): string {
  return join(dirname(path), `.${basename(path).slice(0, 40)}.sloppynet-${randomBytes(6).toString("hex")}.tmp`);
}

/** Removes what a killed run had half written of these files. */
export function removeDrafts(folder: string, names: readonly string[]): void {
  for (const entry of readdirSync(folder))
    if (names.includes(DRAFT.exec(entry)?.[1] ?? "")) rmSync(join(folder, entry));
}

/** Writes a file where `path` will go, since permissions alone do not tell. Returns the path with its links resolved. */
export function probe(path: string): string {
  let folder = dirname(resolve(path));
  try {
    stampOf(path);
    while (stampOf(folder) === null) folder = dirname(folder);
    if (!statSync(folder).isDirectory())
      throw new InputError(`Cannot write ${path}: ${folder} is a file, not a folder.`);
    const trial = draftOf(join(folder, "trial"));
    try {
      writeFileSync(trial, "trial", { flag: "wx" });
    } finally {
      if (stampOf(trial)) rmSync(trial);
    }
    return join(realpathSync(folder), relative(folder, path));
  } catch (error) {
    throw describeFileError(error, "write", path);
  }
}

function reserveOne(path: string, mayReplace: boolean | undefined): Destination {
  const stamp = stampOf(path);
  const existing = stamp && statSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile())
    throw new InputError(`${path} is ${existing.isDirectory() ? "a folder" : "not a file"}. Give --out a file name.`);
  if (stamp && !mayReplace)
    throw new InputError(`${path} already exists. Choose another --out, or add --force to replace it.`);
  return { path, stamp };
}

/** Fails before any work is done if a file cannot be written, may not be replaced, or is in the way of another. */
export function reserveAll(paths: readonly string[], mayReplace: boolean | undefined): Destination[] {
  if (paths.includes("")) throw new InputError("The name of an output is empty. Give it one.");
  // Some file systems ignore letter case.
  const places = paths.map((path) => probe(path).toLowerCase() + sep);
  places.forEach((place, k) => {
    const other = places.findIndex((one, j) => j !== k && one.startsWith(place));
    if (other >= 0)
      throw new InputError(`${paths[k]} and ${paths[other]} would replace one another. Give each its own name.`);
  });
  return paths.map((path) => reserveOne(path, mayReplace));
}

export function reserve(path: string, force: boolean | undefined): Destination;
export function reserve(path: string | undefined, force: boolean | undefined): Destination | undefined;
export function reserve(path: string | undefined, force: boolean | undefined): Destination | undefined {
  return path === undefined ? undefined : reserveAll([path], force)[0];
}

/** name.json, name-2.json, name-3.json, … */
function* numbered(path: string): Generator<string, never> {
  const ending = extname(path);
  yield path;
  for (let count = 2; ; count++) yield `${path.slice(0, path.length - ending.length)}-${count}${ending}`;
}

/** A file that appeared or changed during the work is somebody else's, so the result goes beside it. */
function finalPath({ path, stamp }: Destination): string {
  if (stampOf(path) === stamp) return path;
  const names = numbered(path);
  for (;;) {
    const { value } = names.next();
    if (stampOf(value) === null) return value;
  }
}

/**
 * Replaces nothing before all are written, so that a crash or a full disk loses nothing. Then the `outdated` files go,
 * and the new ones take their places in order. Returns their paths.
 */
export async function saveFiles(
  files: readonly (readonly [Destination, Content])[],
  outdated: readonly Destination[] = [],
): Promise<string[]> {
  const drafts = files.map(([{ path }]) => draftOf(path));
  let current = "";
  try {
    for (const [k, [{ path }, content]] of files.entries()) {
      mkdirSync(dirname((current = path)), { recursive: true });
      await writeFile(drafts[k], content, { flag: "wx", flush: true });
    }
    const paths = files.map(([destination]) => finalPath(destination));
    for (const { path, stamp } of outdated) if (stamp && stampOf(path) === stamp) rmSync((current = path));
    paths.forEach((path, k) => renameSync(drafts[k], (current = path)));
    for (const [k, [{ path }]] of files.entries())
      if (path !== paths[k]) console.error(`Note: ${path} changed during the work, so the result is in ${paths[k]}.`);
    return paths;
  } catch (error) {
    for (const draft of drafts) if (stampOf(draft)) rmSync(draft);
    throw describeFileError(error, "write", current);
  }
}

/** Returns the path that was written, if there is a destination. */
export async function saveFile(destination: Destination | undefined, content: Content): Promise<string | undefined> {
  return destination && (await saveFiles([[destination, content]]))[0];
}

/** Makes the first of name, name-2, name-3, … that is not taken. */
export function newFolder(name: string): string {
  const names = numbered(name);
  for (;;) {
    const { value } = names.next();
    try {
      mkdirSync(value);
      return value;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw describeFileError(error, "create", value);
    }
  }
}
