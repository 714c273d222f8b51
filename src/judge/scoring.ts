// The mean loss by which a target's fits are scored: squared error, or cross-entropy for labels. A loss is scaled so that
// guessing has 1, and is what adds up. An error is what the user reads: an NRMSE, or a log loss.

import { asTargets, decoded } from "../engine/encode.ts";
import { truthOf } from "../fit/error.ts";
import { divergences, entropyOf, frequencyLogits, scoresOf } from "../fit/scores.ts";
import type { Dataset } from "../model/dataset.ts";
import type { Matrix } from "../model/matrix.ts";
import type { Accuracy } from "../model/network.ts";
import { weightedMoments } from "../model/statistics.ts";
import type { Problem } from "../target/problem.ts";
import { calibrationOf, residualsOf } from "./band.ts";

/** Outputs on the rows of the folds: a network's own, and those of its refits that held each row out, and that saw it. */
export type Predictions = Readonly<Record<"own" | "held" | "seen", Matrix>>;

export interface Scoring {
  readonly errorOf: (loss: number) => number;
  readonly lossOf: (error: number) => number;
  rowLosses(outputs: Matrix, samples: Dataset): Float64Array;
  /** The outputs that are best without the inputs. */
  guess(samples: Dataset): number[];
  /** Samples whose targets are these outputs. */
  taught(x: Matrix, outputs: Matrix): Dataset;
  /** The loss to expect on new rows, with this `share` of a parameter for each value. No fit can follow the `scatter`. */
  expected(loss: number, share: number, scatter: number): number;
  /** What else a saved network states: of all the rows, and of new ones if it was refitted for those `rows`. */
  figures(outputs: () => Matrix, refitted?: { rows: Dataset; predictions: Predictions }): Partial<Accuracy>;
}

function squaredError({ data, encoding }: Problem): Scoring {
  return {
    errorOf: Math.sqrt,
    lossOf: (error) => error * error,
    rowLosses(outputs, samples) {
      const [{ deviations }, { y }] = [truthOf(data, encoding), truthOf(samples, encoding)];
      const losses = new Float64Array(y.rows);
      decoded(encoding?.outputs, outputs).data.forEach((value, i) => {
        const gap = (value - y.data[i]) / deviations[i % y.columns];
        losses[Math.floor(i / y.columns)] += (gap * gap) / y.columns;
      });
      return losses;
    },
    guess: ({ y, weights }) => weightedMoments(y, weights).map(({ mean }) => mean),
    taught: (x, y) => ({ x, y }),
    // Generalised cross-validation.
    expected: (loss, share, scatter) => scatter + Math.max(0, loss - scatter) / ((1 - share) * (1 - share)),
    figures(_, refitted) {
      if (!refitted) return {};
      const { rows, predictions } = refitted;
      const [own, held, seen] = (["own", "held", "seen"] as const).map((name) =>
        residualsOf(predictions[name], rows.y),
      );
      const residuals = own.map((sizes, k) =>
        sizes
          .map((size, i) => Math.sqrt(size * size + Math.max(0, (held[k][i] - seen[k][i]) * (held[k][i] + seen[k][i]))))
          .sort((a, b) => a - b),
      );
      return { calibration: calibrationOf(data, residuals) };
    },
  };
}

function crossEntropy({ data, encoding }: Problem): Scoring {
  const entropy = entropyOf(data);
  return {
    errorOf: (loss) => loss * entropy,
    lossOf: (error) => error / entropy,
    rowLosses: (outputs, { y }) => divergences(outputs, y).map((loss) => loss / entropy),
    guess: frequencyLogits,
    taught: (x, logits) => ({ x, y: asTargets(encoding, logits), labelled: true }),
    // Akaike's correction.
    expected: (loss, share) => loss + (share * data.y.columns) / entropy,
    figures(outputs, refitted) {
      const scores = scoresOf(outputs(), data);
      if (!refitted) return { scores };
      const [held, seen] = [refitted.predictions.held, refitted.predictions.seen].map((logits) =>
        scoresOf(logits, refitted.rows),
      );
      const heldOutScores = {
        logLoss: onNewRows(scores.logLoss, held.logLoss, seen.logLoss),
        accuracy: Math.max(0, 1 - onNewRows(1 - scores.accuracy, 1 - held.accuracy, 1 - seen.accuracy)),
      };
      return { scores, heldOutScores };
    },
  };
}

/** In five folds, a refit learns from this share of the rows, and overfits more by about its inverse (Burman 1989). */
const KEPT_SHARE = 4 / 5;

/**
 * A network's own loss on the rows, plus what its refits lose on rows that they did not see. A refit that is better or worse
 * than the network is so on both kinds of row, so the figure stays the network's own.
 */
export function onNewRows(own: number, held: number, seen: number): number {
  return own + KEPT_SHARE * Math.max(0, held - seen);
}

export function scoringOf(problem: Problem): Scoring {
  return problem.data.labelled ? crossEntropy(problem) : squaredError(problem);
}
