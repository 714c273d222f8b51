// Bundles the package after `asc` has compiled the core. The core and the workers go into the bundles as text,
// so that no bundler or server has a file to lose.

import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { bundle, metafiles, type Platform } from "./bundle.ts";
import { labPage } from "./lab-page.ts";
import { noticesOf, packageNotice } from "./notices.ts";

function embed(platform: Platform, name: string, text: string): void {
  mkdirSync(`build/${platform}`, { recursive: true });
  writeFileSync(`build/${platform}/${name}.js`, `export default ${JSON.stringify(text)};\n`);
}

async function embedScript(platform: Platform, name: string, entry: string): Promise<string> {
  const { outputFiles } = await bundle(platform, name, { entryPoints: [entry], format: "iife", write: false });
  embed(platform, name, outputFiles![0].text);
  return outputFiles![0].text;
}

/** Lets CommonJS dependencies reach Node's own modules from inside an ES module. */
const REQUIRE =
  'import { createRequire as newRequire } from "node:module"; const require = newRequire(import.meta.url);';

async function buildFor(platform: Platform): Promise<void> {
  embed(platform, "core", readFileSync("build/core.wasm").toString("base64"));
  // A report runs no library, but Plot writes its own style sheet into each figure.
  embed(platform, "report-notices", packageNotice("node_modules/@observablehq/plot"));
  await embedScript(platform, "task-worker", "src/task-worker.ts");
  const worker = await embedScript(platform, "library-worker", "src/worker.ts");
  if (platform === "browser") embed("node", "lab", await labPage(worker));
  await bundle(platform, "package", {
    // One run for all the entries, so that they share one core and one class of each error.
    entryPoints: {
      index: "src/index.ts",
      core: "src/core.ts",
      worker: "src/worker.ts",
      figures: "src/figures.ts",
      ...(platform === "node" && { cli: "src/cli/main.ts" }),
    },
    format: "esm",
    splitting: true,
    outdir: `dist/${platform}`,
    banner: { js: platform === "node" ? REQUIRE : "" },
  });
}

for (const folder of ["dist", "build/meta"]) rmSync(folder, { recursive: true, force: true });
await buildFor("browser");
await buildFor("node");
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", noticesOf(metafiles()));
chmodSync("dist/node/cli.js", 0o755);
