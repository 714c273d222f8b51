import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeEach, expect, test } from "vitest";
import { ROOT, scratchFolder, sloppynet } from "./support/project.ts";

const PUBLIC = join(ROOT, "../shared/reference/public");
const NIST = join(PUBLIC, "nist");
const scratch = scratchFolder();
afterAll(() => rmSync(scratch, { recursive: true }));

const absent = !existsSync(PUBLIC);
const reason = `The checks on public data are skipped: there is no ${PUBLIC}.`;
// The default reporter counts skipped tests, but does not say why.
if (absent) process.stderr.write(`${reason}\n`);
beforeEach(({ skip }) => skip(absent, reason));

const lastColumn = (csv: string) =>
  csv
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => Number(line.split(",").at(-1)));
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** The residual and total sums of squares of a saved network's predictions, in the table's own units. */
async function sumsOfSquares(network: string, table: string) {
  const observed = lastColumn(readFileSync(table, "utf8"));
  const predicted = lastColumn(await sloppynet(scratch, "predict", network, table));
  expect(predicted).toHaveLength(observed.length);
  const mean = sum(observed) / observed.length;
  return {
    residual: sum(observed.map((y, row) => (y - predicted[row]) ** 2)),
    total: sum(observed.map((y) => (y - mean) ** 2)),
  };
}

test("a default study of Hahn1 gives a winner that works in the file's units", async () => {
  const table = join(NIST, "Hahn1.csv");
  await sloppynet(scratch, "study", table, "--out", "hahn");
  const { residual, total } = await sumsOfSquares("hahn/best.json", table);
  const { best, tolerance } = JSON.parse(readFileSync(join(scratch, "hahn/study.json"), "utf8"));
  const nrmse = Math.sqrt(residual / total);
  expect(nrmse).toBeCloseTo(best.nrmse, 10);
  expect(nrmse).toBeLessThan(tolerance);
  // Within a tenth of the error of NIST's rational model, whose certified sum this is.
  expect(Math.sqrt(residual / 1.5324382854)).toBeLessThan(1.1);
});

test("a logistic fit of Rat42 reaches NIST's certified residual sum of squares", async () => {
  const table = join(NIST, "Rat42.csv");
  const flags = "--hidden 1 --activation sigmoid --no-output-bias --out rat.json".split(" ");
  await sloppynet(scratch, "fit", table, ...flags);
  expect((await sumsOfSquares("rat.json", table)).residual.toFixed(10)).toBe("8.0565229338");
});

test("a NIST file is read as it is published", async () => {
  const study = ["study", join(NIST, "Misra1c.dat"), "--outputs", "y", "--no-shrink", "--json"];
  const { target } = JSON.parse(await sloppynet(scratch, ...study));
  expect(target).toMatchObject({ inputs: ["x"], outputs: ["y"], samples: 14, domain: [[77.6, 760]] });
});

test.each(["Hahn1", "Gauss1", "Chwirut1"])(
  "a default study of %s comes within 1.1 of NIST's certified sum of squares",
  async (name) => {
    const { file, certifiedMeanSquaredError, targetVariance } = JSON.parse(
      readFileSync(join(PUBLIC, "index.json"), "utf8"),
    ).nist.find((set) => set.name === name);
    const { best } = JSON.parse(await sloppynet(scratch, "study", join(PUBLIC, file), "--no-shrink", "--json"));
    expect(best.nrmse ** 2 * targetVariance).toBeLessThan(1.1 * certifiedMeanSquaredError);
  },
);

test.each([
  ["mcycle.csv", 1, 0.6],
  ["yacht_hydrodynamics.data", 6, 0.06],
])("%s works as it is found", async (name, inputs, error) => {
  const { target, best } = JSON.parse(
    await sloppynet(scratch, "study", join(PUBLIC, "tables", name), "--no-shrink", "--json"),
  );
  expect(target.inputs).toHaveLength(inputs);
  expect(best.crossValidated).toBeLessThan(error);
});
