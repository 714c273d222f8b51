// A ReLU network with one input as the linear spline that it is, found by carrying knots through the layers.

import { type Activation, isReluLike, LEAKY_SLOPE } from "../model/activation.ts";
import { hasLevels } from "../model/encoding.ts";
import { InputError } from "../model/errors.ts";
import { checkLimit } from "../model/limits.ts";
import { inputCount, type Network, noScaling } from "../model/network.ts";
import { isEncoded, logScaleNames } from "./encoded.ts";

/** A piecewise linear function on the whole line, in the user's units. */
export interface LinearPieces {
  /** Ascending: the inputs at which some output's slope changes. */
  readonly knots: number[];
  /** `values[k][output]`, at `knots[k]`. */
  readonly values: number[][];
  /** `slopes[k][output]`, to the left of `knots[k]`. The last entry is to the right of all knots. */
  readonly slopes: number[][];
  /** The outputs at x = 0. */
  readonly at0: number[];
}

/** slope·x + offset, from `start` to the start of the next piece. */
interface Piece {
  readonly start: number;
  /** How far rounding may have moved `start`. */
  readonly blur: number;
  readonly slope: number;
  readonly offset: number;
  /** The summed magnitudes of the terms behind the slope and the offset, which set their rounding. */
  readonly slopeSize: number;
  readonly offsetSize: number;
}
type Signal = readonly Piece[];

const ROUNDING = 4 * Number.EPSILON;
/** Sizes are worst cases that compound with depth, so a layer passes on no more than this multiple of a value. */
const MOST_CANCELLATION = 1024;
const ADVICE = "Use a network with fewer layers or units.";

function line(slope: number, offset: number): Signal {
  return [{ start: -Infinity, blur: 0, slope, offset, slopeSize: Math.abs(slope), offsetSize: Math.abs(offset) }];
}

function times(piece: Piece, factor: number, start = piece.start, blur = piece.blur): Piece {
  return {
    start,
    blur,
    slope: piece.slope * factor,
    offset: piece.offset * factor,
    slopeSize: piece.slopeSize * Math.abs(factor),
    offsetSize: piece.offsetSize * Math.abs(factor),
  };
}

function added(a: Signal, b: Signal): Signal {
  const pieces: Piece[] = [];
  let [i, j] = [0, 0];
  let { start, blur } = a[0];
  for (;;) {
    pieces.push({
      start,
      blur,
      slope: a[i].slope + b[j].slope,
      offset: a[i].offset + b[j].offset,
      slopeSize: a[i].slopeSize + b[j].slopeSize,
      offsetSize: a[i].offsetSize + b[j].offsetSize,
    });
    const nextA = a[i + 1]?.start ?? Infinity;
    const nextB = b[j + 1]?.start ?? Infinity;
    if (nextA === Infinity && nextB === Infinity) break;
    if (nextA <= nextB) ({ start, blur } = a[++i]);
    if (nextB <= nextA) ({ start, blur } = b[++j]);
  }
  checkLimit("knots", pieces.length - 1, "knots", ADVICE);
  return pieces;
}

/** Adding in halves takes n log n, and keeps one piece's rounding out of the next. */
function weightedSum(signals: readonly Signal[], weights: readonly number[], from = 0, to = signals.length): Signal {
  if (to - from === 1)
    return weights[from] === 0 ? line(0, 0) : signals[from].map((piece) => times(piece, weights[from]));
  const middle = (from + to) >> 1;
  return added(weightedSum(signals, weights, from, middle), weightedSum(signals, weights, middle, to));
}

function coincide(a: Piece, b: Piece): boolean {
  return b.start - a.start <= a.blur + b.blur;
}

