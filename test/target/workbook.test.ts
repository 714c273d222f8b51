import { execFileSync } from "node:child_process";
import { strToU8, unzipSync, zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { fit, InputError, predict, readTable } from "../../src/index.ts";
import { TableBuilder } from "../../src/target/table/build.ts";
import { selectData } from "../../src/target/table/select.ts";
import { file, FIRST, squares, workbook } from "../support/workbook.ts";

// Written by openpyxl: a sheet of notes, one with a title, dates and a gap, and one with an error cell.
const bytes = file("workbook");

/** Each line and its cells, as the table's builder gets them. */
async function visited(content, options = {}) {
  const add = vi.spyOn(TableBuilder.prototype, "add").mockReturnValue();
  vi.spyOn(TableBuilder.prototype, "finish").mockReturnValue({ notes: [] });
  await readTable(content, options);
  const rows = add.mock.calls.map(([cells, line]) => [line, ...cells]);
  vi.restoreAllMocks();
  return rows;
}

test("a workbook's first sheet of numbers is read like a clean file", async () => {
  const { data, inputs, outputs, notes } = selectData(await readTable(bytes));
  expect([inputs, outputs, [...data.x.data], [...data.y.data]]).toEqual([
    ["Load"],
    ["Wear"],
    [1.234, 2, 1e-12],
    [2, 4.5, -7.25],
  ]);
  expect(notes.join(" ")).toContain('Read the sheet "Runs"');
});

test("a row with an error cell is counted", async () => {
  expect(selectData(await readTable(bytes, { sheet: "faulty" })).notes.join()).toContain("Left out 1 of 5 rows");
});

test("a missing sheet, an empty one or a broken archive is named", async () => {
  await expect(readTable(file("chartsheet"), { sheet: 1 })).rejects.toThrow('the sheet "Chart1" is empty');
  await expect(readTable(bytes, { sheet: 9 })).rejects.toThrow('Its sheets are "Notes", "Runs", "Faulty"');
  await expect(readTable(bytes.subarray(0, 500))).rejects.toThrow("is not an xlsx workbook");
});

// The files hold 2 + sin x to four places, in steps of 0.1.
test.each(["chartsheet", "no-cell-refs", "fmt-mmm"])("%s.xlsx has its 30 rows", async (name) => {
  const { data } = selectData(await readTable(file(name)));
  const x = Array.from({ length: 30 }, (_, i) => i / 10);
  expect([...data.x.data]).toBeAllclose(x, { absolute: 1e-12 });
  expect([...data.y.data]).toBeAllclose(
    x.map((one) => 2 + Math.sin(one)),
    { absolute: 5.1e-5 },
  );
});

test.each([
  { place: "another sheet", input: file("farother"), rows: 20 },
  {
    place: "the sheet that is read",
    input: workbook({ ...squares(5000), XFD1: "remark", A1048576: "# end" }),
    rows: 5000,
  },
])("a far cell on $place takes little memory", ({ input, rows }) => {
  const script = `
    import { readFileSync } from "node:fs";
    import { readTable } from "./dist/node/index.js";
    console.log(String((await readTable(readFileSync(0))).rowCount));`;
  const flags = ["--max-old-space-size=64", "--input-type=module", "--eval", script];
  expect(Number(execFileSync(process.execPath, flags, { input }))).toBe(rows);
});

// Written by openpyxl, with a cached 900 put into the formula. 0.125 is shown as 12.5%.
test("each kind of cell arrives as text that cannot be misread", async () => {
  const texts = "450 1.234e+0 TRUE FALSE #DIV/0! #N/A 2024-02-29T13:30:00.000Z 1.25e-1 900 -7 1.5e+300".split(" ");
  expect(await visited(file("kinds"))).toEqual([[1, ...texts]]);
  expect((await visited(file("kinds"), { decimal: "," }))[0][2]).toBe("1,234e+0");
  expect((await readTable(file("two"), { decimal: "," })).reading).toEqual({ decimal: "," });
});

test("rows are padded to the main block, and only short gaps are kept", async () => {
  const cells = { A2: "x", B2: "y", A3: 1, B3: 2, D3: "note", A4: 3, A6: 5, B6: 6, XFD6: 7, A1008: 8, B1008: 9 };
  expect(await visited(workbook(cells))).toEqual([
    [2, "x", "y"],
    [3, "1", "2", "", "note"],
    [4, "3", ""],
    [5, "", ""],
    [6, "5", "6", "", "", "", "7"],
    [1008, "8", "9"],
  ]);
  expect(await visited(workbook({ A1: 1, A1002: 2 }))).toHaveLength(1002);
});

test("a named column belongs to the main block, however empty", async () => {
  const rows = await visited(workbook({ A1: "x", C1: "y", A2: 1, A3: 2, A4: 3, A5: 4, C5: 5 }));
  expect(rows[1]).toEqual([2, "1", "", ""]);
});

test("of two like tables the first is read with a note, unless one is chosen", async () => {
  const second = async (options) => selectData(await readTable(file("two"), options)).data.y.data[1];
  expect([await second({}), await second({ sheet: "NEW" }), await second({ sheet: 2 })]).toBeAllclose(
    [Math.sin(0.1), 0.01, 0.01],
    { absolute: 1e-15 },
  );
  expect((await readTable(file("two"))).notes).toEqual(['Read the sheet "old". Choose another with --sheet.']);
  expect((await readTable(file("two"), { sheet: "old" })).notes).toEqual([]);
});

test("a cover with stray numbers is passed over", async () => {
  const cover = { A1: "Report", A2: "Year", B2: 2024, A3: "Version", B3: 2, D9: 1 };
  expect(await readTable(workbook(cover, squares(30)))).toMatchObject({ rowCount: 30, notes: [] });
});

test.each(["hidden", "veryHidden"])("a %s sheet is read only when it is chosen", async (state) => {
  const content = workbook(squares(10), squares(12), state);
  expect(await readTable(content)).toMatchObject({ rowCount: 12, notes: [] });
  expect((await readTable(content, { sheet: "old" })).rowCount).toBe(10);
});

test("a later table four times as large makes the choice the user's", async () => {
  expect((await readTable(workbook(squares(5), squares(19)))).rowCount).toBe(5);
  await expect(readTable(workbook(squares(5), squares(20)))).rejects.toThrow('--sheet "old" or --sheet "new"');
});

test("a changed digit, a lost sheet and an archive of something else are refused", async () => {
  const { [FIRST]: sheet, ...others } = unzipSync(file("two"));
  const changed = Buffer.from(zipSync({ [FIRST]: sheet, ...others }, { level: 0 }));
  changed.write("<v>0.7", changed.indexOf("<v>0.1"));
  for (const content of [changed, zipSync(others), zipSync({ "a.txt": strToU8("1,2") })]) {
    const error = await readTable(content).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain("is not an xlsx workbook");
  }
});

test("a zip bomb is refused, whatever size it declares", async () => {
  const bomb = Buffer.from(zipSync({ ...unzipSync(file("two")), [FIRST]: Buffer.alloc(40e6, " ") }));
  await expect(readTable(bomb)).rejects.toThrow("would unpack from");
  // In the archive's directory, a part's unpacked size stands 22 bytes before its name.
  const declared = bomb.lastIndexOf(FIRST) - 22;
  bomb.writeUInt32LE(0, declared);
  await expect(readTable(bomb)).rejects.toThrow("would unpack from");
  bomb.writeUInt32LE(1000, declared);
  await expect(readTable(bomb)).rejects.toThrow("is not an xlsx workbook");
});

test.each([(t) => 1.7e9 + t, (t) => 1e-12 * t])("inputs in awkward units fit as well as any: %s", async (unit) => {
  const t = Array.from({ length: 60 }, (_, i) => i + 0.5);
  const table = await readTable(
    ["time,level", ...t.map((value) => `${unit(value)},${Math.sin(value / 10)}`)].join("\n"),
  );
  const { network } = await fit(table, { hidden: [4] });
  expect(predict(network, [unit(20)])).toBeAllclose([Math.sin(2)], { absolute: 1e-3 });
});
