import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { InputError } from "../../src/model/errors.ts";
import { toRows } from "../../src/model/matrix.ts";
import { readTable } from "../../src/index.ts";
import { selectData, selectInputs } from "../../src/target/table/select.ts";
import { isTable } from "../../src/target/table/table.ts";
import { csvPieces } from "../../src/target/table/write.ts";

const CLEAN = "t,load\n0.5,-2\n1.25,30\n4,0.125\n";
const read = (content, options?) => readTable(content, { source: "data.csv", ...options });
const values = async (text, options?) => {
  const { x, y } = selectData(await read(text, options)).data;
  return [[...x.data], [...y.data]];
};

describe("readTable", () => {
  it.each<[string, string | Uint8Array]>([
    ["commas", CLEAN],
    ["semicolons and decimal commas", "t;load\n0,5;-2\n1,25;30\n4;0,125"],
    ["quoted decimal commas", 't,load\n"0,5",-2\n"1,25",30\n4,"0,125"'],
    ["tabs", CLEAN.replaceAll(",", "\t")],
    ["pipes", CLEAN.replaceAll(",", " | ")],
    ["aligned columns", "   t  load\n 0,5    -2\n1,25\t30 \n   4 0,125"],
    ["UTF-8 with a mark", Buffer.from(`\ufeff${CLEAN}`)],
    ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["mixed line ends", "t,load\r\n0.5,-2\r1.25,30\n4,0.125"],
    ["padded quotes", ' "t" , "load"\n"0.5", "-2"\n 1.25 , 30\n4, "0.125" '],
    ["blank rows and comments", "# a, b\n\nt,load\n0.5,-2\n,\n# pause\n1.25,30\n4,0.125\n\n"],
    ["a sep line", `sep=;\n${CLEAN.replaceAll(",", ";")}`],
    ["titles", `2024 trial\nRate,100\nBench A, left side\n\n${CLEAN}`],
    ["a commented header", "# t load\n0.5 -2\n1.25 30\n4 0.125"],
    ["empty columns", ",t,,load,\n,0.5,,-2,,\n,1.25,,30\n,4,,0.125,"],
    ["other spellings", "t,load\n.5,−2\n+1.25,3.0D+01\n4.,125e-3"],
  ])("reads %s", async (_, content) => {
    const { data, inputs, outputs } = selectData(await read(content));
    expect([inputs, outputs, [...data.x.data], [...data.y.data]]).toEqual([
      ["t"],
      ["load"],
      [0.5, 1.25, 4],
      [-2, 30, 0.125],
    ]);
  });

  it("gives plain data, and reads Windows-1252", async () => {
    const table = structuredClone(await read(Uint8Array.of(0x80, 0x2c, 0xb5, 0x0a, 0x31, 0x2c, 0x32)));
    expect([isTable(table), isTable(null), table.columns.map(({ name }) => name)]).toEqual([true, false, ["€", "µ"]]);
  });

  it("settles thousands from other cells or from the option", async () => {
    expect(await values("a;b\n1.234;0,5\n2.000,5;1,234")).toEqual([
      [1234, 2000.5],
      [0.5, 1.234],
    ]);
    expect((await values("a;b\n1,001;5\n7;6", { decimal: "." }))[0]).toEqual([1001, 7]);
    expect((await values("a;b\n1,001;5\n7;6", { decimal: "," }))[0]).toEqual([1.001, 7]);
    expect((await values("1.234,5\n7,6"))[0]).toEqual([1.234, 7]);
    expect([...(await read("x\n1,5\n2,5", { decimal: "," })).columns[0].values]).toEqual([1.5, 2.5]);
  });

  it("keeps every row of a long table", async () => {
    const squares = Array.from({ length: 1000 }, (_, i) => [i / 4, i * i]);
    expect(await values(squares.join("\n"))).toEqual([squares.map(([x]) => x), squares.map(([, y]) => y)]);
  });

  it.each([
    ["", "data.csv is empty."],
    ["x,y\n", "has no rows of numbers"],
    ["PK\x03\x04\0", "is not a text table"],
    ["x,x\n1,2", 'row 1: columns 1 and 2 are both named "x"'],
    ["x,y\n1,2\n3\n", "row 3: found 1 cell, but row 1 has 2"],
    ["x,y\n1,2\n3,4,5\n", "row 3: found 3 cells"],
    ['x,y\n1,2\n3,"4\n', "row 3: a quoted cell"],
    ["a;b\n5;1,234\n6;7", 'row 2: "1,234" in column "b" could be a decimal or a number of thousands'],
    ["a;b\n5;1.234\n6;7", '"1.234" in column "b" could be'],
    ["a;b\n5;1.5\n6;2,5", 'row 3: "2,5" in column "b" has a different decimal mark'],
    ["x\n1,5\n2,5", 'row 2: "1,5" could be one number or two'],
    ["l.5,2\n3,4\n5,6", 'row 1: "l.5" in column 1 is not a number'],
    ["x,y\n1,2\noops,oops\n3,4\n5,6", 'row 3: "oops"'],
    [
      '"x\n(m)",y\n\n# c\n1,2\nabc,4\n5,6',
      'data.csv, row 6: "abc" in column "x\\n(m)" is not a number. Fix the cell or choose other columns with --inputs.',
    ],
    ...["0x10", "Infinity", "1e999", "2024-01-02", "12abc"].map((cell) => [
      `x,y\n0.5,2\n${cell},4\n5,6`,
      `row 3: "${cell}"`,
    ]),
  ])("refuses %j", async (text, message) => {
    await expect(values(text)).rejects.toThrow(message);
  });

  it("gives a table or an InputError for damaged input", async () => {
    const edit = fc.tuple(
      fc.nat(CLEAN.length),
      fc.nat(12),
      fc.string({ unit: fc.constantFrom(...'",;\t| \n\r#.-e1x\0é'.split("")) }),
    );
    const survives = async (edits: [number, number, string][]) => {
      const text = edits.reduce((old, [at, cut, added]) => old.slice(0, at) + added + old.slice(at + cut), CLEAN);
      try {
        const table = await read(Buffer.from(text, "latin1"));
        return (
          selectInputs(table, { expected: { inputCount: 1, outputCount: 1 } }).values[0].length === table.rowCount &&
          selectData(table).data.x.rows > 0
        );
      } catch (error) {
        return error instanceof InputError;
      }
    };
    const property = fc.property(fc.array(edit, { maxLength: 4 }), survives);
    await expect(fc.assert(property, { seed: 1, numRuns: 3000 })).resolves.toBeUndefined();
  });
});

