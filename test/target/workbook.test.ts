import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fit, predict, readTable } from "../../src/index.ts";
import { selectData } from "../../src/target/table/select.ts";

// Written by openpyxl: a sheet of notes, one with a title, dates and a gap, and one with an error cell.
const bytes = readFileSync(new URL("files/workbook.xlsx", import.meta.url));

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

test("a row with an error cell is counted, and a missing sheet or broken archive is named", async () => {
  expect(selectData(await readTable(bytes, { sheet: "faulty" })).notes.join()).toContain("Left out 1 of 5 rows");
  await expect(readTable(bytes, { sheet: 9 })).rejects.toThrow('Its sheets are "Notes", "Runs", "Faulty"');
  await expect(readTable(bytes.subarray(0, 500))).rejects.toThrow("is not an xlsx workbook");
});

test.each([(t) => 1.7e9 + t, (t) => 1e-12 * t])("inputs in awkward units fit as well as any: %s", async (unit) => {
  const t = Array.from({ length: 60 }, (_, i) => i + 0.5);
  const table = await readTable(
    ["time,level", ...t.map((value) => `${unit(value)},${Math.sin(value / 10)}`)].join("\n"),
  );
  const { network } = await fit(table, { hidden: [4] });
  expect(predict(network, [unit(20)])).toBeAllclose([Math.sin(2)], { absolute: 1e-3 });
});
