import type { Command } from "commander";
import { EXPORT_FORMATS } from "../../formats/write/index.ts";
import { examples, NETWORK_HELP, outputFlags } from "../flags.ts";
import { define } from "./define.ts";

export function defineConvert(program: Command): void {
  const command = define(
    program,
    "convert",
    "write a network as source code, ONNX or safetensors",
    () => import("../commands/convert.ts"),
  )
    .argument("<network>", NETWORK_HELP)
    .option("--float32", "write float32, and fail if that leaves the network's tolerance")
    .option("--name <name>", "the function's name (default: network)")
    .option("--domain <ranges>", "where to measure the error (default: where the network was fitted)");
  examples(
    outputFlags(command, ["file", `required; its extension is the format: ${EXPORT_FORMATS.join(", ")}`]),
    "convert smallest.json --out curve.c --name curve --float32",
    "convert best.json --out model.onnx",
  );
}
