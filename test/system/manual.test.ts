// Follows the manual, page by page, in an empty folder with the packed package.

import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { install, pack, snapshot } from "./support/package.ts";
import { ROOT, run, scratchFolder, writeFiles } from "./support/project.ts";

const scratch = scratchFolder();
const project = join(scratch, "project");
const installed = join(project, "node_modules/sloppynet");

beforeAll(async () => {
  await snapshot(join(scratch, "source"));
  writeFiles(project, { "package.json": '{ "private": true, "type": "module" }' });
  await install(project, await pack(join(scratch, "source")));
});
afterAll(() => rmSync(scratch, { recursive: true }));

const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

/** Blocks that set up or benchmark the repository itself are not for users of the package. */
const blocksOf = (page) =>
  [...readFileSync(join(ROOT, page), "utf8").matchAll(/```(\w+)\n(.*?)```/gs)]
    .map(([, language, code]) => ({ language, code }))
    .filter(({ code }) => !/\bnpm (ci|run)\b/.test(code));

const RUNNERS = {
  sh: (code) => ["bash", "-ec", `PATH="${project}/node_modules/.bin:$PATH"\n${code}`],
  js: (code) => [process.execPath, "--input-type=module", "-e", code],
  python: (code) => [process.env.PYTHON, "-c", code],
};

/** The files that a page takes for the reader's own. */
function supply(folder) {
  const rows = Array.from({ length: 40 }, (_, k) => [k % 7, 1 + k / 9, (k % 7) * Math.sqrt(1 + k / 9)]);
  writeFiles(folder, { "data.csv": ["speed,load,wear", ...rows].join("\n") });
  symlinkSync(join(installed, "examples"), join(folder, "examples"));
  cpSync(join(ROOT, "test/reference/models/onnx-defaults-small/model.onnx"), join(folder, "model.onnx"));
}

test.for(PAGES.filter((page) => blocksOf(page).some(({ language }) => language in RUNNERS)))(
  "%s works, and prints what it shows",
  async (page, { skip }) => {
    const blocks = blocksOf(page);
    skip(!process.env.PYTHON && blocks.some(({ language }) => language === "python"), "PYTHON must have PyTorch");
    const folder = join(project, page.replace(/\W/g, "-"));
    mkdirSync(folder);
    supply(folder);
    let printed = "";
    for (const { language, code } of blocks) {
      if (language in RUNNERS) printed = await run(folder, ...RUNNERS[language](code));
      const shown = language === "output" ? code.trim().split("\n") : [];
      expect(printed.split("\n").map((line) => line.trim())).toEqual(
        expect.arrayContaining(shown.map((line) => line.trim())),
      );
    }
  },
);

test.each(PAGES)("the links in %s lead somewhere in the package", (page) => {
  const links = [...readFileSync(join(ROOT, page), "utf8").matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
  const broken = links.filter(([, file, anchor]) => {
    const text = readFileSync(file ? join(installed, page, "..", file) : join(installed, page), "utf8");
    const headings = [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) => title.toLowerCase().replace(/\W+/g, "-"));
    return anchor && !headings.includes(anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
