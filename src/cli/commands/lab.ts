import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { Command } from "commander";
import page from "#embedded/lab";
import { InputError } from "../../model/errors.ts";
import { describeFileError } from "../file-error.ts";
import { examples } from "../flags.ts";
import { type OutputFlags, reserve, saveFile } from "../save.ts";
import { number } from "../values.ts";

export function define(command: Command): void {
  command
    .option("--port <n>", "the port on this machine's loopback address (default: any that is free)", number)
    .option("--out <file>", "write the lab as one HTML file, instead of serving it")
    .option("--force", "replace an earlier file");
  examples(command, "lab", "lab --out lab.html");
}

const LOOPBACK = "127.0.0.1";

async function serve(port: number): Promise<void> {
  if (!Number.isInteger(port) || port < 0 || port > 65_535)
    throw new InputError(`--port must be a whole number up to 65535, not ${port}.`);
  const server = createServer((request, response) => {
    const found = request.url?.split("?")[0] === "/" && (request.method === "GET" || request.method === "HEAD");
    response.writeHead(found ? 200 : 404, { "content-type": `text/${found ? "html" : "plain"}; charset=utf-8` });
    response.end(found ? page : "Not found");
  });
  await once(server.listen(port, LOOPBACK), "listening").catch((error: unknown) => {
    throw describeFileError(error, "listen on", `port ${port}`);
  });
  console.log(`The lab is at http://${LOOPBACK}:${(server.address() as AddressInfo).port}/ (Ctrl-C stops it).`);
}

export async function run({ out, force, port = 0 }: OutputFlags & { readonly port?: number }): Promise<void> {
  if (out === undefined) return serve(port);
  const destination = reserve(out, force);
  const saved = await saveFile(destination, page);
  console.log(`Saved as ${saved}, which works offline and on any static host.`);
}
