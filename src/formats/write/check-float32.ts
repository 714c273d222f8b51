// Whether float32 is good enough for a network.

import { columnsOf, signOf } from "../../fibre/encoded.ts";
import { InputError } from "../../model/errors.ts";
import type { Matrix } from "../../model/matrix.ts";
import type { Accuracy, Network } from "../../model/network.ts";
import { columnRanges } from "../../model/statistics.ts";
import { brief, quoted } from "../../model/text.ts";
import type { Errors } from "./format.ts";
import { columnNames } from "./header.ts";

/** With no tolerance to meet, float32 may add this NRMSE, or as much as the network has already. */
const ALLOWED_GAP = 1e-3;
/** Under this, float32 loses digits, and a GPU may take a number for 0. */
const SMALLEST_NORMAL = 1.1754943508222875e-38;
const USE_FLOAT64 = "Nothing was written. Use float64 (such as .c or .py, without --float32)";
const ADVICE = `${USE_FLOAT64}, or fit again with centred data or --weight-decay.`;

/** A log scale needs all the digits of its smallest values. `y` holds the float64 outputs at `x`. */
export function checkFloat32Range(network: Network, x: Matrix, y: Matrix): void {
  for (const [side, values] of [
    ["inputs", x],
    ["outputs", y],
  ] as const) {
    const ranges = columnRanges(values);
    columnsOf(network, side).forEach((column, k) => {
      if (signOf(column) === 0) return;
      const beyond = ranges[k].find((end) => Math.abs(end) < SMALLEST_NORMAL || !Number.isFinite(Math.fround(end)));
      if (beyond === undefined) return;
      throw new InputError(
        `${quoted(columnNames(network, side)[k])} is on a log scale and reaches ${brief(beyond)}, but float32 holds magnitudes only from 1.2e-38 to 3.4e38. ${USE_FLOAT64}, or fit again in other units.`,
      );
    });
  }
}

/** `error` is the float32 code's against the target, and `gap` against the float64 network. */
export function checkFloat32(error: Errors, gap: Errors, accuracy: Accuracy | undefined): void {
  if (!Number.isFinite(gap.nrmse + gap.maxError))
    throw new InputError(`In float32 the network overflows on its domain. ${ADVICE}`);
  for (const [measure, label] of [
    ["nrmse", "NRMSE"],
    ["maxError", "largest error"],
    ["relativeError", "relative error"],
  ] as const) {
    const [limit, before, after] = [accuracy?.tolerance?.[measure], accuracy?.[measure], error[measure] ?? Infinity];
    if (limit === undefined || after <= limit) continue;
    const from = before === undefined ? "" : ` from ${brief(before, 4)}`;
    throw new InputError(
      `In float32 the network's ${label} rises${from} to ${brief(after, 4)}, over its tolerance of ${brief(limit, 4)}. ${ADVICE}`,
    );
  }
  if (!accuracy?.tolerance && gap.nrmse > Math.max(ALLOWED_GAP, accuracy?.scores ? 0 : (accuracy?.nrmse ?? 0)))
    throw new InputError(`In float32 the network differs from float64 by an NRMSE of ${brief(gap.nrmse)}. ${ADVICE}`);
}
