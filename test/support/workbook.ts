import { readFileSync } from "node:fs";
import { strToU8, unzipSync, zipSync } from "fflate";

export const file = (name) => readFileSync(new URL(`../target/files/${name}.xlsx`, import.meta.url));

export const FIRST = "xl/worksheets/sheet1.xml";

/** A sheet's XML, from its cells by reference and in order. */
function sheetXml(cells: Record<string, string | number>) {
  const rows = new Map();
  for (const [place, value] of Object.entries(cells)) {
    const line = place.replace(/\D+/, "");
    const content = typeof value === "number" ? `><v>${value}</v>` : ` t="inlineStr"><is><t>${value}</t></is>`;
    rows.set(line, `${rows.get(line) ?? ""}<c r="${place}"${content}</c>`);
  }
  const data = [...rows].map(([line, row]) => `<row r="${line}">${row}</row>`).join("");
  return strToU8(`<worksheet><sheetData>${data}</sheetData></worksheet>`);
}

/** A workbook whose sheets "old" and "new" have these cells. */
export function workbook(first, second = {}, firstState = "visible") {
  const parts = unzipSync(file("two"));
  const tabs = Buffer.from(parts["xl/workbook.xml"]).toString().replace('state="visible"', `state="${firstState}"`);
  const sheets = { [FIRST]: sheetXml(first), "xl/worksheets/sheet2.xml": sheetXml(second) };
  return zipSync({ ...parts, ...sheets, "xl/workbook.xml": strToU8(tabs) });
}

/** Cells for a table of squares. */
export function squares(count) {
  const cells = { A1: "x", B1: "y" };
  for (let x = 0; x < count; x++) Object.assign(cells, { [`A${x + 2}`]: x, [`B${x + 2}`]: x * x });
  return cells;
}
