// Bundles the package after `asc` has compiled the core. The core and the workers go into the bundles as text,
// so that no bundler or server has a file to lose.

import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build, type BuildOptions, type Plugin } from "esbuild";

type Platform = "node" | "browser";

function embed(platform: Platform, name: string, text: string): void {
  mkdirSync(`build/${platform}`, { recursive: true });
  writeFileSync(`build/${platform}/${name}.js`, `export default ${JSON.stringify(text)};\n`);
}

/** The folders of the packages whose code is shipped. The core holds parts of AssemblyScript's standard library. */
const bundled = new Set(["node_modules/assemblyscript"]);

const recordBundled: Plugin = {
  name: "record-bundled",
  setup(bundler) {
    bundler.initialOptions.metafile = true;
    bundler.onEnd(({ metafile }) => {
      for (const input of Object.values(metafile?.outputs ?? {}).flatMap(({ inputs }) => Object.keys(inputs))) {
        const folder = /^(?!\(disabled\)).*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0];
        if (folder) bundled.add(folder);
      }
    });
  },
};

function notice(folder: string): string {
  const { name, version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice)/i.test(file))
    .map((file) => readFileSync(`${folder}/${file}`, "utf8").trim());
  if (texts.length === 0) texts.push(`By ${author?.name ?? author}. The package has no licence file of its own.`);
  return [`==== ${name} ${version} (${license}) ====`, ...texts].join("\n\n") + "\n";
}

function common(platform: Platform): BuildOptions {
  // In Node, too, a dependency's ES modules come first: only they shed their unused parts.
  const mainFields = platform === "node" ? ["module", "main"] : undefined;
  return {
    bundle: true,
    platform,
    mainFields,
    target: "es2023",
    minify: true,
    logLevel: "warning",
    plugins: [recordBundled],
  };
}

async function embedScript(platform: Platform, name: string, entry: string): Promise<string> {
  const { outputFiles } = await build({ ...common(platform), entryPoints: [entry], format: "iife", write: false });
  embed(platform, name, outputFiles[0].text);
  return outputFiles[0].text;
}

const LAB_POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; style-src 'unsafe-inline'; img-src data:";

/** The lab's own thread needs neither the worker's text in its code nor a second DOM, and both are slow to load. */
const LAB_MODULES: Record<string, string> = {
  "#embedded/library-worker": 'export default document.getElementById("worker").textContent;',
  "linkedom/worker":
    'export const parseHTML = (html) => ({ document: new DOMParser().parseFromString(html, "text/html") });',
};

const labModules: Plugin = {
  name: "lab-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path }) => (path in LAB_MODULES ? { path, namespace: "lab" } : undefined));
    bundler.onLoad({ filter: /./, namespace: "lab" }, ({ path }) => ({ contents: LAB_MODULES[path] }));
  },
};

/** esbuild escapes a closing script tag, but not the comment opener that can hide the real one from an HTML parser. */
function inertScript(id: string, script: string): string {
  return `<script type="text/plain" id="${id}">${script.replaceAll("<!--", "\\x3c!--")}</script>`;
}

/** The whole lab as one page. Its code starts from a blob, which browsers compile off the main thread. */
async function embedLab(worker: string): Promise<void> {
  const options = {
    ...common("browser"),
    plugins: [labModules, recordBundled],
    format: "iife",
    outdir: "build",
  } satisfies BuildOptions;
  const { outputFiles } = await build({ ...options, entryPoints: ["src/lab/main.tsx"], write: false });
  const [script, style] = [".js", ".css"].map((kind) => outputFiles.find(({ path }) => path.endsWith(kind))!.text);
  const page = `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${LAB_POLICY}"><link rel="icon" href="data:,">
<title>sloppynet lab</title><style>${style}</style></head><body><div id="lab">Loading the lab…</div>
${inertScript("worker", worker)}${inertScript("page", script)}<script>
const code = new Blob([document.getElementById("page").textContent], { type: "text/javascript" });
document.head.append(Object.assign(document.createElement("script"), { src: URL.createObjectURL(code) }));
</script></body></html>
`;
  embed("node", "lab", page);
}

/** Lets CommonJS dependencies reach Node's own modules from inside an ES module. */
const REQUIRE =
  'import { createRequire as newRequire } from "node:module"; const require = newRequire(import.meta.url);';

async function bundle(platform: Platform): Promise<void> {
  embed(platform, "core", readFileSync("build/core.wasm").toString("base64"));
  await embedScript(platform, "task-worker", "src/task-worker.ts");
  const worker = await embedScript(platform, "library-worker", "src/worker.ts");
  if (platform === "browser") await embedLab(worker);
  await build({
    ...common(platform),
    entryPoints: {
      index: "src/index.ts",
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

rmSync("dist", { recursive: true, force: true });
await bundle("browser");
await bundle("node");
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", [...bundled].map(notice).sort().join("\n"));
chmodSync("dist/node/cli.js", 0o755);
