// The constants that steer the searches. Work is in the units of `stepCost`: a core does some 1e10 a second.

import type { Dataset } from "../model/dataset.ts";

/** Chosen on the tuning targets of `npm run bench:accuracy`. */
export const REFIT = {
  /** The share of the tolerance that a refit aims under, by number of inputs, so that other points and proofs agree. */
  margins: [0.985, 0.95, 0.95, 0.93],
  mostSteps: 400,
  /** Above this many free parameters, refits are by L-BFGS. */
  mostForLevenbergMarquardt: 600,
  /** The work of copying, checking and choosing around each refit. */
  overhead: 1.2e6,
  /** How often a refit adds its worst points to its samples, and goes on. */
  rounds: 5,
  /** With several inputs, the least samples for each parameter. */
  samplesPerParameter: 6,
  mostTableRows: 2048,
  /** A column stays centred if its mean is over this many deviations, or it could not be fitted. */
  centredOffset: 30,
  /** A network with a first-layer unit this steep takes relative steps. Plain ones find smaller networks without. */
  steepWeight: 20,
  levellingSteps: 120,
  /** How often a search for the worst points may send a network back to be refitted. */
  searches: 8,
  /** The work of one such search, for each input. */
  searchWork: 1e8,
};

/** Chosen on the tuning targets of `npm run bench:accuracy`. */
export const GROWTH = {
  /** Networks grown side by side in each round. The count is fixed, so that results do not depend on the workers. */
  lineages: 4,
  /** Each one's work in each round, for one input. The budget ends with the list. */
  roundWork: [4e8, 8e8, 1.6e9, 3.2e9, 5e9, 6e9, 6e9],
  /** With several inputs, this many times as much. */
  severalInputs: 4,
  /** A kind of network is grown further while its error is within this many times the lowest. */
  keepingUp: 10,
  /** Growth has stalled when two rounds leave more than this share of the error. */
  stalledShare: 0.9,
  /** Steepnesses that are tried for a new unit, with one input and with several, and the steps that each gets. */
  trials: [5, 2],
  trialSteps: 20,
  /** The steps for the best of them. */
  steps: 100,
  /** The share by which the units grow at once, with one input and with several. */
  unitShares: [0.1, 0.2],
  mostParameters: 600,
};

/** Chosen on the targets of `npm run bench:exports`, and on ten smooth functions at the limit of float32. */
export const FLOAT32 = {
  /** The samples at which a search bounds rounding. */
  probes: 10,
  /** The work of that, for each parameter. */
  work: 4e4,
  /** A refit always aims at this share of its limit or more, however much rounding takes. */
  leastRoom: 0.25,
  /** Weight decay, as the square of the error that a weight of 1 adds by rounding. */
  decay: 2e-13,
  /** Once rounding takes this share of the limit, a refit goes on until its weights stop falling. */
  heavy: 0.5,
  /** Tolerances, in roundings of the largest output: one that searches meet, and one that nothing can. */
  reachable: { network: 64, spline: 8 },
  impossible: 2,
  /** An input's numbers may be this share of its range apart. */
  coarsest: 1e-3,
};

/** Training a study's winner and Top-K on to a minimum. Chosen on the functions of examples/paper.js. */
export const MINIMUM = {
  /** For each network, times the effort. Small networks get there with it, and it adds little to a study. */
  work: 2e8,
  /** With fewer steps than the first, it is not tried. */
  steps: [400, 20_000],
  stallFraction: 1e-7,
};

/** Chosen on `npm run bench -- shrinking`, and checked on `npm run bench:accuracy`. */
export const SHRINK = {
  rounds: 8,
  /** The search ends once so many rounds in a row have found nothing smaller: one for each few parameters, up to the most. */
  sizePerStaleRound: 5,
  mostStaleRounds: 5,
  tasksPerRound: 12,
  taskWork: 5e8,
  /** A task gets at least this many steps of the network to beat, so large networks get fewer tasks. */
  leastTaskSteps: 1500,
  leaders: 3,
  /** The share of the attempts that regrow a leader, by the kind of error. The others start afresh. */
  regrowShare: { mean: 0.55, largest: 0.3 },
  /** The places, from the smallest up, of the networks that are put to the final check until one passes. */
  finalists: [0, 1, 2, 4, 7, 11, 17, 26],
};

