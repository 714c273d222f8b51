// What a study finds: plain data, and the content of study.json.

import type { ToleranceOptions } from "../judge/criterion.ts";
import type { History } from "../judge/measure.ts";
import type { Recipe } from "../fit/recipe.ts";
import type { Redundancy } from "../fit/redundancy.ts";
import type { Fit } from "../judge/fit.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { Loss } from "../model/classes.ts";
import type { Network } from "../model/network.ts";
import type { NetworkClass } from "../model/network-class.ts";
import type { EffortOptions } from "../search/goal.ts";
import type { Growth } from "../search/growth.ts";
import type { Shrunk } from "../search/shrunk.ts";
import type { Preview } from "../target/preview.ts";
import type { TargetSummary } from "../target/summary.ts";
import type { Minimum } from "./minimum.ts";
import type { Sweep } from "./sweep.ts";

/** Where a fit that is not of the sweep came from. */
export interface Ancestry {
  /** The round of growth or of widening, from 1. */
  readonly round: number;
  /** The place in `fits` of the network that it grew from; null if it began afresh. */
  readonly parent: number | null;
  /** Units were added to its parent; its parent was only trained on; it was grown from a new start; or it is a wider fit of a table. */
  readonly move: "grow" | "refit" | "restart" | "widen";
}

export interface StudyFit extends Fit, Partial<Ancestry> {
  /** The Hessian's effective rank before training, as a baseline. */
  readonly untrainedEffectiveRank: number | null;
  /** For tables, on the fits that could have won: the NRMSE or log loss on new rows, by refits of its shape. */
  readonly crossValidated?: number | null;
}

export function isGrown({ move }: StudyFit): boolean {
  return move !== undefined && move !== "widen";
}

/** The range over the class of how far the output moves when an input is shuffled, as a share of the target's deviation. */
export interface Importance {
  readonly input: string;
  readonly low: number;
  readonly high: number;
  /** If the other inputs nearly determine this one: the one that does most of that. */
  readonly standIn?: string;
}

/** A fit with its network and its full geometry. */
export interface DetailedFit extends StudyFit, Geometry {
  /** Its place in `fits`. */
  readonly index: number;
  readonly network: Network;
  readonly history: History;
  /** Where more training leads. Null if it had not arrived when its steps ran out; absent if `effort` allows too few. */
  readonly minimum?: Minimum | null;
}

/** The fits at one noise level that are within the tolerance. */
export interface EquivalenceClass {
  readonly noise: number;
  readonly size: number;
  /** The members with the lowest class error, lowest first. For an empty class, the closest fits. */
  readonly top: DetailedFit[];
  /** The distances between the `top` networks as functions, in units of NRMSE. */
  readonly distances: number[][];
  /** The places in `fits` of those that no smaller fit matches in error, smallest first. */
  readonly pareto: number[];
}

export interface Solutions {
  /** The members that were compared: all, or the simplest 2,000. */
  readonly examined: number;
  readonly distinct: number;
  /** The most members that are one solution. */
  readonly largestGroup: number;
}

export interface StudySettings extends Sweep, Recipe, ToleranceOptions, EffortOptions {
  readonly top: number;
  /** With cross-entropy, the tolerance, the class errors and the cross-validated ones are log losses. */
  readonly loss?: Loss;
  readonly shrink?: boolean;
  /** Only if the study may grow networks beyond its sweep. */
  readonly grow?: true;
  /** The columns on a log scale, if there are any. */
  readonly log?: readonly string[];
}

export interface Study {
  readonly format: "sloppynet/study";
  readonly version: 1 | 2 | 3;
  readonly target: TargetSummary;
  readonly settings: StudySettings;
  /** ε: the largest class error of a member. */
  readonly tolerance: number;
  /** ε in standardised units; it differs only for a largest error or a log scale. */
  readonly scaledTolerance: number;
  /** How ε was chosen, in words. */
  readonly toleranceRule: string;
  /** The model index's formula, in words. */
  readonly indexRule: string;
  /** What the user should know about how the study was made, if anything. */
  readonly notes?: readonly string[];
  readonly fits: StudyFit[];
  /** Only if the sweep gave no winner: how growing ended, or what it could not have got past. */
  readonly growth?: Growth;
  /** One for each noise level. */
  readonly classes: EquivalenceClass[];
  /** How many members at the first noise level are really different, up to symmetry. */
  readonly solutions: Solutions;
  /** The member with the lowest model index at the first noise level, or null if there is none. */
  readonly best: (DetailedFit & Pick<Shrunk, "bound"> & { readonly redundancy?: Redundancy }) | null;
  /** The smallest network found below the class; null without a winner, or without shrinking. */
  readonly smallest: Shrunk | null;
  /** For a table, the cross-validated NRMSE of a straight-line fit. */
  readonly straightLine: number | null;
  /** Only if a table has no winner because no fit predicts held-out rows better than their mean. */
  readonly noBetterThanMean?: true;
  /** For a table or a noisy formula with a winner: the networks that predict together, as in class.json. */
  readonly ensemble?: NetworkClass;
  /** For those, with several inputs. */
  readonly importance?: Importance[];
  /** A little of the target at the first noise level, for the report. */
  readonly preview: Preview;
  /** Of all the rest, as study.json has it. Studies before 0.4.0 lack it. */
  readonly checksum?: number;
}
