// A command touches only files that it can show are its own, checks that it can write first, and saves before it prints.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, scratch } from "../support/cli.ts";

const { cwd, contents, read, run, write } = scratch();
const STUDY = "study sin(x) --domain=-3:3 --depths 1 --widths 2,3 --workers 0 --effort 0.02";
const ENDLESS = "study sin(x) --domain=-3:3 --depths 1 --widths 40 --seeds 100000 --workers 0";
const onWindows = process.platform === "win32";
const refusal = (text) => ({ status: 2, stdout: "", stderr: expect.stringContaining(text) });

test.skipIf(onWindows).each(["| head -c 1", "2>&1 | true", "--json --out piped | head -c 1"])(
  "a study with %s is saved",
  (tail) => {
    const before = readdirSync(cwd);
    const words = [process.execPath, CLI, ...STUDY.split(" ")];
    spawnSync("bash", ["-c", `"$@" ${tail}`, "-", ...words], { cwd });
    const folder = readdirSync(cwd).find((name) => !before.includes(name));
    expect(readdirSync(join(cwd, folder))).toEqual(
      expect.arrayContaining(["study.json", "fits.csv", "best.json", "smallest.json", "report.html"]),
    );
  },
);

test.each([
  [["journal.txt", "report.html", "lock"]],
  [["journal.txt"]],
  [["lock"]],
  [["report.html"]],
  [["study.json"]],
  [["best.json"]],
])("a folder with the user's own %j is refused, and untouched", (names) => {
  const folder = `mine-${names.join("-")}`;
  for (const name of names) write(`${folder}/${name}`, `12 notes of my own in ${name}\n`);
  const before = contents(folder);
  expect(run(`${STUDY} --out ${folder}`)).toMatchObject(refusal(folder));
  expect(contents(folder)).toEqual(before);
});

test.each(["journal.txt", "lock"])("--force does not reach the user's own %s", (name) => {
  write(`forced-${name}/${name}`, "mine");
  expect(run(`${STUDY} --out forced-${name} --force`)).toMatchObject(refusal("is not sloppynet's"));
  expect(contents(`forced-${name}`)).toEqual({ [name]: "mine" });
});

test("a network that shrink saved in a study's folder outlives a wider study", () => {
  run(`${STUDY} --no-shrink --out d`);
  run("shrink d/best.json sin(x) --effort 0.02 --workers 0 --out d/smallest.json");
  const mine = read("d/smallest.json");
  for (const flags of ["--seeds 4", "--seeds 4 --tolerance 1e-12 --force"]) {
    expect(run(`${STUDY} --no-shrink --out d ${flags}`).stderr).toContain("smallest.json is not this study's");
    expect(read("d/smallest.json")).toBe(mine);
  }
  expect(existsSync(join(cwd, "d/best.json"))).toBe(false);
});

test.each(["fits.csv", "best.json", "smallest.json", "report.html"])("an edited %s is not replaced unasked", (name) => {
  const folder = `edited-${name}`;
  run(`${STUDY} --out ${folder}`);
  write(`${folder}/${name}`, read(`${folder}/${name}`).replace("tanh", "relu").replace("sigmoid", "relu"));
  const before = contents(folder);
  expect(run(`${STUDY} --out ${folder} --seeds 4`)).toMatchObject(refusal(name));
  expect(contents(folder)).toEqual(before);
});

test.skipIf(onWindows)("two outputs may not be one file, under any spelling", () => {
  symlinkSync(".", join(cwd, "here"));
  const pairs = [
    "same.json --report same.json",
    "same.json --report here/./same.json",
    "both --report both",
    "a.html --report b.html",
  ];
  for (const pair of pairs) expect(run(`fit x --domain=0:1 --out ${pair} --force`)).toMatchObject({ status: 2 });
  expect(["same.json", "both", "a.html"].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});

test.skipIf(onWindows)("a link that leads nowhere is not replaced unasked", () => {
  symlinkSync("unmounted", join(cwd, "link.json"));
  expect(run("fit x --domain=0:1 --out link.json")).toMatchObject(refusal("already exists"));
});

// Nobody, not even root, can make a file in /proc, though its permissions allow root to.
test.skipIf(process.platform !== "linux").each([
  [ENDLESS, "/proc"],
  [`${ENDLESS} --out /proc/results`, cwd],
  [`${ENDLESS} --out ${"n".repeat(300)}`, cwd],
  ["fit sin(x) --domain=-3:3 --optimizer adam --steps 10000000 --hidden 50,50 --out /proc/network.json", cwd],
])("a place that cannot be written fails before the work: %#", (line, folder) => {
  const options = { cwd: folder, encoding: "utf8", timeout: 20_000 };
  expect(spawnSync(process.execPath, [CLI, ...line.split(" ")], options)).toMatchObject(refusal("Cannot write"));
});

test("a file that appears during the work is kept, with the result beside it", async () => {
  const child = spawn(process.execPath, [CLI, ..."fit - --hidden 2 --out late.json".split(" ")], { cwd });
  // The command reads only after it has reserved its file, and a pipe cannot hold this much unread.
  await new Promise((resolve) => child.stdin.write(`x,y\n${"# remark\n".repeat(300_000)}`, resolve));
  write("late.json", "mine");
  child.stdin.end("0,0\n1,1\n2,4\n3,9\n");
  await once(child, "close");
  expect([read("late.json"), JSON.parse(read("late-2.json")).format]).toEqual(["mine", "sloppynet/network"]);
});

test("of many runs that find one abandoned lock at once, one runs", async () => {
  const script = `
    import { lockFolder } from ${JSON.stringify(new URL("../../src/cli/lock.ts", import.meta.url).href)};
    process.on("message", ([folder, at]) => {
      while (Date.now() < at);
      try { lockFolder(folder); process.send(true); } catch { process.send(false); }
    }).setMaxListeners(0).send("ready");`;
  const runs = Array.from({ length: 4 }, () =>
    spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], { stdio: [0, 1, 2, "ipc"] }),
  );
  const answers = () => Promise.all(runs.map(async (one) => (await once(one, "message"))[0]));
  await answers();
  const winners = [];
  for (let round = 0; round < 100; round++) {
    write(`race-${round}/lock`, `999999999 ${hostname()} 1`);
    if (round % 2) writeFileSync(join(cwd, `race-${round}/lock.takeover`), `999999998 ${hostname()} 1`);
    const at = Date.now() + 10;
    for (const one of runs) one.send([join(cwd, `race-${round}`), at]);
    winners.push((await answers()).filter(Boolean).length);
  }
  for (const one of runs) one.kill();
  await Promise.all(runs.map((one) => once(one, "exit")));
  expect(winners).toEqual(Array(100).fill(1));
});
