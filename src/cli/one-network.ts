// Where `fit` and `analyze` put their results.

import { extname, join } from "node:path";
import { type Analysis, type FitResult, InputError, report } from "../index.ts";
import { readableJson } from "../model/text.ts";
import { type Content, type Destination, type OutputFlags, reserveAll, saveFiles } from "./save.ts";

interface Destinations {
  readonly json?: Destination;
  readonly report?: Destination;
}

/** `--out` names a JSON file, a report, or a folder that gets both. Fails now if they cannot be written. */
export function destinations(
  { out, force, report: named }: OutputFlags & { readonly report?: string },
  jsonName: string,
  withReport = true,
): Destinations {
  const kind = out ? extname(out).toLowerCase() : ".json";
  if (kind === ".html" && named !== undefined)
    throw new InputError("--out and --report both name a report. Give --out a folder or a .json file.");
  const json = kind === ".json" ? out : kind === ".html" ? undefined : join(out!, jsonName);
  const page =
    named ?? (kind === ".html" ? out : kind !== ".json" && withReport ? join(out!, "report.html") : undefined);
  if (page !== undefined && !withReport) throw new InputError("A report needs the geometry. Leave out --no-geometry.");
  const reserved = reserveAll(
    [json, page].filter((path) => path !== undefined),
    force,
  );
  return { json: reserved.find(({ path }) => path === json), report: reserved.find(({ path }) => path === page) };
}

/** Returns the paths that were written. */
export async function saveResult(to: Destinations, json: unknown, result: FitResult | Analysis): Promise<string[]> {
  const files: [Destination, Content][] = to.json ? [[to.json, readableJson(json)]] : [];
  if (to.report) files.push([to.report, await report(result)]);
  return saveFiles(files);
}
