import { spawn, spawnSync } from "node:child_process";
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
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
  // The test does not yield, so the killed run is still not reaped when the next one starts.
  first.kill("SIGKILL");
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
  expect(run(sweep, "cos(x)")).toMatchObject({ status: 2, stderr: expect.stringContaining("another target") });
  expect(run(`${sweep} --steps 7`)).toMatchObject({ status: 2, stderr: expect.stringContaining("steps") });
  expect(run("--out grown --depths 1 --widths 2")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("widths"),
  });
  expect(results("grown")).toEqual(results("fresh"));
});

test("a default sweep can be widened, and --force keeps the fits that still apply", () => {
  const sweep = "--out forced --depths 1 --seeds 1 --activations tanh --steps 5";
  const journalled = () => read("forced/journal.txt").trim().split("\n").length - 1;
  run(sweep);
  expect([run(`${sweep} --widths 1..16`).stderr, journalled()]).toEqual(["", 16]);
  expect(run(`${sweep} --widths 2 --tolerance 0.5`).stderr).toContain("--force");
  expect([run(`${sweep} --widths 2 --tolerance 0.5 --force`).status, journalled()]).toEqual([0, 16]);
  expect([run(`${sweep} --widths 2 --tolerance 0.5 --force`, "x^2").status, journalled()]).toEqual([0, 1]);
});

// A limit on a file's size fails a write part-way, as a full disk does. It is in blocks of 1,024 bytes.
test.skipIf(process.platform === "win32").each([
  ["the journal", 20, "journal.txt"],
  ["the results", 120, "report.html"],
])("when there is no room for %s, nothing is lost and the same command carries on", (_, blocks, name) => {
  const [folder, sweep] = [`full-${blocks}`, "--depths 1 --widths 2..5 --seeds"];
  run(`${sweep} 1 --out ${folder}`);
  const earlier = results(folder);
  const limited = [
    "-c",
    `ulimit -f ${blocks}; exec "$@"`,
    "-",
    process.execPath,
    ...line(`${sweep} 3 --out ${folder}`),
  ];
  const { status, stderr } = spawnSync("bash", limited, { cwd, encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(`^sloppynet: Cannot write ${folder}/${name}: .*\n$`)]);
  expect(results(folder)).toEqual(earlier);
  writeFileSync(join(cwd, folder, ".study.json.sloppynet-0123456789ab.tmp"), "what a killed run left");
  run(`${sweep} 3 --out ${folder}`);
  run(`${sweep} 3 --out ${folder}-whole`);
  expect(results(folder)).toEqual(results(`${folder}-whole`));
  expect(readdirSync(join(cwd, folder))).toEqual(readdirSync(join(cwd, `${folder}-whole`)));
});

test("another machine's lock holds until it falls silent", () => {
  const [lock, sweep] = [join(cwd, "remote/lock"), "--out remote --depths 1 --widths 3"];
  mkdirSync(join(cwd, "remote"));
  writeFileSync(lock, "1 elsewhere.invalid");
  expect(run(sweep)).toMatchObject({ status: 2, stderr: expect.stringContaining("Another run") });
  utimesSync(lock, new Date(Date.now() - 600_000), new Date(Date.now() - 600_000));
  expect(run(sweep).status).toBe(0);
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
    "other s1 s2": "other has other data or settings than s1. 1 of 3 shards missing. Run s1's command with --shard 3/3",
    "s1 single": "single is not a finished shard. 2 of 3 shards missing. Run s1's command with --shard 2/3, and with",
    single: "not a finished shard",
  };
  for (const [folders, message] of Object.entries(faults))
    expect(merge(folders)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
