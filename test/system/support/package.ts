// The package as users get it.

import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run } from "./project.ts";

/** Makes a repository of the working files: it has uncommitted changes too, and building it leaves our dist/ alone. */
export async function snapshot(source: string) {
  const names = await run(ROOT, "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard");
  for (const name of names.split("\0")) {
    if (name && existsSync(join(ROOT, name))) cpSync(join(ROOT, name), join(source, name));
  }
  await run(source, "git", "init");
  await run(source, "git", "add", ".");
  await run(source, "git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "Snapshot");
}

/** The path of a snapshot's tarball. */
export async function pack(source: string) {
  symlinkSync(join(ROOT, "node_modules"), join(source, "node_modules"));
  const printed = await run(source, "npm", "pack", "--pack-destination", "..");
  return join(source, "..", printed.trim().split("\n").at(-1)!);
}

export const install = (folder: string, location: string) =>
  run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", location);
