import type { Network } from "../../model/network.ts";

export type Precision = "float32" | "float64";

/** In the user's units. */
export interface Errors {
  readonly nrmse: number;
  readonly maxError: number;
  /** The largest |error|/|target|. */
  readonly relativeError?: number;
}

/** What a writer is given. */
export interface Export {
  /** Plain layers inside the encoding, with no scaling, and with parameters that the precision holds exactly. */
  readonly network: Network;
  readonly precision: Precision;
  readonly name: string;
  /** Lines that give the domain and the error, safe inside a line comment. */
  readonly header: readonly string[];
}

export interface Writer {
  /** The precisions in which the format can compute this network, the default first. */
  precisions(network: Network): readonly Precision[];
  /** Why float64 is not among them. */
  readonly whyFloat32?: string;
  /** Whether erf, expm1 and log1p must be spelled with exp and log. */
  readonly elementary?: boolean;
  /** Whether the format has no way to take a logarithm, or to tell levels apart. */
  readonly linearOnly?: boolean;
  write(job: Export): string | Uint8Array;
  /** A line of code that loads the file. */
  usage?(job: Export): string;
}
