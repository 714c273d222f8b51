// Which files in a folder are an earlier study's own: those whose content follows from the study.json beside them.

import { createHash } from "node:crypto";
import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { join } from "node:path";
import { JSONParser } from "@streamparser/json";
import type { StudyFit } from "../index.ts";
import { LIMITS } from "../model/limits.ts";
import { readableJson } from "../model/text.ts";
import { fitRow } from "../report/fits-table.ts";
import { isStudyPage } from "../report/page/seal.ts";
import { hasOwnChecksum } from "../study/stored/checksum.ts";
import { csvPieces, csvRows, type CsvRow } from "../target/table/write.ts";

export interface EarlierResults {
  /** As study.json has them, unchecked. */
  readonly settings: unknown;
  readonly target: unknown;
  readonly checksum: unknown;
  /** Whether it went on beyond its sweep. */
  readonly grew: boolean;
  /** The names of its files that nobody has changed. */
  readonly own: readonly string[];
}

const ROWS_AT_ONCE = 500;

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

async function digestOf(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const piece of createReadStream(path)) hash.update(piece as Uint8Array);
  return hash.digest("hex");
}

/** Another release may have written other columns. */
async function columnsOf(path: string): Promise<string[]> {
  if (!isFile(path)) return [];
  const file = await open(path);
  const { buffer } = await file.read().finally(() => file.close());
  return buffer.toString().split("\n")[0].split(",");
}

/** Reads study.json as a stream, since its fits can be hundreds of megabytes. Null if it is not a whole study. */
async function scan(path: string, columns: readonly string[]): Promise<Map<string, unknown> | null> {
  const found = new Map<string, unknown>();
  const table = createHash("sha256").update([...csvPieces(columns, [])].join(""));
  const rows: CsvRow[] = [];
  const paths = [
    "$.format",
    "$.settings",
    "$.target",
    "$.checksum",
    "$.growth.rounds",
    "$.fits.*",
    "$.best.network",
    "$.smallest.network",
    "$.ensemble",
  ];
  const parser = new JSONParser({ paths, keepStack: false });
  parser.onValue = ({ value, key, stack }) => {
    const part = String(stack[1]?.key ?? key);
    if (part !== "fits") found.set(part, value);
    else if (rows.push(fitRow(value as unknown as StudyFit, columns)) === ROWS_AT_ONCE)
      table.update(csvRows(rows.splice(0)));
  };
  try {
    for await (const piece of createReadStream(path)) parser.write(piece as Uint8Array);
  } catch {
    return null;
  }
  if (!parser.isEnded || found.get("format") !== "sloppynet/study") return null;
  return found.set("fits", table.update(csvRows(rows)).digest("hex"));
}

export async function earlierResults(folder: string): Promise<EarlierResults | null> {
  const at = (name: string): string => join(folder, name);
  const study = isFile(at("study.json")) && (await scan(at("study.json"), await columnsOf(at("fits.csv"))));
  if (!study) return null;
  const textOf = (name: string): string =>
    isFile(at(name)) && statSync(at(name)).size <= LIMITS.fileBytes ? readFileSync(at(name), "utf8") : "";
  const holds = (name: string, part: string): boolean =>
    study.has(part) && textOf(name) === readableJson(study.get(part));
  const checks = {
    "study.json": !study.has("checksum") || (await hasOwnChecksum(createReadStream(at("study.json"), "utf8"))),
    "fits.csv": isFile(at("fits.csv")) && (await digestOf(at("fits.csv"))) === study.get("fits"),
    "best.json": holds("best.json", "best"),
    "smallest.json": holds("smallest.json", "smallest"),
    "class.json": holds("class.json", "ensemble"),
    "report.html": isStudyPage(textOf("report.html")),
  };
  return {
    settings: study.get("settings"),
    target: study.get("target"),
    checksum: study.get("checksum"),
    grew: Boolean(study.get("growth")),
    own: Object.entries(checks).flatMap(([name, isOwn]) => (isOwn ? name : [])),
  };
}
