// One run at a time in a folder. The lock is a file that names its holder, who touches it to show that it lives.

import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, statSync, utimes, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { InputError } from "../model/errors.ts";
import { describeFileError } from "./file-error.ts";
import { draftOf } from "./save.ts";

const TOUCH_MS = 10_000;
/** Long enough for a shared file system's caches, and for clocks that differ a little. */
const SILENCE_MS = 120_000;

/** What tells a live process from a later one with its number; null if it has ended. */
function markOf(pid: number): string | null {
  try {
    if (process.platform !== "linux") return process.kill(pid, 0) && "live";
    // A killed process still takes signals until it is reaped, which in a container may be never. See proc(5).
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, startTime] = [fields[0], fields[19]];
    return state === "Z" ? null : startTime;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM" ? "live" : null;
  }
}

/** A process on another machine cannot be asked, so its silence must tell. */
function isHeld(path: string): boolean {
  const [pid, host, mark] = readFileSync(path, "utf8").split(" ");
  return host === hostname() ? markOf(Number(pid)) === mark : Date.now() - statSync(path).mtimeMs < SILENCE_MS;
}

/** Holds the folder until this process ends. A lock that a killed run left behind is taken over. */
export function lockFolder(folder: string): void {
  const path = join(folder, "lock");
  const draft = draftOf(path);
  try {
    mkdirSync(folder, { recursive: true });
    if (existsSync(path) && !isHeld(path)) rmSync(path);
    // A link appears whole or not at all, and fails if the name is taken.
    writeFileSync(draft, `${process.pid} ${hostname()} ${markOf(process.pid)}`);
    linkSync(draft, path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw describeFileError(error, "write", path);
    throw new InputError(
      `Another run is using ${folder}. Wait for it to end. If it was killed on another machine, wait two minutes, or delete ${path}.`,
    );
  } finally {
    rmSync(draft, { force: true });
  }
  setInterval(() => utimes(path, new Date(), new Date(), () => undefined), TOUCH_MS).unref();
  process.on("exit", () => rmSync(path, { force: true }));
}
