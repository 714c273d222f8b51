import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.ts";

const { cwd, read, run, write } = scratch();
const SMALL = "--domain=-1:1 --depths 1 --widths 2 --activations tanh --seeds 1 --no-shrink --workers 0";

test("a shard of another target does not open the way to replacing a finished study", () => {
  run(`study exp(x) ${SMALL}`);
  const before = read("sloppynet-study/study.json");
  const other = `study sin(x) ${SMALL} --out sloppynet-study`;
  expect(run(`${other} --shard 1/2`).stderr).toContain("holds a finished study");
  expect(run(`${other} --shard 1/2 --force`).status).toBe(0);
  expect(run(other).stderr).toContain("with another target");
  expect(read("sloppynet-study/study.json")).toBe(before);
});

test("an edit of study.json is not lost", () => {
  const command = `study exp(x) ${SMALL} --out edited`;
  run(command);
  const edited = read("edited/study.json").replace('"toleranceRule":"', '"toleranceRule":"ours: ');
  write("edited/study.json", edited);
  expect([run(command).stderr, read("edited/study.json")]).toEqual([
    expect.stringContaining("not as this study left it"),
    edited,
  ]);
});

test("--no-report leaves a report that is still true, and says when it removes one", () => {
  const command = `study exp(x) ${SMALL} --out kept`;
  run(command);
  const page = read("kept/report.html");
  expect([run(`${command} --no-report`).stderr, read("kept/report.html")]).toEqual(["", page]);
  expect(run(`${command.replace("--seeds 1", "--seeds 2")} --no-report`).stderr).toMatch(/Removed kept.report.html/);
  expect(existsSync(join(cwd, "kept/report.html"))).toBe(false);
});

test("a network of too many units is refused", () => {
  const { status, stderr } = run("fit 2x --domain=0:1 --hidden 100001 --steps 0 --no-geometry");
  expect([status, stderr]).toEqual([2, expect.stringContaining("100,002 units is over the limit of 100,000")]);
});

test("a fit too large for its whole geometry still gets a report", () => {
  expect(run("fit sin(x) --domain=0:1 --hidden 100,100 --steps 0 --samples 16 --report wide.html").status).toBe(0);
  expect(read("wide.html")).toContain("10,401 parameters");
});

test("--log takes a column's number, spline takes --max-error, and --domain makes x a formula", () => {
  write("t.csv", "id,a,b\nu,1,2\nv,10,3\nw,100,4");
  write("x", "a,b\n1,2\n3,5");
  expect(JSON.parse(run("fit t.csv --hidden none --log 2 --json").stdout).target.encoding.inputs).toEqual([
    { kind: "log" },
  ]);
  expect(JSON.parse(run("spline x^2 --domain=0:1 --max-error 0.01 --json").stdout).bound.upper).toBeLessThanOrEqual(
    0.01,
  );
  expect(JSON.parse(run("fit x --domain=0:1 --hidden none --json").stdout).target.kind).toBe("formula");
});
