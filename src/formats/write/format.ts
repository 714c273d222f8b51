import { ANY_FLOAT32, FLOAT64, type Rounding } from "../../bound/rounding.ts";
import type { Network } from "../../model/network.ts";
import { plainNetwork } from "../../model/plain.ts";
import type { Precision } from "../../model/precision.ts";
import type { Range } from "../../model/statistics.ts";
import { roundedSegments, type Segment, segmentsOf } from "../../spline/segments.ts";

/** In the user's units. */
export interface Errors {
  readonly nrmse: number;
  readonly maxError: number;
  /** The largest |error|/|target|. */
  readonly relativeError?: number;
}

/** What is computed. */
export interface Code {
  /** Plain layers inside the encoding, with no scaling, and with parameters that the precision holds exactly. */
  readonly network: Network;
  readonly precision: Precision;
  readonly rounding: Rounding;
  /** Only for a spline that is written as a table. */
  readonly segments?: readonly Segment[];
}

/** What a writer is given. */
export interface Export extends Code {
  /** The range that each input is held to, if it is. */
  readonly limits?: readonly (Range | null)[];
  readonly name: string;
  /** Lines that give the domain and the error, safe inside a line comment. */
  readonly header: readonly string[];
}

/** When a spline is written as a table. A format that is read back keeps the layers unless they would cost it its tolerance. */
type Tables = "always" | "for float32";

export interface Writer {
  /** The precisions in which the format can compute this network, the default first. */
  precisions(network: Network): readonly Precision[];
  /** Why float64 is not among them. */
  readonly whyFloat32?: string;
  /** What it assumes of float32, if that is less than `ANY_FLOAT32` does. */
  readonly float32?: Rounding;
  readonly tables?: Tables;
  /** Whether the format holds only layers: no logarithms, levels, links or limits. */
  readonly linearOnly?: boolean;
  write(job: Export): string | Uint8Array;
  /** A line of code that loads the file. */
  usage?(job: Export): string;
}

export function codeOf(
  network: Network,
  precision: Precision,
  { tables, float32 = ANY_FLOAT32 }: Pick<Writer, "tables" | "float32">,
): Code {
  const isTable = tables === "always" || (tables && precision === "float32" && network.accuracy?.tolerance);
  const segments = isTable && segmentsOf(network);
  return {
    network: plainNetwork(network, precision),
    precision,
    rounding: precision === "float32" ? float32 : FLOAT64,
    ...(segments && { segments: roundedSegments(segments, precision) }),
  };
}
