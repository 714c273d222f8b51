// Finding the table in a file as instruments and people write it.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { fit, predictTable, readTable } from "../../src/index.ts";
import { toRows } from "../../src/model/matrix.ts";
import { selectData } from "../../src/target/table/select.ts";
import { CLI, scratch } from "../support/cli.ts";
import { times } from "../support/networks.ts";

const file = (name) => readFileSync(new URL(`../faults/${name}`, import.meta.url));
async function taken(content, options, choice) {
  const { data, inputs, outputs, notes, levels } = selectData(await readTable(content, options), choice);
  return {
    names: [...inputs, ...outputs],
    rows: toRows(data.x).map((row, i) => [...row, data.y.data[i]]),
    notes,
    levels,
  };
}

test.each([
  ["six.csv", ["x1", "x2"], 6, [0.1, 0.2]],
  ["ocean.txt", ["column 1", "column 2"], 30, [400, 2]],
  ["avantes-nul.ttt", ["Wave", "Transmittance"], 30, [400.25, 2]],
  ["rigol.csv", ["X", "CH1"], 30, [0, 2]],
  ["toa5.dat", ["Temp", "Flux"], 30, [0, 2]],
  ["hash-column.csv", ["Load (N)", "Extension (mm)"], 30, [0, 2]],
  ["savetxt-units.csv", ["time (s)", "voltage (V)"], 30, [0, 2]],
  ["plate-samples.csv", ["450", "600"], 24, [0.1, 0.205]],
  ["total.csv", ["a", "y"], 8, [1.5, 0.75]],
  ["usdOut.csv", ["area", "rooms", "price"], 8, [1.5, 2.25, 0.75]],
  ["side-notes.xlsx", ["x", "y"], 30, [0, 2]],
  ["near-constant-noisy.csv", ["x", "y"], 60, [0, 0.0064]],
])("%s gives the table that was meant", async (name, names, count, first) => {
  const table = await taken(file(name));
  expect([table.names, table.rows.length, table.rows[0]]).toEqual([names, count, first]);
});

test("an input that is constant up to rounding does no harm, even if it is asked for", async () => {
  const table = await readTable(file("near-constant-noisy.csv"));
  for (const inputs of [undefined, "x,gap"])
    expect((await fit(table, { hidden: [3], inputs })).nrmse).toBeLessThan(0.0145);
});

const ROWS = times(12, (i) => [0.5 * i + 0.25, ((i * 7) % 12) + 0.125]);
const body = (separator = ",", rows = ROWS) => rows.map((row) => row.join(separator)).join("\n");
const total = (j) => ROWS.reduce((sum, row) => sum + row[j], 0);

test.each([
  ["a long list of keys and values", `${times(300, (i) => `Setting ${i},${i * 3}`).join("\n")}\nt,load\n${body()}`],
  ["text keys and values", `Operator,Kim\nMode,fast\nt,load\n${body()}`],
  ["a section mark", `[Header]\nPoints,12\nt,load\n[Data]\n${body()}`],
  ["a row of units", `t,load\n(s),(kN)\n${body()}`],
  ["bare units", `Trial 4\nt;load\ns;kN\n${body(";")}`],
  ["a rule", `t     load\n----  ----\n${body("  ")}\n----  ----`],
  ["a Markdown table", `| t | load |\n|---|---|\n${ROWS.map((row) => `| ${row.join(" | ")} |`).join("\n")}`],
  [
    "a label before the names",
    `Start 1  Start 2\nb1 = 500 600 6.3E+02\nb2 = 1 2 2.0E-04\nCount: 12\n\nData:  t  load\n${body(" ")}`,
  ],
  ["a small table above", `gain,offset\n1.5,0.25\n\nt,load\n${body()}`],
  ["an end mark", `t\tload\n${body("\t")}\n>>>>>End Spectral Data<<<<<`],
  ["remarks below", `t,load\n${body()}\n\nMeasured on the left bench\nTemperature,21.5`],
  ["statistics below", `t,load\n${body()}\nMean,5.6\nSD,3.6`],
  ["remarks beside units", `t,load\ns,kN\n${body().replace("\n", ",,slope,0.5\n")}`],
  ["a small table below", `t,load\n${body()}\n\nslope,offset\n1.5,0.25`],
  ["the names again", `t,load\ns,kN\n${body(",", ROWS.slice(0, 5))}\nt,load\ns,kN\n${body(",", ROWS.slice(5))}`],
  ["remarks beside", `t,load\n${body().replace("\n", ",checked\n").replace("\n1.25", ",,slope,0.5\n1.25")}`],
  ["R's row names", `"t" "load"\n${ROWS.map((row, i) => `"${i + 1}" ${row.join(" ")}`).join("\n")}`],
  [
    "labelled summaries",
    `run,t,load\n${ROWS.map((row, i) => `r${i},${row.join()}${i === 5 ? "\nSubtotal,9,33.75" : ""}`).join("\n")}\nAverage,3,5.6\nMax,5.75,11.1`,
  ],
  [
    "missing values",
    `t,load\n${body()}\n${["NA", "N/A", "NaN", "null", "?", "#DIV/0!", "#N/A", "-"].map((word) => `9,${word}`).join("\n")}`,
  ],
])("the table is found past %s", async (_, text) => {
  const { names, rows } = await taken(text);
  expect([names, rows]).toEqual([["t", "load"], ROWS]);
});

