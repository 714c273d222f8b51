import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseStudy, report } from "../../index.ts";
import { readText } from "../read.ts";
import { checkWritable, type OutputFlags, saveFile } from "../save.ts";

export async function run(study: string, { out, force }: OutputFlags): Promise<void> {
  const path = existsSync(join(study, "study.json")) ? join(study, "study.json") : study;
  const result = parseStudy(await readText(path), path);
  const destination = out ?? join(dirname(path), "report.html");
  checkWritable(destination, force);
  await saveFile(destination, await report(result));
  console.log(`Saved as ${destination}`);
}