/** Without the pieces, bends and slopes that are only rounding. */
function tidied(signal: Signal): Signal {
  const kept: Piece[] = [];
  for (let piece of signal) {
    if (!Number.isFinite(piece.slopeSize + piece.offsetSize))
      throw new InputError("The network's slopes or values are too large for float64. Scale its weights down.");
    if (kept.length > 1 && coincide(kept.at(-1)!, piece)) {
      const sliver = kept.pop()!;
      if (sliver.blur <= piece.blur) piece = times(piece, 1, sliver.start, sliver.blur);
    }
    const last = kept.at(-1);
    if (!last || Math.abs(piece.slope - last.slope) > ROUNDING * (piece.slopeSize + last.slopeSize)) kept.push(piece);
  }
  return kept.map((piece) => {
    const slope = Math.abs(piece.slope) <= ROUNDING * piece.slopeSize ? 0 : piece.slope;
    const offset = Math.abs(piece.offset) <= ROUNDING * piece.offsetSize ? 0 : piece.offset;
    const slopeSize = Math.min(piece.slopeSize, MOST_CANCELLATION * Math.abs(slope));
    const offsetSize = Math.min(piece.offsetSize, MOST_CANCELLATION * Math.abs(offset));
    return { start: piece.start, blur: piece.blur, slope, offset, slopeSize, offsetSize };
  });
}

function activated(signal: Signal, activation: Activation): Signal {
  if (activation === "identity") return signal;
  const below = activation === "relu" ? 0 : LEAKY_SLOPE;
  const pieces = signal.flatMap((piece, k) => {
    if (piece.slope === 0) return times(piece, piece.offset > 0 ? 1 : below);
    const root = -piece.offset / piece.slope + 0;
    const [before, after] = piece.slope > 0 ? [below, 1] : [1, below];
    if (root <= piece.start) return times(piece, after);
    if (root >= (signal[k + 1]?.start ?? Infinity)) return times(piece, before);
    const blur = (Number.EPSILON * (piece.offsetSize + Math.abs(root) * piece.slopeSize)) / Math.abs(piece.slope);
    return [times(piece, before), times(piece, after, root, blur)];
  });
  return tidied(pieces);
}

function affine(signals: readonly Signal[], weights: readonly number[], bias: number): Signal {
  return tidied(added(weightedSum(signals, weights), line(0, bias)));
}

function outputSignals(network: Network): Signal[] {
  const { inputMean, inputScale, outputMean, outputScale } = network.scaling ?? noScaling(network);
  let signals = [line(1 / inputScale[0], -inputMean[0] / inputScale[0])];
  for (const { weights, biases, activation } of network.layers) {
    const inputs = signals;
    let count = 0;
    signals = weights.map((row, unit) => {
      const signal = activated(affine(inputs, row, biases?.[unit] ?? 0), activation);
      checkLimit("pieces", (count += signal.length), "straight pieces in one layer", ADVICE);
      return signal;
    });
  }
  return signals.map((signal, k) => affine([signal], [outputScale[k]], outputMean[k]));
}

function valueAt({ slope, offset }: Piece, x: number): number {
  return slope * x + offset + 0;
}

/** As a function from encoded inputs to encoded outputs. */
export function isPiecewiseLinear(network: Network): boolean {
  return (
    inputCount(network) === 1 &&
    !hasLevels(network.encoding?.inputs) &&
    network.layers.every(({ activation }) => activation === "identity" || isReluLike(activation))
  );
}

/** The knots and slopes of a network for which `isPiecewiseLinear` holds. */
export function linearPieces(network: Network): LinearPieces {
  if (isEncoded(network))
    throw new InputError(
      `The network has a log scale for ${logScaleNames(network)}, so it is not straight between knots. Fit again with --log none.`,
    );
  const outputs = outputSignals(network);
  const bends = outputs
    .flatMap((signal, output) => signal.slice(1).map((piece) => ({ piece, output })))
    .toSorted((a, b) => a.piece.start - b.piece.start);
  const current = outputs.map(([first]) => first);
  const result: LinearPieces = {
    knots: [],
    values: [],
    slopes: [current.map(({ slope }) => slope + 0)],
    at0: outputs.map((signal) => signal.findLast(({ start }) => start <= 0)!.offset + 0),
  };
  for (let k = 0; k < bends.length;) {
    const first = bends[k].piece;
    const left = [...current];
    for (; k < bends.length && coincide(first, bends[k].piece); k++) current[bends[k].output] = bends[k].piece;
    result.knots.push(first.start);
    // The flatter side is less affected by the rounding of the knot.
    result.values.push(
      current.map((right, i) =>
        valueAt(Math.abs(right.slope) < Math.abs(left[i].slope) ? right : left[i], first.start),
      ),
    );
    result.slopes.push(current.map(({ slope }) => slope + 0));
    checkLimit("pieces", result.knots.length * outputs.length, "straight pieces in the outputs", ADVICE);
  }
  return result;
}
