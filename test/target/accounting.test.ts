// Every row and column of a file is accounted for: it is read exactly, or the file is refused with a line.

import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { analyze, convert, fit, InputError, parseNetwork, predictTable, readTable } from "../../src/index.ts";
import { toRows } from "../../src/model/matrix.ts";
import { selectData } from "../../src/target/table/select.ts";
import { times } from "../support/networks.ts";

const file = (name) => readFileSync(new URL(`../faults/${name}`, import.meta.url));
const taken = async (content, options?, choice?) => selectData(await readTable(content, options), choice);
const predicted = async (network, content) =>
  predictTable(parseNetwork(String(file(network))), await readTable(content));

describe("predict", () => {
  test("keeps rows that lack their numbers, and the names above them", async () => {
    const { outputs } = await predicted("wear.json", file("warmup.csv"));
    expect(outputs.slice(0, 3)).toEqual([[null], [null], [null]]);
    // The network is temp + 100 load.
    expect(outputs.slice(3)).toBeAllclose([1225, 1324, 1422], { absolute: 1e-6 });
  });

  test.each([
    ["wear.json", "batches.csv", /row 5: "Batch B"/],
    ["lin.json", "section.csv", /row 11: found 1 cell/],
  ])("%s refuses %s by its line", async (network, table, message) => {
    await expect(predicted(network, file(table))).rejects.toThrow(message);
  });

  test.each([
    ["hash-first.csv", 3, /Kept row 2, where # starts a word/],
    ["sum.csv", 9, /Kept row 10, though it is the sum/],
  ])("gives every row of %s, with a note", async (table, count, note) => {
    const { outputs, notes } = await predicted("lin.json", file(table));
    expect([outputs.flat().filter(Number.isFinite).length, notes.join()]).toEqual([count, expect.stringMatching(note)]);
  });

  test("never goes by position while a line has the network's names", async () => {
    for (const top of ["load,temp\nOperator\nBench\nShift\n", "# load temp\n# in kN and K, as usual\n"])
      await expect(predicted("wear.json", `${top}12,25\n13,24\n14,22`)).rejects.toThrow(
        /row 1 has the network's names/,
      );
  });

  test("keeps the place of every row across blocks", async () => {
    const cells = times(5000, (i) => (i % 1024 < 2 ? "," : i % 7 === 0 ? "1," : `${i},1`));
    const { outputs } = await predicted("wear.json", `temp,load\n${cells.join("\n")}`);
    expect(outputs.map(([y]) => y && Math.round(y))).toEqual(
      cells.map((row, i) => (row.endsWith(",") ? null : i + 100)),
    );
  });
});

test.each([
  ["hash-level.csv", {}, 60, ["grade", "x"]],
  ["sub-real.csv", {}, 20, ["nutrient", "x"]],
  ["sd-last.csv", {}, 20, ["x"]],
  ["mean-n.csv", {}, 20, ["x"]],
  ["total-top.csv", {}, 20, ["x"]],
  ["comma-space.txt", { decimal: "," }, 60, ["column 1"]],
  ["two-blocks.jdx", { skip: 0 }, 30, ["column 1"]],
  ["two-blocks.jdx", { skip: 33 }, 30, ["column 1"]],
  ["merged.xlsx", {}, 30, ["temp", "x"]],
  ["merged-words.xlsx", {}, 30, ["alloy", "x"]],
])("%s with %j has %d rows", async (name, options, count, inputs) => {
  const table = await taken(file(name), options);
  expect([table.data.x.rows, table.inputs]).toEqual([count, inputs]);
});

test("a # before a number in a column of numbers comments its row out", async () => {
  expect([...(await taken("x,y\n1.5,2\n#2.5,9\n3.5,4")).data.y.data]).toEqual([2, 4]);
});

test.each([
  ["ditto.csv", /row 3: a quoted cell/],
  ["quote-in-comment.csv", /row 1: a quoted cell/],
  ["typo-last.csv", /row 22: "1O.5"/],
  ["thousands-unq-trail.csv", /row 2: found 3 cells, but row 1 has 2/],
  ["comma-space.txt", /row 1: "400,00" could be one number or two/],
  ["two-blocks.jdx", /two tables.*--skip 33 /],
  ["label-grades.csv", /"3b".*--loss cross-entropy/],
])("%s is refused", async (name, message) => {
  await expect(taken(file(name))).rejects.toThrow(message);
});

test.each([
  ["Total,70,20", /row 22: "Total" labels a summary, but the other rows do not bear/],
  ["Mean,1.97,5.09\nCV,44,28", /row 22: "Mean" labels a summary, but rows of numbers follow/],
])("a last %j is neither fitted nor dropped", async (end, message) => {
  const text = String(file("mean-n.csv")).replace(/\n\n[^]*/, `\n${end}`);
  await expect(taken(text)).rejects.toThrow(message);
});

test("the state SD counts towards a total below it", async () => {
  expect((await taken(`${String(file("sd-last.csv"))}Total,39.48,101.72`)).data.x.rows).toBe(20);
});

const withLast = (texts, name = "kind") =>
  `x,w,${name}\n${times(60, (i) => `${i / 8},${(i * 7) % 11},${texts[i % texts.length]}`).join("\n")}`;

test.each([
  [file("codes.csv"), ["1A2", "1B2", "1C2", "1D2", "1E2"]],
  [file("region-na.csv"), ["APAC", "EU", "NA"]],
  [
    `sex,x,y\n${times(30, (i) => `${i ? ["male", "female"][i % 2] : "NA"},${i / 8},${i % 7}`).join("\n")}`,
    ["female", "male"],
  ],
  [
    `code,x,y\n${times(30, (i) => `${["01", "1", "1.10", "a", "b", "c", "d"][i % 7]},${i / 8},${i % 4}`).join("\n")}`,
    ["01", "1", "1.10", "a", "b", "c", "d"],
  ],
])("a column of words has its texts for levels: %#", async (content, levels) => {
  expect((await taken(content)).levels[0]).toEqual(levels);
});

test.each([
  [file("label-na.csv"), undefined, ["AS", "EU", "NA"]],
  [file("label-50k.csv"), undefined, ["<=50K", ">50K"]],
  [file("label-grades.csv"), "cross-entropy", ["1", "2", "3a", "3b"]],
  ...[
    ["+", "-"],
    ["0-9", "10-19"],
    ["'-1'", "'1'"],
    ["no", "yes"],
    ["FALSE", "TRUE"],
  ].map((labels) => [withLast(labels), undefined, labels]),
])("the last column is a classifier's labels: %#", async (content, loss, labels) => {
  const table = await readTable(content);
  const { network } = await fit(table, { hidden: [], loss, steps: 2, geometry: false });
  expect(network.encoding.link).toMatchObject({ column: "kind", labels });
  expect(labels).toEqual(expect.arrayContaining([...new Set(predictTable(network, table).labels)]));
  expect((await convert(network, "js")).content).toContain(labels[1]);
});

test("a network's levels decide what NA is in the rows to predict", async () => {
  const { network } = await fit(await readTable(file("region-na.csv")), { hidden: [] });
  // The table is x, plus 5 for NA.
  expect(predictTable(network, await readTable("region,x\nNA,0.5")).outputs).toBeAllclose([5.5], { absolute: 0.01 });
});

test.each([
  [
    "many labels",
    withLast(times(55, (i) => `c${i % 26}${i % 2}`)).concat(
      withLast(times(60, (i) => `c${i}`))
        .slice(8)
        .repeat(3),
    ),
  ],
  ["labels in half the rows", withLast(["good", "", "poor", ""])],
  ["mostly words among measurements", withLast(["ND", "ND", "0.5", "ND", "1.25"])],
])("the output does not move past %s", async (_, content) => {
  await expect(taken(content)).rejects.toThrow(/"kind"/);
});

test("a column of dates is never a level for each row", async () => {
  const dates = withLast(
    times(60, (i) => `2024-0${1 + (i % 3)}-${10 + Math.floor(i / 3)}`),
    "day",
  );
  await expect(taken(dates, {}, { inputs: "day", outputs: "w" })).rejects.toThrow(/60 levels in 60 rows/);
});

test("a model with several outputs, beside a column of whole numbers from 0, is a classifier", async () => {
  const layers = [
    {
      weights: [
        [1, 0],
        [0, 1],
        [-1, -1],
      ],
      biases: null,
      activation: "identity",
    },
  ];
  const { lossName, loss } = await analyze(
    { format: "sloppynet/network", version: 1, layers },
    await readTable("a,b,c\n0,0,0\n0,0,2\n0,0,1"),
  );
  expect([lossName, loss]).toEqual(["cross-entropy", expect.closeTo(Math.log(3), 12)]);
});

test("a file gives the same table however it is cut into pieces", async () => {
  const text = `µ,note,y\r\n${times(60_000, (i) => `${i / 8},"é ${i % 3}\r\nmore",${i}`).join("\r\n")}`;
  const whole = await readTable(text);
  for (const [encoding, mark] of [
    ["utf8", ""],
    ["latin1", ""],
    ["utf16le", "\ufeff"],
  ]) {
    const bytes = Buffer.from(mark + text, encoding);
    const pieces = (async function* () {
      for (let at = 0, size = 1; at < bytes.length; at += size, size = (size * 7) % 5003)
        yield bytes.subarray(at, at + size);
    })();
    expect(JSON.stringify(await readTable(pieces)) === JSON.stringify(whole)).toBe(true);
  }
  expect([whole.rowCount, whole.columns[0].name, whole.columns[1].spellings.texts]).toEqual([
    60_000,
    "µ",
    ["é 0\nmore", "é 1\nmore", "é 2\nmore"],
  ]);
});

const LABELS = {
  none: null,
  clock: (i) => `08:${String(i).padStart(2, "0")}`,
  code: (i) => `s${i}`,
  level: (i) => ["#4", "M5", "Cholesterol total", "NA", "N"][i % 5],
  name: (i) => "abcdefghij"[i % 10].repeat(2 + Math.floor(i / 10)),
};
const PREAMBLES = [
  [],
  ["Trial 4"],
  ["Operator|Kim", "Mode|fast"],
  ["Points|12", "Gain|2.5", ""],
  ["# made by hand"],
  ["gain|offset", "1.5|0.25", ""],
];
const FOOTERS = [[], ["", "Measured on the left bench"], ["END"], ["", "slope|offset", "1.5|0.25"]];

const KNOWN = fc.record({
  seed: fc.nat(1000),
  count: fc.integer({ min: 8, max: 40 }),
  width: fc.integer({ min: 2, max: 4 }),
  label: fc.constantFrom(...Object.keys(LABELS)),
  separator: fc.constantFrom(",", ";", "\t"),
  isPadded: fc.boolean(),
  preamble: fc.constantFrom(...PREAMBLES),
  units: fc.boolean(),
  footer: fc.constantFrom(...FOOTERS),
  summaries: fc.subarray(["Total", "Mean", "N"]),
  gaps: fc.array(fc.tuple(fc.nat(39), fc.nat(4), fc.constantFrom("", "NA", "-")), { maxLength: 4 }),
  emptyTop: fc.nat(3),
  // Each of these makes the file faulty.
  fault: fc.option(fc.tuple(fc.constantFrom("section", "quotes", "typo", "thousands", "words"), fc.nat(39)), {
    freq: 2,
  }),
});

const isWhole = (row) => !row.some(Number.isNaN);

function written({
  seed,
  count,
  width,
  label,
  separator,
  isPadded,
  preamble,
  units,
  footer,
  summaries,
  gaps,
  emptyTop,
  fault,
}) {
  const labelOf = LABELS[label];
  const values = times(count, (i) => times(width, (j) => (((i + seed) * (37 + 22 * j) + 13 * j) % 101) / 4 + 0.25));
  const cells = values.map((row) => row.map(String));
  const blank = (i, j, text) => ([values[i][j], cells[i][j]] = [NaN, text]);
  for (const [i, j, text] of gaps) blank(i % count, 1 + (j % (width - 1)), text);
  for (let i = 0; labelOf && i < emptyTop; i++) times(width, (j) => blank(i, j, ""));
  const names = ["load", "temp", "wear", "speed"].slice(0, width);
  const line = (first, rest) => (labelOf ? [first, ...rest] : rest);
  const body = cells.map((row, i) => line(labelOf?.(i), row));
  const [kind, place] = fault ?? [];
  const at = 4 + (place % (count - 4));
  if (kind === "section") body.splice(at, 0, ["Batch B"]);
  // Above a line of words, rows with gaps alone could be a preamble.
  if (kind === "words" && values.slice(0, at).some(isWhole))
    body.splice(at, 0, line(labelOf?.(at), ["ERR", "OVER", "LOW", "OFF"].slice(0, width)));
  if (kind === "typo") body[at][labelOf ? 1 : 0] = "1O.5";
  if (kind === "thousands") body[at].splice(-1, 1, "1", "210");
  if (kind === "quotes")
    [body[at - 2][0], body[at][0]] = labelOf ? ['"', '"'] : [`"${body[at - 2][0]}`, `${body[at][0]}"`];
  const columns = times(width, (j) => values.map((row) => row[j]).filter((value) => !Number.isNaN(value)));
  const sums = columns.map((column) => column.reduce((a, b) => a + b));
  const figures = {
    Total: sums,
    Mean: sums.map((sum, j) => (sum / columns[j].length).toFixed(2)),
    N: columns.map(({ length }) => length),
  };
  const lines = [
    ...preamble.map((text) => text.split("|")),
    line("id", names),
    ...(units
      ? [
          line(
            "",
            names.map(() => "(kN)"),
          ),
        ]
      : []),
    ...body,
    ...(labelOf && label !== "level" ? summaries.map((name) => [name, ...figures[name]]) : []),
    ...footer.map((text) => text.split("|")),
  ];
  const padded = (row) =>
    isPadded && kind !== "thousands" ? [...row, ...Array(Math.max(0, body[0].length - row.length)).fill("")] : row;
  return { text: lines.map((row) => padded(row).join(separator)).join("\n"), names, values };
}

test("a known table is read exactly, or refused with a line", async () => {
  let [clean, read] = [0, 0];
  await fc.assert(
    fc.property(KNOWN, async (known) => {
      const { text, names, values } = written(known);
      clean += Number(!known.fault);
      const choice = { inputs: names.slice(0, -1), outputs: names.at(-1) };
      const result = await taken(text, {}, choice).catch((error) => {
        if (!(error instanceof InputError && /row \d+/.test(error.message))) throw error;
      });
      if (!result) return;
      read += Number(!known.fault);
      expect(toRows(result.data.x).map((row, i) => [...row, result.data.y.data[i]])).toEqual(values.filter(isWhole));
      const { rowCount } = await readTable(text);
      // A label beside empty cells is a row without values.
      expect(rowCount - values.length).toBeOneOf(known.isPadded && known.label !== "none" ? [0, 1, 2, 3, 4, 5] : [0]);
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(read / clean).toBeGreaterThan(0.99);
});
