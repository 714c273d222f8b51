import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { type Browser, chromium } from "playwright-core";
import { onTestFinished } from "vitest";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".css": "text/css",
  ".json": "application/json",
  ".svg": "image/svg+xml",
};

export function onPath(program: string) {
  const path = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((one) => existsSync(one));
  if (!path) throw new Error(`These tests need ${program} on PATH.`);
  return path;
}

/** The caller closes it. */
export function launchChromium() {
  return chromium.launch({ executablePath: onPath("chromium"), args: ["--disable-gpu", "--disable-quic"] });
}

interface Site {
  /** Texts to serve before the folder's files, by their path from its top. */
  files?: Record<string, string>;
  headers?: Record<string, string>;
}

/** Serves a folder on loopback until the test ends. Returns its address, which ends in a slash. */
export async function serve(folder: string, { files = {}, headers = {} }: Site = {}) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url!, "http://127.0.0.1").pathname.replace(/\/$/, "/index.html").slice(1);
    const body = files[path] ?? (await readFile(join(folder, path)).catch(() => null));
    const type = TYPES[extname(path)] ?? "application/octet-stream";
    response.writeHead(body === null ? 404 : 200, { "content-type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
}

/** Opens a page until the test ends. An uncaught error in the page fails the test. */
export async function openPage(browser: Browser, url: string) {
  const page = await browser.newPage();
  const errors: Error[] = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await page.close();
    if (errors.length > 0) throw errors[0];
  });
  await page.goto(url);
  return page;
}
