import { extname } from "node:path";
import type { Command } from "commander";
import { convert, type ConvertOptions, EXPORT_FORMATS, InputError } from "../../index.ts";
import { nonzeroCount } from "../../model/scaling.ts";
import { chebyshevSentences } from "../../report/wording.ts";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { loadNetwork, type NetworkFlags } from "../read.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { printJson, printNotes, withProgress } from "../terminal.ts";

export function define(command: Command): void {
  command
    .argument("<network>", NETWORK_HELP)
    .option("--float32", "write float32, and fail if that leaves the network's tolerance")
    .option("--clamp", "make the code hold its inputs to the domain")
    .option("--name <name>", "the function's name (default: network)")
    .option("--domain <ranges>", "where to measure the error (default: where the network was fitted)");
  examples(
    outputFlags(command, ["file", `required; its extension is the format: ${EXPORT_FORMATS.join(", ")}`]),
    "convert smallest.json --out curve.c --name curve --float32",
    "convert best.json --out model.onnx",
  );
}

export async function run(path: string, flags: ConvertOptions & NetworkFlags & OutputFlags): Promise<void> {
  const { json, out = "", force, float32, clamp, name, domain } = flags;
  const format = EXPORT_FORMATS.find((known) => extname(out).toLowerCase() === `.${known}`);
  if (!format) throw new InputError(`Give --out a file name that ends in one of .${EXPORT_FORMATS.join(", .")}.`);
  const destination = reserve(out, force);
  const network = await loadNetwork(path, flags);
  const options = { float32, clamp, name, domain, source: path };
  const { content, ...result } = await withProgress((onProgress) =>
    convert(network, format, { ...options, onProgress }),
  );
  const saved = await saveFile(destination, content);
  printNotes(result.notes);
  if (json) return printJson(result);
  const usage = result.usage ? [`It loads into ${result.usage}`] : [];
  console.log(
    [
      ...result.header,
      ...chebyshevSentences(result.chebyshev, nonzeroCount(network)),
      `Saved as ${saved}`,
      ...usage,
    ].join("\n"),
  );
}
