// Where `fit` and `analyze` put their results.

import { extname, join } from "node:path";
import { type Analysis, type FitResult, report } from "../index.ts";
import { readableJson } from "../model/text.ts";
import { checkWritable, type OutputFlags, saveFile } from "./save.ts";

interface Destinations {
  readonly json?: string;
  readonly report?: string;
}

/** `--out` names a JSON file, a report, or a folder that gets both. Fails now if they cannot be written. */
export function destinations(
  flags: OutputFlags & { readonly report?: string },
  jsonName: string,
  withReport = true,
): Destinations {
  const { out, force } = flags;
  const kind = out ? extname(out).toLowerCase() : ".json";
  const inFolder = (name: string): string => join(out!, name);
  const paths =
    kind === ".json"
      ? { json: out }
      : kind === ".html"
        ? { report: out }
        : { json: inFolder(jsonName), report: withReport ? inFolder("report.html") : undefined };
  const chosen = { ...paths, report: flags.report ?? paths.report };
  for (const path of Object.values(chosen)) checkWritable(path, force);
  return chosen;
}

/** Returns the paths that were written. */
export async function saveResult(paths: Destinations, json: unknown, result: FitResult | Analysis): Promise<string[]> {
  if (paths.json !== undefined) await saveFile(paths.json, readableJson(json));
  if (paths.report !== undefined) await saveFile(paths.report, await report(result));
  return Object.values(paths).filter((path) => path !== undefined);
}