test("one line says which rows and columns were taken", async () => {
  expect((await taken(file("toa5.dat"))).notes[0]).toBe(
    "Took columns 3, 4 of rows 5 to 34, named in row 2, and set aside 3 rows above.",
  );
});

const TWO = `t,load\n${body()}\n\nt,strain\n${body(",", ROWS.slice(2))}`;
const WAVELENGTHS = `450,600\n${body()}`;
const SPARSE = `t,load,check\n${ROWS.map((row, i) => `${row.join()},${i < 3 ? i * i : ""}`).join("\n")}`;
const WORDS_LAST = `t,load,grade\n${ROWS.map((row, i) => `${row.join()},${i % 2 ? "good" : "poor"}`).join("\n")}`;

test.each([
  [TWO, /two tables.*--skip 0 .*--skip 14 /],
  [`t,load\n${body(",", ROWS.slice(4))}\n\nt,strain\n${body()}`, /two tables/],
  [WAVELENGTHS, /--header 1 for names, or --header none/],
  [SPARSE, /only 3 of 12 rows.*--outputs/],
  [file("idLast.csv"), /number the rows.*--outputs "y"/],
  [
    `t,load,mass\n${ROWS.map((row, i) => `${row.join()},${i} kg`).join("\n")}`,
    /"0 kg" in column "mass" is not a number/,
  ],
  [`t,load\n${body()}\n9,abc`, /row 14: "abc"/],
  [`t,load\n${body()}\nERR,OVER\n9,9`, /row 14: "ERR", "OVER" stands between.*--footer 2 .*--skip 13 /],
  [`t,load\n${body()}\n${total(0)},${total(1)}`, /row 14 holds the sum of every column.*--footer 1/],
  [`t,load\n${body()}\n9`, /row 14: found 1 cell/],
  ["t,share\n1.5,12%\n2.5,0.15\n3.5,18%", /row 2: "12%".*one unit/],
  ["t,price\n1.5,$12\n2.5,€15", /row 3: "€15".*one unit/],
])("doubt %# is refused, with what decides it", async (content, message) => {
  await expect(taken(content)).rejects.toThrow(message);
});

test.each([
  [TWO, { skip: 0 }, {}, ["t", "load"], 12],
  [TWO, { skip: 14 }, {}, ["t", "strain"], 10],
  [TWO, { header: 15 }, {}, ["t", "strain"], 10],
  [WAVELENGTHS, { header: 1 }, {}, ["450", "600"], 12],
  [WAVELENGTHS, { header: "none" }, {}, ["column 1", "column 2"], 13],
  [file("plate-samples.csv"), { header: "none" }, {}, ["column 2", "column 3"], 25],
  [file("total.csv"), { footer: 0 }, {}, ["a", "y"], 9],
  [`"unclosed\nt,load\n${body()}`, { skip: 1 }, {}, ["t", "load"], 12],
  [`t,load\n${body()}\n9,-9999.0\n10,err\n11,1`, { missing: "-9999,ERR" }, {}, ["t", "load"], 13],
  [SPARSE, {}, { inputs: "t", outputs: "load" }, ["t", "load"], 12],
  [WORDS_LAST, {}, { outputs: "load" }, ["t", "grade", "load"], 12],
])("a flag decides reading %#", async (content, options, choice, names, count) => {
  const table = await taken(content, options, choice);
  expect([table.names, table.rows.length]).toEqual([names, count]);
});

