// The weights that a user gives to a table's rows.

import { InputError } from "../model/errors.ts";
import { brief, counted, quoted } from "../model/text.ts";
import { checkNumeric } from "./table/extract.ts";
import { chosenColumns } from "./table/lookup.ts";
import type { Column, Table } from "./table/table.ts";

export function checkWeights(weights: Float64Array, rows: number, subject: string): Float64Array {
  if (weights.length !== rows)
    throw new InputError(`${subject}: ${counted(rows, "row")} need as many weights, not ${weights.length}.`);
  const bad = weights.findIndex((weight) => !(weight > 0 && weight < Infinity));
  if (bad >= 0) throw new InputError(`${subject}: a weight must be a positive number, not ${brief(weights[bad])}.`);
  return weights;
}

export function weightColumn(table: Table, choice: string | number): Column {
  const columns = chosenColumns(table, choice, "--weights")!;
  if (columns.length > 1) throw new InputError(`--weights takes one column, not ${quoted(String(choice))}.`);
  checkNumeric(table, columns, "--weights");
  return columns[0];
}
