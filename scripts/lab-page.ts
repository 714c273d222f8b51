import type { Plugin } from "esbuild";
import { inertText } from "../src/report/page/html.ts";
import { bundle, metafiles } from "./bundle.ts";
import { noticesOf } from "./notices.ts";

const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval' blob:; worker-src blob:; style-src 'unsafe-inline'; img-src data:";

/** The lab's own thread needs neither the worker's text in its code nor a second DOM, and both are slow to load. */
const MODULES: Record<string, string> = {
  "#embedded/library-worker": 'export default document.getElementById("worker").textContent;',
  linkedom: 'export const parseHTML = (html) => ({ document: new DOMParser().parseFromString(html, "text/html") });',
};

const labModules: Plugin = {
  name: "lab-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ path }) => (path in MODULES ? { path, namespace: "lab" } : undefined));
    bundler.onLoad({ filter: /./, namespace: "lab" }, ({ path }) => ({ contents: MODULES[path] }));
  },
};

/** The whole lab as one page. Its code starts from a blob, which browsers compile off the main thread. */
export async function labPage(worker: string): Promise<string> {
  const { outputFiles } = await bundle("browser", "lab", {
    entryPoints: ["src/lab/main.tsx"],
    plugins: [labModules],
    format: "iife",
    outdir: "build",
    write: false,
  });
  const [script, style] = [".js", ".css"].map((kind) => outputFiles!.find(({ path }) => path.endsWith(kind))!.text);
  const notices = noticesOf(metafiles(["browser-lab", "browser-library-worker", "browser-task-worker"]));
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}"><link rel="icon" href="data:,">
<title>sloppynet lab</title><style>${style}</style></head><body><div id="lab">Loading the lab…</div>
${inertText("worker", worker).text}${inertText("page", script).text}<script>
const code = new Blob([document.getElementById("page").textContent], { type: "text/javascript" });
document.head.append(Object.assign(document.createElement("script"), { src: URL.createObjectURL(code) }));
</script>
${inertText("third-party-notices", notices).text}</body></html>
`;
}