test("percentages, currency and booleans are numbers", async () => {
  const text = 'share,price,cost,on,y\n12%,"$1,234",5 €,TRUE,1.5\n-0.5 %,($2.50),-7 €,false,2.5\n3%,-$3,€8,True,0.5';
  expect((await taken(text)).rows).toEqual([
    [12, 1234, 5, 1, 1.5],
    [-0.5, -2.5, -7, 0, 2.5],
    [3, -3, 8, 1, 0.5],
  ]);
});

test("repeated words are levels, while names and dates are left out", async () => {
  const text = `name,day,dose,x,y\n${ROWS.map((row, i) => `n${i},2024-01-0${1 + (i % 2)},${["none", "low", "high"][i % 3]},${row.join()}`).join("\n")}`;
  const { names, levels, rows } = await taken(text);
  expect([names, levels, rows.slice(0, 3).map(([level]) => level)]).toEqual([
    ["dose", "x", "y"],
    [["high", "low", "none"], null],
    [2, 1, 0],
  ]);
});

const OFFSETS = { oak: 0, elm: 5, ash: -3 };
const woodOf = (i) => Object.keys(OFFSETS)[i % 3];
const WOODS = `Trial\n"wood, dry";t;"load, kN"\n${times(45, (i) => `${woodOf(i)};${i / 8};${OFFSETS[woodOf(i)] + i / 4}`).join("\n")}\nash;9;-1`;

test.each([
  ["an unused column for comments", "t\ty\tComment\n" + times(9, (i) => `${i + 0.5}\t${i * i}`).join("\n")],
  [
    "settings at the left",
    times(9, (i) => `${["Length,9", "Step,1", "Source,CH1"][i] ?? ","},,${i + 0.5},${i * i},`).join("\n"),
  ],
])("a table is found beside %s", async (_, text) => {
  expect((await taken(text)).rows).toEqual(times(9, (i) => [i + 0.5, i * i]));
});

test("a category is fitted and predicted, and a level never seen is an error", async () => {
  const { network } = await fit(await readTable(WOODS, { missing: [-1] }), { hidden: [] });
  const { outputs } = predictTable(network, await readTable('t,"wood, dry"\n1,elm\n2,NA\n3,Ash'));
  expect([outputs[0][0], outputs[2][0]]).toBeAllclose([7, 3], { absolute: 1e-6 });
  expect(outputs[1]).toEqual([null]);
  const unseen = await readTable('t,"wood, dry"\n1,pine');
  expect(() => predictTable(network, unseen)).toThrow(/never saw "pine".*"ash", "elm", "oak"/);
});

const { cwd, read, run, write } = scratch();

test.skipIf(process.platform === "win32").each(["woods.csv", "-"])(
  "the report's command repeats a study of %s",
  (source) => {
    write("woods.csv", WOODS);
    const flags =
      "--decimal . --header 2 --footer 0 --missing=-1 --depths 1 --widths 1 --seeds 1 --no-shrink --workers 0";
    expect(run(`study ${source} ${flags} --out first --force`, WOODS).status).toBe(0);
    const page = read("first/report.html");
    const command = parseHTML(page)
      .document.querySelector("dd pre")
      .textContent.replace("sloppynet", `"${process.execPath}" "${CLI}"`);
    const again = spawnSync("sh", ["-c", `${command} --json`], { cwd, input: WOODS, encoding: "utf8" });
    expect([again.stdout, page.includes("must be given there again")]).toEqual([
      read("first/study.json"),
      source === "-",
    ]);
  },
);