/** How a table's fits are made and judged. Chosen on yacht, concrete and synthetic tables, with `npm run bench:tables`. */
export const TABLES = {
  /** A table with at most this many numbers in its inputs gets the whole sweep in its first round. */
  mostForWholeSweep: 1000,
  /** With this many values for each parameter, a refit that starts from the fit itself has nothing to memorise. */
  valuesPerParameterToReuse: 100,
  /** Shapes that are cross-validated at once from each end of the class: the lowest indexes and the lowest errors. */
  candidates: 4,
  /** The most starts in a fold, for a shape and for a pattern of zeros, and the work that one step of them all may take. */
  freshStarts: 3,
  sparseStarts: 6,
  stepWorkForStarts: 2e6,
  /** The widths of later rounds, for one hidden layer and for two. */
  ladders: [
    [8, 16, 32, 64],
    [8, 16, 24],
  ],
  mostParameters: 900,
  /** With many columns, limits on size leave room for this many units, within this many parameters. */
  wide: { units: 22, mostParameters: 2000 },
  /** A kind of network has clearly lost if its held-out error is this many times the best. */
  clearLoss: 1.1,
  /** An expensive fit is made only if the last widening took this share off its kind's held-out error. Fewer rows cannot measure so little, and any gain counts. */
  leastGain: { share: 0.01, rows: 5000 },
  /** A wider fit whose Levenberg–Marquardt step would take more work is by L-BFGS, with this many steps. */
  mostStepWork: 1e7,
  lbfgsSteps: 600,
  /**
   * With many rows a class is so tight that nothing small is in it. Unless the user set the tolerance, the smallest
   * network's held-out error may also be this many times that of the class's mean, if that loses at most this share of the
   * explained variance.
   */
  slackToShrink: { error: 1.15, explained: 0.02 },
};

/** Chosen on yacht and concrete. */
export const PRUNE = {
  /** What goes at a time: a share of the nonzero parameters, or of a layer's units. */
  share: 0.08,
  unitShare: 0.12,
  many: { weights: 500, share: 0.2 },
  wide: { units: 64, share: 0.4 },
  /** Larger networks lose whole units, and are mended by L-BFGS. */
  mostForWeights: 300,
  /** Levenberg–Marquardt's steps, at first and after each removal. */
  firstSteps: 20,
  steps: 8,
  lbfgsStepsPerStep: 12,
  /**
   * By the kind of output: the ridge on the curvature, the prior's variance, and the shares of the limit on the error at
   * which single weights begin to go. Those for labels were chosen on the digits.
   */
  numbers: { ridge: 1e-5, priorVariance: 10, forks: [0.45, 0.7, 1] },
  labels: { ridge: 1e-3, priorVariance: 4, forks: [0, 0.7] },
  /** Pruning ends at this many times the limit. */
  overshoot: 1.3,
};

/** How a table that is too large for the whole sweep is shrunk. Chosen on yacht and concrete. */
export const DISTILL = {
  /** The fewest and the most points in a lesson. Between them, there is one for every three rows, or for labels three for every two. */
  points: [1200, 2400],
  /** A row's partner is the nearest of this many. */
  neighbours: 8,
  /** The fits that are pruned, and their largest size. */
  pupils: 2,
  mostParameters: 450,
  /** The networks that are put to the folds, and their steps there. */
  checks: 4,
  refitSteps: 20,
};

/**
 * The stand-ins for a fit's samples. None has over `mostShare` of them. Each is checked against a finer one every so many
 * `rounds`, and their losses may differ by a share `slack`. Chosen on the tuning targets of `npm run bench:formulas`.
 */
export const PROXIES = {
  faithful: { counts: [32, 48, 64, 96, 128], mostShare: 0.5, slack: 1e-8, rounds: 50, fewestSteps: 500 },
  /** One is left when the loss is within `headroom` times the detail that the next would add. */
  nodes: {
    counts: [18, 36, 72, 144],
    mostShare: 0.4,
    slack: 0.25,
    rounds: 10,
    agreement: { settled: 1e-4, outOfSteps: 0.02 },
    headroom: 5,
  },
  /** Subsamples: the size of the first, in all and for each parameter, and the factor from one to the next. */
  clean: { first: 64, perParameter: 2, growth: 4, mostShare: 0.3, slack: 1, rounds: 10 },
  noisy: { first: 512, perParameter: 12, growth: 4, mostShare: 1 / 3, slack: 0.5, rounds: 20 },
  /** The steps on all the samples that end a fit whose proxy does not quite agree with them. */
  finishingSteps: 5,
  /** The share of the steps that the last proxy leaves for all the samples. */
  lastShare: 0.2,
};

/** A limit on parameters, raised for data with so many columns that it would leave only a few units. */
export function roomFor(most: number, { x, y }: Dataset): number {
  return Math.min(TABLES.wide.mostParameters, Math.max(most, TABLES.wide.units * (x.columns + y.columns)));
}
