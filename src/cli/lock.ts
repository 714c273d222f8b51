// One run at a time in a folder. The lock is a file that names its holder, who touches it to show that it lives.

import { linkSync, lstatSync, mkdirSync, readFileSync, rmSync, utimes, writeFileSync } from "node:fs";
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

const HOLDER = /^(\d+) (\S+)(?: (\d+|live))?$/;

type State = "free" | "held" | "abandoned" | "not a lock";

function stateOf(path: string): State {
  try {
    const entry = lstatSync(path);
    const [, pid, host, mark] = (entry.isFile() && entry.size < 512 && HOLDER.exec(readFileSync(path, "utf8"))) || [];
    if (!pid) return "not a lock";
    // A process on another machine cannot be asked, so its silence must tell.
    const lives = host === hostname() ? markOf(Number(pid)) === mark : Date.now() - entry.mtimeMs < SILENCE_MS;
    return lives ? "held" : "abandoned";
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return "free";
    throw error;
  }
}

/** Puts `claim` at `path`, unless a living run is there. */
function acquire(claim: string, path: string): boolean {
  for (;;) {
    try {
      // A link appears whole or not at all, and fails if the name is taken.
      linkSync(claim, path);
      return true;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    }
    const state = stateOf(path);
    if (state === "not a lock")
      throw new InputError(
        `${path} is not sloppynet's, and a study needs that name. Move it, or choose another --out.`,
      );
    if (state === "held") return false;
    if (state === "free") continue;
    // Clearing an abandoned lock is itself locked. Otherwise a second run that saw it could clear the first run's new one.
    const guard = `${path}.takeover`;
    if (!acquire(claim, guard)) return false;
    if (stateOf(path) === "abandoned") rmSync(path);
    rmSync(guard);
  }
}

/** Holds the folder until this process ends. A lock that a killed run left behind is taken over. */
export function lockFolder(folder: string): void {
  const path = join(folder, "lock");
  const [claim, holder] = [draftOf(path), `${process.pid} ${hostname()} ${markOf(process.pid)}`];
  try {
    mkdirSync(folder, { recursive: true });
    writeFileSync(claim, holder, { flag: "wx" });
    if (!acquire(claim, path)) {
      throw new InputError(
        `Another run is using ${folder}. Wait for it to end. If it was killed on another machine, wait two minutes, or delete ${path}.`,
      );
    }
  } catch (error) {
    throw describeFileError(error, "write", path);
  } finally {
    rmSync(claim, { force: true });
  }
  setInterval(() => utimes(path, new Date(), new Date(), () => undefined), TOUCH_MS).unref();
  process.on("exit", () => {
    if (stateOf(path) === "held" && readFileSync(path, "utf8") === holder) rmSync(path);
  });
}
