// The little of a target that its figures need, so that a stored result can be drawn without the target itself.

import { decoded } from "../engine/encode.ts";
import { type Dataset, pickSamples } from "../model/dataset.ts";
import { type Matrix, toRows } from "../model/matrix.ts";
import type { Problem } from "./problem.ts";

export interface Preview {
  /** Evenly chosen training samples, as rows. */
  readonly x: number[][];
  readonly y: number[][];
  /** For a formula or function: its outputs along each of `slicePoints`, with null where they are not finite. */
  readonly slices: (number | null)[][][] | null;
  /** For one input: more of the clean target, where it has features too narrow for the slice. */
  readonly detail?: { readonly x: number[]; readonly y: number[][] };
}

const MOST_ROWS = 500;
const MOST_NUMBERS = 10_000;

/** `data` is what was trained on, noise included. */
export function previewOf(problem: Problem, data: Dataset): Preview {
  const total = data.x.rows;
  const count = Math.min(total, MOST_ROWS, Math.ceil(MOST_NUMBERS / (data.x.columns + data.y.columns)));
  const { x, y } = pickSamples(
    data,
    Array.from({ length: count }, (_, i) => Math.floor(((i + 0.5) * total) / count)),
  );
  const finite = (rows: Matrix): (number | null)[][] =>
    toRows(rows).map((row) => row.map((value) => (Number.isFinite(value) ? value + 0 : null)));
  const { encoding } = problem;
  return {
    x: toRows(decoded(encoding?.inputs, x)),
    y: toRows(decoded(encoding?.outputs, y)),
    slices: problem.slices?.map(finite) ?? null,
  };
}

export function withDetail(preview: Preview, { data, patched, encoding }: Problem): Preview {
  if (!patched || data.x.columns > 1) return preview;
  const added = Array.from({ length: patched.data.x.rows - data.x.rows }, (_, k) => data.x.rows + k);
  const { x, y } = pickSamples(patched.data, added);
  return {
    ...preview,
    detail: { x: Array.from(decoded(encoding?.inputs, x).data), y: toRows(decoded(encoding?.outputs, y)) },
  };
}