describe("selectData", async () => {
  const table = await read("day,site,g,Heat,cost\n1,a,9.8,5,10\n2,b,9.8,,20\n3,c,9.8,7,40");

  it("says what it leaves out", async () => {
    const { data, inputs, notes } = selectData(table);
    expect([inputs, [...data.x.data], [...data.y.data]]).toEqual([["Heat"], [5, 7], [10, 40]]);
    expect(notes).toEqual([
      'Left out "site": it holds text, such as "a" in row 2.',
      'Left out "g": it is constant. To use it, list it with the other inputs in --inputs.',
      'Left out "day": it counts the rows. To use it, list it with the other inputs in --inputs.',
      'Left out 1 of 3 rows for a missing value in "Heat".',
    ]);
  });

  it("uses a counting column when there is no other", async () => {
    const { inputs, notes } = selectData(await read("Index,n,y\n1,1,4\n2,2,6\n3,3,5"));
    expect([inputs, notes[1]]).toEqual([["n"], '"n" counts the rows, but is used as the only possible input.']);
  });

  it("passes over remarks after the output", async () => {
    const { outputs, notes } = selectData(await read("x,y,remark\n5,2,fine\n3,4,"));
    expect([outputs, notes[1]]).toEqual([["y"], 'Took "y" as output, by position.']);
  });

  it("takes names, numbers and lists", async () => {
    expect(selectData(table, { inputs: "heat, 1", outputs: [5] })).toMatchObject({
      inputs: ["Heat", "day"],
      outputs: ["cost"],
    });
    expect(selectData(await read('"a,b",c\n1,2'), { inputs: "A,B" }).inputs).toEqual(["a,b"]);
    expect(() => selectData(table, { inputs: "mass" })).toThrow('has no column "mass"');
    expect(() => selectData(table, { inputs: 1, outputs: "day" })).toThrow("in both");
  });

  it("fits a network's counts, even in one row", async () => {
    const { data } = selectData(await read("1,2,3,4"), { expected: { inputCount: 2, outputCount: 2 } });
    expect([toRows(data.x), toRows(data.y)]).toEqual([[[1, 2]], [[3, 4]]]);
    const pair = await read("1,2");
    expect(() => selectData(pair, { expected: { inputCount: 2, outputCount: 1 } })).toThrow("has 2 inputs");
  });
});

describe("selectInputs", () => {
  const expected = { inputCount: 2, outputCount: 1, inputs: ["mass", "speed"], outputs: ["drag"] };

  const columns = async (text, inputs?) =>
    selectInputs(await read(text), { expected, inputs }).values.map((column) => [...column]);

  it.each(["Speed,note,MASS\n2,a,1", "1,2", "1,2,3"])("orders the inputs of %j", async (text) => {
    expect(await columns(text)).toEqual([[1], [2]]);
  });

  it("does not guess the order of other names", async () => {
    await expect(columns("v,m\n2,1")).rejects.toThrow("list them in the network's order");
    expect(await columns("v,m\n2,1", "m,v")).toEqual([[1], [2]]);
  });

  it("keeps the place of a row that lacks an input", async () => {
    expect(await columns("1,2\n3,\n5,6")).toEqual([
      [1, 3, 5],
      [2, NaN, 6],
    ]);
  });
});

const formatCsv = (header, rows) => [...csvPieces(header, rows)].join("");

describe("csvPieces", () => {
  it("keeps numbers as numbers and formulas as text", async () => {
    expect(
      formatCsv(
        ["a", "b,c"],
        [
          [-0.1 - 0.2, null],
          ["=1+1", true],
        ],
      ),
    ).toBe('a,"b,c"\n-0.30000000000000004,\n"\'=1+1",true\n');
    expect(formatCsv(["y"], [[1], [null]])).toBe('y\n1\n""\n');
  });

  it("writes names that are read back", async () => {
    const names = ["#n", "-x^2", "=y", "'=y", "400", 'a, "b"', "c;d"];
    expect((await read(formatCsv(names, [[1, 2, 3, 4, 5, 6, 7]]))).columns.map(({ name }) => name)).toEqual(names);
  });
});
