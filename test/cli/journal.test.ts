import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";

const CLI = join(import.meta.dirname, "../../dist/node/cli.js");
const cwd = mkdtempSync(join(tmpdir(), "sloppynet-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const line = (flags, formula = "sin(x)") => [
  CLI,
  "study",
  formula,
  "--domain=-3:3",
  "--no-shrink",
  ...flags.split(" "),
];
const run = (flags, formula) => spawnSync(process.execPath, line(flags, formula), { cwd, encoding: "utf8" });
const read = (path) => readFileSync(join(cwd, path), "utf8");
const results = (folder) =>
  ["study.json", "fits.csv", "best.json", "report.html"].map((name) => read(join(folder, name)));

test("a second run is refused while the first lives; after a kill and a torn line it ends with the same bytes", async () => {
  const journal = join(cwd, "broken/journal.txt");
  const first = spawn(process.execPath, line("--out broken --workers 1"), { cwd });
  await expect.poll(() => statSync(journal).size, { timeout: 30_000, interval: 5 }).toBeGreaterThan(20_000);
  first.kill("SIGSTOP");
  const second = run("--out broken");
  first.kill("SIGKILL");
  await once(first, "exit");
  expect(second).toMatchObject({ status: 2, stderr: expect.stringContaining("Another run") });
  truncateSync(journal, statSync(journal).size - 40);
  expect([run("--out broken").status, run("--out whole").status]).toEqual([0, 0]);
  expect(results("broken")).toEqual(results("whole"));
});

test("a wider sweep reuses its fits, and other data or settings are never mixed in", () => {
  run("--out grown --depths 1 --widths 2,3 --seeds 1");
  run("--out grown --depths 1 --widths 2,3,4 --seeds 2");
  run("--out fresh --depths 1 --widths 2,3,4 --seeds 2");
  expect(results("grown")).toEqual(results("fresh"));
  expect(read("grown/journal.txt").trim().split("\n")).toHaveLength(1 + 3 * 3 * 2);
  const sweep = "--out grown --depths 1 --widths 2,3,4 --seeds 2";
  expect(run(sweep, "cos(x)")).toMatchObject({ status: 2, stderr: expect.stringContaining("other data") });
  expect(run(`${sweep} --steps 7`)).toMatchObject({ status: 2, stderr: expect.stringContaining("steps") });
  expect(run("--out grown --depths 1 --widths 2")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("widths"),
  });
  expect(results("grown")).toEqual(results("fresh"));
});

test("merged shards are a single run, and wrong sets of them are named", () => {
  const merge = (words) => spawnSync(process.execPath, [CLI, "merge", ...words.split(" ")], { cwd, encoding: "utf8" });
  const sweep = "--depths 1 --widths 2..5 --noise 0,0.02";
  for (const k of [1, 2, 3]) run(`${sweep} --shard ${k}/3 --out s${k}`);
  run(`${sweep} --shard 3/3 --seed 5 --out other`);
  run(`${sweep} --out single`);
  expect(merge("s3 s1 s2 --out merged").status).toBe(0);
  expect(results("merged")).toEqual(results("single"));
  const faults = {
    "s1 s3": "--shard 2/3",
    "s1 s2 s2": "both shard 2/3",
    "s1 s2 other": "other has other data",
    "s1 single": "not a finished shard",
  };
  for (const [folders, message] of Object.entries(faults))
    expect(merge(folders)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
