import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../support/cli.ts";
import { forward, layer, networkOf } from "../support/networks.ts";

const SMALL = "--depths 1 --widths 1..4 --seeds 1 --workers 0 --effort 0.02";
const { cwd, read, run, write } = scratch();
write("broken.json", '{"format": "sloppynet/network", "layers": [');
write("double.json", JSON.stringify(networkOf(layer([[2]]))));

test.each([
  ["study sine(x) --domain=0:1", /Unknown name "sine"/],
  ["study log(x) --domain=-1:1", /not finite at x = -/],
  ["study 3 --domain=0:1", /constant/],
  ["study x --domain=1:1", /empty/],
  ["study x --domain=1:0", /reversed/],
  ["study x --domain=0:1 --widths 0", /--widths must be.*at least 1/],
  ["fit x --domain=0:1 --hidden 0", /hidden.*at least 1/],
  ["fit x --domain=0:1 --learning-rate -1", /--learning-rate must be/],
  ["study x -o saved", /unknown option '-o'/],
  ["study x --domain -3 3", /--domain=-3:3/],
  ["study data", /"data" is read as a formula/],
  ["study double.json", /Expected a table/],
  ["study absent.csv", /Cannot read absent.csv/],
  ["study x --seeds many", /Expected a number/],
  ["analyze broken.json x --domain=0:1", /broken.json is not valid JSON/],
  ["analyze double.json x*y --domain=0:1,0:1", /1 input but the data has 2/],
])("%s ends with status 2 and one line", (line, message) => {
  const { status, stdout, stderr } = run(line);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(/^sloppynet: .*\n$/);
  expect(stderr).toMatch(message);
});

test("a study is saved, is replaced only with --force, and its winner predicts", () => {
  const line = `study -x^2 --domain -1:1 ${SMALL} --out saved`;
  expect(run(line)).toMatchObject({ status: 0, stdout: expect.stringContaining("The winner is") });
  const [saved, best] = [read("saved/study.json"), JSON.parse(read("saved/best.json"))];
  expect(JSON.parse(saved).best.network).toEqual(best);
  expect(read("saved/fits.csv").trim().split("\n")).toHaveLength(13);
  const [, ...predicted] = run("predict saved/best.json -", "x\n0.5\n-0.25\n").stdout.trim().split("\n");
  expect(predicted.map(Number)).toBeAllclose([forward(best, [0.5]), forward(best, [-0.25])], { absolute: 1e-12 });
  expect(predicted.map(Number)).toBeAllclose([-0.25, -0.0625], { absolute: 0.01 });

  expect(run(`${line} --seed 1`)).toMatchObject({ status: 2, stderr: expect.stringContaining("--force") });
  expect(read("saved/study.json")).toBe(saved);
  const empty = run(`${line} --tolerance 1e-12 --force`);
  expect(empty).toMatchObject({ status: 1, stdout: expect.stringMatching(/closest 1.*--widths/s) });
  expect(existsSync(join(cwd, "saved/best.json"))).toBe(false);
});

test("--json prints one document, with notes apart, and saves nothing", () => {
  const { stdout, stderr } = run(`study tan(x) --domain=-10:10 ${SMALL} --json`);
  expect(JSON.parse(stdout).fits).toHaveLength(12);
  expect(stderr).toMatch(/pole near/);
  expect(existsSync(join(cwd, "sloppynet-study"))).toBe(false);
});

test("analyze agrees with the fit that saved the network", () => {
  const fitted = JSON.parse(run("fit sin(x) --domain=-pi:pi --hidden 3 --out sine.json --json").stdout);
  const analysis = JSON.parse(run("analyze sine.json sin(x) --json").stdout);
  expect([analysis.nrmse, analysis.hessian.effectiveRank]).toEqual([fitted.nrmse, fitted.effectiveRank]);
});

test.each(["study", "fit", "analyze", "predict"])("%s --help has examples", (command) => {
  expect(run(`${command} --help`)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`Examples:\n  sloppynet ${command}`),
  });
});

test.each([
  ["x,note\n0,a\n,\n1,b\n", ["0", '""', "2"]],
  ["x,note\n,\n,c\n,\n1,b\n,\n", ['""', '""', '""', "2"]],
  ["x\n0\n\n1\n", ["0", '""', "2"]],
  ["x,note\n0,a\n\n1,b\n", ["0", "2"]],
  ["x\n\n0\n\n1\n\n2\n\n", ["0", "2", "4"]],
])("predict gives one row for each row of %j", (table, rows) => {
  expect(run("predict double.json -", table).stdout.trim().split("\n").slice(1)).toEqual(rows);
});

test.each(["fit", "spline --segments 2", "analyze double.json", "bound double.json"])(
  "%s shows how it read a formula",
  (command) => {
    expect(run(`${command} 1/2x --domain=0:1`).stdout).toContain("read as (1/2)*x");
  },
);
