import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { parseStudy, report } from "../../index.ts";
import { examples } from "../flags.ts";
import { readText } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";

export function define(command: Command): void {
  command
    .argument("<study>", "a study.json, or its folder")
    .option("--out <file>", "where to save the report (default: report.html beside the study)")
    .option("--force", "replace an earlier report");
  examples(command, "report results --force");
}

export async function run(study: string, { out, force }: OutputFlags): Promise<void> {
  const path = existsSync(join(study, "study.json")) ? join(study, "study.json") : study;
  const result = parseStudy(await readText(path), path);
  const destination = reserve(out ?? join(dirname(path), "report.html"), force);
  console.log(`Saved as ${await saveFile(destination, await report(result))}`);
}
