// Runs the manual's commands and snippets, page by page, as a new user would.

import { mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ROOT, run, scratchFolder, writeFiles } from "./support/project.ts";

const PAGES = [
  "README.md",
  ...["commands", "library", "shrinking", "equivalence", "lab"].map((name) => `docs/${name}.md`),
];

test.each(PAGES)("%s", async (page) => {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/sloppynet"));
  symlinkSync(join(ROOT, "dist/node/cli.js"), join(folder, "sloppynet"));
  const blocks = [...readFileSync(join(ROOT, page), "utf8").matchAll(/```(sh|js)\n(.*?)```/gs)].filter(
    ([, , code]) => !code.startsWith("npm"),
  );
  expect(blocks.length).toBeGreaterThan(0);
  for (const [, language, code] of blocks) {
    writeFiles(folder, { "snippet.mjs": code });
    const command =
      language === "js" ? [process.execPath, "snippet.mjs"] : ["bash", "-ec", `PATH="$PWD:$PATH"\n${code}`];
    await run(folder, ...command);
  }
});

test("a thousand calls of each library function leave memory flat", async () => {
  const script = `
    import * as lib from "sloppynet";
    const x = Array.from({ length: 40 }, (_, i) => i / 20 - 1);
    const data = lib.dataset(x, x.map(Math.exp));
    const small = { domain: [-1, 1], samples: 16, steps: 3 };
    const { network } = await lib.fit("exp(x)", { ...small, hidden: [2] });
    const matrix = lib.hessian(network, data);
    const calls = [
      ...["gradient", "hessian", "gaussNewton", "analyze"].map((name) => () => lib[name](network, data)),
      ...["predict", "jacobian"].map((name) => () => lib[name](network, x)),
      ...["eigen", "eigenvalues"].map((name) => () => lib[name](matrix)),
      ...["compare", "path", "bound"].map((name) => () => lib[name](network, network, ...(name === "bound" ? [{ domain: [0, 1e-3] }] : []))),
      () => lib.reduce(network),
      () => lib.convert(network, "json"),
      () => lib.spline(data),
      () => lib.readTable("x,y\\n1.5,2\\n2,3\\n"),
      () => lib.fit(data, { hidden: [2], steps: 3 }),
      () => lib.study("exp(x)", { ...small, depths: [1], widths: [1], seeds: 1, activations: ["tanh"], workers: 0, shrink: false }),
    ];
    const heldAfter = async (rounds) => {
      for (let i = 0; i < rounds; i++) for (const call of calls) await call();
      gc();
      gc();
      return process.memoryUsage().heapUsed + process.memoryUsage().external;
    };
    const before = await heldAfter(200);
    console.log((await heldAfter(1000)) - before);`;
  expect(Number(await run(ROOT, process.execPath, "--expose-gc", "--input-type=module", "-e", script))).toBeLessThan(
    3e6,
  );
});
