import { extname } from "node:path";
import { convert, type ConvertOptions, EXPORT_FORMATS, InputError } from "../../index.ts";
import { loadNetwork, type NetworkFlags } from "../read.ts";
import { checkWritable, type OutputFlags, saveFile } from "../save.ts";
import { printJson, printNotes } from "../terminal.ts";

export async function run(path: string, flags: ConvertOptions & NetworkFlags & OutputFlags): Promise<void> {
  const { json, out = "", force, float32, name, domain } = flags;
  const format = EXPORT_FORMATS.find((known) => extname(out).toLowerCase() === `.${known}`);
  if (!format) throw new InputError(`Give --out a file name that ends in one of .${EXPORT_FORMATS.join(", .")}.`);
  checkWritable(out, force);
  const { content, ...result } = await convert(await loadNetwork(path, flags), format, { float32, name, domain });
  await saveFile(out, content);
  printNotes(result.notes);
  if (json) return printJson(result);
  const usage = result.usage ? [`It loads into ${result.usage}`] : [];
  console.log([...result.header, `Saved as ${out}`, ...usage].join("\n"));
}
