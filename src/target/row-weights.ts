// The weights that a user gives to a table's rows.

import { InputError } from "../model/errors.ts";
import { quoted } from "../model/text.ts";
import { checkNumeric } from "./table/extract.ts";
import { chosenColumns } from "./table/lookup.ts";
import type { Column, Table } from "./table/table.ts";

export function weightColumn(table: Table, choice: string | number): Column {
  const columns = chosenColumns(table, choice, "--weights")!;
  if (columns.length > 1) throw new InputError(`--weights takes one column, not ${quoted(String(choice))}.`);
  checkNumeric(table, columns, "--weights");
  return columns[0];
}
