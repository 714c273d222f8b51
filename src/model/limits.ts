import { InputError } from "./errors.ts";
import { grouped } from "./text.ts";

/** The largest inputs that are accepted. Each is checked before memory is taken for it. */
export const LIMITS = {
  /** The order of a Hessian or of a matrix to diagonalise, and the size of a Levenberg–Marquardt fit. */
  matrixOrder: 8_000,
  parameters: 2_000_000,
  /** Units in all layers together. */
  units: 100_000,
  samples: 10_000_000,
  /** Numbers in a data set or a Jacobian. */
  values: 100_000_000,
  fits: 500_000,
  /** Numbers in the data of a study that is split into shards, whose journals hold it. */
  shardValues: 20_000_000,
  steps: 10_000_000,
  fileBytes: 500_000_000,
  /** Operators in an ONNX graph. */
  graphNodes: 10_000,
  /** Numbers that those operators handle, all together. */
  graphNumbers: 20_000_000,
  formulaLength: 2_000,
  formulaNesting: 50,
  /** Knots of one unit or output of a piecewise linear network. */
  knots: 200_000,
  /** Straight pieces of all the units in one layer. */
  pieces: 4_000_000,
  /** Segments of a spline that is built to a count or a tolerance. */
  segments: 20_000,
} as const;

/** Refuses `count` of `what` if that is over the limit. */
export function checkLimit(limit: keyof typeof LIMITS, count: number, what: string, advice: string): void {
  if (count > LIMITS[limit]) {
    throw new InputError(`${grouped(count)} ${what} is over the limit of ${grouped(LIMITS[limit])}. ${advice}`);
  }
}

export function checkFileSize(bytes: number, name: string): void {
  checkLimit("fileBytes", bytes, `bytes in ${name}`, "Use a smaller file.");
}
