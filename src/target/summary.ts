import type { Encoding } from "../model/encoding.ts";
import type { FittedTo } from "../model/network.ts";
import type { Problem } from "./problem.ts";
import { optionOf } from "./structure.ts";
import type { Reading } from "./table/table.ts";

/** How a target was read, without its data. */
export interface TargetSummary extends FittedTo {
  /** Arrays count as a table. */
  readonly kind: "formula" | "function" | "table";
  /** The formula, or the table's source. */
  readonly name: string;
  /** For a formula: how it was read, with every * and with brackets wherever the order could be doubted. */
  readonly understood?: string;
  /** Only if a column is on a log scale. */
  readonly encoding?: Encoding;
  /** The options that a table was read with, if any. */
  readonly reading?: Reading;
  /** The column that weights a table's rows. */
  readonly weights?: string;
  /** The column that was named to relate them; `groups` may also be `"none"`. */
  readonly groups?: string;
  readonly time?: string;
  readonly samples: number;
  /** What the user should know: rows or columns left out, or a suspected pole. */
  readonly notes: readonly string[];
}

export function summariseTarget({
  name,
  fittedTo,
  encoding,
  reading,
  weights,
  structure,
  data,
  holdout,
  formula,
  notes,
}: Problem): TargetSummary {
  return {
    kind: formula ? "formula" : holdout ? "function" : "table",
    name,
    ...(formula && { understood: formula.understood }),
    ...fittedTo,
    ...(encoding && { encoding }),
    ...(reading && { reading }),
    ...(weights && { weights }),
    ...(structure && { [optionOf(structure)]: structure.name }),
    samples: data.x.rows,
    notes,
  };
}
