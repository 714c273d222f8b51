import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { createServer } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { study } from "../../src/index.ts";
import { launchChromium, openPage, serve } from "./support/browser.ts";
import { IDENTITY_HESSIAN, SMALL_SWEEP } from "./support/cases.ts";
import { install, pack, snapshot } from "./support/package.ts";
import { ROOT, run, scratchFolder, writeFiles } from "./support/project.ts";

const OPTIONS = { ...SMALL_SWEEP, domain: "-pi:pi" };

const CONSUMER = {
  "package.json": '{ "private": true, "type": "module" }',
  "job.js": `
    import { createWorker, study } from "sloppynet";
    export async function job() {
      const { network, data } = ${JSON.stringify(IDENTITY_HESSIAN)};
      const worker = createWorker();
      const spectrum = [...(await worker.eigenvalues(await worker.hessian(network, data)))];
      worker.terminate();
      return JSON.stringify({ spectrum, study: await study("sin(x)", ${JSON.stringify(OPTIONS)}) });
    }`,
  "script.js": 'import { job } from "./job.js"; process.stdout.write(await job());',
  "index.html": '<!doctype html><body><script type="module" src="/page.js"></script>',
  "page.js": `
    import { job } from "./job.js";
    const textContent = await job().catch(String);
    document.body.append(Object.assign(document.createElement("output"), { textContent }));`,
  "core.html": '<!doctype html><body><script type="module" src="/core-page.js"></script>',
  "core-job.js": `
    import { hessian, predict } from "sloppynet/core";
    const { network, data } = ${JSON.stringify(IDENTITY_HESSIAN)};
    export default JSON.stringify([predict(network, [3]), [...hessian(network, data).data]]);`,
  "core-page.js": `
    import textContent from "./core-job.js";
    document.body.append(Object.assign(document.createElement("output"), { textContent }));`,
  "core-script.js": `
    import * as whole from "sloppynet";
    import * as core from "sloppynet/core";
    import result from "./core-job.js";
    console.log(result, Object.keys(core).filter((name) => core[name] !== whole[name]));`,
  "core.config.js": 'export default { build: { outDir: "small", rolldownOptions: { input: "core.html" } } };',
  "typed.ts": `
    import { createWorker, predict, study, type Study } from "sloppynet";
    import { hessian, type Matrix, type Network } from "sloppynet/core";
    import "sloppynet/worker";
    export const curvature = (network: Network): Matrix => hessian(network, { x: [0], y: [0] });
    const result: Study = await createWorker().study("sin(x)", { domain: "-1:1", activations: ["tanh"] });
    export const outputs: number[][] = predict(result.best!.network, [[0]]);
    // @ts-expect-error
    await study("sin(x)", { activations: ["no such activation"] });`,
};

const CORE_RESULT = "[[[3,6]],[1,0,0,1]]";

const scratch = scratchFolder();
const source = join(scratch, "source");
const tool = (name: string) => join(ROOT, "node_modules/.bin", name);
let expected: Awaited<ReturnType<typeof study>>;
let expectedJob: string;
let browser: Browser;

beforeAll(async () => {
  await snapshot(source);
  expected = await study("sin(x)", OPTIONS);
  expectedJob = JSON.stringify({ spectrum: [1, 1], study: expected });
  browser = await launchChromium();
});

afterAll(async () => {
  await browser?.close();
  rmSync(scratch, { recursive: true });
});

describe.each([
  { origin: "tarball", locate: () => pack(source) },
  { origin: "git", locate: async () => `git+${pathToFileURL(source).href}` },
])("installed from $origin", ({ origin, locate }) => {
  const folder = join(scratch, origin);
  const shownAt = async (url: string) => (await openPage(browser, url)).locator("output").textContent();

  beforeAll(async () => {
    writeFiles(folder, CONSUMER);
    await install(folder, await locate());
  });

  test("the command runs a study", async () => {
    const flags = "--domain=-pi:pi --depths 1 --widths 3,4 --seeds 2 --out result".split(" ");
    expect(await run(folder, "node_modules/.bin/sloppynet", "study", "sin(x)", ...flags)).toContain("winner");
    expect(JSON.parse(readFileSync(join(folder, "result/best.json"), "utf8"))).toEqual(expected.best!.network);
  });

  test("the library runs a study and a worker", async () => {
    expect(await run(folder, process.execPath, "script.js")).toBe(expectedJob);
  });

  // tsx scans each module with a lexer of its own, which some valid minified code defeats.
  test("the same under tsx", async () => {
    expect(await run(folder, tool("tsx"), "script.js")).toBe(expectedJob);
  });

  test.each([
    { project: "browser", module: "preserve", lib: ["es2023", "dom"], types: [] },
    { project: "Node", module: "nodenext", lib: ["es2023"], types: ["node"] },
  ])("the declarations compile in a strict $project project", async ({ module, lib, types }) => {
    const typeRoots = [join(ROOT, "node_modules/@types")];
    const compilerOptions = { module, lib, types, typeRoots, target: "es2023", strict: true, skipLibCheck: false };
    writeFiles(folder, { "tsconfig.json": JSON.stringify({ compilerOptions, files: ["typed.ts"] }) });
    expect(await run(folder, tool("tsc"), "--noEmit")).toBe("");
  });

  test("bundled packages come with their licences", () => {
    const notices = (root: string) => readFileSync(join(root, "dist/THIRD-PARTY-NOTICES.txt"), "utf8");
    expect(notices(join(folder, "node_modules/sloppynet"))).toBe(notices(ROOT));
  });

  test("the core's exports are the library's own, and run in Node", async () => {
    expect(await run(folder, process.execPath, "core-script.js")).toBe(`${CORE_RESULT} []\n`);
  });

  test("a page that uses only the core is under 200 kB, and works", async () => {
    await run(folder, tool("vite"), "build", "--config=core.config.js");
    const assets = join(folder, "small/assets");
    const bytes = readdirSync(assets).reduce((total, name) => total + statSync(join(assets, name)).size, 0);
    expect(bytes).toBeLessThan(200_000);
    expect(await shownAt(`${await serve(join(folder, "small"))}core.html`)).toBe(CORE_RESULT);
  });

  test("a page works in Vite's development server", async () => {
    const server = await createServer({ root: folder, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } });
    onTestFinished(() => server.close());
    await server.listen();
    expect(await shownAt(server.resolvedUrls!.local[0])).toBe(expectedJob);
  });

  test("a page built by Vite works from a sub-path", async () => {
    await run(folder, tool("vite"), "build", "--base=/some/where/", "--outDir=site/some/where");
    expect(await shownAt(`${await serve(join(folder, "site"))}some/where/`)).toBe(expectedJob);
  });
});
