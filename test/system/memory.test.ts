import { spawnSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import * as library from "../../src/library.ts";
import { scratch } from "../support/cli.ts";
import { ROOT, run, scratchFolder, writeFiles } from "./support/project.ts";

const CLI = join(ROOT, "dist/node/cli.js");

function folderForTest() {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("100,000 fits, their report and their rerun need under 128 MB of heap", async () => {
  const folder = folderForTest();
  const sweep = "--domain=0:1 --samples 16 --steps 2 --depths 1 --widths 1,2 --activations tanh --seeds 50000";
  const study = [CLI, "study", "x^2", ...sweep.split(" "), "--tolerance=0.5", "--no-shrink", "--out=long"];
  for (const _ of ["first", "again"]) await run(folder, process.execPath, "--max-old-space-size=128", ...study);
  expect(readFileSync(join(folder, "long/fits.csv"), "utf8").trim().split("\n")).toHaveLength(100_001);
});

const index = Buffer.from(JSON.stringify({ "0.weight": { dtype: "F64", shape: [1e6, 1e6], data_offsets: [0, 8e12] } }));
const OVERSIZED = {
  "huge.safetensors": Buffer.concat([Buffer.from([index.length, 0, 0, 0, 0, 0, 0, 0]), index]),
};

test.each([
  ["study x --domain=0:1 --depths 10 --widths 1..100", "use fewer --widths or --depths"],
  ["study x --domain=0:1 --samples 1e9", "Lower --samples"],
  ["analyze huge.safetensors x --domain=0:1", "1,000,000,000,000 numbers"],
])("%s is refused before memory is taken", async (line, message) => {
  const folder = folderForTest();
  writeFiles(folder, OVERSIZED);
  // Both the heap and WebAssembly's memory, in pages of 64 kB, are capped; so are the processor's seconds.
  const caps = ["-c", 'ulimit -t 5; exec "$@"', "-", process.execPath, "--max-old-space-size=48"];
  const refusal = run(folder, "bash", ...caps, "--wasm-max-mem-pages=256", CLI, ...line.split(" "));
  await expect(refusal).rejects.toMatchObject({ cause: { code: 2, stderr: expect.stringContaining(message) } });
});

/** Runs in a process of its own, so it refers to nothing outside itself. */
async function growthInBytes(lib) {
  const x = Array.from({ length: 20 }, (_, i) => i / 10 - 1);
  const data = lib.dataset(x, x.map(Math.exp));
  const small = { domain: [-1, 1], samples: 16, steps: 3 };
  const sweep = { ...small, depths: [1], widths: [1], seeds: 1, activations: ["tanh"], workers: 0, shrink: false };
  const { network } = await lib.fit("exp(x)", { ...small, hidden: [2] });
  const twins = lib.withParameters(network, [1, 1, 0, 0, 1, 0, 0]);
  const points = x.map((value) => [value, Math.abs(value)]);
  const [relu, matrix] = [lib.splineThrough(points), lib.hessian(network, data)];
  const [table, text] = [await lib.readTable("x\n1.5\n2\n"), JSON.stringify(network)];
  const lines = [];
  const journal = { lines: () => lines, append: (more) => lines.push(...more.split("\n")) };
  await lib.studyShard("exp(x)", [1, 1], { ...sweep, journal });
  const [saved, analysis] = [JSON.stringify(await lib.study("exp(x)", sweep)), await lib.analyze(network, data)];
  const calls = {
    ...Object.fromEntries(["gradient", "hessian", "gaussNewton", "analyze"].map((name) => [name, [network, data]])),
    ...Object.fromEntries(
      ["reduce", "flatten", "flops", "parameterCount", "foldScaling", "nonzeroCount", "randomEquivalent"].map(
        (name) => [name, [network]],
      ),
    ),
    align: [network, twins, data],
    curvatureOperator: [network, data],
    gaussNewtonSpectrum: [network, data],
    bound: [network, network, { domain: [0, 1e-3] }],
    compare: [network, twins],
    convert: [network, "onnx"],
    convertActivation: [network, "sigmoid"],
    dataset: [x, x],
    eigen: [matrix],
    eigenvalues: [matrix],
    fit: [data, { hidden: [2], steps: 3 }],
    flipUnit: [network, 0],
    jacobian: [network, x],
    knots: [relu],
    merge: [[["shard", journal]], { workers: 0 }],
    parseNetwork: [text],
    parseStudy: [saved],
    passWeight: [twins, 0, 1, [0.5]],
    path: [twins, twins],
    predict: [network, x],
    predictTable: [network, table],
    previewTable: ["x,y\n1,2\n"],
    readModel: [new TextEncoder().encode(text)],
    readNetwork: [new TextEncoder().encode(text)],
    readTable: ["x,y\n1.5,2\n2,3\n"],
    report: [analysis],
    rescaleUnit: [relu, 0, 2],
    shiftSilentUnit: [twins, 1, [2, 3]],
    shrink: [network, data, { effort: 1e-4, workers: 0 }],
    spline: [data],
    splineThrough: [points],
    study: ["exp(x)", sweep],
    studyShard: ["exp(x)", [1, 1], { ...sweep, journal: { lines: () => [], append() {} } }],
    swapUnits: [network, 0, 1],
    withParameters: [network, lib.flatten(twins)],
    writeCsv: [["x", "y"], points],
  };
  const [worker, { signal }] = [lib.createWorker(), new AbortController()];
  const heldAfter = async (rounds) => {
    for (let i = 0; i < rounds; i++) {
      for (const [name, args] of Object.entries(calls)) await lib[name](...args);
      await worker.fit(data, { hidden: [1], steps: 1, onProgress() {}, signal });
      // Weak maps grow to hold all that is made between two collections, and do not shrink again.
      if (i % 20 === 0) gc();
    }
    // Finalisers run between collections.
    for (let k = 0; k < 3; k++) await new Promise((resolve) => setTimeout(resolve, 100)).then(() => gc());
    return process.memoryUsage().heapUsed + process.memoryUsage().external;
  };
  // The first rounds compile the code.
  const before = await heldAfter(400);
  const growth = (await heldAfter(1000)) - before;
  worker.terminate();
  return { growth, called: Object.keys(calls).sort() };
}

test("a thousand calls of each library function leave memory flat", async () => {
  const script = `console.log(JSON.stringify(await (${growthInBytes.toString()})(await import("sloppynet"))))`;
  const output = await run(ROOT, process.execPath, "--expose-gc", "--input-type=module", "-e", script);
  const { growth, called } = JSON.parse(output);
  expect(called).toEqual([...Object.keys(library), "curvatureOperator"].sort());
  expect(growth).toBeLessThan(3e6);
});

const predicting = scratch();

test("predict needs little more memory than the numbers of 9,000,000 rows", () => {
  const { cwd, run, write } = predicting;
  write(
    "three.csv",
    `a,b,kind\n${Array.from({ length: 30 }, (_, i) => `${i % 3},${i % 7},${"xyz"[i % 3]}`).join("\n")}`,
  );
  run("fit three.csv --hidden 2 --out three.json");
  const block = Array.from({ length: 9000 }, (_, i) => `${Math.sqrt(i) / 50},${Math.log1p(i) / 2}\n`).join("");
  write("rows.csv", `a,b\n${block.repeat(1000)}`);
  const peak = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";
  const command = `"${process.execPath}" --import "${peak}" "${CLI}" predict three.json rows.csv | wc -l`;
  const { stdout, stderr } = spawnSync("sh", ["-c", command], { cwd, encoding: "utf8" });
  expect(Number(stdout)).toBe(9_000_001);
  expect(Number(stderr.trim().split("\n").at(-1))).toBeLessThan(400e6 / 1024);
});
