// esbuild with the project's settings. Each run leaves its metafile in build/meta, as the record of what is shipped.

import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build, type BuildOptions, type BuildResult, type Metafile } from "esbuild";

export type Platform = "node" | "browser";

const RECORDS = "build/meta";

export async function bundle(platform: Platform, name: string, options: BuildOptions): Promise<BuildResult> {
  const result = await build({
    bundle: true,
    platform,
    // In Node, too, a dependency's ES modules come first: only they shed their unused parts.
    mainFields: platform === "node" ? ["module", "main"] : undefined,
    // Otherwise linkedom would look for this native package in the user's project. No figure needs it.
    alias: { canvas: "./node_modules/linkedom/commonjs/canvas-shim.cjs" },
    target: "es2025",
    minify: true,
    logLevel: "warning",
    ...options,
    metafile: true,
  });
  mkdirSync(RECORDS, { recursive: true });
  writeFileSync(`${RECORDS}/${platform}-${name}.json`, JSON.stringify(result.metafile));
  return result;
}

/** The metafiles of the named bundles, such as "browser-lab", or else of all. */
export function metafiles(names?: readonly string[]): Metafile[] {
  const files = names?.map((name) => `${name}.json`) ?? readdirSync(RECORDS);
  return files.map((file) => JSON.parse(readFileSync(`${RECORDS}/${file}`, "utf8")) as Metafile);
}
