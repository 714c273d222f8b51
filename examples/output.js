// What the experiments share: a folder for their figures, and Markdown tables for their numbers.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { figureToSvg } from "sloppynet/figures";

/** Saves into the folder named on the command line, or else into `defaultFolder`. */
export function saveFigure(defaultFolder, name, figure) {
  const folder = process.argv[2] ?? defaultFolder;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${name}.svg`), figureToSvg(figure).replace("<svg", '<svg style="background:white"'));
}

export function printTable(rows) {
  const names = Object.keys(rows[0]);
  const lines = [names, names.map(() => "---"), ...rows.map(Object.values)];
  console.log(`${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
}

export function short(value) {
  return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(2)));
}
